#pragma once

#include <stdexcept>

namespace biotope {

/// The user can mend it: a bad key, value or file. The message names the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something failed while running: the device, the disk, or a state that stopped being finite.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The device has failed for good: only a new process can use it again.
class DeviceLost : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace biotope
