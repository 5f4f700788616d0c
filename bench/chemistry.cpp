// Whether the chemistry's molecules assemble, and do their job.
#include <algorithm>
#include <map>
#include <numbers>

#include <fmt/format.h>
#include <glm/glm.hpp>

#include "bench/behaviour.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::bench {
namespace {

struct Bead {
  std::string species;
  uint32_t molecule;
  glm::dvec3 at;  ///< With each molecule in one piece.
};

/// In id order.
std::vector<Bead> beads_of(const Running& running) {
  const Snapshot now = running->snapshot();
  const TableData& table = now.table("particles");
  const auto settings = read_settings<particles::Settings>(now.scene);
  const std::vector<Index> rows = table.rows_by_id();
  std::vector<Vec3> positions;
  for (const Index row : rows) {
    const auto along = [&](uint32_t axis) {
      return table.column("position").plane<float>(axis)[row];
    };
    positions.emplace_back(along(0), along(1), along(2));
  }
  const auto whole = make_whole(structure_of(table, settings), positions, settings.box);
  const Vec3 sides(settings.box.length[0], settings.box.length[1], settings.box.length[2]);
  std::vector<Bead> beads;
  beads.reserve(rows.size());
  for (size_t k = 0; k < rows.size(); ++k) {
    beads.push_back({settings.species[table.column("species").plane<uint32_t>()[rows[k]]].name,
                     table.column("molecule").plane<uint32_t>()[rows[k]],
                     positions[k] + Vec3(whole.images[k]) * sides});
  }
  return beads;
}

template <class Value>
auto mean_over(const std::vector<Bead>& beads, const std::string& species, const Value& value) {
  decltype(value(beads[0])) sum(0);
  double count = 0;
  for (const Bead& bead : beads) {
    if (!species.empty() && bead.species != species) continue;
    sum += value(bead);
    ++count;
  }
  return sum / count;
}

/// The highest nematic order within 150,000 steps, looking no further once it passes 0.6.
double assemble(Bench& bench, const std::string& label, const std::vector<std::string>& changes) {
  const Running running = bench.start("membrane", changes, 1);
  double highest = 0;
  while (running->step() < 150000 && highest <= 0.6) {
    running->advance(1000);
    highest = std::max(highest, running.metric("nematic_order"));
  }
  bench.report({label, highest, fmt::format("by step {}", running->step())});
  return highest;
}

void validate_membrane(Bench& bench) {
  double passed = 0;
  for (int seed = kFreshSeeds[0]; seed < kFreshSeeds[0] + 10; ++seed) {
    passed +=
        assemble(bench, fmt::format("seed {}", seed), {fmt::format("seed={}", seed)}) > 0.6 ? 1 : 0;
  }
  bench.report({"bilayers", passed, "of 10 seeds", at_least(9)});
  const double control = assemble(bench, "no attraction", {"contact.tails.well_depth=0"});
  bench.report({"order without attraction", control, "", at_most(0.6)});
}

/// The share of a tail bead's neighbours in other molecules that are tails too.
double tails_beside_tails(const Running& running) {
  constexpr double kFirstShell = 1.7;
  const std::vector<Bead> beads = beads_of(running);
  const double side = read_settings<particles::Settings>(running->scene()).box.length[0];
  double tails = 0;
  double all = 0;
  for (const Bead& bead : beads) {
    if (bead.species != "tail") continue;
    for (const Bead& other : beads) {
      const glm::dvec3 apart = other.at - bead.at;
      if (other.molecule == bead.molecule ||
          glm::length(apart - side * glm::round(apart / side)) > kFirstShell) {
        continue;
      }
      all += 1;
      tails += other.species == "tail" ? 1 : 0;
    }
  }
  return tails / all;
}

void validate_micelles(Bench& bench) {
  for (const int seed : std::span(kFreshSeeds).first(2)) {
    const Running polar = start_seeded(bench, "micelles", seed);
    const Running control =
        start_seeded(bench, "micelles", seed, {"coulomb_constant=0", "range=0"});
    polar->advance(60000);
    control->advance(60000);
    const double mixed = tails_beside_tails(control);
    bench.report({of_seed(seed, "tails beside a tail, uncharged"), mixed});
    bench.report(
        {of_seed(seed, "with charges"), tails_beside_tails(polar), "", at_least(2 * mixed)});
  }
}

void validate_liposome(Bench& bench) {
  // It must last, since a sponge has closed pockets too.
  const auto closes = [&](const std::string& label, const Running& run, uint64_t last) {
    int in_a_row = 0;
    while (in_a_row < 10 && run->step() < last) {
      run->advance(1000);
      in_a_row = run.metric("vesicles") > 0 ? in_a_row + 1 : 0;
    }
    bench.report({label, run.metric("vesicles"), fmt::format("vesicles at step {}", run->step())});
    return in_a_row == 10 ? 1.0 : 0.0;
  };
  double passed = 0;
  for (const int seed : kFreshSeeds)
    passed += closes(fmt::format("seed {}", seed), start_seeded(bench, "liposome", seed), 80000);
  bench.report({"closed for 10,000 steps", passed, "of 5 seeds", at_least(3)});
  const Running control = bench.start("liposome", {"contact.tails.well_depth=0"});
  bench.report(
      {"without attraction", closes("no attraction", control, 20000), "close", at_most(0)});
}

void validate_soup(Bench& bench) {
  const auto largest = [&](const char* catalyst) {
    const Running run = start_seeded(bench, "soup", kFreshSeeds[0], {"count=10000", catalyst});
    run->advance(12000);
    return run.metric("largest_molecule");
  };
  bench.report({"largest molecule", largest("species.Pt.share=3"), "atoms", at_least(101)});
  bench.report({"without the catalyst", largest("species.Pt.share=0"), "atoms", at_most(50)});
}

struct Shell {
  glm::dvec3 centre;
  double radius;

  explicit Shell(const std::vector<Bead>& beads)
      : centre(mean_over(beads, "tail", [](const Bead& bead) { return bead.at; })),
        radius(mean_over(beads, "tail",
                         [&](const Bead& bead) { return glm::distance(bead.at, centre); })) {}

  [[nodiscard]] double share_of_solutes(const std::vector<Bead>& beads) const {
    return mean_over(beads, "solute", [&](const Bead& bead) {
      return glm::distance(bead.at, centre) < radius ? 1.0 : 0.0;
    });
  }

  /// The area through which a ray from the centre comes no nearer than 1 to any tail.
  [[nodiscard]] double open_area(const std::vector<Bead>& beads) const {
    constexpr int kRays = 4000;
    double open = 0;
    for (int ray = 0; ray < kRays; ++ray) {
      const double z = 1 - (2.0 * ray + 1) / kRays;
      const double turn = 2 * std::numbers::pi * ray / std::numbers::phi;
      const glm::dvec3 way(std::sqrt(1 - z * z) * glm::dvec2(std::cos(turn), std::sin(turn)), z);
      const auto blocks = [&](const Bead& bead) {
        const glm::dvec3 out = bead.at - centre;
        return glm::dot(out, way) > 0 && glm::length(glm::cross(out, way)) < 1 &&
               bead.species == "tail";
      };
      open += std::ranges::none_of(beads, blocks) ? 1 : 0;
    }
    return open / kRays * 4 * std::numbers::pi * radius * radius;
  }
};

/// Takes away each lipid that has a bead within `radius` of a point.
void puncture(const Running& running, glm::dvec3 at, double radius) {
  const std::vector<Bead> beads = beads_of(running);
  std::vector<bool> hit(beads.size());
  for (const Bead& bead : beads) {
    if (bead.species == "tail" && glm::distance(bead.at, at) < radius) hit[bead.molecule] = true;
  }
  for (uint32_t id = 0; id < beads.size(); ++id) {
    if (!hit[beads[id].molecule]) continue;
    const Snapshot now = running->snapshot();
    const auto ids = now.table("particles").column("id").plane<uint32_t>();
    running->edit({.kind = Edit::Kind::kRemove},
                  static_cast<Index>(std::ranges::find(ids, id) - ids.begin()));
  }
}

void validate_vesicle(Bench& bench) {
  constexpr uint64_t kSteps = 20000;
  const Running vesicle = bench.start("vesicle");
  vesicle->advance(kSteps);
  std::vector<Bead> beads = beads_of(vesicle);
  const Shell shell(beads);
  bench.report({"solutes kept", shell.share_of_solutes(beads), "", at_least(0.9)});

  // The control's solutes pass through the membrane as if it were not there.
  const Running leaky = bench.start("vesicle", {"contact.solutes.strength=0"});
  leaky->advance(kSteps);
  const std::vector<Bead> freed = beads_of(leaky);
  bench.report({"free solutes that stay", Shell(freed).share_of_solutes(freed), "", at_most(0.5)});

  bench.report({"open area before a puncture", shell.open_area(beads), "", at_most(1)});
  puncture(vesicle, shell.centre + glm::dvec3(shell.radius, 0, 0), 3);
  bench.report({"open area just after", shell.open_area(beads_of(vesicle)), "", at_least(10)});
  vesicle->advance(kSteps);
  beads = beads_of(vesicle);
  bench.report({"open area 20,000 steps later", Shell(beads).open_area(beads), "", at_most(1)});
}

/// The RMS distance of a species' beads, or of all, from the middles of their chains.
double spread_in_chains(const std::vector<Bead>& beads, const std::string& species) {
  std::map<uint32_t, glm::dvec4> sums;
  for (const Bead& bead : beads)
    sums.try_emplace(bead.molecule, 0).first->second += glm::dvec4(bead.at, 1);
  return std::sqrt(mean_over(beads, species, [&](const Bead& bead) {
    const glm::dvec4 sum = sums.at(bead.molecule);
    return std::pow(glm::distance(bead.at, glm::dvec3(sum) / sum.w), 2);
  }));
}

void validate_folding(Bench& bench) {
  const auto settled = [&](const std::vector<std::string>& changes) {
    const Running running = bench.start("folding", changes);
    running->advance(40000);
    return beads_of(running);
  };
  const std::vector<Bead> folded = settled({});
  const std::vector<Bead> polar = settled({"molecule.H.file=amino-polar"});
  const double open = spread_in_chains(polar, "");
  bench.report({"all-polar radius of gyration", open});
  bench.report(
      {"folded radius of gyration", spread_in_chains(folded, "") / open, "of that", at_most(0.7)});
  bench.report({"oily beads from the middle",
                spread_in_chains(folded, "oily") / spread_in_chains(folded, "polar"),
                "of the polar ones' distance", at_most(0.7)});
}

void time_chemistry(Bench& bench) {
  for (const std::string scene : {"membrane", "soup"}) {
    const double before = heap_bytes();
    const Running running =
        bench.start(scene, {bench.emulated() ? "count=999" : "count=100002"}, 1);
    running->advance(bench.emulated() ? 20 : 400);
    const double atoms = running.metric("particles");
    const uint64_t steps = bench.emulated() ? 2 : 100;
    const double seconds = bench.time_in_turns({[&] { running->advance(steps); }}, 3)[0];
    bench.check(running.metric("molecules") > 0 && running.metric("temperature") < 8,
                scene + " has molecules and has not blown up");
    bench.report_timed(
        {scene, 1e9 * seconds / static_cast<double>(steps) / atoms, "ns an atom-step"});
    if (!bench.on_cpu()) continue;
    bench.report(
        {scene + " memory", (heap_bytes() - before) / atoms, "bytes an atom", at_most(500)});
  }
}

const Registered kChemistryCases[] = {
    Registered({"chemistry-step", kBenchmark, "100,000 atoms with bonds", time_chemistry}),
    Registered({"chemistry-membrane", kValidation, "lipids assemble a bilayer", validate_membrane}),
    Registered({"chemistry-micelles", kValidation, "tails gather out of a polar solvent",
                validate_micelles}),
    Registered({"chemistry-liposome", kValidation, "scattered lipids close into a vesicle",
                validate_liposome}),
    Registered({"chemistry-soup", kValidation, "a catalyst makes polymers", validate_soup}),
    Registered(
        {"chemistry-vesicle", kValidation, "a vesicle holds solutes, and heals", validate_vesicle}),
    Registered(
        {"chemistry-folding", kValidation, "chains bury their oily beads", validate_folding})};

}  // namespace
}  // namespace biotope::bench
