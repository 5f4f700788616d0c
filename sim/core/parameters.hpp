// A world declares each parameter once, by binding it to a field of a plain struct. That one call
// reads it, checks it, fills in its default, and lists it for `biotope params` and the viewer.
#pragma once

#include <concepts>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/core/scene.hpp"

namespace biotope {

struct Parameter {
  std::string key;
  Value fallback{};  ///< The default. It may be worked out from fields bound before this one.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices{};  ///< For an enum: its names, in order.
  std::string unit{};
  std::string help{};
  std::string follows{};      ///< What a worked-out default depends on: "count and density".
  bool live = false;          ///< Whether it may change mid-run.
  std::string min_follows{};  ///< What `min` is, if another key decides it. Likewise the next.
  std::string max_follows{};
};

class Parameters {
 public:
  /// In a listing, every table has one entry, called NAME.
  enum class Mode : bool { kScene, kListing };

  explicit Parameters(Scene scene, Mode mode = Mode::kScene)
      : scene_(std::move(scene)), mode_(mode) {}

  void bind(bool& field, Parameter parameter);
  void bind(std::string& field, Parameter parameter);
  void bind(Numbers& field, Parameter parameter);

  template <std::integral T>
  void bind(T& field, Parameter parameter) {
    field = static_cast<T>(whole_number(limited_to<T>(std::move(parameter))));
  }

  template <std::floating_point T>
  void bind(T& field, Parameter parameter) {
    field = static_cast<T>(number(limited_to<T>(std::move(parameter))));
  }

  template <class T>
    requires std::is_enum_v<T>
  void bind(T& field, Parameter parameter) {
    field = static_cast<T>(choice(std::move(parameter)));
  }

  /// For amending what has just been bound.
  Parameter& last_declared() { return declared_.back(); }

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
  template <class T>
  static Parameter limited_to(Parameter parameter) {
    const auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    const auto highest = static_cast<double>(std::numeric_limits<T>::max());
    if (parameter.min < lowest) parameter.min = lowest;
    if (parameter.max > highest) parameter.max = highest;
    return parameter;
  }

  Value& declare(Parameter parameter);
  void check_range(double number) const;
  std::int64_t whole_number(Parameter parameter);
  double number(Parameter parameter);
  std::size_t choice(Parameter parameter);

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
