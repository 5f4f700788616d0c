"""Python's values as the text that follows `--set KEY=`."""

import json
import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._core import InputError


def to_text(key: str, value: object) -> str:
    def plain(item: object) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        raise InputError(f"'{key}' cannot be a {type(item).__name__}")

    if value is None:
        raise InputError(f"'{key}' cannot be None")
    # JSON's numbers, booleans, strings and lists are TOML's too.
    return json.dumps(value, ensure_ascii=False, default=plain)


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Turns {"species": {"Na": {"mass": 23}}} into {"species.Na.mass": 23}."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def merge(settings: Mapping[str, Any] | None, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments win. `from_` stands for the key `from`."""
    named = {key.removesuffix("_"): value for key, value in keywords.items()}
    return flatten(settings or {}) | flatten(named)


def whole_number(name: str, value: int, least: int = 0, bits: int = 63) -> int:
    number = operator.index(value)
    if not least <= number < 1 << bits:
        raise InputError(f"{name} must be from {least} to {(1 << bits) - 1}, but is {number}")
    return number
