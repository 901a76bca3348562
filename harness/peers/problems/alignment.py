"""Clouds of Gaussian blobs, which can be drawn in any pose without interpolating."""

from dataclasses import dataclass

import numpy as np

from ..contest import Array, Problem, Setup

RING_SAMPLES = 256
BLOBS = 40


@dataclass(frozen=True)
class Search:
    side: int
    rings: int
    shifts: int  # along each axis
    references: int
    particles: int

    @property
    def offsets(self) -> Array:
        return np.arange(self.shifts) - self.shifts // 2


def search_for(setup: Setup) -> Search:
    return setup.pick(
        Search(48, 20, 3, 10, 8), Search(210, 100, 10, 800, 8), Search(210, 100, 10, 800, 64)
    )


def draw(blobs: Array, side: int) -> Array:
    """Their places are x + iy, from the centre pixel."""
    pixels = np.arange(side)[:, None] - side // 2
    across, down = (np.exp(-(((pixels - at) * 30 / side) ** 2)) for at in (blobs.real, blobs.imag))
    return np.asarray(down @ across.T, np.float32)


def problem(search: Search) -> Problem:
    """A match is right if its reference and mirror are, and its angle is within 2°."""
    random = np.random.default_rng(1)
    shape = (search.references, BLOBS)
    radii = 0.85 * search.rings * np.sqrt(random.random(shape))
    clouds = radii * np.exp(2j * np.pi * random.random(shape))

    count = search.particles
    chosen = random.integers(search.references, size=count)
    mirrored = random.integers(2, size=count)
    angles = random.uniform(0, 360, count)
    centres = random.choice(search.offsets, count) + 1j * random.choice(search.offsets, count)
    flipped = np.where(mirrored[:, None], -clouds[chosen].conj(), clouds[chosen])
    posed = flipped * np.exp(1j * np.radians(angles))[:, None] + centres[:, None]
    particles = np.stack([draw(blobs, search.side) for blobs in posed])
    particles += particles.std() * random.standard_normal(particles.shape, np.float32)

    def share_wrong(table: Array) -> float:
        _, reference, mirror, angle = table.T[:4]
        near = np.abs((angle - angles + 180) % 360 - 180) < 2
        return float(1 - np.mean((reference == chosen) & (mirror == mirrored) & near))

    references = np.stack([draw(blobs, search.side) for blobs in clouds])
    return Problem(
        algorithm="align",
        title=f"alignment: {count} particles of {search.side}x{search.side}, "
        f"{search.shifts**2} shifts, {search.references} references",
        inputs={"particles": particles, "references": references},
        flags={
            "shifts": search.shifts,
            "rings": search.rings,
            "ring-samples": RING_SAMPLES,
            "contrast": "same",
            "reference-scale": 1,
        },
        measure="share of wrong matches",
        error_of=share_wrong,
        limit=0.02,
    )
