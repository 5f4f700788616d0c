// Files and programs that a test sets up and runs.
#pragma once

#include <string>

#include "host/io/file.hpp"

namespace biotope::test {

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

/// A fresh temporary folder, removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  Path operator/(const Path& name) const { return path_ / name; }

  /// Runs a bash command in this folder, with the `biotope` that was built with the tests on PATH.
  [[nodiscard]] Outcome run(const std::string& command) const;

  /// Runs a command that must succeed, and returns its output.
  std::string must(const std::string& command) const;  // NOLINT(modernize-use-nodiscard)

  [[nodiscard]] bool has_program(const std::string& name) const {
    return run("command -v " + name).code == 0;
  }

 private:
  Path path_;
};

}  // namespace biotope::test
