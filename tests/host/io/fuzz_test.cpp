// The fuzz targets, without a fuzzer.
#include <set>

#include "fuzz/specimens.hpp"
#include "fuzz/targets.hpp"
#include "sim/engine/random.hpp"
#include "sim/engine/registry.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_CASE("the product accepts every seed of every fuzz target") {
  std::set<std::string> worlds;
  for (const fuzz::Specimen& one : fuzz::specimens()) worlds.insert(one.scene.world);
  CHECK(worlds.size() == world_types().size());

  const ScratchFolder folder;
  for (const fuzz::Target& target : fuzz::targets()) {
    const std::vector<std::string> seeds = target.seeds(folder / "");
    CHECK(!seeds.empty());
    for (size_t k = 0; k < seeds.size(); ++k) {
      INFO(std::string(target.name), " seed ", k + 1);
      CHECK(target.refusal_of(seeds[k], folder / "") == "");
    }
  }
}

TEST_CASE("a checkpoint with a true checksum and damaged tables runs, or is refused") {
  constexpr int kInputs = 400;
  const auto& target = *std::ranges::find(fuzz::targets(), "tables", &fuzz::Target::name);
  const ScratchFolder folder;
  int refused = 0;
  for (int k = 0; k < kInputs; ++k) {
    Random random(1, 0, k, kBrushStream);
    std::string input(10, '\0');
    for (char& byte : input) byte = static_cast<char>(random.word());
    INFO("input ", k);
    refused += target.refusal_of(input, folder / "").empty() ? 0 : 1;
  }
  CHECK(refused > kInputs / 10);
  CHECK(refused < kInputs * 9 / 10);
}

}  // namespace
}  // namespace biotope::test
