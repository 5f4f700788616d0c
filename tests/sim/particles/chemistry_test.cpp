#include <algorithm>

#include <fmt/format.h>

#include "host/io/formats.hpp"
#include "sim/particles/structure.hpp"
#include "tests/sim/particles/reference.hpp"
#include "tests/support/scratch.hpp"

namespace biotope::test {
namespace {

using particles::Settings;

constexpr const char* kPair = R"(
world = "particles"
count = 2
boundary = "open"
temperature = 0
integrator = "verlet"
reaction_every = 1
exclude = "bonds"
[species.A]
valence = 1
electronegativity = 3
diameter = 0.5
[species.B]
valence = 1
electronegativity = 1
charge = 1
diameter = 0.5
[bond.AB]
joins = "A:B"
breaks_at = 1.4
)";

constexpr const char* kWater = R"(
world = "particles"
count = 600
density = 0.25
exclude = "angles"
[molecule.water]
file = "water"
)";

const Changes kSmallSoup{"count=1000", "density=0.2", "temperature=2", "cooling_steps=0"};

particles::Structure structure_in(const Snapshot& snapshot) {
  return structure_of(snapshot.table("particles"), read_settings<Settings>(snapshot.scene));
}

/// Forces by central differences of the float64 energy, which knows nothing of forces.
void check_against_differences(const Trial& trial) {
  const Snapshot now = trial->snapshot();
  const Reference reference(now);
  const Reference::Sum pairs = reference.sum(reference.positions);
  const double bonded = reference.bonded_energy(reference.positions);
  CHECK(std::abs(trial.metric("potential_energy") - pairs.energy - bonded) <
        1e-5 * (pairs.energy_scale + std::abs(bonded)));
  CHECK(std::abs(trial.metric("pairs") - static_cast<double>(pairs.pairs)) <=
        pairs.borderline_pairs);
  CHECK(relative_error(vectors_of(now, "force"), reference.differentiated_forces()) < 1e-5);
}

TEST_ON_BOTH("forces with bonds, angles, contacts and exclusions are the energy's gradient") {
  const auto check = [&](const char* scene, const Changes& changes) {
    INFO(fmt::format("{:.9} {}", scene, fmt::join(changes, " ")));
    const Trial trial(backend, set_up(scene, changes));
    trial->advance(110);
    check_against_differences(trial);
  };
  for (const char* exclusion : {"exclude=none", "exclude=bonds", "exclude=angles"}) {
    check(kWater, {exclusion, "count=300"});
  }
  check(kWater, {"dimensions=2", "count=300", "density=0.15"});
  check(kWater, {"cutoff=none", "exclude=none", "boundary=walls", "count=150", "density=0.1"});
  check("membrane", {"count=300"});
  check("membrane", {"count=150", "cutoff=none", "boundary=open", "boundary_z=open", "density=0.2",
                     "integrator=rk4"});
  check("folding", {"count=256"});
  check("soup", kSmallSoup);
}

TEST_ON_BOTH("LAMMPS reads our data file and finds the same forces") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  const Trial trial(backend, set_up(kWater));
  trial->advance(100);
  const Snapshot now = trial->snapshot();
  export_file(folder / "state.data", now);
  const Reference reference(now);
  const auto charges = by_id<float>(now.table("particles"), "charge");
  const double of_type[] = {charges[1], charges[0]};
  const double diameters[] = {0.6F, 1};
  std::string script = R"(
    atom_style full
    read_data state.data
    special_bonds lj/coul 0 0 1
    bond_style harmonic
    bond_coeff 1 100 0.8
    angle_style harmonic
    angle_coeff 1 20 104.5
    pair_style table spline 20000
  )";
  for (const auto& [a, b] : {std::pair{0, 0}, {0, 1}, {1, 1}}) {
    const std::string name = fmt::format("pair{}{}", a, b);
    write_file(folder / name,
               reference.table(of_type[a] * of_type[b], (diameters[a] + diameters[b]) / 2));
    script += fmt::format("pair_coeff {} {} {} LAW\n", a + 1, b + 1, name);
  }
  CHECK(relative_error(vectors_of(now, "force"), forces_in_lammps(folder, script, 600)) < 1e-5);
}

TEST_ON_BOTH("LAMMPS finds the same forces among lipids") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("lmp"), "LAMMPS is not installed")) return;
  const Trial trial(backend, set_up("membrane", {"boundary_z=periodic"}));
  trial->advance(200);
  export_file(folder / "state.data", trial->snapshot());
  const Vectors theirs = forces_in_lammps(folder, R"(
    atom_style full
    read_data state.data
    special_bonds lj 1 1 1
    bond_style hybrid fene harmonic
    bond_coeff 1 fene 30 1.5 0 0
    bond_coeff 2 harmonic 5 4
    pair_style cosine/squared 2.8
    pair_coeff 1 * 1 $(0.95*2^(1/6)) $(0.95*2^(1/6)) wca
    pair_coeff 2 2 1 $(2^(1/6)) $(2^(1/6)+1.6) wca
  )",
                                          1290);
  CHECK(relative_error(vectors_of(trial->snapshot(), "force"), theirs) < 1e-5);
}

TEST_ON_BOTH("two atoms bond when near, share charge, and part when pulled") {
  for (const char* boundary : {"boundary=open", "boundary=periodic"}) {
    Snapshot start = set_up(kPair, {boundary, "width=12", "height=12", "depth=12"});
    set_vectors(start, "position", {{-0.7, 1, 1}, {0.5, 1, 1}});
    set_vectors(start, "velocity", {{1, 0, 0}, {-1, 0, 0}});
    const Trial trial(backend, start);
    const double energy = trial.metric("total_energy");
    trial->advance(4);
    CHECK(trial.metric("bonds") == 0);
    trial->advance(4);
    CHECK(trial.metric("bonds") == 1);
    CHECK(trial.metric("molecules") == 1);
    // The well is k/2 (1.4 - 1)^2 = 8 deep, and the bond forms 0.15 from its bottom.
    CHECK(trial.metric("reaction_energy") == doctest::Approx(8 - 50 * 0.15 * 0.15).epsilon(0.03));
    CHECK(trial.metric("total_energy") == doctest::Approx(energy).epsilon(2e-3));
    Snapshot now = trial->snapshot();
    auto charges = by_id<float>(now.table("particles"), "charge");
    std::ranges::sort(charges);
    CHECK(charges == std::vector{-0.5F, 1.5F});

    set_vectors(now, "velocity", {{-9, 0, 0}, {9, 0, 0}});
    const Trial pulled(backend, now);
    pulled->advance(40);
    CHECK(pulled.metric("bonds_broken") == 1);
    CHECK(pulled.metric("molecules") == 0);
  }
}

TEST_ON_BOTH("a reacting soup keeps its atoms, charge and valences, and its books balance") {
  for (const auto& [integrator, catalyst] : {std::pair{"verlet", 0}, {"rk4", 0}, {"verlet", 3}}) {
    Changes changes = kSmallSoup;
    changes.insert(changes.end(), {"thermostat=none", "dt=0.002", "species.N.charge=0.5",
                                   fmt::format("integrator={}", integrator),
                                   fmt::format("species.Pt.share={}", catalyst)});
    const Snapshot start = set_up("soup", changes);
    const Trial trial(backend, start);
    const double energy = trial.metric("total_energy");
    trial->advance(400);
    CHECK(trial.metric("bonds_formed") > 200);
    CHECK(trial.metric("bonds_broken") > 10);
    CHECK(trial.metric("bonds") == trial.metric("bonds_formed") - trial.metric("bonds_broken"));
    // The catalyst breaks bonds, which takes back most of what the others release.
    CHECK(trial.metric("reaction_energy") >
          trial.metric("kinetic_energy") / (catalyst > 0 ? 20 : 2));
    CHECK(std::abs(trial.metric("total_energy") - energy) < 2e-3 * trial.metric("kinetic_energy"));

    const Snapshot now = trial->snapshot();
    const TableData& table = now.table("particles");
    const auto species = by_id<uint32_t>(table, "species");
    CHECK(species == by_id<uint32_t>(start.table("particles"), "species"));
    const auto settings = read_settings<Settings>(now.scene);
    const particles::Structure structure = structure_in(now);
    std::vector<uint32_t> degrees(table.rows);
    for (const particles::Bond& bond : structure.bonds) ++degrees[bond.from], ++degrees[bond.to];
    const auto molecule = make_whole(structure, std::vector(table.rows, Vec3(0)), {}).molecule;
    CHECK(molecule == by_id<uint32_t>(table, "molecule"));

    const auto charges = by_id<float>(table, "charge");
    std::vector<double> excess(table.rows);
    std::vector<int> sizes(table.rows);
    int overfull = 0;
    for (Index i = 0; i < table.rows; ++i) {
      excess[molecule[i]] += double{charges[i]} - settings.species[species[i]].charge;
      ++sizes[molecule[i]];
      overfull += degrees[i] > settings.species[species[i]].element.valence ? 1 : 0;
    }
    CHECK(overfull == 0);
    CHECK(std::ranges::count(excess, 0.0) == table.rows);
    CHECK(trial.metric("largest_molecule") == std::ranges::max(sizes));
    CHECK(trial.metric("molecules") == std::ranges::count_if(sizes, [](int n) { return n > 1; }));
  }
}

TEST_ON_BOTH("the census names formulas, and finds a long chain whole") {
  const Snapshot water = Trial(backend, set_up(kWater, {"species.H.count=30"}))->snapshot();
  const TableData& formulas = water.table("formulas");
  CHECK(formulas.column("formula").labels == std::vector<std::string>{"H2 O", "H"});
  CHECK(by_id<uint32_t>(formulas, "molecules") == std::vector<uint32_t>{190, 30});

  std::string sequence = "molecule.chain.sequence=";
  for (int k = 0; k < 300; ++k) sequence += "H P ";
  const Trial chain(backend, set_up("folding", {sequence, "count=1200", "density=1e-6"}));
  CHECK(chain.metric("molecules") == 1);
  CHECK(chain.metric("largest_molecule") == 1200);
}

TEST_ON_BOTH("free amino acids link into unbranched chains") {
  const Trial trial(backend, set_up("folding", {"molecule.chain.share=0", "molecule.P.share=1",
                                                "count=400", "density=0.3", "reaction_every=10"}));
  CHECK(trial.metric("largest_molecule") == 2);
  trial->advance(400);
  CHECK(trial.metric("largest_molecule") >= 8);
  CHECK(trial.metric("bonds") <= 400);
}

TEST_ON_BOTH("taking an atom away takes its bonds and angles, and gives back its charge") {
  const Trial trial(backend, set_up(kWater));
  trial->advance(10);
  const auto ids = trial->snapshot().table("particles").column("id");
  const auto rows = ids.plane<uint32_t>();
  trial->edit({.kind = Edit::Kind::kRemove},
              static_cast<Index>(std::ranges::find(rows, 1U) - rows.begin()));
  trial->advance(10);
  const Snapshot now = trial->snapshot();
  CHECK(structure_in(now).bonds.size() == 399);
  CHECK(structure_in(now).angles.size() == 199);
  const auto charges = by_id<float>(now.table("particles"), "charge");
  CHECK(charges[0] == -charges[1]);
  check_against_differences(trial);
}

TEST_ON_BOTH("chemistry runs the same way whatever the threads, batches and resumes") {
  Changes soup = kSmallSoup;
  soup.insert(soup.end(), {"reaction_every=7", emulated(backend) ? "count=600" : "count=5000"});
  check_reproducible(backend, set_up("soup", soup), 60);
  check_reproducible(backend, set_up("membrane", {"integrator=rk4", "count=600"}), 40);
}

TEST_CASE("the nematic order is 1 for parallel lipids and near 0 for scattered ones") {
  Snapshot start = set_up("membrane", {"boundary_z=periodic"});
  CHECK(Trial("cpu", start).metric("nematic_order") < 0.1);
  Vectors positions = vectors_of(start, "position");
  for (size_t i = 0; i < positions.size(); ++i) {
    positions[i] = positions[i - i % 3] + glm::dvec3(0.6, -0.5, 0.4) * static_cast<double>(i % 3);
  }
  set_vectors(start, "position", positions);
  CHECK(Trial("cpu", start).metric("nematic_order") == doctest::Approx(1));
}

TEST_CASE("a checkpoint whose bonds do not fit together is refused") {
  for (const char* column : {"partner", "bond_type", "angle_types"}) {
    Snapshot start = set_up(kWater);
    start.table("particles").column(column).plane<uint32_t>()[0] = 77;
    CHECK_CONTAINS(input_error([&] { const Trial trial("cpu", start); }), "do not fit together");
  }
}

}  // namespace
}  // namespace biotope::test
