// The suite's results for people and for programs.
#pragma once

#include "bench/suite/suite.hpp"
#include "host/app/json_output.hpp"
#include "host/io/file.hpp"

namespace biotope::bench {

/// Refuses a file that is not a report of this version of the suite, with times.
Report read_report(const Path& path);

/// With `earlier`, each rate is also compared with that one's.
Json json_of(const Report& report, const Report* earlier);
std::string format_report(const Report& report, const Report* earlier, bool markdown);

/// The score beside those of bench/reference/, from the highest down.
std::string format_references(const Report& report, bool markdown);

/// Throughput against size.
void plot_report(const Report& report, const Path& path);

}  // namespace biotope::bench
