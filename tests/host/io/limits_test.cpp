// Small files that claim a huge size, or that would take the stack or an age to read.
#include <fmt/format.h>

#include "fuzz/damage.hpp"
#include "fuzz/specimens.hpp"
#include "host/io/checkpoint.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

/// With 5 seconds of the processor, and 1 GB of addresses unless the sanitizer needs its terabytes.
Outcome run_capped(const ScratchFolder& folder, const std::string& arguments) {
#ifdef __SANITIZE_ADDRESS__
  const char* caps = "ulimit -t 20";
#else
  const char* caps = "ulimit -t 5 -v 1000000";
#endif
  return folder.run(
      fmt::format("{}; biotope run --backend cpu --threads 1 --steps 0 {}", caps, arguments));
}

struct Claim {
  std::string arguments;  ///< The last is the file, if there is one.
  std::string text;
  std::string message;
};

void check_refused(const std::vector<Claim>& claims) {
  const ScratchFolder folder;
  for (const Claim& claim : claims) {
    INFO(claim.arguments, ": ", claim.message);
    if (!claim.text.empty()) {
      write_file(folder / claim.arguments.substr(claim.arguments.rfind(' ') + 1), claim.text);
    }
    const Outcome outcome = run_capped(folder, claim.arguments);
    CHECK(outcome.code == 2);
    CHECK_CONTAINS(outcome.err, claim.message);
    CHECK(outcome.err.size() < 500);
  }
}

/// `pattern` for each number from 1 to `count`.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int k = 1; k <= count; ++k) text += fmt::format(fmt::runtime(pattern), k);
  return text;
}

TEST_CASE("a small file of particles or brains that claims a huge size is refused at once") {
  const std::string atom = "\n1 atoms\n1 atom types\n{}\nAtoms\n\n1 1 0 0 0\n{}";
  const auto data = [&](const char* header, const char* sections) {
    return fmt::format(fmt::runtime(atom), header, sections);
  };
  check_refused({
      {"plasma --from a.xyz", "999999999\n\nH 0 0 0\n", "only 1 follow"},
      {"plasma --from a.xyz", "9000000000000\n\n", "more than a world can hold"},
      {"plasma --from a.xyz", "1\nProperties=a:R:999999999999:pos:R:3\n0\n", "cannot have"},
      {"plasma --from a.xyz", "1025\n\n" + repeated("X{} 0 0 0\n", 1025), "more than 1024 species"},
      {"plasma --from a.data", data("9000000000000 atoms", ""), "has only 1"},
      {"plasma --from a.data", data("9000000000000 bonds", "Bonds\n"), "has only 0"},
      {"plasma --from a.data", data("9000000000000 atom types", "Masses\n1 1\n"), "has only 1"},
      {"foragers --from a.csv", "weights_0,weights_9000000000000\n1,2\n", "weights_1 is missing"},
      {"foragers --from /dev/zero", "", "a device"},
  });
}

TEST_CASE("a small scene that claims a huge size is refused at once") {
  const std::string particles = "world = 'particles'\n";
  const std::string chains = particles + "molecule.a.file = 'amino-polar'\n";
  check_refused({
      {"a.toml", particles + "count = 1e14", "particles need about"},
      {"a.toml", "world = 'foragers'\ncount = 2e7\nhidden = [64, 64, 64, 64]", "need about"},
      {"a.toml", "world = 'organisms'\ncapacity = 268435456\nhidden = [64, 64, 64]", "need about"},
      {"a.toml", "world = 'machines'\ncount = 1e14", "must be at most"},
      {"jar --set width=1e12", "", "must be at most"},
      {"a.toml", particles + repeated("bond.b{}.length = 1\n", 1025), "beyond 1024 bond types"},
      {"a.toml", chains + repeated("molecule.c{}.sequence = '" + repeated("a ", 2000) + "'\n", 60),
       "beyond 100000 atoms"},
      {"a.toml", particles + "script = '0 brush { with = \"plus\", amount = 1e6 }'",
       "at most 1000"},
      {"a.toml", particles + repeated("a.", 200000) + "a = 1",
       "a.toml:2: a key can have at most 8"},
      {"a.toml", particles + "[" + repeated("'=,'.", 200000) + "a]", "a key can have at most 8"},
      {"a.toml", particles + "a.b.c.d = { e.f.g.h.i = 1 }", "a key can have at most 8"},
      {"a.toml", particles + "script = '0 set {" + repeated("a.", 200000) + "a = 1}'", "at most 8"},
      {"a.toml", particles + repeated("name", 200000) + " = 1", "at most 64 bytes"},
      {"a.toml", particles + R"(layout = "ball\u0000")", "\"ball?\" must be one of"},
      {"a.toml", particles + "layout = '" + repeated("word", 200000) + "'", "must be one of"},
  });
}

TEST_CASE("a scene that stands for very much work starts at once") {
  const std::string scenes[] = {
      "schedule.a = { key = 'dt', until = 281474976710655, every = 1, to = 0.001 }",
      "summary = '''a'b''c.d.e.f.g.h.i.j.k''''' # a.b.c.d.e.f.g.h.i.j\n",
      "molecule.a.file = 'amino-polar'\nmolecule.c.sequence = '" + repeated("a ", 30000) + "'",
      repeated("species.s{}.mass = 1\n", 1000) + "contact.c.between = '" + repeated("*:* ", 30000) +
          "'"};
  const ScratchFolder folder;
  for (const std::string& scene : scenes) {
    write_file(folder / "a.toml", "world = 'particles'\ncount = 20\ndensity = 0.01\n" + scene);
    const Outcome outcome = run_capped(folder, "a.toml");
    CHECK_MESSAGE(outcome.code == 0, scene.substr(0, 40), outcome.err);
  }
}

TEST_CASE("wide atoms in a molecule do not fill memory with cells") {
  const ScratchFolder folder;
  write_file(folder / "a.toml",
             "world = 'particles'\ncount = 60000\nboundary = 'open'\ndensity = 0.001\n"
             "species.A.mass = 1\nspecies.B.diameter = 1e4\nmolecule.m.atoms = [" +
                 repeated("{{ element = 'B' }},", 3000) + "]");
  CHECK_CONTAINS(run_capped(folder, "a.toml").err, "only 1 of 20 of m fit");
}

std::string little_endian(uint64_t number, size_t bytes = 8) {
  return {reinterpret_cast<const char*>(&number), bytes};
}

/// A Zstandard frame (RFC 8878) that claims `size` bytes, and has runs of 128 KiB of zeros.
std::string frame_of_zeros(uint64_t size, uint64_t runs) {
  std::string frame = little_endian(0xFD2FB528, 4) + "\xC0\x38" + little_endian(size);
  for (uint64_t run = 1; run <= runs; ++run) {
    frame += little_endian(1 << 17 << 3 | 2 | (run == runs ? 1 : 0), 4);
  }
  return frame;
}

/// One table, whose columns of bytes all have this frame.
std::string checkpoint_of(uint64_t rows, uint64_t width, int columns, const std::string& frame) {
  const auto block = [](const std::string& bytes) { return little_endian(bytes.size()) + bytes; };
  std::string shapes;
  std::string frames;
  for (int k = 0; k < columns; ++k) {
    shapes += fmt::format(R"({}{{"name":"c{}","type":"u8","width":{},"role":"state","labels":[]}})",
                          k == 0 ? "" : ",", k, width);
    frames += block(frame);
  }
  const std::string header =
      fmt::format(R"({{"run":"","scene":"world='particles'","step":0,"base_step":0,"base_time":0,)"
                  R"("tables":[{{"name":"particles","rows":{},"columns":[{}]}}]}})",
                  rows, shapes);
  return fuzz::sealed("BIOTOPE\x1A" + little_endian(1) + block(header) + frames);
}

TEST_CASE("a small checkpoint that claims a huge size is refused at once") {
  constexpr uint64_t kRun = 1 << 17;
  const ScratchFolder folder;
  const auto with_key = [&](const char* specimen, const char* key, int64_t value) {
    Snapshot state = fuzz::specimen(specimen).state;
    state.scene.settings[key] = {value};
    write_checkpoint(folder / "a.ckpt", state, "test");
    return read_file(folder / "a.ckpt");
  };
  check_refused({
      {"a.ckpt", checkpoint_of(1ULL << 40, 1, 1, frame_of_zeros(1ULL << 40, 1)), "'rows'"},
      {"a.ckpt", checkpoint_of(1, 1 << 30, 1, frame_of_zeros(1 << 30, 1)), "'width'"},
      {"a.ckpt", checkpoint_of(1, 1, 1, frame_of_zeros(1ULL << 40, 1)), "wrong size"},
      {"a.ckpt", checkpoint_of(1 << 29, 1, 1, frame_of_zeros(1 << 29, 1)), "wrong size"},
      {"a.ckpt", checkpoint_of(1, 1, 1, frame_of_zeros(1, 100000)), "does not unpack"},
      {"a.ckpt", with_key("foragers", "capacity", 100000000), "where the scene needs"},
      {"a.ckpt", with_key("pond", "food_capacity", 100000000), "where the scene needs"},
      {"a.ckpt", with_key("jar", "width", 16384), "cells are stored"},
  });

  // These are sound, and only too large for the cap.
  const std::string bomb = checkpoint_of(2048 * kRun, 1, 16, frame_of_zeros(2048 * kRun, 2048));
  CHECK(bomb.size() < 140000);
  CHECK_CONTAINS(input_error([&] { parse_checkpoint(bomb, "a.ckpt", 1e9); }), "needs 4.0 GiB");
  const std::string squib = checkpoint_of(2 * kRun, 1, 1, frame_of_zeros(2 * kRun, 2));
  CHECK(parse_checkpoint(squib, "a.ckpt", 1e9).snapshot.tables[0].columns[0].bytes.size() ==
        2 * kRun);
#ifndef __SANITIZE_ADDRESS__
  check_refused({{"a.ckpt", bomb, "needs 4.0 GiB"},
                 {"foragers --from a.ckpt", bomb, "needs 4.0 GiB"},
                 {"a.ckpt", with_key("plasma", "capacity", 1000000000), "of capacity need"}});
#endif
}

}  // namespace
}  // namespace biotope::test
