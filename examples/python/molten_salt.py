"""Melts rock salt, from arrays, and prints its radial distribution functions g(r)."""

import numpy as np
import numpy.typing as npt

import biotope

Array = npt.NDArray[np.float64]

# Joung and Cheatham, J. Phys. Chem. B 112, 9020 (2008).
IONS = {
    "Na": {"charge": 1, "mass": 22.990, "sigma": 2.1595, "epsilon": 0.35264},
    "Cl": {"charge": -1, "mass": 35.453, "sigma": 4.8305, "epsilon": 0.012785},
}
SPACING = 3.37  # Angstroms, at the liquid's density.
FRAMES = 10


def pair_distributions(cells: int = 5, steps: int = 4000, backend: str = "auto") -> list[Array]:
    """Returns r, and g(r) for unlike and for like ions."""
    sites = np.indices([2 * cells] * 3).reshape(3, -1).T
    sodium = sites.sum(axis=1) % 2 == 0
    side = 2 * cells * SPACING
    sim = biotope.Simulation.from_arrays(
        sites * SPACING,
        species=np.where(sodium, "Na", "Cl"),
        box=side,
        settings={"species": IONS, "units": "real", "lj_cutoff": 9, "mixing": "arithmetic"},
        cutoff="ewald",
        integrator="verlet",
        dt=4,
        thermostat="bussi",
        temperature=1400,
        backend=backend,
    )
    sim.advance(steps)

    first, second = np.triu_indices(len(sites), 1)
    unlike = sodium[first] != sodium[second]
    edges = np.arange(0, side / 2, 0.2)
    counts = np.zeros((2, len(edges) - 1))
    for _ in range(FRAMES):
        sim.advance(steps // FRAMES)
        position = sim.tables["particles"].living()["position"]
        apart = position[first] - position[second]
        distance = np.linalg.norm(apart - side * np.round(apart / side), axis=1)
        for row, pairs in zip(counts, (unlike, ~unlike), strict=True):
            row += np.histogram(distance[pairs], edges)[0] / pairs.sum()
    ideal = np.diff(4 / 3 * np.pi * edges**3) / side**3
    return [edges[1:] - 0.1, *(counts / FRAMES / ideal)]


if __name__ == "__main__":
    print("    r  unlike    like")
    for r, unlike, like in zip(*pair_distributions(), strict=True):
        print(f"{r:5.1f} {unlike:7.2f} {like:7.2f}")
