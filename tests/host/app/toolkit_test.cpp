// The build's choice of nvcc, among stand-ins that only tell their versions.
#include <fmt/format.h>

#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_CASE(
    "the build prefers a toolkit that is new enough and that the driver runs, or says why not") {
  const ScratchFolder folder;
  if (skipped(!folder.has_program("cmake"), "there is no cmake")) return;
  const auto add = [&](const std::string& path, const std::string& says) {
    folder.must(fmt::format(
        "mkdir -p $(dirname {0}) && printf '#!/bin/sh\\necho {1}\\n' >{0} && chmod +x {0}", path,
        says));
  };
  for (const std::string version : {"11.8", "12.8", "13.0"})
    add(version + "/nvcc", "release " + version + ", V0");
  add("driver/nvidia-smi", "CUDA Version: 12.2");
  const auto choose = [&](const std::string& environment) {
    return folder.run(fmt::format("env -u CUDACXX {} cmake -P '{}/cmake/ChooseNvcc.cmake'",
                                  environment, BIOTOPE_SOURCE_DIR));
  };
  CHECK_CONTAINS(choose("PATH=$PWD/driver:$PWD/11.8:$PWD/13.0:$PWD/12.8:$PATH").out, "/12.8/nvcc");
  const Outcome old = choose("CUDACXX=$PWD/11.8/nvcc");
  CHECK(old.out == "\n");
  CHECK_CONTAINS(old.err, "11.8,");
  CHECK_CONTAINS(choose("PATH=$PWD/driver:$PATH CUDACXX=$PWD/13.0/nvcc").err, "driver is too old");
}

}  // namespace
}  // namespace biotope::test
