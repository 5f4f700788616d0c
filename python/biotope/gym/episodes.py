"""What both kinds of environment share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .._core import InputError
from ..agents import Agents
from ..settings import merge
from ..simulation import Path, Settings, Simulation


class Episodes:
    """Starts a world afresh at each reset: with the seed given, or else one drawn from the last."""

    def __init__(
        self, source: Path, settings: Settings | None, render_mode: str | None, keys: dict[str, Any]
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self._source = source
        self._options = {k: keys.pop(k) for k in ("backend", "device", "threads") if k in keys}
        self.settings = merge(settings, keys)
        self._first_seed = self.settings.pop("seed", None)
        self._seeds = np.random.default_rng(self._first_seed)

    def open(self, seed: int | None) -> Simulation:
        return Simulation(self._source, self.settings, seed=seed, **self._options)

    def first(self) -> Simulation:
        return self.open(self._first_seed)

    def reset(self, seed: int | None) -> Simulation:
        if seed is None:
            return self.open(int(self._seeds.integers(2**63)))
        simulation = self.open(seed)
        self._seeds = np.random.default_rng(seed)
        return simulation


def observation_space(agents: Agents) -> spaces.Box:
    return spaces.Box(-np.inf, np.inf, (len(agents.senses),), np.float32)


def action_space(agents: Agents) -> spaces.Box:
    return spaces.Box(*agents.action_range, (len(agents.actions),), np.float32)
