// The part of the world that is the same code on every back end: its memory and what it shows.
#pragma once

#include "sim/core/descent.hpp"
#include "sim/core/world.hpp"
#include "sim/ecosystem/census.hpp"
#include "sim/ecosystem/picture.hpp"
#include "sim/ecosystem/settings.hpp"

namespace biotope::ecosystem {

class JarWorld : public World, public Descent {
 public:
  JarWorld(Device& device, const Snapshot& start);

  Metrics measure() final;
  Display display() final;
  std::vector<Rows> shown_tables() final;
  Inspection inspect(const Table& table, Index row) final;
  void edit(const Edit& edit, Index row) final;

  [[nodiscard]] uint64_t steps_to_turnover() const override { return 1; }
  std::vector<Passage> last_passages() override;
  std::vector<uint8_t> occupants() override;
  [[nodiscard]] std::vector<std::string> species_names() const override;

 protected:
  [[nodiscard]] const Jar& jar() const { return jar_; }
  [[nodiscard]] const Table& cells() const { return cells_; }

  /// Also gives the canvas its legend.
  DrawCell picture(Canvas& canvas);

 private:
  virtual void queue_step() = 0;
  virtual void queue_settling() = 0;
  virtual Census take_census() = 0;
  virtual SumsBySpecies sum_trait(const uint32_t* trait) = 0;

  void take_steps(uint64_t steps) final;
  std::deque<TableData> save() final;
  void reread_scene() final;

  /// Call before looking at the fertilizer. The next step comes out the same either way.
  void settle();

  template <class T>
  T* add_scratch();

  Settings settings_;
  Table cells_;
  std::vector<Buffer<std::byte>> scratch_;
  Buffer<uint64_t> step_;
  Jar jar_{};
  bool settled_ = true;
};

}  // namespace biotope::ecosystem
