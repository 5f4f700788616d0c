#include <fmt/format.h>

#include <fstream>
#include <limits>

#include "host/io/xyz.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {

void write_xyz(const Snapshot& snapshot, const std::function<void(std::string_view)>& /*write*/) {
  throw InputError(fmt::format("XYZ holds particles, and this is the {} world; export to .csv",
                               snapshot.scene.world));
}

uint64_t xyz_length_before(const Path& path, uint64_t step) {
  constexpr std::string_view kStepKey = " step=";
  std::ifstream file(path, std::ios::binary);
  uint64_t kept = 0;
  std::string count;
  std::string keys;
  while (std::getline(file, count) && std::getline(file, keys)) {
    const size_t key = keys.rfind(kStepKey);
    if (key == std::string::npos) break;
    const auto frame_step = parse_number<uint64_t>(keys.substr(key + kStepKey.size()));
    if (frame_step.value_or(step) >= step) break;
    for (auto rows = parse_number<uint64_t>(count).value_or(0); rows > 0 && file.good(); --rows) {
      file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (!file.good()) break;
    kept = static_cast<uint64_t>(file.tellg());
  }
  if (file.bad()) throw RunError(fmt::format("cannot read '{}'", path.string()));
  return kept;
}

}  // namespace biotope
