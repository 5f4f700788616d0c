// Checkpoints whose checksum is true, and whose contents are not.
#include "host/io/checkpoint.hpp"

#include <cmath>

#include "fuzz/specimens.hpp"
#include "host/io/formats.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

template <class Change>
std::string refusal_of(const char* specimen, const Change& change) {
  Snapshot state = fuzz::specimen(specimen).state;
  change(state);
  const ScratchFolder folder;
  write_checkpoint(folder / "bad.ckpt", state, "test");
  return input_error([&] {
    const auto device = open("cpu", 1);
    start_run(*device, Source{folder / "bad.ckpt"}).timeline->advance(2);
  });
}

void fill(ColumnData& column, double value) {
  with_type(column.type,
            [&]<class T>(T) { std::ranges::fill(column.plane<T>(), static_cast<T>(value)); });
}

TEST_CASE("a stored value that the rules cannot work with is refused by name") {
  struct Case {
    const char* specimen;
    const char* table;
    const char* column;
    double value;
    const char* message;
  };
  const Case cases[] = {{"plasma", "particles", "id", 7, "an id of their own"},
                        {"plasma", "particles", "species", 2, "unknown species"},
                        {"plasma", "particles", "force", NAN, "has force nan"},
                        {"plasma", "particles", "anchor", -1e30, "has anchor"},
                        {"soup", "particles", "partner", 1e9, "do not fit together"},
                        {"foragers", "creatures", "position", 1e11, "'position' of 'creatures'"},
                        {"foragers", "food", "position", -1e11, "'position' of 'food'"},
                        {"foragers", "brains", "weights", 3e38, "'weights' of 'brains'"},
                        {"foragers", "creatures_census", "next_id", 0x1p63, "'next_id'"},
                        {"pond", "organisms", "facing", 3, "'facing' of 'organisms'"},
                        {"pond", "organisms", "position", -1, "'position' of 'organisms'"},
                        {"pond", "food", "type", 3, "not plant, meat or rotten"},
                        {"pond", "books", "meals", 0x1p63, "'meals' of 'books'"},
                        {"machines", "trials", "meals", -1, "'meals' of 'trials'"},
                        {"machines", "trials", "spin", INFINITY, "'spin' of 'trials'"},
                        {"machines", "champions", "radius", 1e30, "'radius' of 'champions'"},
                        {"machines", "phylogeny_ids", "next", 0, "phylogeny does not fit"},
                        {"jar", "cells", "heading", 6, "heading 6"}};
  for (const Case& one : cases) {
    INFO(std::string(one.specimen), ' ', std::string(one.column));
    const auto change = [&](Snapshot& state) {
      fill(state.table(one.table).column(one.column), one.value);
    };
    CHECK_CONTAINS(refusal_of(one.specimen, change), one.message);
  }
}

TEST_CASE("a checkpoint with the wrong tables or columns is refused") {
  const auto with = [](const auto& change) {
    return refusal_of("soup", [&](Snapshot& state) { change(state.table("particles")); });
  };
  CHECK(with([](TableData&) {}) == "no error");
  // Only the first of the two would be checked, and only the second used.
  CHECK_CONTAINS(with([](TableData& table) {
                   fill(table.columns.emplace_back(table.column("species")), 1e9);
                 }),
                 "\"species\" comes twice");
  CHECK_CONTAINS(with([](TableData& table) { table.column("species").labels.clear(); }), "labels");
  CHECK_CONTAINS(with([](TableData& table) { table.add<float>("wide", 999); }), "column 'wide'");
  CHECK_CONTAINS(
      refusal_of("jar", [](Snapshot& state) { state.tables.push_back(state.tables[0]); }),
      "\"cells\" comes twice");
  CHECK_CONTAINS(refusal_of("jar", [](Snapshot& state) { state.add("empty", 1U << 31); }),
                 "has no columns");
}

TEST_CASE("brains are not taken from a checkpoint that has none, or that does not fit in memory") {
  const ScratchFolder folder;
  Snapshot state = fuzz::specimen("foragers").state;
  std::vector<std::string> notices;
  const auto import_with = [&](double room) {
    write_checkpoint(folder / "in.ckpt", state, "test");
    return input_error([&] { import_file(folder / "in.ckpt", state.scene, room, notices); });
  };
  state.add("zeros", 1 << 20).add<uint8_t>("zero");
  CHECK(import_with(2e6) == "no error");
  CHECK_CONTAINS(import_with(5e5), "needs 1.1 MiB of memory");
  state.table("brains").name = "others";
  CHECK_CONTAINS(import_with(2e6), "no brains");
}

}  // namespace
}  // namespace biotope::test
