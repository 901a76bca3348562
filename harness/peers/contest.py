"""What a peer's script declares: problems with known answers, and its ways to solve them."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")

SCALES = ("quick", "medium", "full")


class AbsentError(Exception):
    """A peer cannot run here, for the reason given."""


@dataclass(frozen=True)
class Setup:
    scale: str
    gpu: bool  # whether Triptych runs on one, and so a peer may
    scratch: Path  # for a peer that is a program, and takes only files

    def pick(self, quick: T, medium: T, full: T) -> T:
        return (quick, medium, full)[SCALES.index(self.scale)]


@dataclass(frozen=True)
class Problem:
    algorithm: str
    title: str
    inputs: Mapping[str, Array]  # by the name of the input
    flags: Mapping[str, object]
    measure: str
    error_of: Callable[[Array], float]  # of an answer that is laid out as Triptych's is
    limit: float  # An answer with a larger error is wrong.


@dataclass(frozen=True)
class Rival:
    """One way in which a peer solves a problem. Whatever it prepares beforehand is not timed."""

    name: str
    solve: Callable[[], Any]  # It is timed, and returns only when its device is done.
    answer: Callable[[Any], Array] = np.asarray  # from what that returns
    own_ms: Callable[[Any], float] | None = None  # for a program that times itself
    reset: Callable[[], object] = lambda: None  # before each run, and not timed
    note: str = ""  # on how it is timed or scored, where that is unusual


@dataclass(frozen=True)
class Gpu:
    """What it takes to use CuPy or PyTorch."""

    upload: Callable[[Array], Any]
    download: Callable[[Any], Array]
    finish: Callable[[], object]

    @staticmethod
    def of_cupy() -> "Gpu":
        import cupy

        return Gpu(cupy.asarray, cupy.asnumpy, cupy.cuda.Device().synchronize)


@dataclass(frozen=True)
class Contest:
    problem: Problem
    rivals: Sequence[Rival]
    # For a peer whose data starts and ends on the GPU: the library that it has there, which
    # Triptych then gets too.
    gpu: Gpu | None = None
    # For whole commands, from files to a file: the .npy that each writes. The problem's flags then
    # name its input files.
    output: Path | None = None

    @property
    def stage(self) -> str:
        if self.output:
            return "files"
        return "compute" if self.gpu else "total"

    @property
    def needs_gpu(self) -> bool:
        return self.stage != "total"


def command_rival(name: str, arguments: Sequence[object], output: Path) -> Rival:
    """A process of its own, which must have synced its output by the time that it ends."""

    def solve() -> None:
        process = subprocess.run(list(map(str, arguments)), capture_output=True, check=False)
        if process.returncode != 0:
            raise RuntimeError(process.stderr.decode(errors="replace"))

    def reset() -> None:
        output.unlink(missing_ok=True)
        os.sync()

    return Rival(name, solve, lambda _: np.load(output, mmap_mode="r"), reset=reset)


def relative_error(found: Array, truth: Array) -> float:
    """The length of the difference over that of the truth, summed an image at a time."""
    pairs = zip(found.reshape(truth.shape), truth, strict=True)
    misses = sum(np.square(ours - right).sum(dtype=float) for ours, right in pairs)
    return float(np.sqrt(misses / sum(np.square(right).sum(dtype=float) for right in truth)))
