#include "tests/support/scratch.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include <doctest/doctest.h>

namespace biotope::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "biotope-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Outcome ScratchFolder::run(const std::string& command) const {
  const std::string script = "cd \"$0\"; PATH=$1:$PATH; exec >.stdout 2>.stderr\n" + command;
  const Path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const std::array<const char*, 6> arguments{
      "bash", "-c", script.c_str(), path_.c_str(), programs.c_str(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, "bash", nullptr, nullptr, const_cast<char* const*>(arguments.data()),
                   environ) != 0 ||
      waitpid(child, &status, 0) != child) {
    throw std::runtime_error("cannot run " + command);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(path_ / ".stdout"), read_file(path_ / ".stderr")};
}

std::string ScratchFolder::must(const std::string& command) const {
  const Outcome outcome = run(command);
  REQUIRE_MESSAGE(outcome.code == 0, command, "\n", outcome.out, outcome.err);
  return outcome.out;
}

}  // namespace biotope::test
