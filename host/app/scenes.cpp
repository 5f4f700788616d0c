#include "host/app/commands.hpp"
#include "host/app/json_output.hpp"
#include "host/io/scene_file.hpp"
#include "sim/config/run_settings.hpp"

namespace biotope {

int scenes_command(bool json) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& name : built_in_scene_names()) {
    const Scene scene = built_in_scene(name).value();
    rows.push_back({name, scene.world, read_settings<RunSettings>(scene).summary});
  }
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row[1]; });
  if (json) {
    Json list = Json::array();
    for (const auto& row : rows) {
      list.push_back({{"name", row[0]}, {"world", row[1]}, {"summary", row[2]}});
    }
    print_json(list);
  } else {
    print_result(format_columns(rows));
  }
  return 0;
}

}  // namespace biotope
