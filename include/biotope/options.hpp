#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "biotope/array_view.hpp"

namespace biotope {

/// Particles to start from, in host memory. They are copied.
struct ParticleArrays {
  /// "position", and any of "velocity", "applied_force", "charge", "mass" and "diameter", as
  /// float32; and "species", as uint32 indices into `species`.
  std::map<std::string, ArrayView> columns{};
  std::vector<std::string> species{};
};

struct Options {
  /// Scene keys, with values as they follow `--set KEY=`.
  std::map<std::string, std::string> settings{};
  /// With a checkpoint, another seed forks the run.
  std::optional<std::uint64_t> seed{};
  std::string backend = "auto";  ///< "auto", "cuda" or "cpu".
  int device = 0;                ///< Which GPU.
  int threads = 0;               ///< On the CPU; 0 for every core.
  /// In place of a scene's layout. The source may then be "particles", a scene of defaults.
  std::optional<ParticleArrays> particles{};
};

struct RecordOptions {
  /// Whether another run's output, or this run's later steps, may be replaced.
  bool force = false;
  std::uint64_t keep_checkpoints = 0;  ///< How many to keep as state-STEP.ckpt.
  bool phylogeny = false;              ///< Whether to write phylogeny.csv.
  std::uint64_t until = 0;             ///< The step that scene.toml is to run to, if it is known.
};

struct ExportOptions {
  std::string table{};           ///< For a .csv file; the first by default.
  std::uint64_t generation = 0;  ///< Of a champion machine; the latest by default.
};

struct RenderOptions {
  std::string quality = "auto";  ///< "light", "full", or "auto", which is full if a GPU draws.
  int supersampling = 1;         ///< Samples along each side of a pixel, up to 4.
  bool no_interop = false;       ///< On CUDA, copies frames through the host.

  bool operator==(const RenderOptions&) const = default;
};

}  // namespace biotope
