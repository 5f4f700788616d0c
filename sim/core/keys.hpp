// Binds parameters a line each, for worlds that have dozens.
#pragma once

#include "sim/core/parameters.hpp"

namespace biotope {

class Keys {
 public:
  enum class When : bool { kFixed, kLive };

  explicit Keys(Parameters& parameters, std::string prefix = "")
      : parameters_(parameters), prefix_(std::move(prefix)) {}

  template <class T>
  void fixed(T& field, const std::string& key, Value fallback, double min, double max,
             const char* unit, const std::string& help, const std::string& follows = "") const {
    parameters_.bind(field, {name(key), std::move(fallback), min, max, {}, unit, help, follows});
  }

  template <class T>
  void live(T& field, const std::string& key, Value fallback, double min, double max,
            const char* unit, const std::string& help, const std::string& follows = "") const {
    parameters_.bind(field,
                     {name(key), std::move(fallback), min, max, {}, unit, help, follows, true});
  }

  [[nodiscard]] bool flag(const char* key, bool fallback, const char* help, When when) const {
    bool value = false;
    parameters_.bind(
        value, {.key = name(key), .fallback = fallback, .help = help, .live = when == When::kLive});
    return value;
  }

  /// The first choice is the default.
  template <class T>
  void choice(T& field, const char* key, const std::vector<std::string>& choices, const char* help,
              When when) const {
    parameters_.bind(field, {.key = name(key),
                             .fallback = choices[0],
                             .choices = choices,
                             .help = help,
                             .live = when == When::kLive});
  }

  [[noreturn]] void refuse(const std::string& key, const std::string& complaint) const {
    parameters_.refuse(name(key), complaint);
  }

  [[nodiscard]] std::string name(const std::string& key) const { return prefix_ + key; }
  [[nodiscard]] Parameters& parameters() const { return parameters_; }

 private:
  Parameters& parameters_;
  std::string prefix_;
};

}  // namespace biotope
