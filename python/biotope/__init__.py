"""Artificial life and charged particles on the GPU.

>>> sim = biotope.Simulation("plasma", count=4096)
>>> sim.advance(100)
>>> sim.metrics["temperature"]

`biotope.gym` has environments for Gymnasium and PettingZoo.
"""

import importlib
from typing import TYPE_CHECKING

# First, so that under conda its newer C++ runtime is the one loaded, which PyTorch needs.
import numpy  # noqa: F401

from ._core import DeviceLost, Error, InputError, RunError, scene_names
from ._core import version as __version__
from .agents import Agents
from .image import Image
from .particles import pair_table
from .simulation import Simulation
from .tables import Column, Table

__all__ = [
    "Agents",
    "Column",
    "DeviceLost",
    "Error",
    "Image",
    "InputError",
    "RunError",
    "Simulation",
    "Table",
    "__version__",
    "pair_table",
    "scene_names",
]

if TYPE_CHECKING:
    from . import gym as gym
else:

    def __getattr__(name):
        if name == "gym":  # On first use, since its libraries are optional.
            return importlib.import_module(".gym", __name__)
        raise AttributeError(f"module 'biotope' has no attribute '{name}'")
