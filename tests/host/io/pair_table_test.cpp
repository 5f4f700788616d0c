#include "host/io/particles/pair_table.hpp"

#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_CASE("a pair table reads the same however it was saved") {
  for (const char* text :
       {"r,energy,force\n1,2.5,6\n1.5,0.5,2\n2,0,0\n", "1,2.5,6\n1.5,0.5,2\n2,0,0",
        "Soft spheres, run 3\n\n\"Force (eV/A)\";R "
        "[A];Energy;note\n6;1;2,5;a\n;;;\n2;1,5;0,5;\n0;2;0;\n",
        "# r U F\n1 2.5 6\n# the middle\n1.5  0.5  2\n2 0 0\n",
        "distance\tforce\tenergy\n1\t6\t2.5\n1.5\t2\t0.5\n2\t0\t0\n",
        "# DATE: 2020\nSOFT\nN 3\n\n1 1 2.5 6\n2 1.5 0.5 2\n3 2 0 0\n",
        "A\nN 2\n\n1 1 0 0\n2 2 0 0\n\nsoft # ours\nN 3 R 1 2 FPRIME 0 0\n\n1 0 2.5 6\n2 0 5D-1 "
        "2\n3 0 0 0\n"}) {
    INFO(text);
    const PairTable table = parse_pair_table(text, "t", "", "soft");
    CHECK(table.r == Numbers{1, 1.5, 2});
    CHECK(table.energy == Numbers{2.5, 0.5, 0});
    CHECK(table.force == Numbers{6, 2, 0});
  }
}

TEST_CASE("a pair table that is wrong says where") {
  for (const auto& [text, complaint] :
       {std::pair{"", "t: a table needs at least two rows"},
        {"r,energy\n1,2\n2,0\n", "t:2: this row has 2 values"},
        {"1,1,2,3\n2,2,0,0\n", "t:1: this row has 4 values"},
        {"1,2,3\n1,0,0\n", "t:2: r must start from 0 or above, and rise"},
        {"1,2,3\n2,inf,0\n", "t:2: an energy must be a finite"},
        {"1,2,3\n#DIV/0!,1,1\n3,0,0\n", "t:2: r must be a finite"},
        {"n/a,2,3\n2,1,1\n3,0,0\n", "t:1: r must be a finite"},
        {"r,f,pe\n1,2,3\n2,0,0\n", "t:1: the headings must name r, energy and force"},
        {"A\nN 3\n\n1 1 0 0\n2 2 0 0\n", "row 3 of \"A\"'s 3 needs"},
        {"A\nN 2\n\n1 1 0 0\n2 2 0 0\n3 3 0 0\n", "t:6: \"A\" has more rows than its N"},
        {"A\nN 2 BITMAP 1 2\n", "must be R, RSQ or FPRIME"},
        {"A\nN 0\nB\nN 0\n", "set pair.soft.keyword to one of its sections: \"A\", \"B\""}}) {
    CHECK_CONTAINS(input_error([&] { parse_pair_table(text, "t", "", "soft"); }), complaint);
  }
}

TEST_CASE(
    "a scene finds its table beside it, and its run's scene.toml repeats it without the file") {
  const ScratchFolder folder;
  folder.must(R"(mkdir in && printf 'r,energy,force\n0.5,2,4\n1,0.5,2\n1.5,0,0\n' >in/soft.csv &&
    printf 'world = "particles"\ncount = 216\npair.soft.table = "soft.csv"\n' >in/soft.toml &&
    biotope run in/soft.toml --backend cpu --steps 20 --out a && rm -r in &&
    biotope run a/scene.toml --backend cpu --steps 20 --out b && cmp a/stats.csv b/stats.csv)");
}

}  // namespace
}  // namespace biotope::test
