"""The arrays that a plan's results go to."""

from typing import Any

import numpy as np

from ._libraries import NUMPY, Library, library_of

Layout = tuple[list[int], str]  # a shape and a type

WRITTEN_TYPES = ("float32", "complex64")


def require_fit(out: Any, library: Library, layout: Layout) -> None:
    shape, dtype = layout
    if library_of(out) != library or (library is NUMPY and not isinstance(out, np.ndarray)):
        raise ValueError("`out` must be an array of the inputs' library, and on their device")
    if list(out.shape) != shape or library.type_name(out) != dtype:
        raise ValueError(
            f"`out` must be {dtype} of shape {tuple(shape)}, "
            f"and is {library.type_name(out)} of shape {tuple(out.shape)}"
        )
    if not library.can_fill(out):
        raise ValueError("`out` must be contiguous, writable and in this machine's byte order")


def make_target(library: Library, layout: Layout, out: Any = None) -> Any:
    """The engines write floats, even where the result is of whole numbers."""
    shape, dtype = layout
    if dtype not in WRITTEN_TYPES:
        return library.empty(shape, "float32")
    return library.empty(shape, dtype) if out is None else out


def finish(target: Any, library: Library, layout: Layout, out: Any = None) -> Any:
    """Rounds a result of whole numbers, as the command does for a file."""
    dtype = layout[1]
    if dtype in WRITTEN_TYPES:
        return target
    limits = np.iinfo(dtype)
    highest = np.floor(np.nextafter(np.float32(limits.max + 1), np.float32(0)))
    whole = library.convert(target.round().clip(float(limits.min), float(highest)), dtype)
    if out is None:
        return whole
    out[...] = whole
    return out
