#pragma once

#include <variant>

#include <nlohmann/json.hpp>

#include "host/app/console.hpp"

namespace biotope {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void print_json(const Json& json) { print_result(json_text(json)); }

/// Whichever type a variant holds.
template <class Variant>
Json json_of(const Variant& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

}  // namespace biotope
