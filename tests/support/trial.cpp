#include "tests/support/trial.hpp"

#include <algorithm>

#include "biotope/error.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

Source source_with(const Changes& changes) {
  Source source;
  for (const std::string& change : changes) source.set(change);
  return source;
}

}  // namespace

Snapshot set_up(const std::string& scene, const Changes& changes) {
  const auto built_in = built_in_scene(scene);
  Scene chosen = built_in ? *built_in : parse_scene(scene, "test.toml");
  const Source source = source_with(changes);
  for (const auto& [key, setting] : source.changes) chosen.settings.insert_or_assign(key, setting);
  chosen.seed = source.seed.value_or(chosen.seed);
  include_molecule_files({}, chosen);
  SetUp context;
  return world_type(chosen.world).set_up(resolve(chosen).scene(), context);
}

double Trial::metric(const std::string& name) const { return world_->measure().at(name); }

std::string Trial::digest() const { return biotope::digest(world_->snapshot()); }

void Trial::retune(const Changes& changes) const {
  const Source source = source_with(changes);
  Scene scene = retuned(world_->scene(), source.changes);
  scene.seed = source.seed.value_or(scene.seed);
  world_->retune(scene);
}

Snapshot saved_and_read(const Snapshot& snapshot) {
  const ScratchFolder folder;
  write_checkpoint(folder / "state.ckpt", snapshot, "test");
  return read_checkpoint(folder / "state.ckpt", 1e12).snapshot;
}

std::string check_reproducible(const Backend& backend, const Snapshot& start, uint64_t steps) {
  const Trial straight(backend, start, 1);
  const std::string at_start = straight.digest();
  straight->advance(steps);
  std::string expected = straight.digest();
  CHECK(expected != at_start);

  // Batches of 1, 2, 3... steps, with `between` called after each.
  const auto in_batches = [&](int threads, const auto& between) {
    auto trial = std::make_unique<Trial>(backend, start, threads);
    const uint64_t last = start.clock.step + steps;
    for (uint64_t batch = 1; (*trial)->step() < last; ++batch) {
      (*trial)->advance(std::min(batch, last - (*trial)->step()));
      between(trial);
    }
    return trial->digest();
  };
  CHECK(expected == in_batches(2, [](const std::unique_ptr<Trial>& trial) {
          (*trial)->measure();
          (*trial)->device().set_profiling((*trial)->step() % 3 == 0);
        }));
  CHECK(expected == in_batches(7, [&](std::unique_ptr<Trial>& trial) {
          const Snapshot saved = saved_and_read((*trial)->snapshot());
          trial.reset();
          trial = std::make_unique<Trial>(backend, saved, 7);
        }));
  return expected;
}

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace biotope::test
