#include "bench/suite/command.hpp"

#include <algorithm>

#include "bench/suite/report.hpp"
#include "bench/suite/trials.hpp"
#include "host/app/console.hpp"
#include "host/app/plot/gnuplot.hpp"

namespace biotope::bench {

std::vector<Trial> all_trials() {
  std::vector<Trial> trials = particle_trials();
  std::ranges::move(living_trials(), std::back_inserter(trials));
#ifdef BIOTOPE_FRAME_TRIAL
  std::ranges::move(frame_trials(), std::back_inserter(trials));
#endif
  return trials;
}

int run_trials(const BenchArguments& options, const std::vector<Trial>& trials) {
  std::optional<Report> earlier;
  if (!options.compare.empty()) earlier = read_report(options.compare);
  if (!options.plot.empty()) plot::check_format(options.plot);
  Report report = run_suite(Bench(options.device), trials);
  report.score = score_of(report.results, all_trials());
  if (options.json) {
    print_json(json_of(report, earlier ? &*earlier : nullptr));
  } else {
    print_result(format_report(report, earlier ? &*earlier : nullptr, options.markdown));
    if (report.score > 0) print_result(format_references(report, options.markdown));
  }
  if (!options.plot.empty()) plot_report(report, options.plot);
  return std::ranges::all_of(report.results, &std::string::empty, &Result::failure) ? 0 : 1;
}

}  // namespace biotope::bench

int biotope::bench_command(const BenchArguments& options) {
  return bench::run_trials(options, bench::all_trials());
}
