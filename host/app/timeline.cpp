#include "host/app/timeline.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/worlds.hpp"

namespace biotope {
namespace {

bool offers(const Display& display, const Edit& edit) {
  if (edit.whole && !display.can_bond) return false;
  switch (edit.kind) {
    case Edit::Kind::kBrush: return edit.brush < display.brushes.size();
    case Edit::Kind::kMove: return display.can_move;
    case Edit::Kind::kBond: return display.can_bond;
    default: return display.can_erase;
  }
}

}  // namespace

Timeline::Timeline(World& world, const Snapshot& start, bool schedule_due)
    : world_(world), schedule_(world.scene()) {
  const Setting& script = world.scene().settings.at("script");
  const std::string text = to_text(script.value);
  if (!text.empty()) {
    for (Deed& deed : parse_script(text, world.display().brushes, script.origin + ": script")) {
      if (deed.step >= world.step()) pending_.push_back(std::move(deed));
    }
  }
  check_ahead();
  if (start.find(Pedigree::kTable) != nullptr) genealogist_.emplace(world, &start);
  do_what_is_due(schedule_due);
}

void Timeline::follow_descent() {
  if (!genealogist_) genealogist_.emplace(world_, nullptr);
}

void Timeline::check_ahead() const {
  std::multimap<uint64_t, SettingMap> planned;
  for (const uint64_t step : schedule_.turning_points()) {
    if (step >= world_.step()) planned.emplace(step, schedule_.changes_at(step));
  }
  for (const Deed& deed : pending_) {
    if (const auto* changes = std::get_if<SettingMap>(&deed.what))
      planned.emplace(deed.step, *changes);
  }
  Scene scene = world_.scene();
  scene.settings.erase("script");
  scene = resolve(scene).scene();
  for (const auto& [step, changes] : planned) scene = retuned(scene, changes);
}

void Timeline::advance(uint64_t steps) {
  const uint64_t last = world_.step() + steps;
  while (world_.step() < last) {
    uint64_t stop = std::min(last, schedule_.next_after(world_.step()).value_or(last));
    if (!pending_.empty()) stop = std::min(stop, pending_.front().step);
    if (genealogist_) stop = std::min(stop, world_.step() + genealogist_->steps_allowed());
    world_.advance(stop - world_.step());
    if (genealogist_) genealogist_->after_steps();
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
    const Deed deed = std::move(pending_.front());
    pending_.pop_front();
    if (const auto* changes = std::get_if<SettingMap>(&deed.what)) remember_start(*changes);
    carry_out(deed);
  }
}

void Timeline::retune(const SettingMap& changes) {
  carry_out({world_.step(), changes});
  for (const auto& [key, setting] : changes) starting_values_.erase(key);
}

void Timeline::edit(const Edit& edit) { carry_out({world_.step(), edit}); }

void Timeline::carry_out(const Deed& deed) {
  if (const auto* changes = std::get_if<SettingMap>(&deed.what)) {
    change(*changes);
    schedule_ = Schedule(world_.scene());
    history_ += format_deed(deed, {});
    return;
  }
  const Edit& edit = std::get<Edit>(deed.what);
  const Display display = world_.display();
  if (!offers(display, edit)) {
    throw InputError(fmt::format("the {} world has no such tool", world_.scene().world));
  }
  const bool has_subject = edit.kind != Edit::Kind::kBrush && edit.kind != Edit::Kind::kErase;
  const auto row = has_subject ? row_of(edit.subject) : Index{0};
  if (!row) return;
  world_.edit(edit, *row);
  if (genealogist_) genealogist_->after_edit();
  history_ += format_deed(deed, display.brushes);
}

void Timeline::change(const SettingMap& changes) {
  world_.retune(retuned(world_.scene(), changes));
}

void Timeline::remember_start(const SettingMap& changes) {
  const SettingMap& now = world_.scene().settings;
  for (const auto& [key, setting] : changes) {
    if (now.contains(key)) starting_values_.try_emplace(key, now.at(key));
  }
}

std::optional<Index> Timeline::row_of(const Subject& subject) {
  if (!surveyor_) surveyor_ = world_.device().make_surveyor();
  for (const Rows& rows : world_.shown_tables()) {
    if (rows.table->name() == subject.table) return surveyor_->find(rows, subject.id);
  }
  throw InputError(fmt::format("there is no table '{}' to edit", subject.table));
}

std::string Timeline::pending_script() const {
  if (pending_.empty()) return "";
  const std::vector<Brush> brushes = world_.display().brushes;
  std::string script;
  for (const Deed& deed : pending_) script += format_deed(deed, brushes);
  return script;
}

Snapshot Timeline::snapshot() {
  Snapshot snapshot = world_.snapshot();
  snapshot.scene.settings["script"].value = pending_script();
  if (genealogist_) genealogist_->save(snapshot);
  return snapshot;
}

Scene Timeline::rewound(Scene scene) const {
  for (const auto& [key, setting] : starting_values_) scene.settings[key] = setting;
  return scene;
}

}  // namespace biotope
