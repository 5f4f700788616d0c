#include <fcntl.h>
#include <unistd.h>

#include "host/app/child.hpp"
#include "host/app/commands.hpp"
#include "host/app/exit_code.hpp"

namespace {

/// Otherwise the first files opened would get their descriptors, and be written to with every
/// message. They are opened for reading, so that writing to them still fails.
bool occupy_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  if (!occupy_closed_standard_streams()) return 1;
  return biotope::exit_code_of([&] {
    biotope::Child::end_with_parent();
    return biotope::run_command_line(argc, argv);
  });
}
