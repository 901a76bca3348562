"""Triptych, through its command line."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from .contest import Array, Problem


class TriptychError(Exception):
    """It refused or failed, with this message."""


class Triptych:
    def __init__(self, path: Path) -> None:
        self.path = path

    def call(self, *arguments: object) -> str:
        words = [str(word) for word in (self.path, *arguments)]
        finished = subprocess.run(words, capture_output=True, text=True, check=False)
        if finished.returncode != 0:
            complaints = finished.stderr.strip().splitlines()
            raise TriptychError(complaints[-1] if complaints else f"status {finished.returncode}")
        return finished.stdout

    def start_run(self, folder: Path) -> dict[str, str]:
        """Returns the name of the first device of each backend, but for software OpenGL."""
        listings = json.loads(self.call("devices", "--json", "--out", folder))
        return {
            each["backend"]: each["name"]
            for each in listings
            if each["available"] and each["device"] == 0 and not each["software"]
        }

    def fast_variants(self, algorithm: str) -> list[tuple[str, str]]:
        """As backend and name."""
        listing = json.loads(self.call("list", algorithm, "--json"))
        return [
            (variant["backend"], variant["name"])
            for variant in listing[0]["variants"]
            if variant["name"] in ("tuned", "half")
        ]

    def solve(self, flags: list[object], scratch: Path) -> tuple[dict[str, Any], Array]:
        """Returns the result rows by stage, and the answer."""
        output = scratch / "answer.npy"
        rows = json.loads(self.call("run", *flags, "--json", "-o", output))
        return {row["stage"]: row for row in rows}, np.load(output)


def save_problem(problem: Problem, scratch: Path) -> list[object]:
    """Returns the arguments of `run` that pose it."""
    flags: list[object] = [problem.algorithm]
    for name, values in problem.inputs.items():
        if values.dtype.names is None:
            path = scratch / f"{name}.npy"
            np.save(path, values)
        else:
            path = scratch / f"{name}.csv"
            np.savetxt(path, values, delimiter=",", header=",".join(values.dtype.names))
        flags += [f"--{name}", path]
    for name, value in problem.flags.items():
        flags += [f"--{name}", value]
    return flags
