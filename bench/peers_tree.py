#!/usr/bin/env python3
"""Times the tree code against pytreegrav and FMM3D on one core, at equal measured force errors.

Each program takes the quickest of its settings whose error, against a float64 sum for a sample of
a Plummer sphere, is under the target. It needs `pip install . pytreegrav fmm3dpy`.
"""

import argparse
import functools
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

import biotope

Array = npt.NDArray[Any]
Evaluate = Callable[[], Array]
Family = Iterator[tuple[str, Evaluate]]  # From the coarsest setting to the finest.

POINTS = {"cutoff": "tree", "boundary": "open", "coulomb_constant": -1, "min_distance": 1e-4}


def ours(at: Array) -> Family:
    def step(sim: biotope.Simulation) -> Array:
        sim.advance()
        return sim.tables["particles"]["force"].numpy()

    for accuracy in np.geomspace(1e-2, 1e-4, 21):
        keys = {**POINTS, "accuracy": accuracy, "integrator": "verlet", "dt": 1e-12}
        keys["detect_runaway"] = False  # From rest, it would sum the energy at every step too.
        sim = biotope.Simulation.from_arrays(
            at, velocity=0, charge=1, diameter=0, settings=keys, backend="cpu", threads=1
        )
        yield f"accuracy {accuracy:.1e}", functools.partial(step, sim)


def pytreegrav_with(at: Array, quadrupole: bool) -> Family:
    import pytreegrav

    for theta in np.arange(1.0, 0.15, -0.05):
        options = {"theta": theta, "quadrupole": quadrupole, "method": "tree", "parallel": False}
        evaluate = functools.partial(pytreegrav.Accel, at, np.ones(len(at)), **options)
        yield f"theta {theta:.2f}, {'quadrupoles' if quadrupole else 'monopoles'}", evaluate


def fmm3d(at: Array) -> Family:
    import fmm3dpy

    def evaluate(eps: float) -> Array:
        found = fmm3dpy.lfmm3d(eps=eps, sources=at.T, charges=np.ones(len(at)), pg=2)
        return 4 * np.pi * np.asarray(found.grad.T)

    for eps in 1e-1, 1e-2, 1e-3, 1e-4, 1e-5:
        yield f"eps {eps:g}", functools.partial(evaluate, eps)


def quickest(
    families: list[Family], error_of: Callable[[Array], float], target: float
) -> tuple[float, str]:
    """The seconds, and the setting with its error."""
    entries = []
    for family in families:
        for setting, evaluate in family:
            if (error := error_of(evaluate())) > target:
                continue
            times = []
            for _ in range(3):
                began = time.perf_counter()
                evaluate()
                times.append(time.perf_counter() - began)
            entries.append((sorted(times)[1], f"{setting}, error {error:.1e}"))
            break
    return min(entries)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=262144)
    count = parser.parse_args().count
    logging.getLogger("biotope").setLevel(logging.ERROR)
    os.environ["OMP_NUM_THREADS"] = "1"
    sphere = biotope.Simulation(
        "explosion", POINTS, layout="plummer", count=count, fill=1, backend="cpu"
    )
    at = sphere.tables["particles"].living()["position"].astype(float)
    sample = np.arange(0, count, count // 1000)
    arms = (at - at[i] for i in sample)
    exact = np.array([np.maximum((arm**2).sum(axis=1), 1e-8) ** -1.5 @ arm for arm in arms])

    def error_of(forces: Array) -> float:
        return float(np.linalg.norm(forces[sample] - exact) / np.linalg.norm(exact))

    missed = False
    for target, peer, families, aim in (
        (1e-3, "pytreegrav", [pytreegrav_with(at, False), pytreegrav_with(at, True)], 10),
        (1e-4, "FMM3D", [fmm3d(at)], 5),
    ):
        own, theirs = quickest([ours(at)], error_of, target), quickest(families, error_of, target)
        for name, (seconds, setting) in ("Biotope", own), (peer, theirs):
            print(f"{target:.0e} {name:10} {seconds * 1e6 / count:6.2f} us a particle ({setting})")
        print(f"{target:.0e} {theirs[0] / own[0]:.1f} times as fast (at least {aim})")
        missed |= theirs[0] < aim * own[0]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
