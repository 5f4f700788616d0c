#include <algorithm>

#include "host/io/particles/molecule_file.hpp"
#include "tests/sim/particles/reference.hpp"

namespace biotope::test {
namespace {

using enum Edit::Kind;

constexpr const char* kWaterScene = R"(
world = "particles"
count = 30
density = 0.004
molecule.water.file = "water"
)";

void edit(const Trial& trial, const Edit& edit, uint32_t id) {
  const Snapshot now = trial->snapshot();
  const auto ids = now.table("particles").column("id").plane<uint32_t>();
  trial->edit(edit, static_cast<Index>(std::ranges::find(ids, id) - ids.begin()));
}

void check_forces(const Trial& trial) {
  trial->advance(20);
  const Snapshot now = trial->snapshot();
  CHECK(relative_error(vectors_of(now, "force"), Reference(now).differentiated_forces()) < 1e-4);
}

TEST_ON_BOTH("bonds are cut and joined by hand, within valence and reach") {
  const Trial trial(backend, set_up(kWaterScene));
  CHECK_CONTAINS(input_error([&] { edit(trial, {.kind = kBond, .other = 2}, 1); }), "free valence");
  edit(trial, {.kind = kBond, .other = 1}, 0);
  edit(trial, {.kind = kBond, .other = 3}, 4);
  CHECK(trial.metric("bonds") == 18);
  CHECK_CONTAINS(input_error([&] { edit(trial, {.kind = kBond, .other = 4}, 1); }), "too far");
  edit(trial, {.kind = kBond, .other = 0}, 1);
  CHECK(trial.metric("bonds") == 19);
  check_forces(trial);
}

TEST_ON_BOTH("a whole molecule is inspected, dragged and deleted") {
  const Trial trial(backend, set_up(kWaterScene));
  const Inspection inspection = trial->inspect(*trial->shown_tables()[0].table, 7);
  CHECK(inspection.facts.at(0).second == "H2 O");
  CHECK(inspection.marks.size() == 3);

  const Vectors before = vectors_of(trial->snapshot(), "position");
  edit(trial, {.kind = kMove, .at = {9, 9, 9}, .whole = true}, 4);
  const Vectors after = vectors_of(trial->snapshot(), "position");
  CHECK(after[4] == glm::dvec3(9));
  CHECK(glm::distance(after[3], after[4]) == doctest::Approx(0.8).epsilon(1e-3));
  CHECK(after[6] == before[6]);

  edit(trial, {.kind = kRemove, .whole = true}, 4);
  CHECK(trial.metric("particles") == 27);
  CHECK(trial.metric("bonds") == 18);
}

TEST_ON_BOTH("a saved molecule is loaded into a running world and stamped") {
  const ScratchFolder folder;
  const Trial source(backend, set_up(kWaterScene));
  source->advance(10);
  write_file(folder / "mine.toml", format_molecule(source->snapshot(), 5));
  CHECK(is_molecule_file(folder / "mine.toml"));

  for (const char* scene : {"plasma", "membrane", "folding"}) {
    INFO(std::string(scene));
    const Trial before(backend, set_up(scene, {"count=192", "density=0.01"}));
    before->advance(10);
    const Trial trial(backend, with_molecule(before->snapshot(), folder / "mine.toml"));
    CHECK(trial->step() == 10);
    CHECK(trial.metric("total_energy") == doctest::Approx(before.metric("total_energy")));

    const std::vector<Brush> brushes = trial->display().brushes;
    const auto brush =
        static_cast<uint32_t>(std::ranges::find(brushes, "mine", &Brush::name) - brushes.begin());
    trial->edit({.at = Vec3(13), .radius = 8, .brush = brush, .amount = 12, .serial = 1}, 0);
    const Snapshot now = trial->snapshot();
    const TableData& formulas = now.table("formulas");
    const auto& labels = formulas.column("formula").labels;
    const auto stamped = by_id<uint32_t>(formulas, "molecules")
                             .at(std::ranges::find(labels, "H2 O") - labels.begin());
    CHECK(stamped >= 6);
    CHECK(trial.metric("particles") == 192 + 3 * stamped);
    check_forces(trial);
  }
}

}  // namespace
}  // namespace biotope::test
