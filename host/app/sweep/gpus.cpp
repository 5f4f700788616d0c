#include "host/app/sweep/gpus.hpp"

#include "biotope/error.hpp"
#include "host/app/child.hpp"
#include "host/app/json_output.hpp"

namespace biotope::sweep {

namespace {

/// Makes a context on that GPU alone, and on none if there is no such GPU.
Json ask_about(int index) {
  const auto info =
      Child({own_program(), "info", "--json", "--device", std::to_string(index)}).wait();
  if (info.code != 0) throw RunError("cannot look for GPUs: " + info.err);
  return Json::parse(info.out).at("cuda");
}

Gpus try_in_turn(std::optional<int> only, int first, size_t wanted) {
  constexpr int kBeyondAny = 1023;
  const int count =
      only ? 1 : std::max(static_cast<int>(ask_about(kBeyondAny).at("devices").size()), 1);
  Gpus gpus;
  for (int turn = 0; turn < count && gpus.usable.size() < wanted; ++turn) {
    const int index = only.value_or((first + turn) % count);
    const Json cuda = ask_about(index);
    if (cuda.at("status") == "ready") gpus.usable.push_back(index);
    gpus.reason = cuda.at("reason");
  }
  return gpus;
}

}  // namespace

Gpus find_gpus(std::optional<int> only) { return try_in_turn(only, 0, SIZE_MAX); }
Gpus find_one_gpu(std::optional<int> only, int first) { return try_in_turn(only, first, 1); }

}  // namespace biotope::sweep
