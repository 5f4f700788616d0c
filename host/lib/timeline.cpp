#include "host/lib/timeline.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {
namespace {

bool is_schedule(const SettingMap::value_type& entry) {
  return entry.first.starts_with("schedule.");
}

/// Moves the schedule's and the script's keys from `scene` to `plans`.
void shed_plans(Scene& scene, SettingMap& plans) {
  for (auto entry = scene.settings.lower_bound("schedule.");
       entry != scene.settings.end() && is_schedule(*entry); entry = scene.settings.erase(entry)) {
    plans.insert_or_assign(entry->first, entry->second);
  }
  plans.try_emplace("script", std::exchange(scene.settings.at("script"), {""}));
}

/// `scene` with `changes` made, which may be to `plans` too. A change of "seed" forks the run.
Scene changed(Scene scene, SettingMap changes, SettingMap& plans) {
  if (const auto seed = changes.extract("seed"))
    scene.seed = parse_seed(to_text(seed.mapped().value), seed.mapped().origin);
  shed_plans(scene, plans);
  if (std::ranges::any_of(changes, is_schedule))
    std::ranges::copy_if(plans, std::inserter(scene.settings, scene.settings.end()), is_schedule);
  scene = retuned(scene, changes);
  shed_plans(scene, plans);
  return scene;
}

}  // namespace

Timeline::Timeline(World& world, const Snapshot& start, Provenance provenance, bool schedule_due)
    : world_(world), schedule_(world.scene()), provenance_(std::move(provenance)) {
  const Setting& script = world.scene().settings.at("script");
  const std::string text = to_text(script.value);
  if (!text.empty()) {
    for (ScriptAction& action :
         parse_script(text, world.display().brushes, script.origin + ": script")) {
      if (action.step >= world.step()) pending_.push_back(std::move(action));
    }
  }
  Scene scene = world.scene();
  shed_plans(scene, plans_);
  check_ahead();
  if (start.find(Pedigree::kTable) != nullptr) phylogeny_.emplace(world, &start);
  do_what_is_due(schedule_due);
}

void Timeline::follow_descent() {
  if (!phylogeny_) phylogeny_.emplace(world_, nullptr);
}

void Timeline::check_ahead() const {
  std::multimap<uint64_t, SettingMap> planned;
  for (auto& [step, changes] : schedule_.turning_points()) {
    if (step >= world_.step()) planned.emplace(step, std::move(changes));
  }
  for (const ScriptAction& action : pending_) {
    if (const auto* changes = std::get_if<SettingMap>(&action.what))
      planned.emplace(action.step, *changes);
  }
  Scene scene = world_.scene();
  SettingMap plans;
  for (const auto& [step, changes] : planned) scene = changed(std::move(scene), changes, plans);
}

void Timeline::advance(uint64_t steps) {
  const uint64_t last = world_.step() + steps;
  while (world_.step() < last) {
    uint64_t stop = std::min(last, schedule_.next_after(world_.step()).value_or(last));
    if (!pending_.empty()) stop = std::min(stop, pending_.front().step);
    if (phylogeny_) stop = std::min(stop, world_.step() + phylogeny_->steps_allowed());
    world_.advance(stop - world_.step());
    if (phylogeny_) phylogeny_->after_steps();
    try {
      do_what_is_due(true);
    } catch (const InputError& error) {
      throw RunError(fmt::format("at step {}: {}", world_.step(), error.what()));
    }
  }
}

void Timeline::do_what_is_due(bool with_schedule) {
  if (with_schedule) {
    const SettingMap changes = schedule_.changes_at(world_.step());
    remember_start(changes);
    if (!changes.empty()) change(changes);
  }
  while (!pending_.empty() && pending_.front().step <= world_.step()) {
    const ScriptAction action = std::move(pending_.front());
    pending_.pop_front();
    if (const auto* changes = std::get_if<SettingMap>(&action.what)) remember_start(*changes);
    carry_out(action);
  }
}

void Timeline::retune(const SettingMap& changes) {
  carry_out({world_.step(), changes});
  for (const auto& [key, setting] : changes) starting_values_.erase(key);
}

void Timeline::edit(const Edit& edit) { carry_out({world_.step(), edit}); }

bool Timeline::note_outside_actions() {
  if (std::exchange(driven_, true)) return false;
  // The actions are not kept, so a random mark tells two driven histories apart.
  std::random_device entropy;
  provenance_ = {std::nullopt,
                 provenance().history +
                     fmt::format("{} actions {:08x}{:08x}\n", world_.step(), entropy(), entropy())};
  history_.clear();
  return true;
}

void Timeline::carry_out(const ScriptAction& action) {
  if (const auto* changes = std::get_if<SettingMap>(&action.what)) {
    change(*changes);
    if (std::ranges::any_of(*changes, is_schedule))
      schedule_ = Schedule({.world = "", .settings = plans_});
    history_ += format_action(action, {});
    return;
  }
  const Edit& edit = std::get<Edit>(action.what);
  const bool has_subject =
      edit.kind != Edit::Kind::kBrush && edit.kind != Edit::Kind::kErase && !edit.is_force();
  const auto row = has_subject ? row_of(edit.subject) : Index{0};
  if (!row) return;
  world_.edit(edit, *row);
  if (phylogeny_) phylogeny_->after_edit();
  history_ += format_action(action, world_.display().brushes);
}

void Timeline::change(const SettingMap& changes) {
  world_.retune(changed(world_.scene(), changes, plans_));
}

void Timeline::remember_start(const SettingMap& changes) {
  const SettingMap& now = world_.scene().settings;
  for (const auto& [key, setting] : changes) {
    if (now.contains(key)) starting_values_.try_emplace(key, now.at(key));
  }
}

std::optional<Index> Timeline::row_of(const Subject& subject) {
  if (!queries_) queries_ = world_.device().make_queries();
  for (const Rows& rows : world_.shown_tables()) {
    if (rows.table->name() == subject.table) return queries_->find(rows, subject.id);
  }
  throw InputError(fmt::format("there is no table '{}' to edit", subject.table));
}

std::string Timeline::pending_script() const {
  if (pending_.empty()) return "";
  const std::vector<Brush> brushes = world_.display().brushes;
  std::string script;
  for (const ScriptAction& action : pending_) script += format_action(action, brushes);
  return script;
}

Scene Timeline::with_plans() const {
  Scene scene = world_.scene();
  scene.settings.insert(plans_.begin(), plans_.end());
  scene.settings["script"].value = pending_script();
  return scene;
}

Provenance Timeline::provenance() const {
  return {provenance_.start, provenance_.history + history_};
}

Snapshot Timeline::snapshot() {
  Snapshot snapshot = world_.snapshot();
  snapshot.scene = with_plans();
  snapshot.tables.push_back(provenance().table());
  if (phylogeny_) phylogeny_->save(snapshot);
  return snapshot;
}

Scene Timeline::whole_run() const {
  Scene scene = provenance_.start ? *provenance_.start : rewound(world_.scene());
  for (const auto& [key, setting] : world_.scene().settings) {
    if (is_outside_world(key)) scene.settings[key] = setting;
  }
  scene.settings["script"] = {(provenance_.start ? provenance_.history : "") + history()};
  return scene;
}

Scene Timeline::rewound(Scene scene) const {
  for (const auto& [key, setting] : plans_) scene.settings[key] = setting;
  for (const auto& [key, setting] : starting_values_) scene.settings[key] = setting;
  return scene;
}

}  // namespace biotope
