"""A running world."""

import contextlib
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _core, particles
from .agents import Agents
from .image import Image
from .settings import merge, to_text, whole_number
from .tables import Table, Tables

if TYPE_CHECKING:
    import pandas

Path = str | os.PathLike[str]
Settings = Mapping[str, Any]

log = logging.getLogger("biotope")


class Simulation:
    """A running world and its device. Any thread may use it, and calls from several take turns.

    Bad input raises `InputError`, a `ValueError`, and changes nothing. Notices go to the logger
    "biotope". Leaving a `with` block finishes any recording.

    Args:
        source: A built-in scene, a scene file, a checkpoint or a run's folder.
        settings: Scene keys, such as {"species.plus.mass": 2}. Dictionaries may be nested.
        seed: With a checkpoint, another seed forks the run.
        backend: "auto", "cuda" or "cpu".
        device: Which GPU.
        threads: On the CPU; 0 for every core.
        **keys: More scene keys, such as count=4096. `biotope params WORLD` lists them.
    """

    def __init__(
        self,
        source: Path,
        settings: Settings | None = None,
        *,
        seed: int | None = None,
        backend: str = "auto",
        device: int = 0,
        threads: int = 0,
        **keys: Any,
    ) -> None:
        options = {"seed": seed, "backend": backend, "device": device, "threads": threads}
        self._open(source, {}, [], settings, **options, **keys)

    def _open(
        self,
        source: Path,
        columns: dict[str, npt.NDArray[Any]],
        names: list[str],
        settings: Settings | None,
        /,
        seed: Any = None,
        backend: Any = "auto",
        device: Any = 0,
        threads: Any = 0,
        **keys: Any,
    ) -> None:
        values = merge(settings, keys if seed is None else keys | {"seed": seed})
        self._core = _core.Simulation(
            source,
            {key: to_text(key, value) for key, value in values.items()},
            backend,
            whole_number("device", device, bits=31),
            whole_number("threads", threads, bits=31),
            columns,
            names,
        )
        self._source = os.fspath(source)
        self._log_notices()

    @classmethod
    def from_arrays(
        cls,
        position: npt.ArrayLike,
        *,
        species: npt.ArrayLike | None = None,
        velocity: npt.ArrayLike | None = None,
        charge: npt.ArrayLike | None = None,
        mass: npt.ArrayLike | None = None,
        diameter: npt.ArrayLike | None = None,
        applied_force: npt.ArrayLike | None = None,
        box: npt.ArrayLike | None = None,
        scene: Path = "particles",
        settings: Settings | None = None,
        **options: Any,
    ) -> "Simulation":
        """Starts from particles of your own, whose ids are their rows.

        `position` has 2 or 3 numbers a row, and `species` a name a row. The other arrays may be
        one value for all, and default to the species' keys. `box` is the sides of a box whose
        corner is at 0. `scene` gives the other keys, and `options` are those of `Simulation`.
        """
        points = np.asarray(position, np.float32)
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise _core.InputError("position must have a row of 2 or 3 numbers for each particle")
        columns: dict[str, npt.NDArray[Any]] = {"position": points}
        vectors = {"velocity": velocity, "applied_force": applied_force}
        for name, given in (
            vectors | {"charge": charge, "mass": mass, "diameter": diameter}
        ).items():
            if given is not None:
                shape = points.shape if name in vectors else points.shape[:1]
                values = np.asarray(given, np.float32)
                for_all = values.shape in ((), shape[1:])
                columns[name] = np.broadcast_to(values, shape) if for_all else values
        names: list[str] = []
        if species is not None:
            each = np.asarray(species, str)
            each = np.full(len(points), each) if each.ndim == 0 else each
            unique, codes = np.unique(each, return_inverse=True)
            names, columns["species"] = unique.tolist(), codes.astype(np.uint32)
        sides = {} if box is None else particles.box_keys(box, points.shape[1])
        self = cls.__new__(cls)
        self._open(scene, columns, names, {**sides, **(settings or {})}, **options)
        return self

    @classmethod
    def from_atoms(
        cls, atoms: Any, settings: Settings | None = None, **options: Any
    ) -> "Simulation":
        """Starts from ASE's `Atoms`, in the units "metal". `options` are those of `from_arrays`."""
        arrays, keys = particles.arguments_of(atoms)
        given = merge(settings, options)
        if given.get("units", "metal") != "metal":
            raise _core.InputError('Atoms are in eV and angstroms, so units must be "metal"')
        if "boundary" in given:
            keys = {key: value for key, value in keys.items() if key in particles.SIDES}
        all_keys = {"units": "metal", **keys, **(settings or {})}
        return cls.from_arrays(**(arrays | options), settings=all_keys)

    def advance(self, steps: int = 1, progress: bool | Callable[[int], object] = False) -> None:
        """Takes steps, without the GIL. Any split of a run into calls gives the same result.

        Ctrl-C leaves the simulation intact, at some step on the way. `progress` is True for a
        line on stderr, or a function, which gets the steps done about five times a second.
        """
        steps = whole_number("steps", steps)
        if progress is True:
            return self._advance_with_line(steps)
        try:
            self._core.advance(steps, progress or None)
        finally:
            self._log_notices()

    def _advance_with_line(self, steps: int) -> None:
        def show(done: int) -> None:
            print(f"\r{self._source}: {done:,} of {steps:,} steps", end="", file=sys.stderr)
            sys.stderr.flush()

        try:
            self.advance(steps, show)
            show(steps)
        finally:
            print(file=sys.stderr)

    def statistics(self, steps: int, every: int = 1) -> "pandas.DataFrame":
        """Advances, and returns the metrics by step: now, at each `every` steps and at the end."""
        import pandas

        last = self.step + whole_number("steps", steps)
        whole_number("every", every, least=1)
        rows = {self.step: {"time": self.time, **self.metrics}}
        while self.step < last:
            self.advance(min(every, last - self.step))
            rows[self.step] = {"time": self.time, **self.metrics}
        return pandas.DataFrame.from_dict(rows, orient="index").rename_axis("step")

    @property
    def step(self) -> int:
        """The steps taken since the run began."""
        return self._core.step()

    @property
    def time(self) -> float:
        """In the world's own unit."""
        return self._core.time()

    @property
    def metrics(self) -> dict[str, float]:
        """A row of stats.csv, measured now."""
        return self._core.metrics()

    @property
    def digest(self) -> str:
        """A hash of the state: the one that `biotope run` prints."""
        return self._core.digest()

    @property
    def world(self) -> str:
        """Such as "particles" or "foragers"."""
        return self._core.world()

    @property
    def backend(self) -> str:
        """Which is in use: "cpu" or "cuda"."""
        return self._core.backend()

    @property
    def device_name(self) -> str:
        """The GPU's or the processor's."""
        return self._core.device_name()

    def get(self, key: str) -> Any:
        """The value of a scene key, or of "seed"."""
        text = self._core.get(key)
        try:
            return json.loads(text)
        except ValueError:
            return text

    def set(self, key: str, value: Any) -> None:
        """Changes a live key, or the seed."""
        self._core.set(key, to_text(key, value))
        self._log_notices()

    @property
    def tables(self) -> Mapping[str, Table]:
        """The live state, read-only: `sim.tables["particles"]["position"]`."""
        return Tables(self._core)

    @contextlib.contextmanager
    def edit(self, name: str) -> Iterator[Table]:
        """Gives a writable copy of a table, on the same device.

        At the block's end its values are checked and taken, and lists and forces refreshed. If
        the block raises or a value is refused, nothing has changed.
        """
        view = self._core.begin_edit(name)
        yield Table(view)
        self._core.end_edit(view)
        self._log_notices()

    @property
    def agent_groups(self) -> list[str]:
        """The kinds of agent that can be driven from outside."""
        return [group.name for group in self._core.agent_groups()]

    def agents(self, group: str | None = None) -> Agents:
        """One of `agent_groups`, by default the first, to observe and drive."""
        groups = {one.name: one for one in self._core.agent_groups()}
        name = next(iter(groups), "") if group is None else group
        self._core.observe(name)  # Refuses a name that is wrong.
        return Agents(self._core, groups[name])

    def save(self, path: Path) -> None:
        """Writes a checkpoint."""
        self._core.save(path)

    def export(self, path: Path, table: str = "", generation: int = 0) -> None:
        """Writes what `biotope export` does, by the path's extension."""
        self._core.export_to(path, table, whole_number("generation", generation))

    def record(
        self,
        folder: Path,
        *,
        force: bool = False,
        keep_checkpoints: int = 0,
        phylogeny: bool = False,
        until: int = 0,
    ) -> None:
        """From now on `advance` fills a folder, as `biotope run --out` does with these flags."""
        keep = whole_number("keep_checkpoints", keep_checkpoints)
        self._core.record(folder, force, keep, phylogeny, whole_number("until", until))
        self._log_notices()

    def finish_recording(self) -> None:
        """Writes the last row and checkpoint."""
        self._core.finish_recording()

    def render(
        self,
        width: int = 640,
        height: int = 360,
        *,
        quality: str = "auto",
        supersampling: int = 1,
        interop: bool = True,
        seconds: float = 0,
    ) -> Image:
        """Draws the world as its look.* and camera.* keys say. It needs OpenGL, but no display.

        `quality` is "light", "full" or "auto", and `seconds` is into the camera's motion.
        """
        pixels = self._core.render(
            whole_number("width", width, bits=31),
            whole_number("height", height, bits=31),
            quality,
            whole_number("supersampling", supersampling, bits=31),
            not interop,
            seconds,
        )
        self._log_notices()
        return np.frombuffer(bytearray(pixels), np.uint8).reshape(height, width, 3).view(Image)

    def _log_notices(self) -> None:
        for notice in self._core.take_notices():
            log.warning("%s", notice)

    def _repr_png_(self) -> bytes | None:
        try:
            return self.render().png()
        except _core.Error as error:
            log.warning("%s", error)
            return None

    def __repr__(self) -> str:
        return f"<Simulation {self._source}: {self.world} at step {self.step} on {self.backend}>"

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish_recording()
