#include "sim/config/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

std::optional<double> as_number(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

/// Takes 1e6 for a whole number too.
std::optional<int64_t> as_whole_number(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return *whole;
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || std::floor(*real) != *real || std::abs(*real) >= 0x1p63) return {};
  return static_cast<int64_t>(*real);
}

/// So that a long value does not bury the complaint, nor a null byte cut it off.
std::string shown(const Value& value) {
  constexpr size_t kMost = 120;
  std::string text = to_text(value);
  if (text.size() > kMost) text.replace(kMost, std::string::npos, "...");
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

std::string located(const Setting& setting) {
  return setting.origin.empty() ? "" : setting.origin + ": ";
}

}  // namespace

Value& Parameters::declare(std::string_view key, const Value& fallback, std::string_view help,
                           const ParameterOptions& options) {
  declared_.push_back({options, std::string(key), fallback, std::string(help)});
  const std::string origin = options.follows.empty() ? "" : "following " + options.follows;
  return scene_.settings.try_emplace(std::string(key), Setting{fallback, origin})
      .first->second.value;
}

void Parameters::limit(double lowest, double highest) {
  declared_.back().min = std::max(declared_.back().min, lowest);
  declared_.back().max = std::min(declared_.back().max, highest);
}

void Parameters::check_range(double number) const {
  const Parameter& parameter = declared_.back();
  if (!std::isfinite(number)) refuse(parameter.key, "must be finite");
  if (number < parameter.min) {
    refuse(parameter.key, fmt::format("must be at least {:.10g}", parameter.min));
  }
  if (number > parameter.max) {
    refuse(parameter.key, fmt::format("must be at most {:.10g}", parameter.max));
  }
}

void Parameters::read(const Value& value, bool& field) const {
  const auto* flag = std::get_if<bool>(&value);
  if (flag == nullptr) refuse(declared_.back().key, "must be true or false");
  field = *flag;
}

void Parameters::read(Value& value, std::string& field) const {
  if (std::holds_alternative<Numbers>(value)) refuse(declared_.back().key, "must be text");
  field = to_text(value);
  value = field;
}

void Parameters::read(Value& value, Numbers& field) const {
  if (const auto single = as_number(value)) value = Numbers{*single};
  const auto* numbers = std::get_if<Numbers>(&value);
  if (numbers == nullptr) refuse(declared_.back().key, "must be a list of numbers, such as [1, 2]");
  for (const double number : *numbers) check_range(number);
  field = *numbers;
}

int64_t Parameters::whole_number(Value& value) {
  Parameter& parameter = declared_.back();
  if (const auto whole = as_whole_number(parameter.fallback)) parameter.fallback = *whole;
  if (const auto number = as_number(value)) check_range(*number);
  const auto whole = as_whole_number(value);
  if (!whole) refuse(declared_.back().key, "must be a whole number");
  value = *whole;
  return *whole;
}

double Parameters::number(Value& value) {
  Parameter& parameter = declared_.back();
  if (const auto number = as_number(parameter.fallback)) parameter.fallback = *number;
  const auto number = as_number(value);
  if (!number) refuse(declared_.back().key, "must be a number, such as 1.5");
  check_range(*number);
  value = *number;
  return *number;
}

size_t Parameters::choice(const Value& value) const {
  const std::string name = to_text(value);
  const auto& choices = declared_.back().choices;
  const auto found = std::ranges::find(choices, name);
  if (found == choices.end()) {
    refuse(declared_.back().key,
           fmt::format("must be one of {}{}", fmt::join(choices, ", "), suggestion(name, choices)));
  }
  return static_cast<size_t>(found - choices.begin());
}

std::vector<std::string> Parameters::entries(const std::string& table) const {
  return is_listing() ? std::vector<std::string>{"NAME"} : scene_.entries(table);
}

void Parameters::preset(const std::string& key, Value value) {
  scene_.settings.try_emplace(key, Setting{std::move(value)});
}

void Parameters::refuse(const std::string& key, const std::string& complaint) const {
  const Setting& setting = scene_.settings.at(key);
  const bool is_text = std::holds_alternative<std::string>(setting.value);
  throw InputError(fmt::format("{0}{1} = {3}{2}{3} {4}", located(setting), key,
                               shown(setting.value), is_text ? "\"" : "", complaint));
}

void Parameters::refuse_unknown_keys() const {
  std::vector<std::string> keys{"world", "seed"};
  for (const Parameter& parameter : declared_) keys.push_back(parameter.key);
  const std::set<std::string> known(keys.begin() + 2, keys.end());
  for (const auto& [key, setting] : scene_.settings) {
    if (known.contains(key)) continue;
    throw InputError(fmt::format("{}unknown key '{}'{} (`biotope params {}` lists the keys)",
                                 located(setting), key, suggestion(key, keys), scene_.world));
  }
}

}  // namespace biotope
