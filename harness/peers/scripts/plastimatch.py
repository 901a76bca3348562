"""Plastimatch's FDK on the CPU, by its own timers, which leave out reading and writing."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..contest import AbsentError, Array, Contest, Rival, Setup
from ..problems import ct


def call(*arguments: object) -> str:
    words = ["plastimatch", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def save_view(stem: Path, image: Array, vectors: Array) -> None:
    """As a PFM image, with a text file that has its projection matrix."""
    rows, columns = image.shape
    stem.with_suffix(".pfm").write_bytes(f"Pf\n{columns} {rows}\n-1\n".encode() + image.tobytes())
    source, middle, u, v = vectors
    ahead = (middle - source) / ct.SDD
    matrix = np.stack([u / (u @ u), v / (v @ v), ahead / ct.SDD])
    lines = [
        [(columns - 1) / 2, (rows - 1) / 2],
        *np.column_stack([matrix, -matrix @ source]),
        [ct.SOD],
        [ct.SDD],
        ahead,
    ]
    stem.with_suffix(".txt").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))


def own_ms(log: str) -> float:
    seconds = re.findall(r"^(?:Filter|Backprojection) time\s*=\s*(\S+)", log, re.MULTILINE)
    filtering, back_projecting = map(float, seconds)
    return 1e3 * (filtering + back_projecting)


def contests(setup: Setup) -> Iterator[Contest]:
    if shutil.which("plastimatch") is None:
        raise AbsentError("it is not on the PATH")
    side = setup.pick(48, 256, 512)
    geometry = ct.Geometry((side,) * 3, 2 * side, 2 * side, setup.pick(90, 207, 414), 614)
    problem = ct.fdk(geometry)
    folder = setup.scratch / "plastimatch"
    folder.mkdir(exist_ok=True)
    for number, view in enumerate(zip(problem.inputs["scan"], geometry.vectors(), strict=True)):
        save_view(folder / f"{number:04}", *view)
    output = setup.scratch / "plastimatch.mha"

    def solve() -> str:
        return call("fdk", "-I", folder, "-O", output, "-r", side, "-z", f"{ct.WIDTH} " * 3)

    def answer(_: str) -> Array:
        """Its grey values have their own scale, so they get the gain and offset that fit best."""
        values = np.frombuffer(output.read_bytes()[-4 * side**3 :], np.float32)
        gain, offset = np.polyfit(values[::97], ct.volume_of(geometry).ravel()[::97], 1)
        return np.asarray(gain * values + offset)

    version = call("--version").split()[-1]
    note = "timed by its own timers, and scored with the gain and offset that fit best"
    yield Contest(problem, [Rival(f"Plastimatch {version}", solve, answer, own_ms, note=note)])
