"""A simulation's state where it lies, for NumPy, PyTorch, CuPy, JAX and pandas."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _core

if TYPE_CHECKING:
    import pandas

# DLPack's numbers for devices and streams.
CPU, CUDA = 1, 2
NO_STREAM, DEFAULT_STREAM = -1, 1


class UnknownName(_core.InputError, KeyError):
    """There is no such table or column."""

    def __str__(self) -> str:
        return str(self.args[0])


class Column(_core.Column):
    """One quantity for every row of a table, in the simulation's own memory.

    `numpy.from_dlpack`, `torch.from_dlpack` and `cupy.from_dlpack` share that memory, and keep it
    alive. Once the simulation has changed the column is `stale`: ask for it again.
    """

    @property
    def shape(self) -> tuple[int, ...]:
        """(rows,) or (rows, values). Brains' weights are (tiles, rows in a tile, values)."""
        return tuple(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._typestr)

    @property
    def device(self) -> str:
        """Where the memory is: "cpu" or "cuda:N"."""
        return "cpu" if self._device < 0 else f"cuda:{self._device}"

    def numpy(self) -> npt.NDArray[Any]:
        """A copy in host memory, with a row for each of the table's, from either back end."""
        if self._device < 0 and len(self._shape) < 3:
            return np.from_dlpack(self).copy(order="K")
        rows = self._empty_rows()
        self._copy_to(rows)
        return rows

    def padded(self) -> "Column":
        """The same memory without gaps, as JAX needs. Rows from `self.rows` on mean nothing."""
        return Column(self._padded(), self.dtype == np.bool_)

    def _empty_rows(self) -> npt.NDArray[Any]:
        return np.empty((self.rows, *self._shape[1:][-1:]), self.dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (CPU, 0) if self._device < 0 else (CUDA, self._device)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        wants_host = options.get("dl_device") == (CPU, 0)
        copy = options.get("copy")
        if self._device < 0 and copy or self._device >= 0 and wants_host and copy is not False:
            return self.numpy().__dlpack__(max_version=options.get("max_version"))
        # The values are complete already, so it is the simulation that waits for the consumer.
        if self._device >= 0 and stream != NO_STREAM:
            self._used_on(stream or DEFAULT_STREAM)
        return self._array().__dlpack__(**options)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._device < 0:
            raise AttributeError("a column in host memory has no __cuda_array_interface__")
        self._used_on(DEFAULT_STREAM)
        return {
            "version": 3,
            "shape": self.shape,
            "strides": tuple(stride * self.dtype.itemsize for stride in self._strides),
            "typestr": self._typestr,
            "data": (self._pointer if self.rows else 0, not self.writable),
            "stream": None,
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> npt.NDArray[Any]:
        # NumPy asks only after the buffer protocol has failed, and hides why it did.
        self._array()
        raise TypeError(f"'{self.name}' is on the GPU; .numpy() copies it to the host")

    def __len__(self) -> int:
        return self._shape[0]

    def __repr__(self) -> str:
        state = "stale" if self.stale else "writable" if self.writable else "read-only"
        return f"<Column {self.name}: {self.dtype} {self.shape} on {self.device}, {state}>"


class Table(Mapping[str, Column]):
    """Columns by name. Rows are in no fixed order, and some may be vacant: see `living`."""

    def __init__(self, view: _core.TableView, booleans: Collection[str] = ()) -> None:
        self._view = view
        self._booleans = booleans

    @property
    def name(self) -> str:
        return self._view.name

    @property
    def rows(self) -> int:
        return next(iter(self.values())).rows

    def living(self) -> dict[str, npt.NDArray[Any]]:
        """Copies of the columns in host memory: the occupied rows only, in the order of id."""
        order: Any = slice(None)
        if "id" in self:
            ids = self["id"].numpy()
            order = np.argsort(ids, kind="stable")[: np.count_nonzero(~ids)]
        return {name: column.numpy()[order] for name, column in self.items()}

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows of `living`, with names for codes. A vector becomes NAME_0, NAME_1, ..."""
        import pandas

        flat: dict[str, Any] = {}
        for name, values in self.living().items():
            if labels := self[name].labels:
                flat[name] = pandas.Categorical.from_codes(values, labels)
            elif values.ndim == 1:
                flat[name] = values
            else:
                flat |= {f"{name}_{k}": plane for k, plane in enumerate(values.T)}
        frame = pandas.DataFrame(flat)
        return frame.set_index("id") if "id" in flat else frame

    def __getitem__(self, name: str) -> Column:
        try:
            return Column(self._view.column(name), name in self._booleans)
        except _core.InputError as error:
            raise UnknownName(str(error)) from None

    def __setitem__(self, name: str, values: npt.ArrayLike) -> None:
        """In an edit, fills a column from host memory, on either back end."""
        column = self[name]
        rows = column._empty_rows()
        given = np.asarray(values)
        with np.errstate(invalid="ignore", over="ignore"):
            rows[...] = given
        if rows.dtype.kind != "f" and not np.all(rows == given):
            raise _core.InputError(f"'{name}' holds {rows.dtype}, and some values do not fit")
        column._copy_from(rows)

    def __iter__(self) -> Iterator[str]:
        return (column.name for column in self._view.columns)

    def __len__(self) -> int:
        return len(self._view.columns)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {self.rows} rows of {', '.join(self)}>"


class Tables(Mapping[str, Table]):
    """A simulation's tables by name, as they are when each is asked for."""

    def __init__(self, simulation: _core.Simulation) -> None:
        self._simulation = simulation

    def __getitem__(self, name: str) -> Table:
        try:
            return Table(self._simulation.table(name))
        except _core.InputError as error:
            raise UnknownName(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._simulation.table_names())

    def __len__(self) -> int:
        return len(self._simulation.table_names())

    def __repr__(self) -> str:
        return f"<Tables: {', '.join(self)}>"
