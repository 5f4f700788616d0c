#include "host/mpi/ranks.hpp"

#include <mpi.h>

#include <list>

namespace biotope {
namespace {

/// No call is checked here: MPI's default handler ends the job on any error, and says why.
class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place_.local_rank);
    MPI_Comm_size(machine, &place_.local_size);
    MPI_Comm_free(&machine);
  }

  ~MpiRanks() override {
    for (Sending& sending : sending_)
      MPI_Wait(&sending.request, MPI_STATUS_IGNORE);  // NOLINT(*MPI-Checker)
    MPI_Finalize();
  }

  [[nodiscard]] Place place() const override { return place_; }

  std::string broadcast(std::string text) override {
    auto size = static_cast<int>(text.size());
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text.resize(size);
    MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return text;
  }

  void send(int to, const std::string& text) override {
    Sending& sending = sending_.emplace_back(Sending{text});
    MPI_Isend(sending.text.data(), static_cast<int>(text.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD,
              &sending.request);
  }

  std::optional<Message> poll() override {
    sending_.remove_if([](Sending& sending) {
      int done = 0;
      MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_CHAR, &size);
    Message message{status.MPI_SOURCE, std::string(size, '\0')};
    MPI_Recv(message.text.data(), size, MPI_CHAR, message.from, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

  void abort(int code) override { MPI_Abort(MPI_COMM_WORLD, code); }

 private:
  struct Sending {
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  Place place_;
  std::list<Sending> sending_;
};

}  // namespace
}  // namespace biotope

biotope::Ranks* biotope_join_ranks() { return new biotope::MpiRanks; }
