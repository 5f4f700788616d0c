#pragma once

namespace biotope {

/// From now on Ctrl-C, SIGTERM and the loss of the terminal only ask for a stop. A second Ctrl-C
/// ends the process at once.
void catch_interrupts();

/// The signal that asked for a stop, or 0.
int interrupting_signal();

/// What a shell expects after that signal, or 0.
inline int interrupt_exit_code() {
  return interrupting_signal() == 0 ? 0 : 128 + interrupting_signal();
}

}  // namespace biotope
