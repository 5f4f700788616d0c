// The kernels that a world of agents instantiates with its own rules.
#pragma once

#include "cuda/agents/births.cuh"
#include "cuda/agents/cell_sort.cuh"
#include "cuda/agents/spawn.cuh"
