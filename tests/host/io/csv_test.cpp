#include "host/io/brains_csv.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_CASE("quotes in a file of brains may hold separators and lines, and cost no digit") {
  const Snapshot brains = parse_brains_csv(
      "weights_0;note;\"weights_1\"\n\"1,5\";\"two;\nlines\";2\n# a \" comment\n3;;\"-45",
      "in.csv");
  CHECK(by_id<float>(brains.table("brains"), "weights", 0) == std::vector{1.5F, 3.0F});
  CHECK(by_id<float>(brains.table("brains"), "weights", 1) == std::vector{2.0F, -45.0F});
  CHECK_CONTAINS(input_error([] { parse_brains_csv("a,weights_0\n\"\n\",1\n,x\n", "in.csv"); }),
                 "in.csv:4: the weight");
}

}  // namespace
}  // namespace biotope::test
