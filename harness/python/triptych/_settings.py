"""The algorithms' declarations, and keywords' values as the text that a flag would take."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, SupportsFloat

from . import _core

Sides = SupportsFloat | str | Iterable[SupportsFloat]

ALGORITHMS = {algorithm.name: algorithm for algorithm in _core.algorithms()}


def find_algorithm(name: str) -> _core.Algorithm:
    if name not in ALGORITHMS:
        raise ValueError(f"there is no algorithm {name!r}; choose from {', '.join(ALGORITHMS)}")
    return ALGORITHMS[name]


def variants(algorithm: str) -> list[tuple[str, str]]:
    """The backend and the name of each of an algorithm's variants in this build.

    Example:
        >>> ("cpu", "tuned") in triptych.variants("fdk")
        True
    """
    return find_algorithm(algorithm).variants


def keyword_of(setting: str) -> str:
    return setting.replace("-", "_")


def setting_of(keyword: str, known: Sequence[str]) -> str:
    for setting in known:
        if keyword_of(setting) == keyword:
            return setting
    choices = ", ".join(map(keyword_of, known))
    raise TypeError(f"there is no keyword {keyword!r}; choose from {choices}")


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def text_of(value: Any) -> str:
    """One value, in which a sequence is a size."""
    if is_path(value):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple | list):
        return "x".join(map(text_of, value))
    return str(value)


def one_of(name: str | None) -> list[str]:
    if name is not None and not isinstance(name, str):
        raise ValueError(f"{name!r} is not one name; `sweep` takes lists")
    return [] if name is None else [name]


def whole_number(keyword: str, value: Any) -> int | None:
    if value is not None and not isinstance(value, Integral):
        raise ValueError(f"`{keyword}`: {value!r} is not a whole number")
    return None if value is None else int(value)


def listed(values: Any) -> list[Any]:
    """A lone value becomes a list of one, and None an empty list."""
    if values is None:
        return []
    is_lone = is_path(values) or not isinstance(values, Iterable)
    return [values] if is_lone or getattr(values, "ndim", 1) == 0 else list(values)


def list_text_of(values: Any, *, takes_sides: bool) -> str:
    """Several values. For a setting with sides, a tuple of numbers is one size."""
    is_size = isinstance(values, tuple) and all(isinstance(side, Real) for side in values)
    if takes_sides and is_size:
        return text_of(values)
    return ",".join(map(text_of, listed(values)))
