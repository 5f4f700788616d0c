#include "sim/particles/pair_coefficients.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

namespace biotope::particles {
namespace {

/// The row that starts the interval in which `r` lies.
size_t row_before(const PairType& table, double r) {
  const auto after = static_cast<size_t>(std::ranges::upper_bound(table.r, r) - table.r.begin());
  return std::clamp<size_t>(after, 1, table.r.size() - 1) - 1;
}

/// Lagrange's polynomial through the four nearest rows.
double force_at(const PairType& table, double r) {
  const size_t count = std::min<size_t>(4, table.r.size());
  const size_t first =
      std::min(std::max<size_t>(row_before(table, r), 1) - 1, table.r.size() - count);
  double sum = 0;
  for (size_t j = first; j < first + count; ++j) {
    double term = table.force[j];
    for (size_t k = first; k < first + count; ++k) {
      if (k != j) term *= (r - table.r[k]) / (table.r[j] - table.r[k]);
    }
    sum += term;
  }
  return sum;
}

/// Hermite's cubic, with the forces for slopes.
double energy_at(const PairType& table, double r) {
  const size_t row = row_before(table, r);
  const double width = table.r[row + 1] - table.r[row];
  const double t = (r - table.r[row]) / width;
  return std::lerp(table.energy[row], table.energy[row + 1], t * t * (3 - 2 * t)) -
         width * t * (1 - t) * ((1 - t) * table.force[row] - t * table.force[row + 1]);
}

void append_pieces(const PairType& table, double (*value_at)(const PairType&, double),
                   uint32_t pieces, std::vector<Cubic<float>>& cubics) {
  for (uint32_t piece = 0; piece < pieces; ++piece) {
    const auto at = [&](double t) {
      return value_at(table, std::lerp(table.r.front(), table.r.back(), (piece + t) / pieces));
    };
    // Newton's differences of four equally spaced values, as powers of t.
    const double y[] = {at(0), at(1.0 / 3), at(2.0 / 3), at(1)};
    const double first = y[1] - y[0];
    const double second = y[2] - 2 * y[1] + y[0];
    const double third = y[3] - 3 * (y[2] - y[1]) - y[0];
    cubics.push_back(
        {{static_cast<float>(y[0]), static_cast<float>(3 * first - 1.5 * second + third),
          static_cast<float>(4.5 * (second - third)), static_cast<float>(4.5 * third)}});
  }
}

/// Enough that a piece is no wider than the closest two rows of any table, within a limit.
uint32_t pieces_for(const Settings& settings) {
  double pieces = 256;
  for (const PairType& pair : settings.pairs) {
    for (size_t row = 1; row < pair.r.size(); ++row) {
      pieces = std::max(pieces, (pair.r.back() - pair.r.front()) / (pair.r[row] - pair.r[row - 1]));
    }
  }
  // With kMostPairTables, this keeps a piece's number exact in a float.
  return std::bit_ceil(static_cast<uint32_t>(std::min(pieces, 16384.0)));
}

}  // namespace

PairCoefficients::PairCoefficients(Device& device, const Settings& settings)
    : kinds_(static_cast<uint32_t>(settings.species.size())),
      matrices_(device),
      forces_(device),
      energies_(device) {
  if (settings.lj_cutoff == 0 && !settings.has_tables()) return;
  if (settings.has_tables()) resample_tables(device, settings);
  std::vector<float> first_pieces;
  for (uint32_t first = 0; const PairType& pair : settings.pairs) {
    first_pieces.push_back(static_cast<float>(first));
    if (!pair.r.empty()) first += pieces_;
  }
  const size_t size = size_t{kinds_} * kinds_;
  std::vector<float> values(kMatrices * size + PairMatrix::kLeastSize);
  for (size_t at = 0; at < size; ++at) {
    const auto set = [&](Matrix which, double value) {
      values[which * size + at] = static_cast<float>(value);
    };
    const PairType* pair = settings.pair_between(at / kinds_, at % kinds_);
    const auto [sigma, epsilon] = settings.lennard_jones_between(at / kinds_, at % kinds_);
    if (pair != nullptr && !pair->r.empty()) {
      set(kFirstPiece, first_pieces[settings.pair_owners[at] - 1]);
      set(kStart, pair->r.front());
      set(kEnd, pair->r.back());
      set(kPiecesInALength, pieces_ / (pair->r.back() - pair->r.front()));
    } else if (settings.lj_cutoff == 0) {
      set(kHasCore, 1);
    } else if (sigma >= 1e-6 && epsilon > 0) {
      set(kSigma2, sigma * sigma);
      set(kStrength, 24 * epsilon / (sigma * sigma));
    }
  }
  matrices_ = Buffer<float>(device, values);
}

void PairCoefficients::resample_tables(Device& device, const Settings& settings) {
  pieces_ = pieces_for(settings);
  std::vector<Cubic<float>> forces;
  std::vector<Cubic<float>> energies;
  for (const PairType& pair : settings.pairs) {
    if (pair.r.empty()) continue;
    append_pieces(pair, force_at, pieces_, forces);
    append_pieces(pair, energy_at, pieces_, energies);
  }
  forces_ = Buffer<Cubic<float>>(device, forces);
  energies_ = Buffer<Cubic<float>>(device, energies);
}

PairMatrix PairCoefficients::matrix(Matrix which) const {
  return {matrices_.data() + size_t{which} * kinds_ * kinds_, kinds_};
}

LennardJones PairCoefficients::matrices_of_lennard_jones(const Settings& settings) const {
  return {matrix(kSigma2), matrix(kStrength), settings.lj_cutoff * settings.lj_cutoff,
          settings.law.min_distance * settings.law.min_distance, settings.lj_shift ? 1.0F : 0.0F};
}

std::optional<LennardJones> PairCoefficients::lennard_jones(const Settings& settings) const {
  if (settings.lj_cutoff == 0) return std::nullopt;
  return matrices_of_lennard_jones(settings);
}

std::optional<Tabulated> PairCoefficients::tabulated(const Settings& settings) const {
  if (pieces_ == 0) return std::nullopt;
  return Tabulated{matrices_of_lennard_jones(settings),
                   {MixedPairs{settings.law.without_coulomb()}},
                   matrix(kHasCore),
                   matrix(kFirstPiece),
                   matrix(kStart),
                   matrix(kEnd),
                   matrix(kPiecesInALength),
                   forces_.data(),
                   energies_.data(),
                   static_cast<float>(pieces_)};
}

std::vector<std::string> table_warnings(const Settings& settings) {
  std::vector<std::string> warnings;
  for (const PairType& pair : settings.pairs) {
    // Between two rows, a smooth law's mean slope lies between the slopes at them, or nearly.
    size_t astray = 0;
    for (size_t row = 1; row < pair.r.size(); ++row) {
      const double mean =
          (pair.energy[row - 1] - pair.energy[row]) / (pair.r[row] - pair.r[row - 1]);
      const auto [low, high] = std::minmax(pair.force[row - 1], pair.force[row]);
      const double slack = 0.05 * std::max(-low, high);
      astray += mean < low - slack || mean > high + slack ? 1 : 0;
    }
    if (2 * astray <= pair.r.size()) continue;
    warnings.push_back(fmt::format(
        "warning: in most rows of pair.{}, force is not minus the slope of energy (repulsion is "
        "positive); the forces move the particles, and total_energy will drift",
        pair.name));
  }
  return warnings;
}

}  // namespace biotope::particles
