#include "host/app/commands.hpp"
#include "host/app/exit_code.hpp"

int main(int argc, char** argv) {
  return biotope::exit_code_of([&] { return biotope::run_command_line(argc, argv); });
}
