#include "host/io/sweep_files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "biotope/error.hpp"

namespace biotope {
namespace {

using nlohmann::ordered_json;

constexpr const char* kManifest = "sweep.json";

}  // namespace

std::optional<SweepManifest> read_manifest(const Path& folder) {
  const Path path = folder / kManifest;
  if (!std::filesystem::exists(path)) return std::nullopt;
  try {
    const ordered_json json = ordered_json::parse(read_text(path));
    SweepManifest manifest{json.at("id"),
                           json.at("backend"),
                           json.at("varied"),
                           json.at("replicates"),
                           json.value("version", 1),
                           json.value("combinations", std::vector<std::string>{})};
    for (const ordered_json& size : json.value("sizes", ordered_json::array())) {
      manifest.sizes.push_back({size.at("combinations"), size.at("replicates")});
    }
    return manifest;
  } catch (const ordered_json::exception& error) {
    throw InputError(fmt::format("{}: this file is damaged ({})", path.string(), error.what()));
  }
}

void write_manifest(const Path& folder, const SweepManifest& manifest) {
  ordered_json sizes = ordered_json::array();
  for (const SweepSize& size : manifest.sizes) {
    sizes.push_back({{"combinations", size.combinations}, {"replicates", size.replicates}});
  }
  const ordered_json json{{"id", manifest.id},
                          {"backend", manifest.backend},
                          {"varied", manifest.varied},
                          {"replicates", manifest.replicates},
                          {"version", manifest.version},
                          {"sizes", sizes},
                          {"combinations", manifest.combinations}};
  write_file(folder / kManifest, json.dump(2) + '\n');
}

Path folder_of_run(const Path& folder, size_t run) {
  return folder / "runs" / fmt::format("{:04}", run);
}

}  // namespace biotope
