#!/usr/bin/env python3
"""Times what Python adds to a step, on one core, and fails if it misses an aim.

PettingZoo's simple_spread (the package mpe2) is timed beside it, if it is installed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

import biotope

TURNS = 9


def seconds_each(call: Callable[[], object], times: int) -> float:
    began = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - began) / times


def call_overhead(backend: str) -> float:
    """Against `biotope run --batch 1`, which calls the C++ interface for each step."""
    steps = 20_000
    line = [sys.executable, "-m", "biotope", "run", "foragers", "--set=count=8", "--json"]
    line += f"--backend={backend} --threads=1 --batch=1 --log-every=0 --steps={steps}".split()
    extra: list[float] = []
    for _ in range(TURNS):
        native = json.loads(subprocess.check_output(line))["seconds"] / steps
        sim = biotope.Simulation("foragers", count=8, backend=backend, threads=1)
        extra.append(seconds_each(sim.advance, steps) - native)
    return statistics.median(extra)


def environment_steps(backend: str, count: int) -> tuple[float, float]:
    """Seconds for a built-in step and for an environment's, of one world."""

    def convert(column: biotope.Column) -> object:
        return column.numpy() if backend == "cpu" else column

    envs = biotope.gym.VectorEnv(
        "foragers", count=count, backend=backend, threads=1, convert=convert
    )
    envs.reset(seed=1)
    plain = biotope.Simulation(
        "foragers", count=count, capacity=count, floor=count, backend=backend, threads=1
    )
    values = np.random.default_rng(1).uniform(-1, 1, (count, 2)).astype(np.float32)

    def step() -> None:
        envs.step(values if backend == "cpu" else envs.agents.brain_actions())

    turns = [
        (seconds_each(lambda: plain.advance(20), 1) / 20, seconds_each(step, 20))
        for _ in range(TURNS)
    ]
    built_in, driven = (statistics.median(times) for times in zip(*turns, strict=True))
    return built_in, driven


def simple_spread() -> float | None:
    """Seconds an agent-step."""
    try:
        from mpe2 import simple_spread_v4
    except ImportError:
        return None
    env = simple_spread_v4.parallel_env(max_cycles=10**9, continuous_actions=True)
    env.reset(seed=1)
    actions = {name: env.action_space(name).sample() for name in env.agents}
    return seconds_each(lambda: env.step(actions), 2000) / len(actions)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda"])
    backend = parser.parse_args().backend
    count = 65536
    overhead = call_overhead(backend) * 1e6
    built_in, driven = (seconds * 1e9 / count for seconds in environment_steps(backend, count))
    print(f"advance(1)     {overhead:9.1f} microseconds more than from C++ (at most 10)")
    print(f"built-in step  {built_in:9.1f} ns a creature")
    print(f"VectorEnv      {driven:9.1f} ns a creature, {driven / built_in:.2f}x (at most 1.5)")
    if (peer := simple_spread()) is not None:
        print(f"simple_spread  {peer * 1e9:9.0f} ns an agent")
    return int(overhead > 10 or driven > 1.5 * built_in)


if __name__ == "__main__":
    sys.exit(main())
