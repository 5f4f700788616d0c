// The files that a sweep's runs read. They are part of its identity, and runs read copies of them.
#pragma once

#include <map>
#include <string>

#include "host/lib/scene_inputs.hpp"

namespace biotope::sweep {

class Inputs {
 public:
  /// Reads those that this combination names, and returns text that stands for its settings and
  /// their contents, wherever the files lie.
  std::string identify(const Scene& scene, const SettingMap& changes);

  void copy_into(const Path& folder) const;

  /// With each key that names a file naming its copy.
  [[nodiscard]] SettingMap pointed_at_copies(SettingMap settings, const Path& folder) const;

  /// Whether any lies inside this folder.
  [[nodiscard]] bool any_within(const Path& folder) const;

 private:
  [[nodiscard]] Path copy_of(const Path& file, const Path& folder) const;

  std::map<Path, std::string> digests_;
};

}  // namespace biotope::sweep
