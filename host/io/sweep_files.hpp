// The files of a sweep's folder that both `sweep` and `plot` know.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/io/file.hpp"

namespace biotope {

inline constexpr const char* kSweepResults = "results.csv";

/// How large a sweep was when it was begun, or extended.
struct SweepSize {
  std::uint64_t combinations = 0;
  std::uint64_t replicates = 0;

  bool operator==(const SweepSize&) const = default;
};

/// sweep.json
struct SweepManifest {
  std::string id;
  std::string backend;
  std::vector<std::string> varied;
  std::uint64_t replicates = 0;
  int version = 2;  ///< In 1, the id held every default of its release, and not what files held.
  std::vector<std::string> combinations{};  ///< A hash of each, in the order in which they came.
  std::vector<SweepSize> sizes{};           ///< Empty, like that, if an earlier release wrote it.
};

/// Nothing if the folder holds no sweep.
std::optional<SweepManifest> read_manifest(const Path& folder);
void write_manifest(const Path& folder, const SweepManifest& manifest);

Path folder_of_run(const Path& folder, size_t run);

}  // namespace biotope
