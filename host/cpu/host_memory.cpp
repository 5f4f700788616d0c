#include "host/cpu/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace biotope {
namespace {

/// The number after `label` in a file, or its first word if there is no label.
std::optional<size_t> read_figure(const char* path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  size_t figure = 0;
  if (file >> figure) return figure;
  return std::nullopt;
}

}  // namespace

// Weak, so that the fuzzer can pretend to a small machine.
[[gnu::weak]] size_t free_host_bytes() {
  size_t room = std::numeric_limits<size_t>::max();
  const auto limit = [&](size_t most, size_t used) {
    room = std::min(room, most - std::min(most, used));
  };
  if (const auto kib = read_figure("/proc/meminfo", "MemAvailable:")) limit(*kib * 1024, 0);
  if (const auto most = read_figure("/sys/fs/cgroup/memory.max")) {
    // Not memory.current, which counts the file cache that the kernel would give up.
    limit(*most, read_figure("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    limit(address_space.rlim_cur, read_figure("/proc/self/status", "VmSize:").value_or(0) * 1024);
  }
  return room;
}

}  // namespace biotope
