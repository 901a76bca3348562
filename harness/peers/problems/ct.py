"""Soft balls, whose line integrals have a closed form. Lengths are in mm."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ..contest import Array, Problem, relative_error

SOD = 750.0
SDD = 1200.0
WIDTH = 256.0  # of the volume

# Centre, radius and peak. The density falls from that peak as 1 - (r / radius)².
BALLS = (
    ((0, 0, 0), 80, 0.02),
    ((45, -20, 15), 25, 0.03),
    ((-30, 60, -25), 35, 0.01),
)


@dataclass(frozen=True)
class Geometry:
    size: tuple[int, int, int]  # x first
    columns: int
    rows: int
    views: int
    detector_width: float

    @property
    def voxel(self) -> float:
        return WIDTH / self.size[0]

    @property
    def pixel(self) -> float:
        return self.detector_width / self.columns

    def vectors(self) -> Array:
        """For each view, the source, the detector's centre, and a pixel's steps along u and v."""
        angles = 2 * np.pi * np.arange(self.views) / self.views
        zeros = np.zeros(self.views)
        out = np.stack([np.sin(angles), -np.cos(angles), zeros], axis=1)
        u = np.stack([np.cos(angles), np.sin(angles), zeros], axis=1)
        v = np.stack([zeros, zeros, zeros + 1], axis=1)
        return np.stack([SOD * out, (SOD - SDD) * out, self.pixel * u, self.pixel * v], axis=1)

    def flags(self) -> dict[str, object]:
        return {"sod": SOD, "sdd": SDD, "voxel": self.voxel, "pixel": self.pixel}

    def title(self) -> str:
        return f"{self.views} views of {self.columns}x{self.rows}, {sides(self.size)}"


def sides(size: tuple[int, ...]) -> str:
    return "x".join(map(str, size))


def centred(count: int) -> Array:
    return np.arange(count) - (count - 1) / 2


def volume_of(geometry: Geometry) -> Array:
    x, y, z = (geometry.voxel * centred(side) for side in geometry.size)
    volume = np.zeros(geometry.size[::-1], np.float32)
    for (cx, cy, cz), radius, peak in BALLS:
        in_plane = (x - cx) ** 2 + (y[:, None] - cy) ** 2
        for image, height in zip(volume, z - cz, strict=True):
            image += peak * np.maximum(1 - (in_plane + height**2) / radius**2, 0)
    return volume


def scan_of(geometry: Geometry) -> Array:
    """A chord of half-length h adds 4 · peak · h³ / (3 · radius²)."""
    j, i = centred(geometry.columns), centred(geometry.rows)[:, None]
    ray_squares = SDD**2 + geometry.pixel**2 * (i**2 + j**2)
    scan = np.zeros((geometry.views, geometry.rows, geometry.columns), np.float32)

    def draw(image: Array, vectors: Array) -> None:
        source, middle, u, v = vectors
        for centre, radius, peak in BALLS:
            to_ball = centre - source
            along = to_ball @ (middle - source) + (to_ball @ u) * j + (to_ball @ v) * i
            squares = np.maximum(radius**2 - to_ball @ to_ball + along**2 / ray_squares, 0)
            image += 4 * peak / (3 * radius**2) * squares * np.sqrt(squares)

    with ThreadPoolExecutor() as threads:
        list(threads.map(draw, scan, geometry.vectors()))
    return scan


def roughened(values: Array) -> Array:
    """With a faint texture, so that no program is timed on zeros."""
    values += 1e-5 * values.max() * np.random.default_rng(1).random(values.shape[1:], np.float32)
    return values


def raycast(geometry: Geometry) -> Problem:
    truth = scan_of(geometry)
    detector = sides((geometry.columns, geometry.rows))
    return Problem(
        algorithm="raycast",
        title=f"ray casting by slices: {geometry.title()}",
        inputs={"volume": roughened(volume_of(geometry))},
        flags=geometry.flags()
        | {"detector": detector, "projections": geometry.views, "sampling": "slices"},
        measure="relative RMS",
        error_of=lambda scan: relative_error(scan, truth),
        limit=0.02,
    )


def fdk(geometry: Geometry) -> Problem:
    truth = volume_of(geometry)
    return Problem(
        algorithm="fdk",
        title=f"FDK: {geometry.title()}",
        inputs={"scan": roughened(scan_of(geometry))},
        flags=geometry.flags() | {"size": sides(geometry.size)},
        measure="relative RMS",
        error_of=lambda volume: relative_error(volume, truth),
        limit=0.2,  # A mirrored volume has 0.4.
    )


def sart(geometry: Geometry) -> Problem:
    truth = volume_of(geometry)
    return Problem(
        algorithm="sart",
        title=f"one SART iteration: {geometry.title()}",
        inputs={"scan": roughened(scan_of(geometry))},
        flags=geometry.flags()
        | {"size": sides(geometry.size), "iterations": 1, "relaxation": 0.5, "step": 0.3},
        measure="relative RMS",
        error_of=lambda volume: relative_error(volume, truth),
        limit=0.3,
    )
