"""Particle-mesh Ewald against GROMACS's PME and LAMMPS's PPPM, at equal measured force errors.

Each program has a few families of settings. In each, one tolerance is adjusted until the error
against a converged float64 sum is just under the target, and the quickest family then competes.
"""

import argparse
import json
import math
import shutil
import statistics
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peer_tools import number_in, run, write_gromacs_system

Forces = list[float]

# For each target, spline orders and meshes. LAMMPS can also differentiate in two ways.
GROMACS_FAMILIES = {
    1e-3: [(4, 144), (4, 160), (5, 100), (5, 120), (5, 144)],
    1e-4: [(4, 240), (5, 160), (5, 192), (6, 144), (8, 120)],
}
LAMMPS_FAMILIES = {
    1e-3: [(5, 144, "ad"), (6, 144, "ad"), (5, 160, "ad"), (5, 120, "ik")],
    1e-4: [(7, 144, "ad"), (7, 180, "ad"), (7, 144, "ik")],
}


@dataclass
class Family:
    """Settings with one tolerance left free. Both functions take it."""

    name: str
    forces: Callable[[float], Forces]
    seconds_a_step: Callable[[float], float]


@dataclass
class Entry:
    family: Family
    tolerance: float
    error: float

    def time(self) -> float:
        return self.family.seconds_a_step(self.tolerance)


def columns_of(path: Path, header_lines: int, first: int) -> Forces:
    rows = path.read_text().splitlines()[header_lines:]
    return [float(word) for row in rows for word in row.split()[first : first + 3]]


class Programs:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.folder = folder
        self.biotope = str(arguments.biotope.resolve())
        self.isa: str = arguments.isa
        self.lmp: str = arguments.lmp
        self.gmx: str = arguments.gmx
        self.steps: int = max(arguments.steps // 2, 1)
        keys = ["--set=cutoff=ewald", "--set=integrator=verlet"]
        self.run_biotope("plasma", *keys, "--steps=300", "--out=start")
        for name in ("start.xyz", "start.data"):
            run(folder, self.biotope, "export", "start", "--to", name)
        self.gromacs_rows = write_gromacs_system(folder)

    def run_biotope(self, *options: str) -> str:
        common = ["--backend=cpu", f"--isa={self.isa}", "--json"]
        return run(self.folder, self.biotope, "run", *options, *common)

    def run_lammps(self, cutoff: float, kspace: str, steps: int, core: float = 1) -> float:
        # With this sigma and epsilon, Lennard-Jones is r^-12 and a millionth of r^-6.
        (self.folder / "in.lmp").write_text(f"""
            atom_style full
            read_data start.data
            pair_style lj/cut/coul/long 2 {cutoff}
            pair_coeff * * {core * 0.25e-12} 10
            {kspace}
            neighbor 0.5 bin
            neigh_modify every 1 delay 0 check yes
            timestep 0.005
            fix motion all nve
            run {steps}
            write_dump all custom forces.dump fx fy fz modify sort id format float %.10g
        """)
        return number_in(run(self.folder, self.lmp, "-in", "in.lmp"), r"Loop time of (\S+)")

    def lammps_forces(self, cutoff: float, kspace: str, core: float = 1) -> Forces:
        self.run_lammps(cutoff, kspace, 0, core)
        return columns_of(self.folder / "forces.dump", 9, 0)

    def biotope_family(self) -> Family:
        def forces(accuracy: float) -> Forces:
            options = [f"--set=accuracy={accuracy}", "--steps=0", "--out=now", "--force"]
            self.run_biotope("start", *options)
            run(self.folder, self.biotope, "export", "now", "--to", "now.xyz")
            return columns_of(self.folder / "now.xyz", 2, 7)

        def seconds(accuracy: float) -> float:
            options = [f"--set=accuracy={accuracy}", "--threads=1", f"--steps={2 * self.steps}"]
            report = json.loads(self.run_biotope("start", *options))
            return float(report["seconds"]) / (2 * self.steps)

        return Family("its own choice", forces, seconds)

    def lammps_family(self, order: int, mesh: int, derivative: str) -> Family:
        def settings(accuracy: float) -> tuple[float, str]:
            splitting, cutoff = self.best_splitting(order, mesh, accuracy)
            fixed = f"order {order} mesh {mesh} {mesh} {mesh} gewald {splitting} diff {derivative}"
            return cutoff, f"kspace_style pppm {accuracy}\nkspace_modify {fixed}"

        steps = max(self.steps // 4, 1)
        return Family(
            f"order {order}, mesh {mesh}, diff {derivative}",
            lambda accuracy: self.lammps_forces(*settings(accuracy)),
            lambda accuracy: self.run_lammps(*settings(accuracy), steps) / steps,
        )

    def best_splitting(self, order: int, mesh: int, accuracy: float) -> tuple[float, float]:
        """The splitting that allows the shortest cutoff, and that cutoff, by Biotope's estimate."""
        keys = f"--set ewald_order={order} --set ewald_mesh={mesh} --set accuracy={accuracy}"
        command = f'"$0" run start --backend cpu --steps 0 {keys} 2>&1 | grep Ewald | tail -n 1'
        notice = run(self.folder, "sh", "-c", command, self.biotope)
        return number_in(notice, r"splitting ([\d.]+)"), number_in(notice, r"cutoff ([\d.]+)")

    def gromacs_family(self, order: int, mesh: int) -> Family:
        def simulate(accuracy: float, steps: int, *options: str) -> None:
            splitting, cutoff = self.best_splitting(order, mesh, accuracy)
            (self.folder / "grompp.mdp").write_text(f"""
                dt = 0.005
                nsteps = {steps}
                nstfout = {int(steps == 0)}
                continuation = yes
                comm-mode = none
                nstcalcenergy = 100000
                nstenergy = 0
                nstlog = 100000
                coulombtype = PME
                epsilon-r = 138.935458
                rcoulomb = {cutoff}
                rvdw = 2
                ewald-rtol = {math.erfc(splitting * cutoff)}
                pme-order = {order}
                fourier-nx = {mesh}
                fourier-ny = {mesh}
                fourier-nz = {mesh}
            """)
            run(self.folder, self.gmx, "-nobackup", "grompp", "-maxwarn", "2")
            run(self.folder, self.gmx, "-nobackup", "mdrun", "-nt", "1", "-noconfout", *options)

        def forces(accuracy: float) -> Forces:
            simulate(accuracy, 0)
            size = 3 * len(self.gromacs_rows)
            theirs = struct.unpack(
                f">{size}f", (self.folder / "traj.trr").read_bytes()[-4 * size :]
            )
            ours = [0.0] * size
            for atom, row in enumerate(self.gromacs_rows):
                ours[3 * row : 3 * row + 3] = theirs[3 * atom : 3 * atom + 3]
            return ours

        def seconds(accuracy: float) -> float:
            simulate(accuracy, 2 * self.steps, "-resethway")
            log = (self.folder / "md.log").read_text()
            return number_in(log, r"Time:\s+\S+\s+(\S+)") / (self.steps + 1)

        return Family(f"order {order}, mesh {mesh}", forces, seconds)


def calibrate(family: Family, target: float, error_of: Callable[[Forces], float]) -> Entry | None:
    """The loosest tolerance tried that meets the target."""
    best = None
    tolerance = target
    for _ in range(5):
        error = error_of(family.forces(tolerance))
        if error <= target and (best is None or tolerance > best.tolerance):
            best = Entry(family, tolerance, error)
        if 0.88 * target < error <= target:
            break
        tolerance = min(max(tolerance * 0.96 * target / error, 1e-6), 0.1)
    return best


def compare_ewald(arguments: argparse.Namespace, folder: Path) -> None:
    if not shutil.which(arguments.lmp):
        print("ewald: LAMMPS is needed for the reference forces; see --lmp", file=sys.stderr)
        return
    programs = Programs(arguments, folder)
    converged = "pair_modify table 0\nkspace_style pppm 1e-7\nkspace_modify order 7"
    reference = programs.lammps_forces(8, converged)
    coulomb_size = math.hypot(*programs.lammps_forces(8, converged, core=0))
    per_particle = 3e9 / len(reference)

    def error_of(forces: Forces) -> float:
        return math.dist(forces, reference) / coulomb_size

    for target, gromacs_settings in GROMACS_FAMILIES.items():
        families = {"Biotope": [programs.biotope_family()]}
        if shutil.which(arguments.gmx):
            families["GROMACS"] = [programs.gromacs_family(*one) for one in gromacs_settings]
        families["LAMMPS"] = [programs.lammps_family(*one) for one in LAMMPS_FAMILIES[target]]
        best: dict[str, Entry] = {}
        for name, tried in families.items():
            entries = [entry for one in tried if (entry := calibrate(one, target, error_of))]
            if not entries:
                sys.exit(f"{name} did not reach an error of {target}")
            seconds = [entry.time() for entry in entries]
            for entry, taken in zip(entries, seconds, strict=True):
                line = (
                    f"{name}, {entry.family.name}: {entry.error:.1e}, {taken * per_particle:.0f} ns"
                )
                print(f"  tried {line}", file=sys.stderr)
            best[name] = entries[seconds.index(min(seconds))]

        turns = [{name: one.time() for name, one in best.items()} for _ in range(arguments.turns)]
        times = {name: statistics.median(turn[name] for turn in turns) for name in best}
        for name, entry in best.items():
            print(
                f"ewald {target:.0e} {name:8} {times[name] * per_particle:7.1f} ns a particle-step  "
                f"{times[name] / times['Biotope']:5.2f}x  error {entry.error:.1e}, {entry.family.name}",
                flush=True,
            )
