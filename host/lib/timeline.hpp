// All that happens to a world besides its steps: its schedule, its script, and changes by hand.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "host/io/provenance.hpp"
#include "host/io/script.hpp"
#include "host/lib/phylogeny_tracker.hpp"
#include "sim/config/schedule.hpp"
#include "sim/engine/world.hpp"
#include "sim/view/table_queries.hpp"

namespace biotope {

class Timeline {
 public:
  /// Refuses a schedule or a script that the world would refuse later, and then does what is due.
  /// A resumed world has already had its schedule's changes for the step that it is at.
  Timeline(World& world, const Snapshot& start, Provenance provenance, bool schedule_due);

  /// From now on snapshots hold a pedigree. One that `start` held is continued without asking.
  void follow_descent();

  /// Null unless descent is followed.
  [[nodiscard]] const PhylogenyTracker* phylogeny() const {
    return phylogeny_ ? &*phylogeny_ : nullptr;
  }

  /// Like World::advance, but with what is due done on arriving at each step.
  void advance(uint64_t steps);

  /// These are for changes by hand, and add them to the history.
  void retune(const SettingMap& changes);
  void edit(const Edit& edit);

  /// Agents are being driven, so no scene can repeat this run. True the first time.
  bool note_outside_actions();

  /// The world's scene, with its schedule and the part of its script that is still to come.
  [[nodiscard]] Scene with_plans() const;
  [[nodiscard]] Provenance provenance() const;

  /// The world's, with those plans, its provenance and its pedigree.
  Snapshot snapshot();

  /// A script of all that has been done since the start, and is still to come.
  [[nodiscard]] std::string history() const { return history_ + pending_script(); }

  /// A scene that does all that this run has done and is to do, from step 0 if that is known.
  [[nodiscard]] Scene whole_run() const;

  /// `scene` with the schedule and the script, and the values that they have changed, put back.
  [[nodiscard]] Scene rewound(Scene scene) const;

 private:
  void check_ahead() const;
  void do_what_is_due(bool with_schedule);
  void carry_out(const ScriptAction& action);
  void change(const SettingMap& changes);
  void remember_start(const SettingMap& changes);
  [[nodiscard]] std::optional<Index> row_of(const Subject& subject);
  [[nodiscard]] std::string pending_script() const;

  World& world_;
  Schedule schedule_;
  std::deque<ScriptAction> pending_;
  std::string history_;
  bool driven_ = false;
  Provenance provenance_;  ///< Up to the start of this timeline.

  /// The keys of the schedule and the script. The world's scene sheds them at its first change, or
  /// every change would take time in proportion to all the others.
  SettingMap plans_;
  SettingMap starting_values_;
  std::optional<PhylogenyTracker> phylogeny_;
  std::unique_ptr<TableQueries> queries_;
};

}  // namespace biotope
