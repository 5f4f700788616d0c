#include "sim/config/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/snapshot.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr uint64_t kStairs = 100;

struct Timing {
  std::string table;
  std::string key{};
  uint64_t at = 0;
  uint64_t until = 0;
};

Timing declare_timing(Parameters& parameters, const std::string& table) {
  for (const char* needed : {".key", ".to"}) {
    if (parameters.is_listing() || parameters.is_set(table + needed)) continue;
    const Setting& first = parameters.scene().settings.lower_bound(table + '.')->second;
    throw InputError(
        fmt::format("{}: [{}] needs `{}`; an entry has key, at and to, and a ramp until",
                    first.origin, table, needed + 1));
  }
  Timing timing{table};
  parameters.bind(timing.key, table + ".key", "", "The live parameter to change", {.live = true});
  parameters.bind(timing.at, table + ".at", 0, "When it changes, or its ramp begins",
                  {.max = kLastStep, .unit = "steps", .live = true});
  parameters.bind(timing.until, table + ".until", static_cast<int64_t>(timing.at),
                  "When its ramp ends",
                  {.min = static_cast<double>(timing.at),
                   .max = kLastStep,
                   .unit = "steps",
                   .follows = "at",
                   .live = true,
                   .min_follows = "at"});
  uint64_t every = 0;
  const auto usual =
      static_cast<int64_t>(std::max<uint64_t>((timing.until - timing.at) / kStairs, 1));
  parameters.bind(
      every, table + ".every", usual, "Between the stairs of a ramp",
      {.min = 1, .max = kLastStep, .unit = "steps", .follows = "at and until", .live = true});
  return timing;
}

Parameter target_of(const Parameters& parameters, const Timing& timing) {
  if (parameters.is_listing()) return {{}, "", 0.0, ""};
  const std::vector<Parameter>& declared = parameters.declared();
  const auto found = std::ranges::find(declared, timing.key, &Parameter::key);
  if (found == declared.end()) {
    std::vector<std::string> keys(declared.size());
    std::ranges::transform(declared, keys.begin(), &Parameter::key);
    parameters.refuse(timing.table + ".key", "is not a parameter" + suggestion(timing.key, keys));
  }
  if (found->live && !is_outside_world(timing.key) && !timing.key.starts_with("schedule."))
    return *found;
  parameters.refuse(timing.table + ".key",
                    "cannot be scheduled; only the world's own live parameters can");
}

/// Binds a key that takes the same values as `like`.
void bind_like(Parameters& parameters, const Parameter& like) {
  enum class Choice : uint8_t {} choice{};
  const auto bind = [&](auto field) {
    parameters.bind(field, like.key, like.fallback, like.help, like);
  };
  like.choices.empty() ? std::visit(bind, like.fallback) : bind(choice);
}

double number_in(const Value& value) {
  const auto* whole = std::get_if<int64_t>(&value);
  return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
}

}  // namespace

bool is_outside_world(const std::string& key) {
  for (const char* prefix : {"look.", "camera.", "dump_"}) {
    if (key.starts_with(prefix)) return true;
  }
  return key == "summary" || key == "steps" || key == "log_every" || key == "checkpoint_every";
}

void Schedule::declare(Parameters& parameters) {
  std::vector<Timing> timings;
  for (const std::string& name : parameters.entries("schedule")) {
    timings.push_back(declare_timing(parameters, "schedule." + name));
  }
  std::ranges::stable_sort(timings, {},
                           [](const Timing& one) { return std::pair{one.at, one.until}; });

  std::map<std::string, const Timing*> latest;
  for (const Timing& timing : timings) {
    Parameter like = target_of(parameters, timing);
    const bool is_number = std::holds_alternative<int64_t>(like.fallback) ||
                           std::holds_alternative<double>(like.fallback);
    if (timing.until > timing.at && !is_number) {
      parameters.refuse(timing.table + ".until", "makes a ramp, which only a number can follow");
    }
    const Timing* before = std::exchange(latest[timing.key], &timing);
    if (before != nullptr && (timing.at < before->until || timing.until == before->at)) {
      parameters.refuse(timing.table + ".at", fmt::format("overlaps [{}], which also changes {}",
                                                          before->table, timing.key));
    }
    like.key = timing.table + ".to";
    like.help = "Its new value";
    like.follows = "";
    like.live = true;
    bind_like(parameters, like);

    if (!parameters.is_listing()) {
      like.fallback = parameters.scene()
                          .settings.at(before != nullptr ? before->table + ".to" : timing.key)
                          .value;
    }
    like.key = timing.table + ".from";
    like.help = "Where its ramp begins";
    like.follows = "its value until then";
    bind_like(parameters, like);
  }
}

Schedule::Schedule(const Scene& scene) {
  for (const std::string& name : scene.entries("schedule")) {
    const auto setting = [&](const char* key) {
      return scene.settings.at(fmt::format("schedule.{}.{}", name, key));
    };
    const auto step = [&](const char* key) {
      return static_cast<uint64_t>(std::get<int64_t>(setting(key).value));
    };
    entries_.push_back({to_text(setting("key").value), step("at"), step("until"), step("every"),
                        setting("from").value, setting("to")});
  }
  std::ranges::stable_sort(entries_, {},
                           [](const Entry& one) { return std::pair{one.at, one.until}; });
}

std::optional<uint64_t> Schedule::next_after(uint64_t step) const {
  std::optional<uint64_t> next;
  for (const Entry& entry : entries_) {
    if (step >= entry.until) continue;
    const uint64_t stair =
        step < entry.at ? entry.at : step + entry.every - (step - entry.at) % entry.every;
    next = std::min({stair, entry.until, next.value_or(stair)});
  }
  return next;
}

SettingMap Schedule::changes_at(uint64_t step) const {
  SettingMap changes;
  for (const Entry& entry : entries_) {
    if (step == entry.until) {
      changes[entry.key] = entry.to;
    } else if (step >= entry.at && step < entry.until && (step - entry.at) % entry.every == 0) {
      const double value = std::lerp(
          number_in(entry.from), number_in(entry.to.value),
          static_cast<double>(step - entry.at) / static_cast<double>(entry.until - entry.at));
      const bool whole = std::holds_alternative<int64_t>(entry.from);
      changes[entry.key] = {whole ? std::round(value) : value, entry.to.origin};
    }
  }
  return changes;
}

std::map<uint64_t, SettingMap> Schedule::turning_points() const {
  std::map<uint64_t, SettingMap> points;
  for (const Entry& entry : entries_) {
    points[entry.at][entry.key] = {entry.from, entry.to.origin};
    points[entry.until][entry.key] = entry.to;
  }
  return points;
}

}  // namespace biotope
