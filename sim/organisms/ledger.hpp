// Where energy comes from and goes. Every amount is a whole number of quanta, so that the books
// balance to the last bit.
#pragma once

#include "sim/engine/atomics.hpp"
#include "sim/engine/table.hpp"

namespace biotope::organisms {

using Quanta = int64_t;

inline constexpr float kQuanta = 1 << 20;  ///< In one unit of energy.
inline constexpr Quanta kMostQuanta = Quanta{1} << 55;

/// The nearest amount that the ledger can hold, for one that is not negative.
BIOTOPE_HD Quanta quantised(float energy) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and this vectorises.
  return static_cast<int32_t>(min(energy, 2000.0F) * kQuanta + 0.5F);
}

/// In two halves, since AVX2 cannot convert 64 bits.
BIOTOPE_HD float energy_of(Quanta quanta) {
  const auto high = static_cast<int32_t>(static_cast<uint64_t>(quanta) >> 24);
  const auto low = static_cast<int32_t>(quanta) & 0xFFFFFF;
  return (static_cast<float>(high) * 0x1p24F + static_cast<float>(low)) * (1 / kQuanta);
}

/// The gains, then the losses.
enum Account : uint8_t {
  kFromBirths,
  kFromPlants,
  kFromMeat,
  kToUpkeep,  ///< Booked at death, as are the walls: until then each organism keeps its own total.
  kToWalls,
  kToRot,
  kToOvereating,
  kToDeaths,
  kAccounts,
};

inline constexpr const char* kAccountNames[kAccounts] = {
    "energy_from_births", "energy_from_plants", "energy_from_meat",     "energy_to_upkeep",
    "energy_to_walls",    "energy_to_rot",      "energy_to_overeating", "energy_to_deaths"};

struct EnergyLedger {
  Planes<uint64_t> quanta;

  BIOTOPE_HD void book(Account account, Quanta amount) const {
    atomic_add(quanta[account], static_cast<uint64_t>(amount));
  }
};

}  // namespace biotope::organisms
