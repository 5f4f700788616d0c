#pragma once

#include <memory>
#include <string>

#include "sim/engine/device.hpp"

namespace biotope {

struct DeviceOptions {
  std::string backend = "auto";  ///< "auto", "cuda" or "cpu".
  int device = 0;
  int threads = 0;  ///< 0 for every core.
};

struct OpenedDevice {
  std::unique_ptr<Device> device;
  std::string choice;  ///< For "auto": which back end was chosen, and why.
};

/// "cuda" without a usable GPU is an error, never a quiet fallback.
OpenedDevice open_device(const DeviceOptions& options);

}  // namespace biotope
