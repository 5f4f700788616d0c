#!/usr/bin/env python3
"""Holds the CUDA kernels to their budgets of work, as counted by the softgpu PTX emulator.

These are counts of PTX instructions and memory sectors. They say nothing about time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WARP = 32
AIMS = {"warp_instructions": 2500}  # For an agent of the living worlds.
LEAST_COUNTS = {"vesicle": 3000, "protocell": 5800}  # That close a shell.
HARD_TO_REPLAY = ("crystal", "folding", "replicator")
# Enough that a particle has one thread, as in a large scene. Fewer would trade slots for latency.
PARTICLES = 39000
Counters = dict[str, Any]


@dataclass
class Figure:
    name: str
    value: float
    most: float
    aim: float | None = None  # Where it is not yet reached, and the budget only guards the gain.


@dataclass
class Emulator:
    softgpu: str
    biotope: str
    folder: Path

    def run(self, *arguments: str, options: tuple[str, ...] = ()) -> Counters:
        """The emulator's report, with the run's own under "run"."""
        report = self.folder / "report.json"
        command = [self.softgpu, *options, "--report", str(report), "--", self.biotope, "run"]
        # A GPU would be given at least so many steps at once, however slow the emulator is.
        batch = [] if "--batch" in arguments else ["--batch", "32"]
        common = ["--backend", "cuda", *batch, "--json"]
        output = subprocess.check_output([*command, *arguments, *common])
        return {**json.loads(report.read_text()), "run": json.loads(output)}


def total(report: Counters, key: str, kernel: str = "") -> float:
    return float(sum(one[key] for one in report["kernels"] if kernel in one["signature"]))


def plasma_figures(emulator: Emulator) -> Iterator[Figure]:
    """Steady stepping is what a longer run does beyond a shorter one."""
    melted = str(emulator.folder / "melted")
    melt = ["run", "plasma", f"--set=count={PARTICLES}", "--steps", "320", "--backend", "cpu"]
    subprocess.check_output([emulator.biotope, *melt, "--out", melted])
    steps = 64
    short, long = (emulator.run(melted, "--steps", str(n)) for n in (32, 32 + steps))

    def extra(key: str, kernel: str = "") -> float:
        return total(long, key, kernel) - total(short, key, kernel)

    def in_ten_steps(*keys: str) -> float:
        return float(sum(long[key] - short[key] for key in keys)) * 10 / steps

    pair_stages = 2 * long["run"]["metrics"]["pairs"] * 4 * steps
    slots = WARP / pair_stages
    force = "force_kernel"
    yield Figure("force kernel: lane slots a pair", extra("warp_instructions", force) * slots, 55)
    yield Figure("all kernels: lane slots a pair", extra("warp_instructions") * slots, 70)
    yield Figure("force kernel: sectors a pair", extra("global_sectors", force) / pair_stages, 1.35)
    yield Figure("force kernel: float64 operations", extra("fp64_ops", force), 0)
    yield Figure("force kernel: local memory requests", extra("local_requests", force), 0)
    yield Figure("allocations in 10 steps", in_ten_steps("allocations"), 0)
    yield Figure("synchronisations in 10 steps", in_ten_steps("blocking_syncs"), 1)
    copies = in_ten_steps("host_to_device_bytes", "device_to_host_bytes")
    yield Figure("bytes copied in 10 steps", copies, 1024)


def ewald_figures(emulator: Emulator) -> Iterator[Figure]:
    melted = str(emulator.folder / "melted-ewald")
    keys = [f"--set=count={PARTICLES}", "--set=cutoff=ewald", "--set=integrator=verlet"]
    melt = ["run", "plasma", *keys, "--steps", "320", "--backend", "cpu", "--out", melted]
    subprocess.check_output([emulator.biotope, *melt], stderr=subprocess.DEVNULL)
    steps = 32
    short, long = (emulator.run(melted, "--steps", str(n)) for n in (steps, 2 * steps))

    def extra(key: str, kernel: str = "") -> float:
        return (total(long, key, kernel) - total(short, key, kernel)) / steps

    pairs = 2 * long["run"]["metrics"]["pairs"]
    slots = extra("warp_instructions", "force_kernel") * WARP / pairs
    yield Figure("Ewald: lane slots a pair in real space", slots, 85)
    for name, kernel, most in (
        ("spreading", "SpreadCharges", 5100),
        ("gathering", "GatherForces", 3550),
    ):
        slots = extra("warp_instructions", kernel) * WARP / PARTICLES
        yield Figure(f"Ewald: lane slots a particle in {name}", slots, most)
    yield Figure("Ewald: float64 operations a step", extra("fp64_ops"), 0)
    yield Figure("Ewald: local memory requests a step", extra("local_requests"), 0)
    yield Figure(
        "Ewald: allocations a step", (long["allocations"] - short["allocations"]) / steps, 0
    )
    # All that crosses is the host's look at the progress, once in many steps.
    copies = ("host_to_device_bytes", "device_to_host_bytes", "device_to_device_bytes")
    copied = sum(long[key] - short[key] for key in copies)
    yield Figure("Ewald: bytes copied in 10 steps", copied * 10 / steps, 100)


def tree_figures(emulator: Emulator) -> Iterator[Figure]:
    count, steps = 20000, 2
    arguments = ["galaxies", f"--set=count={count}", "--set=accuracy=1e-3", "--log-every", "0"]
    short, long = (emulator.run(*arguments, "--steps", str(n)) for n in (1, 1 + steps))

    def extra(key: str, kernel: str = "") -> float:
        return (total(long, key, kernel) - total(short, key, kernel)) / steps

    walk = extra("warp_instructions", "tree_walk")
    idle = WARP - extra("thread_instructions", "tree_walk") / walk
    yield Figure("tree: idle lanes in the walk", idle, 8)
    yield Figure("tree: lane slots a particle in the walk", walk * WARP / count, 58000)
    rest = extra("warp_instructions") - walk
    yield Figure("tree: lane slots a particle in the build", rest * WARP / count, 4500)
    yield Figure("tree: float64 operations a step", extra("fp64_ops"), 0)
    yield Figure("tree: local memory requests a step", extra("local_requests"), 0)
    yield Figure(
        "tree: allocations a step", (long["allocations"] - short["allocations"]) / steps, 0
    )
    copies = ("host_to_device_bytes", "device_to_host_bytes")
    yield Figure("tree: bytes copied a step", sum(long[k] - short[k] for k in copies) / steps, 0)


def ecosystem_figures(emulator: Emulator) -> Iterator[Figure]:
    """On a grid whose plants and animals have had time to form patches."""
    grown = str(emulator.folder / "grown")
    size = ["--set", "width=256", "--set", "height=128"]
    grow = ["run", "continent", *size, "--steps", "300", "--backend", "cpu", "--out", grown]
    subprocess.check_output([emulator.biotope, *grow])
    steps = 32
    report = emulator.run(grown, "--steps", str(steps), "--log-every", "0")
    cells = 256 * 128 * steps

    def of_passes(key: str) -> float:
        names = ("Decide", "Contest", "Act")
        return sum(total(report, key, f"ecosystem::{name}") for name in names)

    yield Figure("ecosystem: passes a step", of_passes("threads") / cells, 3)
    instructions = of_passes("warp_instructions") * WARP / cells
    yield Figure("ecosystem: lane slots a cell", instructions, 1300)
    sectors = of_passes("global_sectors") / of_passes("global_requests")
    yield Figure("ecosystem: sectors a request", sectors, 4)
    yield Figure("ecosystem: local memory requests", of_passes("local_requests"), 0)


def living_figures(emulator: Emulator) -> Iterator[Figure]:
    """At 20,000 agents or more, once they have had time to breed and die."""
    steps = 32
    # A pond of 20,000 soon thins out, so it is counted while its founders still live.
    for scene, count, age, launches, slots in (
        ("foragers", 20000, 1500, 14, 4400),
        ("pond", 20000, 200, 16, 2500),
    ):
        grown = str(emulator.folder / scene)
        grow = ["run", scene, f"--set=count={count}", "--steps", str(age), "--backend", "cpu"]
        subprocess.check_output([emulator.biotope, *grow, "--log-every", "0", "--out", grown])
        arguments = [grown, "--log-every", "0"]
        short, long = (emulator.run(*arguments, "--steps", str(n)) for n in (steps, 2 * steps))
        # The metrics at the end of a run are no part of its steps.
        before = {one["signature"]: one for one in short["kernels"]}
        stepping = [
            (one, before.get(one["signature"], {}))
            for one in long["kernels"]
            if one["launches"] > before.get(one["signature"], {}).get("launches", 0)
        ]
        agents = long["run"]["metrics"]["population"]
        budgets = (
            ("launches", "launches", 1, launches),
            ("lane slots an agent", "warp_instructions", WARP / agents, slots),
            ("float64 operations", "fp64_ops", 1, 0),
            ("local memory requests", "local_requests", 1, 0),
        )
        for name, key, scale, most in budgets:
            extra = sum(one[key] - earlier.get(key, 0) for one, earlier in stepping)
            yield Figure(f"{scene}: {name} a step", extra * scale / steps, most, AIMS.get(key))
        copies = ("host_to_device_bytes", "device_to_host_bytes")
        copied = sum(long[key] - short[key] for key in copies)
        yield Figure(f"{scene}: bytes copied a step", copied / steps, 0)


def small_scenes(emulator: Emulator, count: int) -> Iterator[tuple[str, list[str]]]:
    """Each scene's world, and the arguments that run it small."""
    for scene in json.loads(subprocess.check_output([emulator.biotope, "scenes", "--json"])):
        on_grid = scene["world"] == "ecosystem"
        fitting = max(count, LEAST_COUNTS.get(scene["name"], 0))
        keys = ["width=64", "height=48"] if on_grid else [f"count={fitting}"]
        yield scene["world"], [scene["name"], *(f"--set={key}" for key in keys)]


def replay_figures(emulator: Emulator, every_scene: bool) -> Iterator[Figure]:
    """Cold scenes are hardest, as their lists last for ever-changing spans, and reacting ones."""
    for world, scene in small_scenes(emulator, 128):
        # Machines need no graphs: one launch takes a whole batch of steps.
        if world == "machines" or not (every_scene or scene[0] in HARD_TO_REPLAY):
            continue
        arguments = [*scene, "--log-every", "0", "--batch", "256"]
        if scene[0] == "replicator":  # So that species change again and again.
            arguments += ["--set=washout=0.05", "--set=washout_every=50"]
        short, long = (emulator.run(*arguments, "--steps", str(n)) for n in (1024, 1536))
        graphs, inside, outside = (
            long[key] - short[key]
            for key in ("graph_launches", "kernel_launches_in_graphs", "kernel_launches_direct")
        )
        # Particles are measured and react between segments, which is no part of a step.
        segments = total(long, "launches", "EndSegment") - total(short, "launches", "EndSegment")
        replayed = graphs / segments if world == "particles" else inside / (inside + outside)
        yield Figure(f"{scene[0]}: not replayed as graphs, %", 100 * (1 - replayed), 5)


def order_figures(emulator: Emulator) -> Iterator[Figure]:
    """Every scene must reach one digest, in whatever order its blocks and warps run."""
    differing = 0
    for _, scene in small_scenes(emulator, 500):
        orders = [(), ("--shuffle", "7")]
        runs = (emulator.run(*scene, "--steps", "20", options=order) for order in orders)
        if len({report["run"]["digest"] for report in runs}) > 1:
            print(f"{scene[0]} depends on the order of execution", file=sys.stderr)
            differing += 1
    yield Figure("scenes whose digest changes under --shuffle", differing, 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--softgpu", required=True, help="the emulator's launcher")
    parser.add_argument("--biotope", default="build/emulated/biotope")
    parser.add_argument("--every-scene", action="store_true", help="count all scenes' replays")
    arguments = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        emulator = Emulator(arguments.softgpu, arguments.biotope, Path(folder))
        for figure in (
            *plasma_figures(emulator),
            *ewald_figures(emulator),
            *tree_figures(emulator),
            *ecosystem_figures(emulator),
            *living_figures(emulator),
            *replay_figures(emulator, arguments.every_scene),
            *order_figures(emulator),
        ):
            verdict = "met" if figure.value <= figure.most else "MISSED"
            missed |= figure.value > figure.most
            print(f"{figure.name:45} {figure.value:7.1f}  {verdict} (at most {figure.most:g})")
            if figure.aim is not None and figure.value > figure.aim:
                print(f"{'':54} its aim of {figure.aim:g} is MISSED")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
