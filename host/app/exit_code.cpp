#include "host/app/exit_code.hpp"

#include <csignal>
#include <new>
#include <string>

#include "biotope/error.hpp"
#include "host/app/console.hpp"

namespace biotope {

int exit_code_of(const std::function<int()>& work) {
  // So that a limit on file size is an error we can report, as a full disk is.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return work();
  } catch (const InputError& error) {
    print_notice(std::string("error: ") + error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    print_notice("error: out of memory; make the scene smaller");
  } catch (const std::exception& error) {
    print_notice(std::string("error: ") + error.what());
  }
  return 1;
}

}  // namespace biotope
