// LAMMPS's systems of units, with its values of the constants, so that its files mean the same
// here.
//
//             length     time   energy     mass    temperature   pressure   fields
//   real      angstrom   fs     kcal/mol   g/mol   K             atm        V/angstrom, T
//   metal     angstrom   ps     eV         g/mol   K             bar        V/angstrom, T
#pragma once

#include <cstdint>

namespace biotope::particles {

enum class UnitSystem : uint8_t { kReduced, kReal, kMetal };

inline constexpr const char* kUnitSystemNames[] = {"reduced", "real", "metal"};

struct Units {
  UnitSystem system = UnitSystem::kReduced;

  double boltzmann = 1;   ///< The energy of a unit of temperature.
  double coulomb = 1;     ///< The energy of two unit charges a unit apart.
  double kinetic = 1;     ///< The energy of mass x speed^2.
  double pressure = 1;    ///< The pressure of energy / volume.
  double electric = 1;    ///< The force of charge x electric field.
  double cyclotron = 1;   ///< The angular frequency of charge x magnetic field / mass.
  double picosecond = 1;  ///< As a time, or 1 in reduced units.

  static constexpr Units of(UnitSystem system) {
    switch (system) {
      case UnitSystem::kReal:
        return {.system = system,
                .boltzmann = 0.0019872067,
                .coulomb = 332.06371,
                .kinetic = 48.88821291 * 48.88821291,
                .pressure = 68568.415,
                .electric = 23.060549,
                .cyclotron = 9.648533e-8,
                .picosecond = 1000};
      case UnitSystem::kMetal:
        return {.system = system,
                .boltzmann = 8.617343e-5,
                .coulomb = 14.399645,
                .kinetic = 1.0364269e-4,
                .pressure = 1.6021765e6,
                .cyclotron = 9.648533e-5};
      case UnitSystem::kReduced: break;
    }
    return {};
  }

  [[nodiscard]] constexpr bool reduced() const { return system == UnitSystem::kReduced; }
};

}  // namespace biotope::particles
