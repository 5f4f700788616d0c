// Rank 0 keeps the sweep's folder and hands out runs as places come free, its own among them.
// Another rank sends it ["want"], ["ended", run, report, error] and ["leaving"], and each "want" is
// answered by [run, arguments], or by [] when there is no more to do.
#include <thread>

#include "host/app/exit_code.hpp"
#include "host/app/interrupt.hpp"
#include "host/app/json_output.hpp"
#include "host/app/sweep/launcher.hpp"
#include "host/app/sweep/sweep_folder.hpp"
#include "host/app/sweep/worker_pool.hpp"

namespace biotope {
namespace sweep {
namespace {

void pause_briefly() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

/// In binary, since a path need not be UTF-8.
void send(Ranks& ranks, int to, const Json& message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  ranks.send(to, bytes);
}

/// Returns how many ranks have left.
int serve_others(SweepFolder& folder, Ranks& ranks) {
  int left = 0;
  while (const auto received = ranks.poll()) {
    const Json message = Json::from_cbor(received->text);
    if (message[0] == "want") {
      const auto job = folder.take();
      send(ranks, received->from, job ? Json::array({job->run, job->arguments}) : Json::array());
    } else if (message[0] == "ended") {
      folder.record({message[1], message[2], message[3]});
    } else {
      ++left;
    }
  }
  return left;
}

int lead(SweepFolder& folder, WorkerPool& workers, Ranks* ranks) {
  int others = ranks == nullptr ? 0 : ranks->place().size - 1;
  do {
    pause_briefly();
    for (Outcome& outcome : workers.collect()) folder.record(std::move(outcome));
    while (workers.busy() < workers.places()) {
      const auto job = folder.take();
      if (!job) break;
      workers.start(*job);
    }
    if (ranks != nullptr) others -= serve_others(folder, *ranks);
    folder.keep_results_fresh();
  } while (workers.busy() > 0 || others > 0);
  return folder.close();
}

int follow(WorkerPool& workers, Ranks& ranks) {
  bool asking = false;
  bool more = true;
  while (more || asking || workers.busy() > 0) {
    for (const Outcome& outcome : workers.collect()) {
      send(ranks, 0, Json::array({"ended", outcome.run, outcome.report, outcome.error}));
    }
    more = more && interrupting_signal() == 0;
    if (more && !asking && workers.busy() < workers.places()) {
      send(ranks, 0, Json::array({"want"}));
      asking = true;
    }
    pause_briefly();
    if (const auto received = ranks.poll()) {
      const Json job = Json::from_cbor(received->text);
      asking = false;
      more = !job.empty();
      if (more) workers.start({job[0], job[1]});
    }
  }
  send(ranks, 0, Json::array({"leaving"}));
  return 0;
}

/// Only rank 0 reads the input, so a mistake is told once.
int sweep_on_ranks(const SweepArguments& options, Ranks& ranks) {
  const Ranks::Place place = ranks.place();
  std::optional<SweepFolder> folder;
  const int refusal = exit_code_of([&] {
    if (place.rank == 0) folder.emplace(make_plan(options), options);
    return 0;
  });
  const Json terms = Json::parse(ranks.broadcast(
      (folder ? Json::array({folder->backend(), folder->waiting()}) : Json::array()).dump()));
  if (terms.empty()) return refusal;

  std::optional<int> code;
  const int failure = exit_code_of([&] {
    WorkerPool workers(options, terms[0], place,
                       (terms[1].get<size_t>() + place.size - 1) / place.size);
    code = folder ? lead(*folder, workers, &ranks) : follow(workers, ranks);
    return 0;
  });
  // The others would wait for this rank for ever.
  if (!code) ranks.abort(failure);
  return code.value_or(failure);
}

}  // namespace
}  // namespace sweep

int sweep_command(const SweepArguments& options) {
  const auto ranks = sweep::join_ranks();
  catch_interrupts();
  if (ranks) return sweep::sweep_on_ranks(options, *ranks);
  sweep::SweepFolder folder(sweep::make_plan(options), options);
  sweep::WorkerPool workers(options, folder.backend(), {}, folder.waiting());
  return sweep::lead(folder, workers, nullptr);
}

}  // namespace biotope
