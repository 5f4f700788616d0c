"""The Python module on a GPU, for a machine with NumPy and perhaps PyTorch or CuPy, but no pytest."""

import importlib
import importlib.util

import biotope

gpu, cpu = (biotope.Simulation("jar", backend=backend) for backend in ("cuda", "cpu"))
for simulation in gpu, cpu:
    simulation.advance(50)
assert gpu.digest == cpu.digest

for name in filter(importlib.util.find_spec, ("torch", "cupy")):
    library = importlib.import_module(name)
    plasma = biotope.Simulation("plasma", count=4096, backend="cuda")
    with plasma.edit("particles") as table:
        library.from_dlpack(table["velocity"])[:] = 0
    assert plasma.metrics["temperature"] == 0
    print(f"{name} edits device memory in place")
