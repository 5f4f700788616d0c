#include "host/app/sweep/gpus.hpp"

#include "host/app/child.hpp"
#include "host/app/json_output.hpp"
#include "sim/core/error.hpp"

namespace biotope::sweep {

Gpus find_gpus(std::optional<int> only) {
  Gpus gpus;
  int end = only.value_or(0) + 1;
  for (int index = end - 1; index < end; ++index) {
    const auto info =
        Child({own_program(), "info", "--json", "--device", std::to_string(index)}).wait();
    if (info.code != 0) throw RunError("cannot look for GPUs: " + info.err);
    const Json cuda = Json::parse(info.out).at("cuda");
    if (!only) end = static_cast<int>(cuda.at("devices").size());
    if (cuda.at("status") == "ready") gpus.usable.push_back(index);
    gpus.reason = cuda.at("reason");
  }
  return gpus;
}

}  // namespace biotope::sweep
