#include "host/app/sweep/results.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/app/json_output.hpp"
#include "host/io/csv.hpp"

namespace biotope::sweep {
namespace {

Json metrics_of(const Outcome& outcome) {
  return outcome.report.empty() ? Json::object() : Json::parse(outcome.report).at("metrics");
}

/// A varied key may bring metrics that other runs lack.
std::vector<std::string> metric_names(std::span<const Outcome> outcomes) {
  std::vector<std::string> names;
  for (const Outcome& outcome : outcomes) {
    const Json metrics = metrics_of(outcome);
    for (const auto& metric : metrics.items()) {
      if (std::ranges::find(names, metric.key()) == names.end()) names.push_back(metric.key());
    }
  }
  return names;
}

const char* status_of(const Outcome& outcome) {
  if (!outcome.report.empty()) return "ok";
  return outcome.error.empty() ? "pending" : "failed";
}

}  // namespace

bool is_final_report(const std::string& report, const Plan& plan, size_t run) {
  Json json = Json::parse(report, nullptr, false);
  return json.is_object() && json["metrics"].is_object() && json["digest"].is_string() &&
         json["seed"] == plan.seed_of(run) && json["step"] == plan.combination_of(run).last_step;
}

std::string format_results(const Plan& plan, const std::string& backend,
                           std::span<const Outcome> outcomes) {
  std::vector<std::string> header{"run"};
  header.insert(header.end(), plan.keys.begin(), plan.keys.end());
  header.insert(header.end(), {"replicate", "seed", "backend", "status", "digest", "step"});
  const std::vector<std::string> metrics = metric_names(outcomes);
  for (const std::string& name : metrics) {
    const bool taken = std::ranges::find(header, name) != header.end();
    header.push_back(taken ? "final_" + name : name);
  }
  header.emplace_back("error");

  std::string text = csv_line(header);
  for (size_t run = 0; run < outcomes.size(); ++run) {
    const Outcome& outcome = outcomes[run];
    std::vector<std::string> row{fmt::to_string(run)};
    for (const Value& value : plan.combination_of(run).values) row.push_back(to_text(value));
    row.insert(row.end(), {fmt::to_string(plan.replicate_of(run)),
                           fmt::to_string(plan.seed_of(run)), backend, status_of(outcome)});
    if (!outcome.report.empty()) {
      Json report = Json::parse(outcome.report);
      row.push_back(report["digest"]);
      row.push_back(report["step"].dump());
      for (const std::string& name : metrics) {
        const Json& value = report["metrics"][name];
        row.push_back(value.is_null() ? "" : value.dump());
      }
    }
    row.resize(header.size() - 1);
    row.push_back(outcome.error);
    text += csv_line(row);
  }
  return text;
}

}  // namespace biotope::sweep
