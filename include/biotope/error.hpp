#pragma once

#include <stdexcept>

#include "biotope/export.hpp"

namespace biotope {

class BIOTOPE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user can mend it: a bad key, value or file. The message names the cause and the remedy.
class BIOTOPE_API InputError : public Error {
 public:
  using Error::Error;
};

/// Something failed while running: the device, the disk, or a state that stopped being finite.
class BIOTOPE_API RunError : public Error {
 public:
  using Error::Error;
};

/// The device has failed for good: only a new process can use it again.
class BIOTOPE_API DeviceLost : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace biotope
