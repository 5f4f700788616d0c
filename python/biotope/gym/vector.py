"""A world as a Gymnasium vector environment."""

from collections.abc import Callable
from typing import Any

import gymnasium.vector
from gymnasium.vector.utils import batch_space

from .._core import InputError
from ..simulation import Path, Settings
from ..tables import Column
from .episodes import Episodes, action_space, observation_space


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """One world, in which each slot of a group of agents is an environment.

    An episode is a life. The population is held at its count, so a newborn takes the slot in the
    step of a death. A machine that has fallen waits for its generation's end, with
    `info["alive"]` false.

    Args:
        group: Which agents; by default the first kind. Others use their own brains.
        convert: Makes what `step` returns of each column. The default copies to NumPy. With
            `torch.from_dlpack`, say, all stays on the GPU, and holds until the next step.
        **keys: As for `Simulation`, like `source` and `settings`.
    """

    metadata = {
        "autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP,
        "render_modes": ["rgb_array"],
        "render_fps": 30,
    }

    def __init__(
        self,
        source: Path,
        settings: Settings | None = None,
        *,
        group: str | None = None,
        convert: Callable[[Column], Any] = Column.numpy,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        self._episodes = Episodes(source, settings, render_mode, keys)
        self._convert = convert
        self.render_mode = render_mode
        self._hold_population(group)
        self.simulation = self._episodes.first()
        self.agents = self.simulation.agents(group)
        self.num_envs = self.agents.slots
        self.single_observation_space = observation_space(self.agents)
        self.single_action_space = action_space(self.agents)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _hold_population(self, group: str | None) -> None:
        trial, settings = self._episodes.first(), self._episodes.settings
        if trial.world == "machines":
            return
        agents = trial.agents(group)
        prefix = "predator." if agents.name == "predators" else ""
        if trial.step == 0:  # A checkpoint's capacity is fixed.
            settings.setdefault(f"{prefix}capacity", trial.get(f"{prefix}count"))
        settings.setdefault(f"{prefix}floor", settings.get(f"{prefix}capacity", agents.slots))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the world afresh."""
        if options and "reset_mask" in options:
            raise InputError("the slots share one world, so they can only be reset together")
        super().reset(seed=seed)
        self.simulation = self._episodes.reset(seed)
        self.agents = self.simulation.agents(self.agents.name)
        seen = self.agents.observe()
        return self._convert(seen["observation"]), {"alive": self._convert(seen["alive"])}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Takes a row of actions for each slot, from the host or from the simulation's GPU."""
        if len(actions) != self.num_envs:
            raise InputError(f"actions must have {self.num_envs} rows, not {len(actions)}")
        self.agents.act(actions)
        self.simulation.advance()
        seen = self.agents.observe()
        observation, reward, terminated, truncated, alive, ended, final = (
            self._convert(seen[name])
            for name in (
                "observation",
                "reward",
                "terminated",
                "truncated",
                "alive",
                "ended",
                "final_observation",
            )
        )
        info = {
            "alive": alive,
            "final_obs": final,
            "_final_obs": ended,
            "final_info": {},
            "_final_info": ended,
        }
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        """One picture, since the slots share a world."""
        return (self.simulation.render(),) if self.render_mode else None
