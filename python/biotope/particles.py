"""A user's own particles and forces, as arrays and scene keys."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ._core import InputError

SIDES = ("width", "height", "depth")
# ASE's unit of speed is sqrt(eV / amu).
ANGSTROMS_A_PICOSECOND = 98.22694788


def pair_table(
    energy: Callable[[float], float],
    r_min: float,
    r_max: float,
    *,
    force: Callable[[float], float] | None = None,
    between: str = "*:*",
    points: int = 2000,
) -> dict[str, Any]:
    """Tabulates a pair law once, as the value of a setting "pair.NAME".

    It replaces the core or Lennard-Jones `between` some species, as in "Na:Cl O:*", and ends at
    `r_max`. `force` is repulsive positive, and is found from `energy` if it is not given.
    """
    if not 0 < r_min < r_max < math.inf:
        raise InputError(f"a pair table needs 0 < r_min < r_max, but has {r_min} and {r_max}")
    if not 2 <= points <= 100_000:
        raise InputError(f"a pair table needs 2 to 100000 points, but has {points}")

    def slope(r: float) -> float:
        # One-sided at the ends, beyond which the law may not hold.
        low, high = max(r * (1 - 1e-6), r_min), min(r * (1 + 1e-6), r_max)
        return (energy(low) - energy(high)) / (high - low)

    distances = np.linspace(r_min, r_max, points).tolist()
    table = {"between": between, "r": distances}
    for name, law in ("energy", energy), ("force", force or slope):
        table[name] = values = [float(law(r)) for r in distances]
        for r, value in zip(distances, values, strict=True):
            if not math.isfinite(value):
                raise InputError(f"the pair law's {name} is {value} at r = {r}")
    return table


def box_keys(box: Any, dimensions: int) -> dict[str, float]:
    sides = np.asarray(box, float)
    if sides.shape not in ((), (dimensions,)):
        raise InputError(f"box must be one number or {dimensions}, not of the shape {sides.shape}")
    return dict(zip(SIDES, np.broadcast_to(sides, dimensions).tolist(), strict=False))


def arguments_of(atoms: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """ASE's Atoms as the arrays and the settings of `Simulation.from_arrays`."""
    cell = np.asarray(atoms.cell)
    sides = np.diag(cell)
    if not np.allclose(cell, np.diag(sides), rtol=0, atol=1e-6 * np.abs(cell).max()):
        raise InputError("the cell is tilted, and a box must be upright; try bulk(..., cubic=True)")
    if atoms.constraints:
        raise InputError("the atoms have constraints, which Biotope has not; remove them")
    arrays = {
        "position": atoms.get_positions(),
        "species": atoms.get_chemical_symbols(),
        "mass": atoms.get_masses(),
    }
    if atoms.has("initial_charges"):
        arrays["charge"] = atoms.get_initial_charges()
    if atoms.has("momenta"):
        arrays["velocity"] = atoms.get_velocities() * ANGSTROMS_A_PICOSECOND
    settings: dict[str, Any] = {}
    for axis, key, side, periodic in zip("xyz", SIDES, sides, atoms.pbc, strict=True):
        settings[f"boundary_{axis}"] = "periodic" if periodic else "open"
        if periodic or side:
            settings[key] = side
    return arrays, settings
