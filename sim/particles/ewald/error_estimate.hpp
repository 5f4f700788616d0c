// Mean squares of the error in the field at a unit charge, among unit charges placed at random.
#pragma once

namespace biotope::particles {

/// From the pairs beyond the cutoff, at unit density (Kolafa and Perram, 1992).
double truncation_error2(double splitting, double cutoff);

/// What aliasing along one axis of the mesh adds.
struct MeshError2 {
  double of_pairs;  ///< At unit density.
  double of_self;   ///< Differentiating the splines makes a charge push on itself.
};

MeshError2 mesh_error2(double splitting, double spacing, int order);

}  // namespace biotope::particles
