#!/usr/bin/env python3
"""Times Biotope, GROMACS and LAMMPS in turn, on one core, on the same states.

Each peer's potential energy must match ours before its time counts; with Ewald sums, its measured
force error must meet the same target. A peer that is not installed is left out:
`lmp` is Debian's lammps, and `gmx` should be conda-forge's gromacs, the faster build.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peer_tools import number_in, run, write_gromacs_system
from peers_ewald import compare_ewald

REACH = 3.0


@dataclass
class Workload:
    name: str
    scene: str
    keys: list[str]
    settling_steps: int
    lammps_setup: str
    lammps_law: str
    for_gromacs: bool = False


PLASMA_LAW = """
    pair_style table linear 2000
    pair_coeff * * law.table SIGN1
    pair_coeff 1 2 law.table SIGN-1
    neighbor 0.6 bin
    timestep 0.005
"""
LIPID_LAW = """
    special_bonds lj 1 1 1
    bond_style hybrid fene harmonic
    bond_coeff 1 fene 30 1.5 0 0
    bond_coeff 2 harmonic 5 4
    pair_style cosine/squared 2.8
    pair_coeff 1 * 1 $(0.95*2^(1/6)) $(0.95*2^(1/6)) wca
    pair_coeff 2 2 1 $(2^(1/6)) $(2^(1/6)+1.6) wca
    neighbor 0.6 bin
    timestep 0.01
    fix bath all langevin 1.1 1.1 $(1/0.3) 1
"""
WORKLOADS = [
    Workload("plasma", "plasma", [], 300, "", PLASMA_LAW, for_gromacs=True),
    Workload("plasma-2d", "plasma-2d", [], 300, "dimension 2", PLASMA_LAW),
    Workload("lipids", "membrane", ["count=100002", "boundary_z=periodic"], 2000, "", LIPID_LAW),
]


@dataclass
class State:
    count: int
    potential_energy: float


@dataclass
class Timing:
    seconds_a_step: float
    potential_energy: float


Contestant = Callable[[], Timing]


def settle(folder: Path, biotope: str, workload: Workload) -> State:
    options = [f"--set={key}" for key in (*workload.keys, "integrator=verlet")]
    options += f"--steps {workload.settling_steps} --backend cpu --out start --json".split()
    metrics = json.loads(run(folder, biotope, "run", workload.scene, *options))["metrics"]
    for name in ("start.xyz", "start.data"):
        run(folder, biotope, "export", "start/state.ckpt", "--to", name)
    return State(metrics["particles"], metrics["potential_energy"])


def prepare_biotope(folder: Path, biotope: str, state: State, steps: int, isa: str) -> Contestant:
    def time() -> Timing:
        options = f"--backend cpu --threads 1 --isa {isa} --steps {steps} --json".split()
        report = json.loads(run(folder, biotope, "run", "start/state.ckpt", *options))
        return Timing(report["seconds"] / steps, state.potential_energy)

    return time


def table_section(sign: int) -> str:
    rows, first = 4000, 0.6
    lines = [f"SIGN{sign}", f"N {rows} R {first} {REACH}", ""]
    for row in range(rows):
        r = first + (REACH - first) * row / (rows - 1)
        energy = sign * (1 / r + r**2 / (2 * REACH**3) - 1.5 / REACH) + r**-12 - REACH**-12
        force = sign * (r**-2 - r / REACH**3) + 12 * r**-13
        lines.append(f"{row + 1} {r} {energy} {force}")
    return "\n".join(lines) + "\n\n"


def prepare_lammps(folder: Path, lmp: str, workload: Workload, steps: int) -> Contestant:
    (folder / "law.table").write_text(table_section(1) + table_section(-1))
    (folder / "in.lmp").write_text(f"""
        {workload.lammps_setup}
        atom_style full
        read_data start.data
        {workload.lammps_law}
        neigh_modify every 1 delay 0 check yes
        fix motion all nve
        thermo_style custom step pe
        thermo_modify norm no
        run {steps}
    """)

    def time() -> Timing:
        log = run(folder, lmp, "-in", "in.lmp")
        seconds = number_in(log, r"Loop time of (\S+)")
        return Timing(seconds / steps, number_in(log, r"PotEng\s+0\s+(\S+)"))

    return time


def prepare_gromacs(folder: Path, gmx: str, steps: int) -> Contestant:
    count = len(write_gromacs_system(folder))
    # A reaction field of infinite permittivity is our smooth cutoff. The first half warms up.
    (folder / "grompp.mdp").write_text(f"""
        dt = 0.005
        nsteps = {2 * steps}
        continuation = yes
        comm-mode = none
        nstcalcenergy = 100000
        nstenergy = 0
        nstlog = 100000
        coulombtype = Reaction-Field
        epsilon-rf = 0
        epsilon-r = 138.935458
        rcoulomb = {REACH}
        rvdw = {REACH}
    """)
    run(folder, gmx, "-nobackup", "grompp", "-maxwarn", "2")

    def time() -> Timing:
        run(folder, gmx, "-nobackup", "mdrun", "-nt", "1", "-resethway", "-noconfout")
        log = (folder / "md.log").read_text()
        seconds = number_in(log, r"Time:\s+\S+\s+(\S+)")
        # Its total has a constant for each charge's energy in its own reaction field.
        own_energy = -0.75 / REACH * count
        energy = number_in(log, r"\(SR\)\s+Potential.*\n\s*\S+\s+\S+\s+(\S+)") - own_energy
        return Timing(seconds / (steps + 1), energy)

    return time


def compare(arguments: argparse.Namespace, workload: Workload, folder: Path) -> None:
    biotope = str(arguments.biotope.resolve())
    state = settle(folder, biotope, workload)
    steps = arguments.steps
    contestants = {"Biotope": prepare_biotope(folder, biotope, state, 2 * steps, arguments.isa)}
    if workload.for_gromacs and (gmx := shutil.which(arguments.gmx)):
        contestants["GROMACS"] = prepare_gromacs(folder, gmx, steps)
    if lmp := shutil.which(arguments.lmp):
        contestants["LAMMPS"] = prepare_lammps(folder, lmp, workload, steps)
    if len(contestants) == 1:
        print(f"{workload.name}: no peer was found; see --gmx and --lmp", file=sys.stderr)

    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(arguments.turns):
        for name, time in contestants.items():
            timing = time()
            if abs(timing.potential_energy - state.potential_energy) > 1e-3 * state.count:
                sys.exit(
                    f"{name} has energy {timing.potential_energy}, not {state.potential_energy}"
                )
            times[name].append(timing.seconds_a_step * 1e9 / state.count)
    ours = statistics.median(times["Biotope"])
    for name, samples in times.items():
        theirs = statistics.median(samples)
        print(
            f"{workload.name:10} {name:8} {theirs:7.1f} ns a particle-step  {theirs / ours:5.2f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--biotope", type=Path, default=Path("build/release/biotope"))
    parser.add_argument("--gmx", default="gmx")
    parser.add_argument("--lmp", default="lmp")
    parser.add_argument("--isa", default="avx512", help="the most that Biotope may use")
    parser.add_argument("--only", choices=[*(workload.name for workload in WORKLOADS), "ewald"])
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.biotope.is_file():
        parser.error(f"{arguments.biotope} is not built; run scripts/run info, or give --biotope")
    for workload in WORKLOADS:
        if arguments.only in (None, workload.name):
            with tempfile.TemporaryDirectory() as folder:
                compare(arguments, workload, Path(folder))
    if arguments.only in (None, "ewald"):
        with tempfile.TemporaryDirectory() as folder:
            compare_ewald(arguments, Path(folder))


if __name__ == "__main__":
    main()
