#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"

namespace biotope {

/// The file that this process was started from.
Path own_program();

/// Another program, which never outlives this object. If this process is killed, a child that is
/// Biotope ends too, and any other finds its input at an end.
class Child {
 public:
  struct Ending {
    int code = 0;  ///< Its exit code, or 128 + the signal that ended it.
    std::string out;
    std::string err;
  };

  /// What `code` is when the program could not be started.
  static constexpr int kNotFound = 127;

  /// `command[0]` is looked for on PATH. No shell sees the arguments.
  explicit Child(std::vector<std::string> command, std::string_view input = {});

  /// With this, its input comes bit by bit from `feed`, and ends at `wait`.
  struct Fed {};
  Child(std::vector<std::string> command, Fed /*how*/);

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Biotope calls it first of all, in case it is a child.
  static void end_with_parent();

  /// False if it has stopped reading.
  [[nodiscard]] bool feed(std::span<const uint8_t> bytes) const;

  /// Sends SIGTERM.
  void ask_to_stop() const;

  /// Nothing while it runs.
  std::optional<Ending> poll();
  Ending wait();

 private:
  /// Leaves `process_` at 0 if the program cannot be run, and negative on any other failure.
  void start(std::vector<std::string>& command, int input);
  void end_input();
  std::optional<Ending> reap(int options);

  File out_ = File::in_memory();
  File err_ = File::in_memory();
  int feed_ = -1;
  pid_t process_ = 0;
};

}  // namespace biotope
