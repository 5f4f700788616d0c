"""A rendered picture."""

import os
from pathlib import Path

import numpy as np

from . import _core


class Image(np.ndarray[tuple[int, ...], np.dtype[np.uint8]]):
    """An sRGB array of the shape (height, width, 3), which a notebook shows as a picture."""

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        if not self._is_picture():
            raise _core.InputError("a picture is uint8, and has the shape (height, width, 3)")
        return _core.encode_png(self.shape[1], self.shape[0], self.tobytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a PNG file."""
        if Path(path).suffix.lower() != ".png":
            raise _core.InputError(f"'{path}' must end in .png")
        Path(path).write_bytes(self.png())

    def _is_picture(self) -> bool:
        return self.shape[2:] == (3,) and self.size > 0 and self.dtype == np.uint8

    def _repr_png_(self) -> bytes | None:
        return self.png() if self._is_picture() else None
