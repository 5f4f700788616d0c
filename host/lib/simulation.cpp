#include "host/lib/simulation.hpp"

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/formats.hpp"
#include "host/io/scene_file.hpp"
#include "host/lib/batch_sizer.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

Source source_of(const std::string& name, const Options& options) {
  Source source{.name = name, .seed = options.seed, .particles = options.particles};
  for (const auto& [key, value] : options.settings) source.set(fmt::format("{}={}", key, value));
  return source;
}

}  // namespace

Simulation::State::State(const DeviceOptions& options, const std::function<Run(Device&)>& start) {
  OpenedDevice opened = open_device(options);
  shared->device = std::move(opened.device);
  if (device().backend() == "cuda") shared->gpu = options.device;
  backend_choice = std::move(opened.choice);
  run = start(device());
}

Simulation::State::~State() {
  const std::lock_guard lock(shared->mutex);
  try {
    device().make_current();
    if (recorder && !failed) recorder->record(run, true);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `finish_recording` reports it.
  }
  renderer.reset();
  uploaded_actions.reset();
  uploaded_flags.reset();
  run.timeline.reset();
  run.world.reset();
}

void Simulation::State::require_intact() const {
  if (failed) throw RunError("this run has failed; restart it, or open a checkpoint");
}

Simulation open_simulation(const DeviceOptions& options, const std::function<Run(Device&)>& start) {
  return Simulation(std::make_unique<Simulation::State>(options, start));
}

Simulation open_simulation(const DeviceOptions& options, const Source& source) {
  return open_simulation(options, [&](Device& device) { return start_run(device, source); });
}

std::vector<std::string> scene_names() { return built_in_scene_names(); }

Simulation::Simulation(const std::string& source, const Options& options)
    : Simulation(open_simulation({options.backend, options.device, options.threads},
                                 source_of(source, options))) {}

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation::State& Simulation::state() const {
  if (!state_) throw InputError("this simulation has been moved from");
  return *state_;
}

void Simulation::State::advance(uint64_t steps) {
  require_intact();
  check_last_step(world().step(), steps);
  const auto fail = [&](const std::string& cause) {
    failed = true;
    return cause + (recorder ? recorder->last_good_checkpoint() : "");
  };
  try {
    while (steps > 0) {
      ++shared->version;
      const uint64_t batch = recorder ? recorder->steps_until_due(world().step(), steps) : steps;
      const Stopwatch watch;
      run.timeline->advance(batch);
      stepping_seconds += watch.seconds();
      steps -= batch;
      if (recorder) recorder->record(run, false);
    }
  } catch (const DeviceLost& error) {
    throw DeviceLost(fail(error.what()));
  } catch (const Error& error) {
    throw RunError(fail(error.what()));
  } catch (const std::bad_alloc&) {
    throw RunError(fail("out of memory; make the scene smaller"));
  }
}

void Simulation::advance(uint64_t steps) {
  const auto lock = state().shared->lock();
  state_->advance(steps);
  if (steps > 0) state_->release_agents();
}

void Simulation::advance(uint64_t steps, const std::function<void(uint64_t)>& progress) {
  check_last_step(step(), steps);
  BatchSizer batches(BatchSizer::kResponsive);
  Stopwatch since_progress;
  for (uint64_t done = 0; done < steps;) {
    // Not held during `progress`, which may wait for a thread that is waiting for this lock.
    auto lock = state().shared->lock();
    done += batches.take(step(), steps - done, [&](uint64_t some) { state_->advance(some); });
    if (done == steps) return state_->release_agents();
    lock.unlock();
    if (since_progress.seconds() < BatchSizer::kResponsive / 2) continue;
    since_progress = {};
    try {
      progress(done);
    } catch (...) {
      lock = state_->shared->lock();
      state_->release_agents();
      throw;
    }
  }
}

uint64_t Simulation::step() const {
  const std::lock_guard lock(state().shared->mutex);
  return state_->world().step();
}

double Simulation::time() const {
  const std::lock_guard lock(state().shared->mutex);
  return state_->world().time();
}

Metrics Simulation::metrics() const {
  const auto lock = state().shared->lock();
  return state_->world().measure();
}

std::string Simulation::digest() const {
  const auto lock = state().shared->lock();
  return biotope::digest(state_->run.timeline->snapshot());
}

std::string Simulation::world() const { return get("world"); }
std::string Simulation::backend() const { return state().device().backend(); }
std::string Simulation::device_name() const { return state().device().name(); }

std::string Simulation::get(const std::string& key) const {
  const std::lock_guard lock(state().shared->mutex);
  const Scene& scene = state_->world().scene();
  if (key == "world") return scene.world;
  if (key == "seed") return std::to_string(scene.seed);
  const Scene planned = state_->run.timeline->with_plans();
  if (const auto found = planned.settings.find(key); found != planned.settings.end())
    return to_text(found->second.value);
  std::vector<std::string> keys;
  for (const auto& entry : planned.settings) keys.push_back(entry.first);
  throw InputError(fmt::format("unknown key '{}'{} (`biotope params {}` lists the keys)", key,
                               suggestion(key, keys), scene.world));
}

void Simulation::set(const std::string& key, const std::string& value) {
  const auto lock = state().shared->lock();
  state_->require_intact();
  Source change;
  change.set(key + '=' + value);
  if (change.seed) change.changes["seed"] = {std::to_string(*change.seed)};
  state_->run.timeline->retune(change.changes);
  ++state_->shared->version;
  if (state_->recorder) state_->recorder->note_change();
}

std::vector<std::string> Simulation::take_notices() {
  const std::lock_guard lock(state().shared->mutex);
  std::vector<std::string> notices = std::exchange(state_->run.notices, {});
  for (std::string& notice : state_->world().take_notices()) notices.push_back(std::move(notice));
  return notices;
}

void Simulation::save(const Path& path) const {
  const auto lock = state().shared->lock();
  state_->require_intact();
  refuse_to_overwrite_run(path);
  write_checkpoint(path, state_->run.timeline->snapshot(), state_->run.run_id);
}

void Simulation::export_to(const Path& path, const ExportOptions& options) const {
  const auto lock = state().shared->lock();
  refuse_to_overwrite_run(path);
  export_file(path, state_->run.timeline->snapshot(), options);
}

void Simulation::record(const Path& folder, const RecordOptions& options) {
  const auto lock = state().shared->lock();
  state_->require_intact();
  if (state_->recorder) throw InputError("this simulation is recording already; finish that first");
  state_->recorder.emplace(folder, state_->run, options);
}

void Simulation::finish_recording() {
  const auto lock = state().shared->lock();
  std::optional<Recorder>& recorder = state_->recorder;
  try {
    if (recorder && !state_->failed) recorder->record(state_->run, true);
  } catch (const RunError& error) {
    const std::string message = error.what() + recorder->last_good_checkpoint();
    recorder.reset();
    throw RunError(message);
  }
  recorder.reset();
}

}  // namespace biotope
