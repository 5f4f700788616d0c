#include "sim/particles/galaxies.hpp"

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "sim/particles/packing.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// In (0, 1).
double open_uniform(Random& random) { return (random.word() + 0.5) * 0x1p-32; }

Exact any_direction(Random& random) {
  const double z = 2 * open_uniform(random) - 1;
  const double angle = kTurn * open_uniform(random);
  const double across = std::sqrt(1 - z * z);
  return {across * std::cos(angle), across * std::sin(angle), z};
}

struct Orbit {
  Exact position{0};
  Exact velocity{0};
};

/// An exponential disc in a Plummer sphere. Either may be empty.
struct Galaxy {
  static constexpr double kThickness = 0.1;   // Of the disc, in its scale radii.
  static constexpr double kDispersion = 0.1;  // In its plane, of the circular speed.

  double disc_radius;
  double sphere_radius;
  double softening;
  double disc_gravity = 0;  ///< G M
  double sphere_gravity = 0;

  /// Aarseth, Henon and Wielen (Astron. Astrophys. 37, 183, 1974), less the outer 0.1% of the
  /// mass. A disc deepens the well as if it were round.
  Orbit in_sphere(Random& random) const {
    const double r =
        sphere_radius / std::sqrt(std::pow(0.999 * open_uniform(random), -2.0 / 3) - 1);
    const Exact position = r * any_direction(random);
    double share = 0;
    do {
      share = open_uniform(random);
    } while (0.1 * open_uniform(random) > share * share * std::pow(1 - share * share, 3.5));
    const double well = sphere_gravity / std::hypot(r, sphere_radius, softening) +
                        disc_gravity / std::hypot(r, disc_radius, softening);
    return {position, share * std::sqrt(2 * well) * any_direction(random)};
  }

  /// Out to five scale radii, on nearly circular orbits, with the profile of an isothermal sheet.
  Orbit in_disc(Random& random, bool flat) const {
    double scaled = 0;
    do {
      scaled = -std::log(open_uniform(random) * open_uniform(random));
    } while (scaled > 5);
    const double r = scaled * disc_radius;
    const double angle = kTurn * open_uniform(random);
    const Exact out(std::cos(angle), std::sin(angle), 0);
    const double speed = circular_speed(r);
    const Vec2 scatter = random.normal_pair();
    Orbit orbit{r * out, speed * ((1 + kDispersion * scatter.x / std::numbers::sqrt2) *
                                      Exact(-out.y, out.x, 0) +
                                  kDispersion * scatter.y * out)};
    if (flat) return orbit;
    orbit.position.z = kThickness * disc_radius * std::atanh(2 * open_uniform(random) - 1);
    orbit.velocity.z = random.normal_pair().x *
                       std::sqrt(kThickness * disc_gravity * std::exp(-scaled) / (2 * disc_radius));
    return orbit;
  }

  /// The disc's share is Freeman's (Astrophys. J. 160, 811, 1970).
  [[nodiscard]] double circular_speed(double r) const {
    const double y = std::hypot(r, softening) / (2 * disc_radius);
    const double bessel = std::cyl_bessel_i(0, y) * std::cyl_bessel_k(0, y) -
                          std::cyl_bessel_i(1, y) * std::cyl_bessel_k(1, y);
    return r * std::sqrt(disc_gravity * bessel / (2 * std::pow(disc_radius, 3)) +
                         sphere_gravity / std::pow(std::hypot(r, sphere_radius, softening), 3));
  }
};

/// The second of two bodies as the first sees it, closing on a parabola in the plane z = 0.
Orbit approach(const Settings& settings, double gravity) {
  const double apart = settings.separation;
  const double speed2 = 2 * gravity / apart;
  const double across2 = speed2 * std::min(settings.galaxy.pericentre / apart, 1.0);
  return {{apart, 0, 0}, {-std::sqrt(speed2 - across2), std::sqrt(across2), 0}};
}

Exact tilted(Exact v, double angle) {
  return {v.x, v.y * std::cos(angle) - v.z * std::sin(angle),
          v.y * std::sin(angle) + v.z * std::cos(angle)};
}

bool is_in_sphere(const Settings& settings, uint32_t code) {
  return settings.layout == Layout::kPlummer || settings.species[code].in_halo;
}

/// Gravity is 0 unless these particles attract each other.
Galaxy weigh(const Settings& settings, std::span<const uint32_t> species) {
  double charges[2] = {};
  double mass = 0;
  for (const uint32_t code : species) {
    charges[is_in_sphere(settings, code) ? 1 : 0] += settings.species[code].charge;
    mass += settings.species[code].mass;
  }
  const double constant = std::max(-settings.law.coulomb_constant, 0.0F) / settings.units.kinetic;
  const double pull = mass > 0 ? constant * (charges[0] + charges[1]) / mass : 0;
  const double radius = settings.galaxy.scale_radius;
  return {radius, settings.layout == Layout::kPlummer ? radius : settings.galaxy.halo_radius,
          settings.tree.softening, std::max(pull * charges[0], 0.0),
          std::max(pull * charges[1], 0.0)};
}

/// About their centre of mass, and at rest as a whole.
std::vector<Orbit> draw_galaxy(const Settings& settings, const Galaxy& galaxy,
                               std::span<const uint32_t> species, uint64_t seed, uint64_t which) {
  std::vector<Orbit> orbits;
  Orbit moments;
  double mass = 0;
  for (const uint32_t code : species) {
    Random random(seed, which, orbits.size(), kPlaceStream);
    const Orbit& orbit = orbits.emplace_back(
        is_in_sphere(settings, code) ? galaxy.in_sphere(random)
                                     : galaxy.in_disc(random, settings.box.dimensions == 2));
    const double own = settings.species[code].mass;
    mass += own;
    moments = {moments.position + own * orbit.position, moments.velocity + own * orbit.velocity};
  }
  for (Orbit& orbit : orbits) {
    orbit.position -= moments.position / mass;
    orbit.velocity -= moments.velocity / mass;
  }
  return orbits;
}

}  // namespace

Orbits lay_out_galaxies(const Settings& settings, std::span<const uint32_t> species,
                        uint64_t seed) {
  const bool two = settings.layout == Layout::kDiscs;
  const size_t first_count = two ? species.size() / 2 : species.size();
  const std::span<const uint32_t> members[] = {species.first(first_count),
                                               species.subspan(first_count)};
  const Galaxy galaxies[] = {weigh(settings, members[0]), weigh(settings, members[1])};
  const double gravities[] = {galaxies[0].disc_gravity + galaxies[0].sphere_gravity,
                              galaxies[1].disc_gravity + galaxies[1].sphere_gravity};
  const double gravity = gravities[0] + gravities[1];
  const Orbit relative = two ? approach(settings, gravity) : Orbit{};

  Orbits all;
  for (size_t which = 0; which < 2; ++which) {
    const double lever =
        (which == 0 ? -1 : 1) * (gravity > 0 ? gravities[1 - which] / gravity : 0.5);
    const double tilt = glm::radians(settings.galaxy.inclinations[which]);
    const Exact centre = sides_of(settings.box) / 2.0 + lever * relative.position;
    for (const Orbit& orbit : draw_galaxy(settings, galaxies[which], members[which], seed, which)) {
      all.positions.emplace_back(centre + tilted(orbit.position, tilt));
      if (gravity > 0)
        all.velocities.emplace_back(lever * relative.velocity + tilted(orbit.velocity, tilt));
    }
  }
  return all;
}

}  // namespace biotope::particles
