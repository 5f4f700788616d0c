#include <algorithm>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "bench/bench.hpp"
#include "bench/suite/command.hpp"
#include "biotope/error.hpp"
#include "host/app/console.hpp"
#include "host/app/exit_code.hpp"
#include "host/app/json_output.hpp"
#include "host/cpu/isa.hpp"
#include "sim/engine/text.hpp"

namespace biotope::bench {
namespace {

struct Options : BenchArguments {
  std::vector<std::string> names;
  std::string isa = "avx512";
  bool targets = false;
  bool validate = false;
  bool list = false;
};

/// A name picks that case, or else every case of the kind asked for whose name it starts.
std::vector<Case> choose_cases(const Options& options) {
  const auto kind = options.validate ? kValidation : kBenchmark;
  const std::vector<Case> cases = all_cases();
  std::vector<std::string> known(cases.size());
  std::ranges::transform(cases, known.begin(), &Case::name);
  std::vector<Case> chosen;
  for (const std::string& name :
       options.names.empty() ? std::vector<std::string>{""} : options.names) {
    const bool exact = std::ranges::find(known, name) != known.end();
    const size_t before = chosen.size();
    std::ranges::copy_if(cases, std::back_inserter(chosen), [&](const Case& one) {
      return exact ? one.name == name : one.kind == kind && one.name.starts_with(name);
    });
    if (chosen.size() == before) {
      throw InputError(
          fmt::format("there is no case '{}'{} (see --list)", name, suggestion(name, known)));
    }
  }
  return chosen;
}

const char* side_name(const Target& target) {
  return target.side == Target::Side::kAtLeast ? "at least" : "at most";
}

std::string format_result(const Case& one, const Bench& bench, const std::string& failure) {
  std::vector<std::vector<std::string>> rows;
  for (const Figure& figure : bench.figures()) {
    rows.push_back({"  " + figure.name, fmt::format("{:.4g} {}", figure.value, figure.unit)});
    if (!figure.target) continue;
    rows.back().push_back(fmt::format("{} ({} {:.4g})", figure.met() ? "met" : "MISSED",
                                      side_name(*figure.target), figure.target->value));
  }
  std::string text = fmt::format("\n{}: {}\n", one.name, one.summary);
  for (const std::string& check : bench.checks()) text += fmt::format("  checked: {}\n", check);
  return text + format_columns(rows) + (failure.empty() ? "" : "  FAILED: " + failure + '\n');
}

Json describe_result(const Case& one, const Bench& bench, const std::string& failure) {
  Json figures = Json::array();
  for (const Figure& figure : bench.figures()) {
    figures.push_back({{"name", figure.name}, {"value", figure.value}, {"unit", figure.unit}});
    if (!figure.target) continue;
    const bool floor = figure.target->side == Target::Side::kAtLeast;
    figures.back()[floor ? "at_least" : "at_most"] = figure.target->value;
    figures.back()["met"] = figure.met();
  }
  return {{"name", one.name},
          {"checks", bench.checks()},
          {"failure", failure.empty() ? Json() : Json(failure)},
          {"figures", figures}};
}

int run_cases(const Options& options) {
  const std::vector<Case> cases = choose_cases(options);
  const Bench fresh(options.device);
  if (!options.json) {
    print_result(fmt::format("{}{}\n", fresh.device_name(),
                             fresh.emulated() ? ": emulated, so checks only and no times" : ""));
  }
  Json results = Json::array();
  bool failed = false;
  for (const Case& one : cases) {
    Bench bench = fresh;
    std::string failure;
    try {
      one.run(bench);
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
    const bool missed = !std::ranges::all_of(bench.figures(), &Figure::met);
    failed = failed || !failure.empty() || (missed && one.kind == kValidation);
    results.push_back(describe_result(one, bench, failure));
    if (!options.json) print_result(format_result(one, bench, failure));
  }
  if (options.json) {
    print_json({{"backend", fresh.backend()},
                {"device", fresh.device_name()},
                {"emulated", fresh.emulated()},
                {"cases", results}});
  }
  return failed ? 1 : 0;
}

/// Empty if the options ask for cases instead.
std::vector<Trial> choose_trials(const Options& options) {
  std::vector<Trial> trials = all_trials();
  if (options.targets || options.validate) return {};
  if (options.names.empty()) return trials;
  std::erase_if(trials,
                [&](const Trial& one) { return std::ranges::count(options.names, one.name) == 0; });
  if (!trials.empty() && trials.size() < options.names.size()) {
    throw InputError(
        "name trials of the suite or other cases, once each and not both (see --list)");
  }
  return trials;
}

int list_cases() {
  std::vector<std::vector<std::string>> rows;
  for (const Trial& one : all_trials())
    rows.push_back({one.name, "suite", one.items + " a second"});
  for (const Case& one : all_cases()) {
    rows.push_back({one.name, one.kind == kBenchmark ? "target" : "validation", one.summary});
  }
  print_result(format_columns(rows));
  return 0;
}

int run_command_line(int argc, const char* const* argv) {
  Options options;
  CLI::App app("Biotope's benchmarks and long validations", "biotope-bench");
  app.add_option("NAME", options.names, "Trials or cases to run; with none, the whole suite");
  app.add_option("--compare", options.compare, "An earlier --json of the suite")->type_name("FILE");
  app.add_option("--plot", options.plot, "Draw throughput against size")->type_name("FILE");
  app.add_flag("--markdown", options.markdown, "Print the suite's table as Markdown");
  app.add_flag("--targets", options.targets,
               "Run the cases that hold each world to its speed and size");
  app.add_flag("--validate", options.validate, "Run the long validations");
  app.add_flag("--list", options.list, "List the cases");
  app.add_flag("--json", options.json, "Print JSON");
  app.add_option("--backend", options.device.backend, "Where to run; auto prefers a GPU")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  app.add_option("--device", options.device.device, "Which GPU")->check(CLI::Range(0, 1023));
  app.add_option("--threads", options.device.threads, "CPU threads, where a case does not set them")
      ->check(CLI::Range(0, 1024));
  app.add_option("--isa", options.isa, "Hold the CPU to baseline, avx2 or avx512 instructions");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  if (options.list) return list_cases();
  limit_isa(parse_isa(options.isa));
  if (const auto trials = choose_trials(options); !trials.empty())
    return run_trials(options, trials);
  if (options.markdown || !options.compare.empty() || !options.plot.empty()) {
    throw InputError("--compare, --plot and --markdown are for the suite");
  }
  return run_cases(options);
}

}  // namespace
}  // namespace biotope::bench

int main(int argc, char** argv) {
  return biotope::exit_code_of([&] { return biotope::bench::run_command_line(argc, argv); });
}
