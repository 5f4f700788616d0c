"""The living worlds as environments: `VectorEnv` for Gymnasium, `ParallelEnv` for PettingZoo."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["ParallelEnv", "VectorEnv"]

if TYPE_CHECKING:
    from .parallel import ParallelEnv
    from .vector import VectorEnv
else:

    def __getattr__(name):
        module = {"VectorEnv": ".vector", "ParallelEnv": ".parallel"}.get(name)
        if module is None:
            raise AttributeError(f"module 'biotope.gym' has no attribute '{name}'")
        try:
            return getattr(importlib.import_module(module, __name__), name)
        except ModuleNotFoundError as error:
            error.msg = f"biotope.gym.{name} needs {error.name}: pip install {error.name}"
            raise
