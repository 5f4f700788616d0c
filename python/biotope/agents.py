"""Agents that are driven from outside."""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from .tables import CUDA, DEFAULT_STREAM, Column, Table

FLAGS = ("alive", "terminated", "truncated", "ended")


def _readable(array: Any, dtype: type) -> Any:
    """Leaves an array on the GPU there, and has the default stream wait for its values."""
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == CUDA:
        return array.__dlpack__(stream=DEFAULT_STREAM)
    return np.asarray(array, dtype)


class Agents:
    """Agents of one kind. Arrays have a row for each slot, which one agent keeps for life.

    Attributes:
        senses, actions: The names of the columns of an observation and of an action.
        action_range: The least and the most that an action can be. Others are clamped.
    """

    def __init__(self, simulation: _core.Simulation, group: _core.AgentGroup) -> None:
        self._simulation = simulation
        self.name = group.name
        self.senses = group.senses
        self.actions = group.actions
        self.action_range = (group.least_action, group.most_action)
        self.slots = self.observe().rows

    def observe(self) -> Table:
        """What each agent senses now, and what befell it since it was last observed.

        The columns are `observation`, `id`, `alive`, `reward`, `terminated`, `truncated`, `ended`
        (either of those two) and, for an agent that has just ended, `final_observation`.
        """
        return Table(self._simulation.observe(self.name), FLAGS)

    def brain_actions(self) -> Column:
        """What their own brains would do in the next step."""
        return Column(self._simulation.brain_actions(self.name), False)

    def act(self, actions: Any, controlled: Any = None) -> None:
        """Gives the agents in the first slots a row of actions each, for the next `advance`.

        Where `controlled` is false, an agent uses its own brain. On the GPU, `actions` must be
        float32 and `controlled` bool or uint8.
        """
        mask = None if controlled is None else _readable(controlled, np.bool_)
        self._simulation.act(self.name, _readable(actions, np.float32), mask, DEFAULT_STREAM)

    def share(self, fraction: float) -> npt.NDArray[np.bool_]:
        """A value for `controlled` that picks this share of the slots, evenly spread."""
        if not 0 <= fraction <= 1:
            raise _core.InputError(f"a share must be from 0 to 1, but is {fraction}")
        picked: npt.NDArray[np.float64] = np.floor(np.arange(self.slots + 1) * fraction)
        return picked[1:] > picked[:-1]

    def __repr__(self) -> str:
        counts = f"{self.slots} slots, {len(self.senses)} senses, {len(self.actions)} actions"
        return f"<Agents {self.name}: {counts}>"
