#include "bench/suite/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/console.hpp"
#include "host/app/plot/gnuplot.hpp"
#include "sim/engine/embedded.hpp"

namespace biotope {

std::span<const EmbeddedFile> embedded_references();

}  // namespace biotope

namespace biotope::bench {
namespace {

using Rows = std::vector<std::vector<std::string>>;

struct Change {
  double ratio;
  const char* verdict;
};

/// How far the ceilings have moved in the direction of `sign`. They do not depend on Biotope's
/// code, so on one device they tell a change in its load or its clock.
double shift_of_ceilings(const Report& now, const Report& earlier, double sign) {
  if (now.device != earlier.device) return 0;
  return std::max({0.0, sign * std::log(now.copy_bytes_a_second / earlier.copy_bytes_a_second),
                   sign * std::log(now.flops_a_second / earlier.flops_a_second)});
}

std::optional<Change> change_of(const Result& now, const Report& report, const Report* earlier) {
  // Runs differ by a few percent even when the samples within each agree.
  constexpr double kBetweenRuns = 0.02;
  if (earlier == nullptr || now.rate == 0) return std::nullopt;
  for (const Result& before : earlier->results) {
    if (before.name != now.name || before.size != now.size || before.rate <= 0) continue;
    const double ratio = now.rate / before.rate;
    const double size = std::abs(std::log(ratio));
    const double noise = 2.5 * std::hypot(now.spread, before.spread, kBetweenRuns) +
                         std::max(report.drift, earlier->drift);
    if (size <= noise) return Change{ratio, "noise"};
    if (size <= noise + shift_of_ceilings(report, *earlier, ratio > 1 ? 1 : -1)) {
      return Change{ratio, "the machine"};
    }
    return Change{ratio, ratio > 1 ? "faster" : "slower"};
  }
  return std::nullopt;
}

std::vector<std::string> row_of(const Result& result, const Report& report, const Report* earlier) {
  std::vector<std::string> row{result.name,
                               fmt::format("{}{}", result.size, result.scored ? " *" : "")};
  if (!result.failure.empty()) row.push_back("FAILED: " + result.failure);
  if (!result.skipped.empty()) row.push_back("skipped: " + result.skipped);
  if (row.size() == 2 && result.rate == 0) row.push_back("checked: " + result.check);
  if (result.rate == 0) return row;
  row.push_back(fmt::format("{:.4g} M {}", result.rate / 1e6, result.items));
  row.push_back(fmt::format("{:.1f}%", 100 * result.spread));
  row.push_back(result.share > 0 ? fmt::format("{:.0f}% of {}", 100 * result.share, result.ceiling)
                                 : "");
  row.emplace_back(result.in_cache ? "fits" : "");
  if (const auto change = change_of(result, report, earlier)) {
    row.push_back(fmt::format("{:+.1f}%: {}", 100 * (change->ratio - 1), change->verdict));
  }
  return row;
}

std::string as_markdown(Rows rows) {
  rows.insert(rows.begin() + 1, std::vector<std::string>(rows[0].size(), "---"));
  std::string text;
  for (std::vector<std::string>& row : rows) {
    row.resize(rows[0].size());
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
  }
  return text;
}

Json unless_zero(double value) { return value == 0 ? Json() : Json(value); }

}  // namespace

Report read_report(const Path& path) {
  const auto refuse = [&](const std::string& why) {
    return InputError(
        fmt::format("{}: {}; give a file from `biotope bench --json`", path.string(), why));
  };
  const auto number = [](const Json& value) { return value.is_null() ? 0 : value.get<double>(); };
  try {
    const Json json = Json::parse(read_text(path));
    if (json.at("suite") != kSuiteVersion) throw refuse("this is another version of the suite");
    if (json.at("emulated").get<bool>()) throw refuse("this run was emulated, and has no times");
    Report report{json.at("backend"), json.at("device"), json.at("driver"), json.at("build")};
    report.copy_bytes_a_second = json.at("copy_bytes_a_second");
    report.flops_a_second = json.at("flops_a_second");
    report.drift = json.at("drift");
    report.score = number(json.at("score"));
    for (const Json& one : json.at("results")) {
      Result& result = report.results.emplace_back(Result{one.at("name"), "", "", one.at("size")});
      result.rate = number(one.at("rate"));
      result.spread = number(one.at("spread"));
    }
    return report;
  } catch (const Json::exception& error) {
    throw refuse(error.what());
  }
}

Json json_of(const Report& report, const Report* earlier) {
  Json results = Json::array();
  for (const Result& result : report.results) {
    const bool timed = result.rate > 0;
    const std::string& reason = result.failure.empty() ? result.skipped : result.failure;
    results.push_back({{"name", result.name},
                       {"size", result.size},
                       {"status", reason.empty()           ? "checked"
                                  : result.failure.empty() ? "skipped"
                                                           : "failed"},
                       {"detail", reason.empty() ? result.check : reason},
                       {"scored", result.scored},
                       {"items", result.items},
                       {"rate", unless_zero(result.rate)},
                       {"spread", timed ? Json(result.spread) : Json()},
                       {"share", unless_zero(result.share)},
                       {"ceiling", result.ceiling},
                       {"in_cache", timed ? Json(result.in_cache) : Json()}});
    if (const auto change = change_of(result, report, earlier)) {
      results.back()["change"] = {{"ratio", change->ratio}, {"verdict", change->verdict}};
    }
  }
  return {{"suite", kSuiteVersion},
          {"backend", report.backend},
          {"device", report.device},
          {"driver", report.driver},
          {"build", report.build},
          {"emulated", report.emulated},
          {"copy_bytes_a_second", unless_zero(report.copy_bytes_a_second)},
          {"flops_a_second", unless_zero(report.flops_a_second)},
          {"drift", report.emulated ? Json() : Json(report.drift)},
          {"score", unless_zero(report.score)},
          {"results", results}};
}

std::string format_report(const Report& report, const Report* earlier, bool markdown) {
  Rows facts{{"suite", fmt::format("version {}", kSuiteVersion)},
             {"device",
              report.device + (report.emulated ? ": emulated, so checks only and no times" : "")},
             {"driver", report.driver},
             {"build", report.build}};
  Rows rows{{"trial", "size", "result"}};
  if (!report.emulated) {
    facts.push_back(
        {"ceilings", fmt::format("copy {:.1f} GB/s, FMA {:.0f} GFLOP/s",
                                 report.copy_bytes_a_second / 1e9, report.flops_a_second / 1e9)});
    constexpr double kUnsteady = 0.1;
    facts.push_back({"drift", fmt::format("{:.1f}% in the ceilings{}", 100 * report.drift,
                                          report.drift > kUnsteady
                                              ? ": the device was busy or hot, so run it again"
                                              : "")});
    facts.push_back({"score", report.score > 0
                                  ? fmt::format("{:.4g}, from the sizes marked *", report.score)
                                  : "none: it needs every size marked *"});
    rows = {{"trial", "size", "median a second", "spread", "share", "cache"}};
  }
  if (earlier != nullptr) {
    const std::string score =
        earlier->score > 0 ? fmt::format(", score {:.4g}", earlier->score) : "";
    facts.push_back({"compared with", earlier->device + score});
    rows[0].emplace_back("change");
  }
  for (const Result& result : report.results) rows.push_back(row_of(result, report, earlier));
  return markdown ? as_markdown(facts) + '\n' + as_markdown(rows)
                  : format_columns(facts) + '\n' + format_columns(rows);
}

std::string format_references(const Report& report, bool markdown) {
  std::vector<std::pair<double, std::string>> scores{{report.score, report.device + ": this run"}};
  for (const EmbeddedFile& file : embedded_references()) {
    if (!file.name.ends_with(".json")) continue;
    const Json measured = Json::parse(file.text);
    if (measured.at("suite") == kSuiteVersion)
      scores.emplace_back(measured.at("score"), measured.at("device"));
  }
  std::ranges::sort(scores, std::greater{});
  Rows rows{{"score", "over this run", "device"}};
  for (const auto& [score, device] : scores)
    rows.push_back(
        {fmt::format("{:.4g}", score), fmt::format("{:.2f}x", score / report.score), device});
  return '\n' + (markdown ? as_markdown(rows) : format_columns(rows));
}

void plot_report(const Report& report, const Path& path) {
  plot::Figure figure{{}, report.device};
  for (const Result& result : report.results) {
    if (result.rate == 0) continue;
    if (figure.panels.empty() || figure.panels.back().title != result.name) {
      figure.panels.push_back({result.name,
                               "size",
                               "M " + result.items + " / s",
                               {{plot::Series::Style::kJoined, "", plot::ink(0)}},
                               true,
                               true});
    }
    const double rate = result.rate / 1e6;
    plot::Panel& panel = figure.panels.back();
    panel.series[0].points.push_back({static_cast<double>(result.size), rate,
                                      rate * (1 - result.spread), rate * (1 + result.spread)});
    panel.ticks.emplace_back(result.size, fmt::format("{}k", result.size / 1000));
  }
  std::erase_if(figure.panels, [](const plot::Panel& panel) { return panel.ticks.size() < 2; });
  if (figure.panels.empty())
    throw InputError("no trial was timed at two sizes, so there is no plot");
  plot::draw(figure, path);
}

}  // namespace biotope::bench
