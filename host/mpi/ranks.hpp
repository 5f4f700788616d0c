// All that a sweep needs of MPI. It lives in a module that is loaded only under a launcher, so the
// program starts on machines that have no MPI.
#pragma once

#include <optional>
#include <string>

namespace biotope {

class Ranks {
 public:
  struct Place {
    int rank = 0;
    int size = 1;
    int local_rank = 0;  ///< Among the ranks on this machine.
    int local_size = 1;
  };

  struct Message {
    int from = 0;
    std::string text;
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual Place place() const = 0;

  /// Every rank calls it, and gets rank 0's text.
  virtual std::string broadcast(std::string text) = 0;

  /// It does not wait: two ranks that both waited to send would wait for ever.
  virtual void send(int to, const std::string& text) = 0;

  /// The next message from any rank, without waiting: a waiting MPI call would spin on a core.
  virtual std::optional<Message> poll() = 0;

  /// Ends every rank.
  virtual void abort(int code) = 0;
};

}  // namespace biotope

/// Starts MPI, which ends with the result. The caller owns that.
extern "C" [[gnu::visibility("default")]] biotope::Ranks* biotope_join_ranks();
