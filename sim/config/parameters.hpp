// A world declares each parameter once, by binding it to a field of a plain struct. That one call
// reads it, checks it, fills in its default, and lists it for `biotope params` and the viewer.
#pragma once

#include <concepts>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/config/scene.hpp"

namespace biotope {

/// What only some parameters have.
struct ParameterOptions {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices{};  ///< For an enum: its names, in order.
  std::string unit{};
  std::string follows{};      ///< What a computed default depends on: "count and density".
  bool live = false;          ///< Whether it may change mid-run.
  std::string min_follows{};  ///< What `min` is, if another key decides it. Likewise the next.
  std::string max_follows{};
};

struct Parameter : ParameterOptions {
  std::string key;
  Value fallback;  ///< The default. It may be computed from fields bound before this one.
  std::string help;
};

class Parameters {
 public:
  /// In a listing, every table has one entry, called NAME.
  enum class Mode : bool { kScene, kListing };

  explicit Parameters(Scene scene, Mode mode = Mode::kScene)
      : scene_(std::move(scene)), mode_(mode) {}

  /// `field` is a bool, a number, a string, a list of numbers or an enum.
  template <class T>
  void bind(T& field, std::string_view key, const Value& fallback, std::string_view help,
            const ParameterOptions& options = {}) {
    Value& value = declare(key, fallback, help, options);
    if constexpr (std::is_enum_v<T>) {
      field = static_cast<T>(choice(value));
    } else if constexpr (!std::is_arithmetic_v<T> || std::same_as<T, bool>) {
      read(value, field);
    } else {
      limit(static_cast<double>(std::numeric_limits<T>::lowest()),
            static_cast<double>(std::numeric_limits<T>::max()));
      field =
          std::integral<T> ? static_cast<T>(whole_number(value)) : static_cast<T>(number(value));
    }
  }

  /// The names under a table, such as "species". Bind "species.NAME.charge" for each.
  [[nodiscard]] std::vector<std::string> entries(const std::string& table) const;

  /// Sets a key that the scene leaves unset: how a table gets default entries.
  void preset(const std::string& key, Value value);

  [[nodiscard]] bool is_set(const std::string& key) const { return scene_.settings.contains(key); }
  [[nodiscard]] bool is_listing() const { return mode_ == Mode::kListing; }

  /// Throws an InputError that says where `key` was set: "plasma.toml:3: dt = 9 " + `complaint`.
  [[noreturn]] void refuse(const std::string& key, const std::string& complaint) const;

  /// Refuses any key of the scene that nothing was bound to.
  void refuse_unknown_keys() const;

  /// The scene, with a checked value of the right type for all that was bound.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  /// In order of declaration. Each `fallback` has the parameter's type.
  [[nodiscard]] const std::vector<Parameter>& declared() const { return declared_; }

 private:
  Value& declare(std::string_view key, const Value& fallback, std::string_view help,
                 const ParameterOptions& options);

  // These are about the parameter that was declared last.
  void limit(double lowest, double highest);
  void check_range(double number) const;
  void read(const Value& value, bool& field) const;
  void read(Value& value, std::string& field) const;
  void read(Value& value, Numbers& field) const;
  std::int64_t whole_number(Value& value);
  double number(Value& value);
  [[nodiscard]] std::size_t choice(const Value& value) const;

  Scene scene_;
  Mode mode_;
  std::vector<Parameter> declared_;
};

/// Reads a world's settings from a scene, through its `Settings::declare(Parameters&)`.
template <class Settings>
Settings read_settings(const Scene& scene) {
  Parameters parameters(scene);
  return Settings::declare(parameters);
}

}  // namespace biotope
