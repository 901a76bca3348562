"""The keywords that every algorithm takes. The build reads this before NumPy is installed."""

from typing import Any, Literal, NamedTuple


class Options(NamedTuple):
    backend: Literal["cpu", "cuda", "gl"] | None = None
    variant: str | None = None
    device: int | None = None
    untuned: bool = False
    check: bool = False
    out: Any = None


MEANINGS = {
    "backend": "Where to run. Default: the fastest.",
    "variant": "One of those that `triptych.variants` lists. Default: tuned.",
    "device": "The GPU's number. Default: that of the arrays, or else 0.",
    "untuned": "Use the default knobs, whatever `tune` has found.",
    "check": "Also check the result against the float64 reference.",
    "out": "A contiguous array to fill with the main result.",
}
