#include <algorithm>

#include <fmt/format.h>

#include "bench/plain_brains.hpp"
#include "bench/suite/trials.hpp"
#include "bench/with_backend.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope::bench {
namespace {

struct BrainBatch {
  std::unique_ptr<Device> device;
  std::vector<PlainBrain> plain;
  Brains brains = tiled_copy(*device, plain);
  Buffer<uint8_t> vacant{*device, plain.size()};
  std::unique_ptr<Rig> rig = Rig::on(*device);
};

Workload think(const Bench& bench, Index size) {
  auto device = bench.open();
  SetUp{.room = static_cast<double>(device->free_bytes())}.require_room(
      4.0 * sizeof(PlainBrain) * size, "these brains");
  const auto all = std::make_shared<BrainBatch>(std::move(device), plain_brains(size));
  think_plainly(all->plain);
  const auto pass = [=] {
    with_backend(*all->device,
                 [&](auto& on) { think(on, all->brains.view(), all->vacant.data()); });
  };
  return {.run = [=] { return all->rig->seconds(pass); },
          .verify =
              [=] {
                const float error =
                    largest_error(*all->device, all->brains, all->plain, all->vacant.download());
                require(error < 1e-5, "outputs match a plain pass");
              },
          .items = static_cast<double>(size),
          .bytes = sizeof(PlainBrain),
          .flops = 2 * 56,
          .memory = all->device->used_bytes()};
}

/// A sum of metrics that a right step leaves exactly as it was.
using Books = double (*)(const Metrics&);

double creature_books(const Metrics& metrics) { return population_books(metrics); }

double mass_books(const Metrics& metrics) { return metrics.at("total_mass"); }

/// `bytes` is the state that a step of one item must at least read and write.
Workload world_steps(const Bench& bench, const std::string& scene,
                     const std::vector<std::string>& keys, Index size, double bytes, Books books) {
  const auto running = std::make_shared<Running>(bench.start(scene, keys));
  const std::shared_ptr<Rig> rig = Rig::on(running->device());
  const uint64_t steps = bench.on_cpu() || bench.emulated() ? 1 : 16;
  const double balance = books((*running)->measure());
  return {.run = [=] { return rig->seconds([&] { (*running)->advance(steps); }); },
          .verify = [=] { require(books((*running)->measure()) == balance, "the books balance"); },
          .items = static_cast<double>(steps * size),
          .bytes = bytes,
          .memory = running->device().used_bytes()};
}

std::vector<std::string> counted(Index size) { return {fmt::format("count={}", size)}; }

/// Trials are independent, so the first few must do on the CPU what they do among many.
Workload machine_steps(const Bench& bench, Index size) {
  constexpr Index kChecked = 64;
  const auto after_a_few_steps = [](const Running& running) {
    running->advance(5);
    return running->snapshot().table("trials");
  };
  const TableData many = after_a_few_steps(bench.start("machines", counted(size)));
  const TableData few =
      after_a_few_steps(Bench({.backend = "cpu"}).start("machines", counted(kChecked)));
  double error = 0;
  for (Index trial = 0; trial < kChecked; ++trial) {
    const auto height = [&](const TableData& table) {
      return table.column("position").plane<float>(1)[trial];
    };
    error += std::abs(height(many) - height(few)) / kChecked;
  }
  require(error < 1e-3, "the first trials move as they do alone");
  const auto books = [](const Metrics& metrics) {
    return static_cast<double>(std::ranges::count_if(
        metrics, [](const Metric& metric) { return !std::isfinite(metric.number()); }));
  };
  Workload workload = world_steps(bench, "machines", counted(size), size, 0, books);
  workload.flops = 4300;  // Of a founder's step, as counted in the kernel's PTX.
  return workload;
}

}  // namespace

std::vector<Trial> living_trials() {
  constexpr Index kK = 1024;
  const std::vector<Index> sizes{16 * kK, 256 * kK, kK * kK, 4 * kK * kK};
  constexpr double kBrainBytes = sizeof(PlainBrain);
  return {{"brains", "brains", "outputs match a plain pass", sizes, kK * kK, think},
          {"step-foragers", "creature-steps", "births and deaths add up", sizes, 256 * kK,
           [](const Bench& bench, Index size) {
             return world_steps(bench, "foragers", counted(size), size, kBrainBytes,
                                creature_books);
           }},
          {"step-organisms", "organism-steps", "the energy ledger balances", sizes, 256 * kK,
           [](const Bench& bench, Index size) {
             return world_steps(bench, "ocean", counted(size), size, kBrainBytes, energy_books);
           }},
          {"step-ecosystem",
           "cell-steps",
           "the total mass is kept",
           {16 * kK, kK * kK, 4 * kK * kK, 16 * kK * kK},
           4 * kK * kK,
           [](const Bench& bench, Index size) {
             const long side = std::lround(std::sqrt(size));
             return world_steps(bench, "continent",
                                {fmt::format("width={}", side), fmt::format("height={}", side)},
                                size, 16, mass_books);
           }},
          {"step-machines",
           "trial-steps",
           "the first trials move as they do alone, and all stay finite",
           {16 * kK, 128 * kK, kK * kK},
           128 * kK,
           machine_steps}};
}

}  // namespace biotope::bench
