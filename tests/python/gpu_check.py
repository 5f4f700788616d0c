"""The Python module on a GPU, with whichever of PyTorch, CuPy and JAX are there. It needs no pytest."""

import importlib.util
import os

import numpy as np

import biotope


def plasma():
    simulation = biotope.Simulation("plasma", count=5000, backend="cuda")
    simulation.advance(3)
    return simulation


def address(column):
    return column.__cuda_array_interface__["data"][0]


def check_numpy():
    gpu, cpu = (biotope.Simulation("jar", backend=backend) for backend in ("cuda", "cpu"))
    for simulation in gpu, cpu:
        simulation.advance(50)
    assert gpu.digest == cpu.digest


def check_torch():
    import torch

    simulation = plasma()
    column = simulation.tables["particles"]["position"]
    tensor = torch.from_dlpack(column)
    assert tensor.data_ptr() == address(column)
    assert np.array_equal(tensor.cpu().numpy(), column.numpy())

    # The first edit loads PyTorch's kernels, which would make the second wait for the wrong reason.
    for speed in 1, 0:
        with torch.cuda.stream(torch.cuda.Stream()), simulation.edit("particles") as table:
            velocity = torch.from_dlpack(table["velocity"])
            torch.cuda._sleep(200_000_000)
            velocity[:] = speed
    assert simulation.metrics["kinetic_energy"] == 0

    driven, free = (biotope.Simulation("foragers", count=2000, backend="cuda") for _ in range(2))
    agents = driven.agents()
    for _ in range(20):
        agents.observe()
        actions = torch.from_dlpack(agents.brain_actions())
        late = torch.zeros_like(actions)
        torch.cuda._sleep(2_000_000)
        agents.act(late.copy_(actions))
        driven.advance()
    free.advance(20)
    assert driven.digest == free.digest


def check_cupy():
    import cupy

    simulation = plasma()
    column = simulation.tables["particles"]["position"]
    for array in cupy.from_dlpack(column), cupy.asarray(column):
        assert array.data.ptr == address(column)
        assert np.array_equal(array.get(), column.numpy())
    with simulation.edit("particles") as table:
        cupy.from_dlpack(table["velocity"])[:] = 0
    assert simulation.metrics["kinetic_energy"] == 0


def check_jax():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax.numpy

    simulation = plasma()
    column = simulation.tables["particles"]["position"]
    array = jax.numpy.from_dlpack(column.padded())
    assert array.unsafe_buffer_pointer() == address(column)
    assert np.array_equal(np.asarray(array)[: column.rows], column.numpy())


for check in check_numpy, check_torch, check_cupy, check_jax:
    library = check.__name__.removeprefix("check_")
    if importlib.util.find_spec(library):
        check()
        print(f"{library}: passed")
    else:
        print(f"{library}: not installed")
