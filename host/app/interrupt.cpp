#include "host/app/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "biotope/error.hpp"

namespace biotope {
namespace {

std::atomic<int> received{0};

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    // Under nohup, a run is meant to outlive its terminal.
    if (signal == SIGHUP && sigaction(signal, nullptr, &action) == 0 &&
        action.sa_handler == SIG_IGN)
      continue;
    action.sa_handler = [](int number) { received = number; };
    // Not for SIGTERM, which `timeout` and job schedulers may send twice.
    action.sa_flags = SA_RESTART | (signal == SIGINT ? static_cast<int>(SA_RESETHAND) : 0);
    if (sigaction(signal, &action, nullptr) != 0) throw RunError("cannot catch signals");
  }
}

int interrupting_signal() { return received; }

}  // namespace biotope
