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

}  // namespace biotope::sweep
