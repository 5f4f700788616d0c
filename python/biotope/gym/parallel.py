"""A world as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pettingzoo
from gymnasium import spaces

from .._core import InputError
from ..simulation import Path, Settings
from .episodes import Episodes, action_space, observation_space

Array = npt.NDArray[np.float32]


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """One world, whose agents are those alive at its start, with names such as "predators_3".

    Those born later use their own brains, as does an agent that is given no action. An episode
    ends when all have died, or after `max_cycles` steps. Other arguments are as for `Simulation`.
    """

    metadata = {"name": "biotope_v0", "render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(
        self,
        source: Path,
        settings: Settings | None = None,
        *,
        max_cycles: int = 1000,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        self._episodes = Episodes(source, settings, render_mode, keys)
        self.max_cycles = max_cycles
        self.render_mode = render_mode
        self.simulation = self._episodes.first()
        self.simulation.agents()  # Refuses a world without any.
        self._groups = [self.simulation.agents(name) for name in self.simulation.agent_groups]
        self._places = {
            f"{group.name}_{slot}": (index, slot)
            for index, group in enumerate(self._groups)
            for slot in np.flatnonzero(group.observe()["alive"].numpy()).tolist()
        }
        self.possible_agents = list(self._places)
        self.agents: list[str] = []
        self._cycles = 0
        groups = {name: self._groups[index] for name, (index, _) in self._places.items()}
        self.observation_spaces = {name: observation_space(one) for name, one in groups.items()}
        self.action_spaces = {name: action_space(one) for name, one in groups.items()}

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Array], dict[str, dict[str, Any]]]:
        """Starts the world afresh."""
        self.simulation = self._episodes.reset(seed)
        self._groups = [self.simulation.agents(group.name) for group in self._groups]
        self.agents = self.possible_agents.copy()
        self._cycles = 0
        return self._by_agent("observation"), {name: {} for name in self.agents}

    def step(self, actions: Mapping[str, npt.ArrayLike]) -> tuple[dict[str, Any], ...]:
        """Returns observations, rewards, terminations, truncations and infos, by agent."""
        self._act(actions)
        self.simulation.advance()
        self._cycles += 1
        observations, final = self._by_agent("observation"), self._by_agent("final_observation")
        rewards = {name: float(value) for name, value in self._by_agent("reward").items()}
        died, stopped = self._by_agent("terminated"), self._by_agent("truncated")
        out_of_time = self._cycles >= self.max_cycles
        terminations = {name: bool(died[name]) for name in self.agents}
        truncations = {name: bool(stopped[name]) or out_of_time for name in self.agents}
        observations |= {name: final[name] for name in self.agents if died[name] or stopped[name]}
        infos: dict[str, Any] = {name: {} for name in self.agents}
        self.agents = [name for name in self.agents if not (died[name] or truncations[name])]
        return observations, rewards, terminations, truncations, infos

    def render(self) -> Any:
        return self.simulation.render() if self.render_mode else None

    def _act(self, actions: Mapping[str, npt.ArrayLike]) -> None:
        values = [np.zeros((one.slots, len(one.actions)), np.float32) for one in self._groups]
        controlled = [np.zeros(one.slots, bool) for one in self._groups]
        living = set(self.agents)
        for name, action in actions.items():
            if name not in self._places:
                raise InputError(f"there is no agent {name!r}")
            index, slot = self._places[name]
            if np.shape(action) != values[index].shape[1:]:
                raise InputError(f"{name} needs {values[index].shape[1]} actions, not {action!r}")
            values[index][slot] = action
            controlled[index][slot] = name in living
        for group, rows, mask in zip(self._groups, values, controlled, strict=True):
            group.act(rows, mask)

    def _by_agent(self, column: str) -> dict[str, Any]:
        columns = [group.observe()[column].numpy() for group in self._groups]
        places = ((name, *self._places[name]) for name in self.agents)
        return {name: columns[index][slot] for name, index, slot in places}
