#include "bench/ecosystem/plain_jar.hpp"

namespace biotope::bench {

using namespace ecosystem;

PlainJar::PlainJar(Snapshot start)
    : settings_(read_settings<Settings>(start.scene)), random_(start.scene.seed) {
  const Grid& grid = settings_.grid;
  const Cells stored(start.table(kCellTable), settings_);
  cells_.assign(size_t{grid.width + 2} * (grid.height + 2), {.species = kWall});
  for (Index i = 0; i < grid.cells(); ++i) {
    cells_[(i / grid.width + 1) * (grid.width + 2) + i % grid.width + 1] = {
        stored.fertilizer[i], stored.mass[i], stored.species[i], stored.heading[i]};
  }
}

inline uint32_t PlainJar::below(uint32_t bound) {
  random_ = random_ * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<uint32_t>((random_ >> 32) * bound >> 32);
}

inline bool PlainJar::lucky(const Cell& cell, Tactic chance) {
  return below(kCertain) < rules_.tactics[chance].of[cell.species];
}

inline PlainJar::Cell* PlainJar::pick_neighbour(Cell& cell, uint32_t codes, uint32_t heaviest) {
  uint8_t found[kDirections];
  uint32_t count = 0;
  for (uint8_t d = 0; d < kDirections; ++d) {
    const Cell& other = (&cell)[offsets_[d]];
    if ((codes >> other.species & 1) != 0 && other.mass <= heaviest) found[count++] = d;
  }
  return count == 0 ? nullptr : &cell + offsets_[found[below(count)]];
}

inline void PlainJar::pay(Cell& cell, Action action) {
  const uint64_t share = rules_.costs[action].of[cell.species];
  const auto cost = static_cast<uint32_t>((cell.mass * share + 0xFFFFFFFF) >> 32);
  cell.mass -= cost;
  const uint32_t large = cost * 2 / 5;
  for (const uint32_t piece : {large, large, cost - 2 * large}) {
    if (piece == 0) continue;
    Cell& target = (&cell)[offsets_[below(7)]];
    (target.species == kWall ? cell : target).fertilizer += piece;
  }
}

inline void PlainJar::move(Cell& from, Cell& to, Action action) {
  pay(from, action);
  const uint32_t carried = action == kCopy ? from.mass / 2 : from.mass;
  const auto heading = std::ranges::find(offsets_, &to - &from) - offsets_.begin();
  to = {to.fertilizer, to.mass + carried, from.species, static_cast<uint8_t>(heading), turn_};
  from.mass -= carried;
  if (action != kCopy) from.species = 0;
}

inline bool PlainJar::hunt(Cell& cell, uint32_t codes) {
  if (codes == 0) return false;
  Cell* prey = &cell + offsets_[cell.heading];
  if ((rules_.habits.of[cell.species] & kLooksAround) != 0) {
    prey = pick_neighbour(cell, codes, cell.mass / 2);
  }
  if (prey == nullptr || (codes >> prey->species & 1) == 0 || prey->mass > cell.mass / 2) {
    return false;
  }
  move(cell, *prey, kHunt);
  return true;
}

inline void PlainJar::act(Cell& cell) {
  const uint8_t code = cell.species;
  const auto above = [&](Tactic threshold) {
    return cell.mass > rules_.tactics[threshold].of[code];
  };
  const auto under = [&](Tactic threshold) {
    return cell.mass < rules_.tactics[threshold].of[code];
  };
  if (cell.mass < rules_.minimum_mass.of[code]) {
    pay(cell, kDie);
    cell.species = 0;
    return;
  }
  if (above(kCopyAbove) || (above(kEarlyCopyAbove) && lucky(cell, kEarlyCopyChance))) {
    Cell* room = pick_neighbour(cell, 1, 0);
    return room != nullptr ? move(cell, *room, kCopy) : pay(cell, kIdle);
  }
  const bool roams = (rules_.habits.of[code] & kRoams) != 0;
  if (roams) {
    if (hunt(cell, rules_.prey.of[code])) return;
    if (under(kSnackBelow) && lucky(cell, kSnackChance) && hunt(cell, rules_.snacks.of[code]))
      return;
  }
  const uint32_t bite = rules_.bite.of[code];
  if (bite != 0 && cell.fertilizer >= bite) {
    cell.fertilizer -= bite;
    cell.mass += bite;
    return;
  }
  if (!roams) return pay(cell, kIdle);
  if (lucky(cell, kTurnChance)) cell.heading = static_cast<uint8_t>(below(kDirections));
  if (under(kRestBelow) && lucky(cell, kRestChance)) return pay(cell, kIdle);
  if (above(kWanderAbove) && lucky(cell, kWanderChance)) {
    Cell& ahead = (&cell)[offsets_[cell.heading]];
    if (ahead.species == 0) return move(cell, ahead, kMove);
    if ((rules_.habits.of[code] & kTurnsWhenBlocked) != 0) {
      if (Cell* aside = pick_neighbour(cell, 1, 0)) return move(cell, *aside, kMove);
    }
  }
  pay(cell, kIdle);
}

void PlainJar::advance(int steps) {
  const Grid& grid = settings_.grid;
  const int stride = static_cast<int>(grid.width) + 2;
  for (int step = 0; step < steps; ++step) {
    ++turn_;
    for (Index row = 0; row < grid.height; ++row) {
      const int odd = static_cast<int>(row % 2);
      offsets_ = {1, stride + odd, stride + odd - 1, -1, odd - 1 - stride, odd - stride, 0};
      for (Cell& cell : std::span(&cells_[(row + 1) * stride + 1], grid.width)) {
        if (cell.species == 0 || cell.turn == turn_) continue;
        cell.turn = turn_;
        act(cell);
      }
    }
  }
}

uint64_t PlainJar::total_mass() const {
  uint64_t total = 0;
  for (const Cell& cell : cells_) total += cell.fertilizer + cell.mass;
  return total;
}

uint64_t PlainJar::mass_of(const std::string& species) const {
  const auto found = std::ranges::find(settings_.species, species, &Species::name);
  const auto code = found - settings_.species.begin() + 1;
  uint64_t total = 0;
  for (const Cell& cell : cells_) total += cell.species == code ? cell.mass : 0;
  return total;
}

}  // namespace biotope::bench
