"""Users' inputs, in the form that `_core` takes."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._libraries import NUMPY, Library, library_of
from ._settings import is_path, keyword_of

NUMBER_TYPES = ("float", "int", "uint", "complex", "bool", "bfloat")


class DLPackArray(Protocol):
    def __dlpack_device__(self) -> Any: ...


@dataclass(frozen=True)
class Image:
    """An array with the sides of its pixels, which a file would have in its header.

    Args:
        values: The array.
        spacing: One side for all axes, or a tuple with x first. Unit: mm, or Å for `align`.

    Example:
        >>> volume = triptych.Image(numpy.ones((8, 32, 32)), spacing=(0.5, 0.5, 2))
        >>> triptych.raycast(volume, detector=16, projections=3).shape
        (3, 16, 16)
    """

    values: ArrayLike | DLPackArray
    spacing: float | Sequence[float]


Input = ArrayLike | DLPackArray | Image | Mapping[str, ArrayLike] | os.PathLike[str]


class NamedNumbers(NamedTuple):
    """A table that need not be spelt out, which would take longer than many a hologram."""

    header: str
    rows: NDArray[np.float64]

    def text(self) -> str:
        return self.header + csv_text(self.rows.tolist())


class Taken(NamedTuple):
    """An input. Its `values` must be kept for as long as `_core` may read them."""

    library: Library
    values: Any
    stored_type: str = ""  # only for an image
    spacing: Sequence[float] = ()

    def export(self) -> object:
        if not self.stored_type:
            return self.values
        return (self.library.export(self.values), self.stored_type, self.spacing)


def take_input(name: str, given: Any, *, is_table: bool) -> Taken:
    try:
        if given is None or is_path(given):
            raise ValueError(f"this takes an array, and not {given!r}")
        return take_table(given) if is_table else take_image(given)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{keyword_of(name)}: {error}") from None


def take_image(given: Any) -> Taken:
    values = given.values if isinstance(given, Image) else given
    library = library_of(values)
    array = library.take(values)
    stored_type = library.type_name(array)
    require_numbers(stored_type, array.shape)
    converted = library.convert(array, type_for_core(stored_type, library))
    spacing = spacing_of(given.spacing, array.ndim) if isinstance(given, Image) else ()
    return Taken(library, converted, stored_type, spacing)


def type_for_core(stored_type: str, library: Library) -> str:
    """A detector's counts stay 16 bits wide, since all cores or the GPU convert them faster."""
    if stored_type == "uint16" and library.gpu is None:
        return stored_type
    return "complex64" if "complex" in stored_type else "float32"


def require_numbers(stored_type: str, shape: Sequence[int]) -> None:
    if not stored_type.startswith(NUMBER_TYPES):
        raise ValueError(f"its values are of the type {stored_type}, and not numbers")
    if 0 in shape:
        raise ValueError(f"it is empty, with shape {tuple(shape)}")


def spacing_of(given: float | Sequence[float], axes: int) -> list[float]:
    """Slowest axis first."""
    sides = np.asarray(given, float)
    if sides.shape not in ((), (axes,)) or not np.all(np.isfinite(sides) & (sides > 0)):
        raise ValueError(f"its spacing must be one length above 0, or {axes} with x first")
    return [float(side) for side in np.broadcast_to(sides, axes)[::-1]]


def take_table(given: Any) -> Taken:
    """A table describes the problem, and so is read on the host wherever it lies."""
    if columns := named_columns(given):
        return Taken(NUMPY, named_table(columns))
    library = library_of(given)
    table = library.to_numpy(given)
    if table.dtype.kind not in "biuf" or table.size == 0:
        require_numbers(table.dtype.name, table.shape)
        raise ValueError("a table holds real numbers")
    return Taken(library, NUMPY.convert(table, "float64"))


def named_columns(table: Any) -> dict[str, Any]:
    """Those of a dict, a list of dicts, a structured array or a pandas table. Others have none."""
    if isinstance(table, np.ndarray):
        return {name: table[name] for name in table.dtype.names or ()}
    if isinstance(table, list) and table and all(isinstance(row, Mapping) for row in table):
        if any(row.keys() != table[0].keys() for row in table):
            raise ValueError("its rows must all have the same keys")
        return {name: [row[name] for row in table] for name in table[0]}
    names = list(table if isinstance(table, Mapping) else getattr(table, "columns", ()))
    if not all(isinstance(name, str) for name in names):
        return {}
    if len(set(names)) < len(names):
        raise ValueError("two of its columns have one name")
    return {name: table[name] for name in names}


def named_table(columns: Mapping[str, Any]) -> str | NamedNumbers:
    """Its header means what a file's would. A lone value serves every row."""
    arrays = [np.atleast_1d(library_of(each).to_numpy(each)) for each in columns.values()]
    if len({len(array) for array in arrays} - {1}) > 1 or any(each.ndim > 1 for each in arrays):
        raise ValueError("its columns must be lists of one length")
    arrays = list(np.broadcast_arrays(*arrays))
    header = csv_text([columns])
    if all(array.dtype.kind in "iuf" and array.size > 0 for array in arrays):
        return NamedNumbers(header, np.stack(arrays, axis=1).astype(float, order="C"))
    return header + csv_text(zip(*(array.tolist() for array in arrays), strict=True))


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
