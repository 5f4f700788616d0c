// Particle-mesh Ewald: how it scales, and whether long runs give what other programs give.
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <sstream>

#include <fmt/format.h>
#include <glm/glm.hpp>

#include "bench/bench.hpp"
#include "host/app/child.hpp"
#include "host/io/formats.hpp"
#include "sim/particles/rows.hpp"

namespace biotope::bench {
namespace {

Running melted(const Bench& bench, int count, const char* accuracy) {
  Running running = bench.start("plasma",
                                {"cutoff=ewald", "integrator=verlet", accuracy,
                                 fmt::format("count={}", bench.emulated() ? count / 100 : count)},
                                1);
  running->advance(bench.emulated() ? 2 : 100);
  return running;
}

void time_ewald(Bench& bench) {
  const Running tenth = melted(bench, 26214, "accuracy=5e-4");
  const Running whole = melted(bench, 262144, "accuracy=5e-4");
  const double heap = heap_bytes();
  const Running fine = melted(bench, 262144, "accuracy=1e-4");
  const double bytes =
      bench.on_cpu() ? heap_bytes() - heap : static_cast<double>(fine.device().used_bytes());
  const double energy = whole.metric("total_energy");
  const uint64_t steps = bench.emulated() ? 1 : 32;
  const auto times =
      bench.time_in_turns({[&] { tenth->advance(steps); }, [&] { whole->advance(steps); },
                           [&] { fine->advance(steps); }},
                          3);
  bench.check(
      std::abs(whole.metric("total_energy") - energy) < 3e-3 * whole.metric("kinetic_energy"),
      "energy is conserved while timing");
  const double particles = whole.metric("particles");
  const double scale = 1e9 / static_cast<double>(steps) / particles;
  bench.report_timed({"accuracy 5e-4", times[1] * scale, "ns a particle-step"});
  bench.report_timed({"accuracy 1e-4", times[2] * scale, "ns a particle-step"});
  bench.report_timed({"ten times the particles", times[1] / times[0], "x the time", at_most(13)});
  bench.report({"memory at 1e-4", bytes / particles, "bytes a particle",
                bench.emulated() ? std::nullopt : std::optional(at_most(700))});
}

void validate_water(Bench& bench) {
  const Running water = bench.start("water", {"count=1536"});
  water->advance(10000);
  Snapshot settled = water->snapshot();
  settled.scene.settings["thermostat"] = {"none"};
  const Running alone = bench.start(settled);
  const auto mean_energy = [&] {
    double sum = 0;
    for (int sample = 0; sample < 50; ++sample) {
      alone->advance(10);
      sum += alone.metric("total_energy");
    }
    return sum / 50;
  };
  const double first = mean_energy();
  alone->advance(9000);
  bench.report({"potential energy", alone.metric("potential_energy") / 512, "kcal/mol a molecule"});
  bench.report({"drift in 10,000 steps",
                std::abs(mean_energy() - first) / alone.metric("kinetic_energy"),
                "of the kinetic energy", at_most(2e-3)});
}

// Molten salt. Each program runs on from one state, in blocks, whose scatter gives the errors.

constexpr int kIons = 1000;
constexpr int kBlocks = 12;
constexpr int kFramesInABlock = 25;
constexpr int kStepsBetweenFrames = 50;
constexpr int kBins = 32;
constexpr double kBinWidth = 0.25;  // From 2 angstrom on.

using Frame = std::vector<glm::dvec3>;  ///< Unwrapped, by id.

struct Estimate {
  double mean;
  double variance;  ///< Of the mean.

  explicit Estimate(const std::vector<double>& blocks)
      : mean(std::accumulate(blocks.begin(), blocks.end(), 0.0) / kBlocks), variance(0) {
    for (const double block : blocks)
      variance += (block - mean) * (block - mean) / (kBlocks * (kBlocks - 1));
  }

  [[nodiscard]] double errors_from(const Estimate& other) const {
    return std::abs(mean - other.mean) / std::sqrt(variance + other.variance);
  }
};

/// g(r) of unlike ions in each bin, and then the diffusion constant in angstrom^2 / ps.
std::vector<Estimate> analyse(const std::vector<Frame>& frames, const std::vector<bool>& positive,
                              double side, double dt) {
  std::vector blocks(kBins + 1, std::vector<double>(kBlocks));
  constexpr size_t kShortLag = 3;
  constexpr size_t kLongLag = 10;
  for (size_t f = 0; f < size_t{kBlocks} * kFramesInABlock; ++f) {
    const size_t block = f / kFramesInABlock;
    for (size_t i = 0; i < kIons; ++i) {
      const auto moved2 = [&](size_t lag) {
        return std::pow(glm::distance(frames.at(f + lag)[i], frames[f][i]), 2);
      };
      blocks[kBins][block] +=
          1000 * (moved2(kLongLag) - moved2(kShortLag)) /
          (6 * dt * kStepsBetweenFrames * (kLongLag - kShortLag) * kIons * kFramesInABlock);
      for (size_t j = 0; j < kIons && positive[i]; ++j) {
        const glm::dvec3 apart = frames[f][i] - frames[f][j];
        const double r = glm::length(apart - side * glm::round(apart / side));
        if (positive[j] || r < 2 || r >= 2 + kBins * kBinWidth) continue;
        const double shell = 4 * std::numbers::pi * r * r * kBinWidth;
        blocks[static_cast<size_t>((r - 2) / kBinWidth)][block] +=
            std::pow(side, 3) / (shell * kIons * kIons / 4 * kFramesInABlock);
      }
    }
  }
  return {blocks.begin(), blocks.end()};
}

constexpr int kFrames = kBlocks * kFramesInABlock + 10;

std::vector<Frame> frames_of_lammps(const Snapshot& start) {
  std::string name = (std::filesystem::temp_directory_path() / "biotope-XXXXXX").string();
  require(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
  const Path folder = name;
  export_file(folder / "start.data", start);
  write_file(folder / "in.lmp",
             fmt::format(R"(
    units real
    atom_style full
    read_data "{0}/start.data"
    pair_style lj/cut/coul/long 10
    pair_modify mix arithmetic
    pair_coeff 1 1 0.012785 4.830453
    pair_coeff 2 2 0.3526418 2.159538
    kspace_style pppm 1e-4
    neigh_modify delay 0
    timestep 4
    fix bath all nvt temp 1400 1400 400
    dump frames all custom {1} "{0}/frames.txt" xu yu zu
    dump_modify frames sort id header no
    run {2}
  )",
                         name, kStepsBetweenFrames, kFrames * kStepsBetweenFrames));
  const Child::Ending ending = Child({"lmp", "-log", "none", "-in", folder / "in.lmp"}).wait();
  if (ending.code != 0) std::filesystem::remove_all(folder);
  require(ending.code == 0, "LAMMPS is installed as lmp, and runs: " + ending.out + ending.err);
  std::istringstream numbers(read_file(folder / "frames.txt"));
  std::filesystem::remove_all(folder);
  std::vector frames(kFrames, Frame(kIons));
  for (Frame& frame : frames) {
    for (glm::dvec3& at : frame) numbers >> at.x >> at.y >> at.z;
  }
  require(numbers.good(), "LAMMPS wrote every frame");
  return frames;
}

void validate_salt(Bench& bench) {
  const Running salt = bench.start("salt", {fmt::format("count={}", kIons)});
  salt->advance(5000);
  const Snapshot start = salt->snapshot();
  const double side = read_settings<particles::Settings>(start.scene).box.length[0];
  std::vector<bool> positive(kIons);
  std::vector frames(kFrames, Frame(kIons));
  for (Frame& frame : frames) {
    const Snapshot now = salt->snapshot();
    const TableData& table = now.table("particles");
    for (size_t k = 0; const Index row : table.rows_by_id()) {
      for (int axis = 0; axis < 3; ++axis) {
        frame[k][axis] = table.column("position").plane<float>(axis)[row] +
                         side * table.column("image").plane<int32_t>(axis)[row];
      }
      positive[k++] = table.column("charge").plane<float>()[row] > 0;
    }
    salt->advance(kStepsBetweenFrames);
  }
  const auto ours = analyse(frames, positive, side, 4);
  const auto theirs = analyse(frames_of_lammps(start), positive, side, 4);
  double squares = 0;
  int compared = 0;
  for (size_t bin = 0; bin < kBins; ++bin) {
    // No pair may come as close as the first bin, which then has no error to measure by.
    if (ours[bin].mean == 0 && theirs[bin].mean == 0) continue;
    squares += std::pow(ours[bin].errors_from(theirs[bin]), 2);
    ++compared;
  }
  bench.report({"g(r) of unlike ions, peak",
                std::ranges::max(std::span(ours).first(kBins), {}, &Estimate::mean).mean});
  bench.report(
      {"g(r) from LAMMPS's", std::sqrt(squares / compared), "standard errors, RMS", at_most(1.6)});
  bench.report({"diffusion", ours[kBins].mean, "angstrom^2 / ps"});
  bench.report({"diffusion in LAMMPS", theirs[kBins].mean, "angstrom^2 / ps"});
  bench.report({"diffusion from LAMMPS's", ours[kBins].errors_from(theirs[kBins]),
                "standard errors", at_most(3)});
}

const Registered kEwaldCases[] = {
    Registered(
        {"ewald-step", kBenchmark, "plasma with every Coulomb force: time and memory", time_ewald}),
    Registered({"ewald-water", kValidation, "flexible water keeps its energy", validate_water}),
    Registered({"ewald-salt", kValidation, "molten salt's g(r) and diffusion, against LAMMPS",
                validate_salt})};

}  // namespace
}  // namespace biotope::bench
