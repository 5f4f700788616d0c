#pragma once

#include <optional>
#include <string>
#include <vector>

namespace biotope::sweep {

struct Gpus {
  std::vector<int> usable;
  std::string reason;  ///< Why there is none.
};

/// Asks `biotope info`: probing in this process would leave it holding each GPU, which a card in
/// exclusive mode then refuses to the runs. With `only`, no other is looked at.
Gpus find_gpus(std::optional<int> only);

/// The first usable one from `first` on, counting round. No other is touched, since a context takes
/// memory, and locks a GPU that is in exclusive mode.
Gpus find_one_gpu(std::optional<int> only, int first);

}  // namespace biotope::sweep
