// What a release promises: old checkpoints open, and the manual tells the truth.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/digest.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

const Path kRoot = BIOTOPE_SOURCE_DIR;

/// The files are named WORLD-VERSION-DIGEST.ckpt. A release adds its own, and changes none.
std::vector<Path> stored_checkpoints() {
  std::vector<Path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(kRoot / "tests/checkpoints")) {
    paths.push_back(entry);
  }
  return paths;
}

TEST_ON_BOTH("the stored checkpoint of every world opens whole, and goes on") {
  std::set<std::string> worlds;
  for (const Path& path : stored_checkpoints()) {
    INFO(path.string());
    const auto device = open(backend);
    const Run simulation = start_run(*device, Source{path});
    World& world = *simulation.world;
    worlds.insert(world.scene().world);
    CHECK(path.stem().string().ends_with('-' + digest(world.snapshot())));
    for (const auto& stored : read_checkpoint(path, HUGE_VAL).snapshot.scene.settings) {
      CHECK((world.scene().settings.at(stored.first).value == stored.second.value));
    }
    simulation.timeline->advance(3);
    for (const Metric& metric : world.measure()) CHECK(std::isfinite(metric.number()));
  }
  CHECK(worlds.size() == world_types().size());
}

TEST_CASE("every table of every world is exported, value for value") {
  const ScratchFolder folder;
  for (const Path& path : stored_checkpoints()) {
    for (const TableData& table : read_checkpoint(path, HUGE_VAL).snapshot.tables) {
      if (std::ranges::count(table.columns, Role::kState, &ColumnData::role) == 0) continue;
      INFO(path.string(), ' ', table.name);
      folder.must(
          fmt::format("biotope export '{}' --table {} --to t.csv", path.string(), table.name));
      const CsvTable csv(folder / "t.csv");
      const std::vector<Index> rows = table.rows_by_id();
      size_t wrong = 0;
      for (const ColumnData& column : table.columns) {
        for (uint32_t k = 0; column.role == Role::kState && k < column.width; ++k) {
          const auto texts =
              csv.texts(column.width == 1 ? column.name : fmt::format("{}_{}", column.name, k));
          REQUIRE(texts.size() == rows.size());
          with_type(column.type, [&]<class T>(T) {
            for (size_t i = 0; i < rows.size(); ++i) {
              const T value = column.plane<T>(k)[rows[i]];
              wrong += column.labels.empty()
                           ? parse_number<T>(texts[i]) != value
                           : texts[i] != column.labels.at(static_cast<size_t>(value));
            }
          });
        }
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("every world has a figure of its own") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("gnuplot"), "there is no gnuplot")) return;
  const std::map<std::string, std::string> expected{{"particles", "kinetic"},
                                                    {"foragers", "alignment"},
                                                    {"organisms", "sight"},
                                                    {"ecosystem", "rabbit against plant"},
                                                    {"machines", "best"}};
  for (const Path& path : stored_checkpoints()) {
    folder.must(
        fmt::format("biotope run '{}' --backend cpu --steps 4 --log-every 1 --out r --force "
                    "&& biotope plot r --to r.svg",
                    path.string()));
    CHECK_CONTAINS(lower_case(read_file(folder / "r.svg")),
                   expected.at(read_checkpoint(path, HUGE_VAL).snapshot.scene.world));
  }
}

TEST_CASE("the docs' parameter tables are those of the program") {
  const ScratchFolder folder;
  folder.must(fmt::format("'{}/scripts/parameter-tables' --check biotope", kRoot.string()));
  for (const WorldType* world : world_types()) {
    CHECK_CONTAINS(read_file(kRoot / "docs" / fmt::format("{}.md", world->name)),
                   fmt::format("<!-- parameters: {} -->", world->name));
  }
}

TEST_CASE("the tutorial's commands run, and its figure shows what it says") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("gnuplot"), "there is no gnuplot")) return;
  // The window needs a display, and a picture a build with the viewer.
  const bool draws =
      folder.run("biotope render none --to a.png").err.find("no viewer") == std::string::npos;
  folder.must(fmt::format(
      "awk '/^```/ {{ on = $0 == \"```sh\"; next }} on' '{}/docs/tutorial.md' | grep -Ev '^biotope "
      "(view{})' >tutorial.sh && CUDA_VISIBLE_DEVICES= bash -e tutorial.sh",
      kRoot.string(), draws ? "" : "|render"));
  CHECK(read_file(folder / "rates/figure.png").starts_with("\x89PNG"));
  const auto alignment = CsvTable(folder / "rates/results.csv").numbers("alignment");
  REQUIRE(alignment.size() == 20);
  for (size_t replicate = 0; replicate < 5; ++replicate) {
    CHECK(alignment[4 * replicate] > alignment[4 * replicate + 3]);
  }
}

TEST_CASE("the particle tutorial's commands run, and give its figures") {
  const ScratchFolder folder;
  const bool equipped = folder.has_program("gnuplot") &&
                        folder.run("/usr/bin/python3 -c 'import gsd, MDAnalysis'").code == 0;
  if (skipped(!equipped, "gnuplot or MDAnalysis is not installed")) return;
  const std::string out = folder.must(fmt::format(
      "awk '/^```/ {{ on = $0 == \"```sh\"; next }} on' '{}/docs/particle-tutorial.md' | sed "
      "'s|^python3|/usr/bin/python3|; /^biotope run/s|$| --backend cpu|' >tutorial.sh && bash -e "
      "tutorial.sh",
      kRoot.string()));
  CHECK(std::stod(out.substr(out.rfind("peaks at ") + 9)) == doctest::Approx(2.75).epsilon(0.03));
  CHECK(std::stod(out.substr(out.rfind("D = ") + 4)) * 1e4 == doctest::Approx(1).epsilon(0.2));
}

TEST_CASE("the manual page and the completion know the commands") {
  const ScratchFolder folder;
  CHECK_CONTAINS(folder.must("biotope manual"), "\\-\\-replicates");
  const auto complete = [&](const std::string& typed) {
    return folder.must("source <(biotope completion); COMP_WORDS=(biotope " + typed +
                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _biotope; echo ${COMPREPLY[*]}");
  };
  CHECK(complete("sw") == "sweep\n");
  CHECK(complete("run plas") == "plasma plasma-2d\n");
  CHECK(complete("run plasma --phy") == "--phylogeny\n");
  CHECK(complete("run plasma --backend c") == "cuda cpu\n");
  CHECK(complete("sweep foragers --vary mutati") == "mutation=\n");
  CHECK(complete("params eco") == "ecosystem\n");
}

}  // namespace
}  // namespace biotope::test
