"""Traps at random places, and the light that a hologram sends to each. Lengths are in µm."""

from dataclasses import dataclass

import numpy as np

from ..contest import Array, Problem, Setup

PITCH = 19.0
WAVELENGTH = 0.532
FOCAL_LENGTH = 5200.0
ITERATIONS = 30


@dataclass(frozen=True)
class Bench:
    side: int  # of the modulator, in pixels
    traps: Array  # with the fields x, y and z

    def phasors(self, axis: str) -> Array:
        """exp(iΔ) as [pixel][trap], for the part of Δ that depends on that axis."""
        place = PITCH * (np.arange(self.side)[:, None] - (self.side - 1) / 2)
        tilt = 2 * place * self.traps[axis]
        lens = place**2 * self.traps["z"] / FOCAL_LENGTH
        return np.asarray(np.exp(1j * np.pi * (tilt + lens) / (WAVELENGTH * FOCAL_LENGTH)))

    def shortfall(self, phase: Array) -> float:
        light = np.exp(1j * phase.reshape(self.side, self.side))
        fields = (light @ self.phasors("x").conj() * self.phasors("y").conj()).sum(axis=0)
        powers = np.abs(fields / light.size) ** 2
        uniformity = 1 - np.ptp(powers) / (powers.max() + powers.min())
        return float(1 - powers.sum() * uniformity)

    def problem(self) -> Problem:
        return Problem(
            algorithm="hologram",
            title=f"{ITERATIONS} GSW iterations: {len(self.traps)} traps, {self.side}x{self.side}",
            inputs={"traps": self.traps},
            flags={
                "slm": self.side,
                "pitch": PITCH,
                "wavelength": WAVELENGTH,
                "focal-length": FOCAL_LENGTH,
                "iterations": ITERATIONS,
            },
            measure="shortfall of efficiency · uniformity from 1",
            error_of=self.shortfall,
            limit=0.3,
        )


def bench_for(setup: Setup) -> Bench:
    side, count = setup.pick((96, 8), (768, 100), (768, 1000))
    random = np.random.default_rng(1)
    traps = np.zeros(count, [(axis, float) for axis in "xyz"])
    for axis, reach in (("x", 40), ("y", 40), ("z", 10)):
        traps[axis] = random.uniform(-reach, reach, count)
    return Bench(side, traps)
