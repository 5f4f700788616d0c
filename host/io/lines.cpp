#include "host/io/lines.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

std::string excerpt(std::string_view text) {
  constexpr size_t kMost = 40;
  return quoted_text(text.substr(0, kMost)) + (text.size() > kMost ? "..." : "");
}

bool Lines::skip_blank() {
  while (!at_end() && trim(rest_.substr(0, rest_.find('\n'))).empty()) next();
  return !at_end();
}

std::string_view Lines::next() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  ++number_;
  return line;
}

std::string Lines::place() const { return fmt::format("{}:{}", name_, number_); }

void Lines::refuse(const std::string& complaint) const {
  throw InputError(fmt::format("{}: {}", place(), complaint));
}

double Lines::real(std::string_view word, std::string_view what) const {
  auto number = parse_number<double>(word);
  if (const size_t mark = number ? word.npos : word.find_first_of("dD"); mark != word.npos) {
    // Fortran writes 1.5D+00.
    std::string usual(word);
    usual[mark] = 'e';
    number = parse_number<double>(usual);
  }
  if (number && std::abs(*number) <= std::numeric_limits<float>::max()) return *number;
  refuse(fmt::format("{} must be a finite float32 number, not {}", what, excerpt(word)));
}

std::int64_t Lines::whole(std::string_view word, std::string_view what) const {
  const auto number = parse_number<std::int64_t>(word);
  if (number && *number >= 0) return *number;
  refuse(fmt::format("{} must be a whole number, not {}", what, excerpt(word)));
}

std::int32_t Lines::integer(std::string_view word, std::string_view what) const {
  const double number = parse_number<double>(word).value_or(NAN);
  if (std::abs(number) < 0x1p31 && number == std::floor(number))
    return static_cast<int32_t>(number);
  refuse(fmt::format("{} must be a whole number, not {}", what, excerpt(word)));
}

}  // namespace biotope
