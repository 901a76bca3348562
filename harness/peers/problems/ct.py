"""Soft balls, whose line integrals have a closed form. Lengths are in mm."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..contest import Array, Problem, Setup, relative_error

SOD = 750.0
SDD = 1200.0
WIDTH = 256.0  # of the volume
ALL = slice(None)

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
    offset_u: float = 0
    offset_v: float = 0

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
        middle = (SOD - SDD) * out + self.offset_u * u + self.offset_v * v
        return np.stack([SOD * out, middle, self.pixel * u, self.pixel * v], axis=1)

    def flags(self) -> dict[str, object]:
        lengths = {"sod": SOD, "sdd": SDD, "voxel": self.voxel, "pixel": self.pixel}
        offsets = {"offset-u": self.offset_u, "offset-v": self.offset_v}
        return {**lengths, **(offsets if self.is_offset() else {})}

    def is_offset(self) -> bool:
        return (self.offset_u, self.offset_v) != (0, 0)

    def title(self) -> str:
        offsets = ", with detector offsets" if self.is_offset() else ""
        return f"{self.views} views of {self.columns}x{self.rows}, {sides(self.size)}{offsets}"


def casting_geometries(setup: Setup) -> tuple[Geometry, Geometry]:
    n = setup.pick(64, 256, 512)
    return with_and_without_offsets(Geometry((n, n, n), 2 * n, 2 * n, 400 * n // 512, 369))


def fdk_geometries(setup: Setup) -> tuple[Geometry, Geometry]:
    n = setup.pick(64, 256, 512)
    return with_and_without_offsets(Geometry((n, n, n), 2 * n, 2 * n, 414 * n // 512, 614))


def with_and_without_offsets(geometry: Geometry) -> tuple[Geometry, Geometry]:
    """A real detector is never centred, which breaks the scan's symmetry about z = 0."""
    return geometry, replace(geometry, offset_u=0.7, offset_v=1.3)


def sides(size: tuple[int, ...]) -> str:
    return "x".join(map(str, size))


def centred(count: int) -> Array:
    return np.arange(count) - (count - 1) / 2


def volume_of(geometry: Geometry, slices: slice = ALL) -> Array:
    x, y, z = (geometry.voxel * centred(side) for side in geometry.size)
    z = z[slices]
    volume = np.zeros((len(z), len(y), len(x)), np.float32)
    for (cx, cy, cz), radius, peak in BALLS:
        in_plane = (x - cx) ** 2 + (y[:, None] - cy) ** 2
        for image, height in zip(volume, z - cz, strict=True):
            image += peak * np.maximum(1 - (in_plane + height**2) / radius**2, 0)
    return volume


def scan_of(geometry: Geometry) -> Array:
    """A chord of half-length h adds 4 · peak · h³ / (3 · radius²)."""
    j, i = centred(geometry.columns), centred(geometry.rows)[:, None]
    across, up = geometry.pixel * j + geometry.offset_u, geometry.pixel * i + geometry.offset_v
    ray_squares = SDD**2 + across**2 + up**2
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


def fdk_from_files(
    geometry: Geometry, folder: Path, save: Callable[[Path, Array], object]
) -> Problem:
    """Writes 16-bit counts and a flat field into the folder. Every 16th slice is scored."""
    (folder / "scan").mkdir()
    shading = np.linspace(0.8, 1, geometry.columns) * np.linspace(1, 0.9, geometry.rows)[:, None]
    flat = np.round(60000 * shading).astype(np.float32)
    save(folder / "flat.tif", flat.astype(np.uint16))
    for view, image in enumerate(scan_of(geometry)):
        save(folder / f"scan/view{view:04}.tif", np.round(flat * np.exp(-image)).astype(np.uint16))

    scored = slice(8, None, 16)
    truth = volume_of(geometry, scored)
    return Problem(
        algorithm="fdk",
        title=f"FDK from TIFFs and a flat field to a .npy: {geometry.title()}",
        inputs={},
        flags=geometry.flags()
        | {"size": sides(geometry.size), "scan": folder / "scan", "flat": folder / "flat.tif"},
        measure="relative RMS",
        error_of=lambda volume: relative_error(volume[scored], truth),
        limit=0.2,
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
