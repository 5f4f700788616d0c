#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/engine/world_type.hpp"
#include "sim/particles/contact.hpp"
#include "sim/particles/ewald/parameters.hpp"
#include "sim/particles/integrators.hpp"
#include "sim/particles/reactions/rule_book.hpp"
#include "sim/particles/recipe.hpp"
#include "sim/particles/thermostat.hpp"
#include "sim/particles/tree/kernel.hpp"
#include "sim/particles/units.hpp"

namespace biotope::particles {

// Within these limits no term of the pair law overflows float32.
inline constexpr double kMostCharge = 1e6;
inline constexpr double kLeastMass = 1e-9;
inline constexpr double kMostMass = 1e15;
inline constexpr double kMostDiameter = 1e4;
inline constexpr double kMostSpeed = 1e19;

/// Ids, and the indices that kernels work out, have 32 bits.
inline constexpr double kMostParticles = 1e9;
inline constexpr size_t kMostSpecies = 1024;
inline constexpr size_t kMostBondTypes = 1024;
inline constexpr int64_t kMostTypeNumber = 100000;
inline constexpr size_t kMostPairTables = 1023;
inline constexpr size_t kMostTableRows = 100000;

inline constexpr const char* kSideKeys[] = {"width", "height", "depth"};
inline constexpr const char* kBoundaryKeys[] = {"boundary_x", "boundary_y", "boundary_z"};

enum class Layout : uint8_t {
  kLattice,
  kAlternating,
  kRandom,
  kBall,
  kClouds,
  kPlummer,
  kDisc,
  kDiscs
};

/// For the layouts that gravity holds together.
struct GalaxyShape {
  double scale_radius = 0;
  double halo_radius = 0;
  double pericentre = 0;
  Numbers inclinations{};  ///< In degrees, one for each of two discs.
};

enum class Mixing : uint8_t { kGeometric, kArithmetic, kSixthPower, kLorentzBerthelot };

struct LennardJonesCoefficients {
  double sigma = 0;
  double epsilon = 0;
};

/// A law for chosen pairs of species: a table, or else Lennard-Jones in place of the mixed one.
struct PairType {
  std::string name;
  LennardJonesCoefficients lennard_jones{};
  Numbers r{};  ///< Rising. Empty without a table, like the next two.
  Numbers energy{};
  Numbers force{};
};

/// Uniform fields and a harmonic trap, in the units that the rules work in.
struct Fields {
  Vec3 electric{0};  ///< Force / charge.
  Vec3 magnetic{0};  ///< Angular frequency x mass / charge.
  Vec3 trap{0};      ///< A spring constant for each axis.

  bool operator==(const Fields&) const = default;
};

struct Species {
  std::string name;
  float charge = 0;
  float mass = 1;
  float diameter = 1;
  double share = 1;
  uint64_t count = 0;
  uint32_t cloud = 0;  ///< 1 or 2 for one of two clouds or discs; 0 for both.
  bool in_halo = false;
  LennardJonesCoefficients lennard_jones{};
  Element element{};
  Numbers types{};  ///< Its numbers in a LAMMPS data file, by rising mass.
  uint32_t state = 0;
  double inflow = 0;
};

/// The species whose closed surfaces are counted, and the cells in which that is done.
struct MembraneGrid {
  uint32_t species = 0;
  glm::ivec3 cells{1};
};

struct Settings {
  uint64_t count = 0;
  uint64_t capacity = 0;
  std::vector<Species> species;
  std::string from_overrides;

  Units units;
  PairLaw law;
  EwaldRequest ewald;
  TreeRequest tree;
  float lj_cutoff = 0;
  Mixing mixing = Mixing::kGeometric;
  bool lj_shift = false;
  std::vector<PairType> pairs;
  std::vector<uint32_t> pair_owners;  ///< See `pair_between`. Empty without `pairs`.
  Fields fields;
  bool has_applied_force = false;

  Integrator integrator = Integrator::kRk4;
  float dt = 0;
  bool detects_runaway = true;

  Layout layout = Layout::kLattice;
  double density = 0;
  double fill = 0;
  double separation = 0;
  float closing_speed = 0;
  float spin = 0;
  GalaxyShape galaxy;
  Box box;

  ThermostatKind thermostat = ThermostatKind::kNone;
  Bath bath;
  float friction = 0;
  bool remove_drift = false;

  std::optional<ContactPairs> contacts;
  std::vector<BondType> bonds;
  std::vector<AngleType> angles;
  std::vector<uint32_t> joins;  ///< See `bond_between`. Empty if no bond can form.
  Exclusion exclusion = Exclusion::kNone;
  uint64_t reaction_every = 0;
  RuleBook rule_book;
  std::optional<uint32_t> backbone;  ///< A bond type.
  double washout = 0;
  uint64_t washout_every = 0;
  std::vector<Molecule> molecules;
  double shell_area = 0;
  std::optional<MembraneGrid> membrane;

  static Settings declare(Parameters& parameters);

  /// One more than the type of the bond that two species react to form; 0 for none.
  [[nodiscard]] uint32_t bond_between(uint32_t a, uint32_t b) const {
    return joins.empty() ? 0 : joins[a * species.size() + b];
  }

  /// The law that the scene gives these two species; null for none.
  [[nodiscard]] const PairType* pair_between(size_t a, size_t b) const;

  /// As the scene sets them for the pair, or else mixed. Zeros if the pair has a table.
  [[nodiscard]] LennardJonesCoefficients lennard_jones_between(size_t a, size_t b) const;

  [[nodiscard]] bool has_tables() const;

  /// Whether no wall, field or trap pushes on the particles as a whole.
  [[nodiscard]] bool conserves_momentum() const;

  [[nodiscard]] std::vector<Element> elements() const;

  /// Whether any bond type counts toward the nematic order.
  [[nodiscard]] bool has_axes() const;

  /// In each atom; 0 in a scene without bonds.
  [[nodiscard]] uint32_t bond_slots() const;
  [[nodiscard]] uint32_t angle_planes() const;

  /// Whether any bond type forms or breaks by itself.
  [[nodiscard]] bool joins_or_breaks() const;
  [[nodiscard]] bool has_rules() const { return !rule_book.rules.empty(); }
  [[nodiscard]] bool has_reactions() const { return joins_or_breaks() || has_rules(); }

  /// Whether a rule or the flow can make an atom one of another species.
  [[nodiscard]] bool changes_species() const;

  /// Whether a round of reactions can change a pair force, and not only the bonds' forces.
  [[nodiscard]] bool reactions_change_pairs() const;

  [[nodiscard]] std::vector<FreshAtom> fresh_atoms() const;

  /// The most charge that reactions can move to or from an atom; empty if there can be none.
  [[nodiscard]] std::optional<float> most_charge_moved() const;

  [[nodiscard]] bool lays_out_two() const {
    return layout == Layout::kClouds || layout == Layout::kDiscs;
  }
  [[nodiscard]] bool lays_out_galaxies() const { return layout >= Layout::kPlummer; }

  /// The side of the cube, or the diameter of each ball, that the layout fills at this density.
  [[nodiscard]] double cloud_size() const;
};

extern const WorldType kWorldType;

}  // namespace biotope::particles
