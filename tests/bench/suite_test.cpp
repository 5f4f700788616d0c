// The suite's harness, on trials whose times are made up and so known.
#include "bench/suite/report.hpp"
#include "biotope/error.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/trial.hpp"

namespace biotope::bench {
namespace {

/// Each run claims the same seconds. Its check fails once it has run more than `good_runs` times.
Trial made_up(const std::string& name, double seconds, size_t bytes_an_item, int good_runs = 1000) {
  return {name, "items", "it is right", {1000, 2000, 4000}, 2000, [=](const Bench&, Index size) {
            const auto runs = std::make_shared<int>(0);
            return Workload{.run = [=] { return ++*runs, seconds; },
                            .verify = [=] { require(*runs <= good_runs, "it is right"); },
                            .items = static_cast<double>(size),
                            .bytes = 8,
                            .memory = size * bytes_an_item};
          }};
}

TEST_CASE("the suite times only what passes its checks, and scores only a whole suite") {
  const std::vector trials{made_up("small", 0.5, 1), made_up("huge", 0.02, size_t{1} << 40),
                           made_up("goes wrong", 1, 1, 1)};
  const Report report = run_suite(Bench({.backend = "cpu", .threads = 1}), trials);
  const std::vector<Result>& results = report.results;
  REQUIRE(results.size() == 9);
  CHECK(results[2].rate == 8000);
  CHECK(results[2].share == doctest::Approx(8 * 8000 / report.copy_bytes_a_second).scale(0));
  CHECK(results[2].ceiling == "copy");
  CHECK((results[2].in_cache && !results[4].in_cache));
  CHECK_CONTAINS(results[5].skipped, "too large");
  CHECK(results[7].rate == 0);
  CHECK_CONTAINS(format_report(report, nullptr, false), "FAILED: this does not hold: it is right");

  CHECK(score_of(results, std::span(trials).first(2)) == doctest::Approx(0.02).scale(0));
  CHECK(score_of(results, trials) == 0);
  CHECK(score_of(std::span(results).first(3), std::span(trials).first(2)) == 0);
}

TEST_ON_CUDA("the suite gives times on a GPU, and none on an emulated one") {
  const Bench bench({.backend = backend});
  const Json json = json_of(run_suite(bench, std::vector{made_up("small", 0.5, 1)}), nullptr);
  CHECK(json["results"][0]["status"] == "checked");
  for (const Json& time : {json["results"][0]["rate"], json["flops_a_second"], json["drift"]}) {
    CHECK(time.is_null() == test::emulated(backend));
  }
}

TEST_CASE("a median and its spread ignore one wild sample") {
  const Samples samples = Samples::of({10, 9, 500, 11, 10});
  CHECK(samples.median == 10);
  CHECK(samples.spread == doctest::Approx(0.14826));
}

Report report_with(double rate, double spread = 0.01, double flops = 1e9) {
  Report report{"cpu", "a device", "none", "a build", false, 1e9, flops};
  report.results = {
      {.name = "hash", .items = "", .check = "", .size = 8, .rate = rate, .spread = spread}};
  return report;
}

TEST_CASE("a score is ranked among the reference machines'") {
  Report report = report_with(100);
  for (const double score : {1e-3, 1e9}) {
    report.score = score;
    const std::string table = format_references(report, false);
    CHECK_CONTAINS(table, "1.00x");
    REQUIRE(table.find("Xeon") != std::string::npos);
    CHECK((table.find("this run\n", table.find("device")) < table.find("Xeon")) == (score > 1));
  }
}

TEST_CASE("a comparison tells a change from noise and from the machine's own change") {
  const test::ScratchFolder folder;
  write_file(folder / "before.json", json_of(report_with(100), nullptr).dump());
  const Report earlier = read_report(folder / "before.json");
  const auto verdict = [&](const Report& now) {
    return json_of(now, &earlier)["results"][0]["change"]["verdict"].get<std::string>();
  };
  CHECK(verdict(report_with(104)) == "noise");
  CHECK(verdict(report_with(120)) == "faster");
  CHECK(verdict(report_with(80)) == "slower");
  CHECK(verdict(report_with(120, 0.1)) == "noise");
  CHECK(verdict(report_with(120, 0.01, 1.2e9)) == "the machine");
  CHECK(verdict(report_with(80, 0.01, 1.2e9)) == "slower");

  Report unsteady = report_with(120);
  unsteady.drift = 0.2;
  CHECK(verdict(unsteady) == "noise");
  CHECK_CONTAINS(format_report(unsteady, &earlier, true), "busy or hot");

  Report elsewhere = report_with(120, 0.01, 1.2e9);
  elsewhere.device = "another device";
  CHECK(verdict(elsewhere) == "faster");
}

TEST_CASE("a comparison refuses a file that it cannot use") {
  const test::ScratchFolder folder;
  const auto refusal = [&](const std::string& text) {
    write_file(folder / "before.json", text);
    return test::input_error([&] { read_report(folder / "before.json"); });
  };
  const auto with = [](const char* key, const Json& value) {
    Json json = json_of(report_with(100), nullptr);
    json[key] = value;
    return json.dump();
  };
  CHECK_CONTAINS(refusal(with("suite", kSuiteVersion + 1)), "another version");
  CHECK_CONTAINS(refusal(with("emulated", true)), "has no times");
  CHECK_CONTAINS(refusal(with("results", {1})), "biotope bench --json");
  CHECK_CONTAINS(refusal("{"), "before.json");
}

}  // namespace
}  // namespace biotope::bench
