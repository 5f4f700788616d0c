#include "cuda/backend.cuh"
#include "sim/ecosystem/world.hpp"

namespace biotope::ecosystem {

/// A `Site` away from the edges, whose neighbours lie at fixed distances and behind no wall. The
/// passes are bound by integer arithmetic, much of which that saves.
class InnerSite : public CellAccess {
 public:
  __device__ InnerSite(const Grid& grid, Index cell, Index row)
      : CellAccess(cell),
        above_(cell + grid.width - 1 + row % 2),
        below_(above_ - 2 * grid.width) {}

  [[nodiscard]] __device__ static bool has_walls() { return false; }
  [[nodiscard]] __device__ static bool wall(uint32_t /*direction*/) { return false; }

  template <class T>
  __device__ Word beside(const T* plane, uint32_t direction) const {
    return (plane + row_of(direction))[step_of(direction)];
  }

  template <class T>
  __device__ Word toward(const T* plane, Word direction) const {
    return plane[row_of(direction) + step_of(direction)];
  }

 private:
  [[nodiscard]] __device__ Index row_of(uint32_t direction) const {
    const int rows = rows_toward(direction);
    return rows == 0 ? cell() : rows > 0 ? above_ : below_;
  }

  /// From an odd row, the western neighbours are in the cell's own column.
  __device__ static int step_of(uint32_t direction) { return columns_toward(direction, true); }

  Index above_;  ///< The western of the two neighbours in each row.
  Index below_;
};

/// A thread is a cell. The passes wait on memory too, so each has the fewest registers that spill
/// none, which fits the most warps. `per_width` finds a row exactly, without dividing.
template <class Pass, int kRegisters>
__global__ void __maxnreg__(kRegisters)
    cell_kernel(const __grid_constant__ Jar jar, uint64_t per_width) {
  const Grid& grid = jar.grid;
  const Index cell = thread_index();
  const auto row = static_cast<Index>(__umul64hi(2 * uint64_t{cell}, per_width));
  const Index column = cell - row * grid.width;
  const bool inner = column > 0 && column + 1 < grid.width && row > 0 && row + 1 < grid.height;
  // A warp keeps together, or it would take both ways in turn.
  if (__all_sync(kWholeWarp, inner)) {
    Pass::at(jar, InnerSite(grid, cell, row));
  } else if (row < grid.height) {
    Pass::at(jar, Site(grid, column, row));
  }
}

template <class Pass, int kRegisters = 32>
void at_each_cell(CudaBackend& backend, const char* stage, const Jar& jar) {
  backend.launch(stage, cell_kernel<Pass, kRegisters>, jar.grid.cells(), kBlock, jar,
                 (uint64_t{1} << 63) / jar.grid.width + 1);
}

/// The last pass does not read the step, so it also moves it on, which saves a launch.
struct ActAndTick {
  template <class Place>
  __device__ static void at(const Jar& jar, const Place& site) {
    Act::at(jar, site);
    if (site.cell() == 0) ++*jar.step;
  }
};

void step_cells(CudaBackend& backend, const Jar& jar) {
  at_each_cell<Decide, 48>(backend, "decide", jar);
  at_each_cell<Contest>(backend, "contest", jar);
  at_each_cell<ActAndTick>(backend, "act", jar);
}

void settle_cells(CudaBackend& backend, const Jar& jar) {
  at_each_cell<Settle>(backend, "settle", jar);
}

const RegisterWorld<Ecosystem, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::ecosystem
