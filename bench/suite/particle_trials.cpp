#include <algorithm>

#include <fmt/format.h>
#include <glm/glm.hpp>

#include "bench/suite/plummer_sphere.hpp"
#include "bench/suite/trials.hpp"
#include "host/cpu/backend.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::bench {
namespace {

/// Larger plasmas are copies of this one side by side, so they need no melting of their own.
constexpr Index kBrick = 16384;
constexpr float kBrickSide = 32;
const std::vector<Index> kSizes{kBrick, 8 * kBrick, 64 * kBrick, 216 * kBrick};
constexpr Index kScoredSize = 64 * kBrick;

/// Of one directed pair in range: a distance, the law, and three sums.
constexpr double kFlopsAPair = 27;

Snapshot plasma_at_rest(const Device& device, const SettingMap& keys) {
  Scene scene = built_in_scene("plasma").value();
  for (const auto& [key, setting] : keys) scene.settings[key] = setting;
  SetUp context{.room = static_cast<double>(device.free_bytes()),
                .for_gpu = device.backend() == "cuda"};
  return world_type(scene.world).set_up(resolve(scene).scene(), context);
}

const TableData& melted_brick() {
  static const TableData brick = [] {
    CpuBackend cpu;
    const auto world = build_world(
        cpu, plasma_at_rest(cpu, {{"count", {int64_t{kBrick}}}, {"integrator", {"verlet"}}}));
    world->advance(300);
    return world->snapshot().table("particles");
  }();
  return brick;
}

std::shared_ptr<Running> melted_plasma(const Bench& bench, Index size, const char* integrator,
                                       const char* cutoff = "smooth") {
  auto device = bench.open();
  Snapshot start = plasma_at_rest(
      *device, {{"count", {int64_t{size}}}, {"integrator", {integrator}}, {"cutoff", {cutoff}}});
  TableData& table = start.table("particles");
  for (const char* name : {"species", "charge", "position", "velocity"}) {
    const ColumnData& from = melted_brick().column(name);
    const size_t bytes = from.bytes.size() / from.width;
    std::byte* to = table.column(name).bytes.data();
    for (size_t k = 0; k < size_t{from.width} * (size / kBrick); ++k) {
      to = std::copy_n(from.bytes.data() + k / (size / kBrick) * bytes, bytes, to);
    }
  }
  const auto across = static_cast<Index>(std::lround(std::cbrt(size / kBrick)));
  for (Index axis = 0, stride = kBrick; axis < 3; ++axis, stride *= across) {
    const auto along = table.column("position").plane<float>(axis);
    for (Index i = 0; i < size; ++i)
      along[i] += kBrickSide * static_cast<float>(i / stride % across);
  }
  return std::make_shared<Running>(bench.start(start));
}

/// Against a float64 sum over all the others, for a few particles.
void verify_forces(const Running& running, bool cut_off) {
  const Snapshot now = running->snapshot();
  const TableData& table = now.table("particles");
  const auto vectors = [&](const char* name) {
    const ColumnData& column = table.column(name);
    return [x = column.plane<float>(0), y = column.plane<float>(1),
            z = column.plane<float>(2)](Index i) { return glm::dvec3(x[i], y[i], z[i]); };
  };
  const auto position = vectors("position");
  const auto charges = table.column("charge").plane<float>();
  const double side = static_cast<float>(std::get<double>(now.scene.settings.at("width").value));
  double error = 0;
  double size = 0;
  for (Index i = table.rows / 32; i < table.rows; i += table.rows / 16) {
    glm::dvec3 force(0);
    for (Index j = 0; j < table.rows; ++j) {
      glm::dvec3 apart = position(i) - position(j);
      if (cut_off && std::abs(std::abs(apart.x) - side / 2) < side / 2 - 3) continue;
      if (cut_off) apart -= side * glm::round(apart / side);
      const double r2 = std::max(glm::dot(apart, apart), 0.49);
      if (cut_off && r2 >= 9) continue;
      const double r6 = r2 * r2 * r2;
      force += apart * (charges[i] * charges[j] * (1 / std::sqrt(r6) - (cut_off ? 1.0 / 27 : 0)) +
                        12 / (r6 * r6 * r2));
    }
    const glm::dvec3 miss = vectors("force")(i) - force;
    error += glm::dot(miss, miss);
    size += glm::dot(force, force);
  }
  require(std::sqrt(error / size) < 1e-4, "forces match a float64 sum");
}

/// The seconds in the force stage alone, over some steps.
double time_forces(const Running& running, uint64_t steps) {
  running.device().set_profiling(true);
  running->advance(steps);
  const std::vector<StageTime> stages = running.device().take_stage_times();
  return std::ranges::find(stages, "forces", &StageTime::name)->seconds;
}

Workload pair_forces(const Bench& bench, Index size) {
  constexpr uint64_t kSteps = 4;
  const auto running = melted_plasma(bench, size, "verlet");
  return {.run = [=] { return time_forces(*running, kSteps); },
          .verify = [=] { verify_forces(*running, true); },
          .items = kSteps * 2 * running->metric("pairs"),
          .flops = kFlopsAPair,
          .memory = running->device().used_bytes()};
}

Workload all_pairs(const Bench& bench, Index size) {
  const auto running =
      std::make_shared<Running>(bench.start("plasma", {fmt::format("count={}", size), "cutoff=none",
                                                       "boundary=open", "integrator=verlet"}));
  return {.run = [=] { return time_forces(*running, 1); },
          .verify = [=] { verify_forces(*running, false); },
          .items = double{1} * size * size,
          .flops = kFlopsAPair,
          .memory = running->device().used_bytes()};
}

Workload plasma_steps(const Bench& bench, Index size, const char* integrator, int passes) {
  const auto running = melted_plasma(bench, size, integrator);
  const std::shared_ptr<Rig> rig = Rig::on(running->device());
  const uint64_t steps = bench.emulated() ? 2 : bench.on_cpu() ? 12 / passes : 32;
  const Metrics start = (*running)->measure();
  return {.run = [=] { return rig->seconds([&] { (*running)->advance(steps); }); },
          .verify =
              [=] {
                verify_forces(*running, true);
                const double drift = running->metric("total_energy") - start.at("total_energy");
                require(std::abs(drift) < 2e-3 * start.at("kinetic_energy"), "energy is kept");
              },
          .items = static_cast<double>(steps * size),
          .flops = passes * kFlopsAPair * 2 * start.at("pairs") / size,
          .memory = running->device().used_bytes()};
}

/// The plasma is copies of one brick, so its energy is theirs, which is summed far more finely.
Workload ewald_steps(const Bench& bench, Index size) {
  const auto running = melted_plasma(bench, size, "verlet", "ewald");
  const auto brick = melted_plasma(bench, kBrick, "verlet", "ewald");
  brick->set("accuracy", "1e-5");
  const Metrics fine = brick->metrics();
  const std::shared_ptr<Rig> rig = Rig::on(running->device());
  const uint64_t steps = bench.emulated() ? 1 : bench.on_cpu() ? 4 : 32;
  return {.run = [=] { return rig->seconds([&] { (*running)->advance(steps); }); },
          .verify =
              [=] {
                const double miss =
                    running->metric("total_energy") * kBrick / size - fine.at("total_energy");
                require(std::abs(miss) < 2e-3 * fine.at("kinetic_energy"),
                        "energy is that of a finer sum");
              },
          .items = static_cast<double>(steps * size),
          .memory = running->device().used_bytes()};
}

Workload tree_steps(const Bench& bench, Index size) {
  const auto running = std::make_shared<Running>(start_plummer_sphere(bench, size));
  const std::shared_ptr<Rig> rig = Rig::on(running->device());
  const uint64_t steps = bench.emulated() || bench.on_cpu() ? 1 : 8;
  return {
      .run = [=] { return rig->seconds([&] { (*running)->advance(steps); }); },
      .verify = [=] { require(tree_force_error(*running) < 1e-3, "forces match a float64 sum"); },
      .items = static_cast<double>(steps * size),
      .memory = running->device().used_bytes()};
}

struct Hashed {
  std::unique_ptr<Device> device;
  HashGrid grid;
  Buffer<Point> points;
  SpatialHash hash;
  std::unique_ptr<Rig> rig = Rig::on(*device);

  Hashed(std::unique_ptr<Device> opened, const HashGrid& cells, const std::vector<Point>& scattered)
      : device(std::move(opened)),
        grid(cells),
        points(*device, scattered),
        hash(*device, static_cast<Index>(scattered.size()), {grid}) {}

  void verify() const {
    std::vector<Point> sorted(points.size());
    std::vector<Index> starts(grid.buckets + 1);
    device->download(sorted.data(), hash.view().points, sorted.size() * sizeof(Point));
    device->download(starts.data(), hash.view().starts, starts.size() * sizeof(Index));
    std::vector<bool> seen(sorted.size());
    for (Index k = 0; k < sorted.size(); ++k) {
      const uint32_t bucket = grid.bucket(sorted[k].position());
      seen.at(static_cast<size_t>(sorted[k].w)) = k >= starts[bucket] && k < starts[bucket + 1];
    }
    require(std::ranges::count(seen, false) == 0, "every point is in its cell's bucket");
  }
};

Workload hash_build(const Bench& bench, Index size) {
  const float side = std::cbrt(2.0F * static_cast<float>(size));
  std::vector<Point> points(size);
  for (Index i = 0; i < size; ++i) {
    Random random(1, 0, i, particles::kPlaceStream);
    points[i] = {random.uniform(0, side), random.uniform(0, side), random.uniform(0, side),
                 static_cast<float>(i)};
  }
  const Extent extent{Extent::Kind::kPeriodic, side, 3};
  const auto hashed = std::make_shared<Hashed>(
      bench.open(), HashGrid::over({extent, extent, extent}, size), points);
  const auto build = [=] { hashed->rig->build_hash(hashed->hash, hashed->points.data(), size); };
  return {.run = [=] { return hashed->rig->seconds(build); },
          .verify = [=] { hashed->verify(); },
          .items = static_cast<double>(size),
          .bytes = 2 * sizeof(Point) + sizeof(Index),
          .memory = hashed->device->used_bytes()};
}

}  // namespace

std::vector<Trial> particle_trials() {
  const std::string forces = "forces match a float64 sum";
  const std::string steps = forces + ", and energy is kept";
  return {
      {"hash", "points", "every point is in its cell's bucket", kSizes, kScoredSize, hash_build},
      {"pair-forces", "directed pairs", forces, kSizes, kScoredSize, pair_forces},
      {"all-pairs",
       "directed pairs",
       forces,
       {kBrick, 2 * kBrick, 16 * kBrick},
       2 * kBrick,
       all_pairs},
      {"verlet", "particle-steps", steps, kSizes, kScoredSize,
       [](const Bench& bench, Index size) { return plasma_steps(bench, size, "verlet", 1); }},
      {"rk4", "particle-steps", steps, kSizes, kScoredSize,
       [](const Bench& bench, Index size) { return plasma_steps(bench, size, "rk4", 4); }},
      {"ewald", "particle-steps", "energy is that of a finer sum", kSizes, 0, ewald_steps},
      {"tree", "particle-steps", forces, kSizes, 0, tree_steps}};
}

}  // namespace biotope::bench
