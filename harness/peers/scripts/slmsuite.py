"""slmsuite's GSW for traps in 3D, with a simulated modulator. It takes the GPU if it has CuPy."""

import importlib.util
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import slmsuite
from slmsuite.hardware.cameras.simulated import SimulatedCamera
from slmsuite.hardware.cameraslms import FourierSLM
from slmsuite.hardware.slms.simulated import SimulatedSLM
from slmsuite.holography.algorithms import CompressedSpotHologram

from ..contest import Contest, Rival, Setup
from ..problems.holograms import FOCAL_LENGTH, ITERATIONS, PITCH, WAVELENGTH, Bench, bench_for


def rival(bench: Bench, *, own_kernel: bool) -> Rival:
    modulator = SimulatedSLM((bench.side,) * 2, pitch_um=(PITCH, PITCH), wav_um=WAVELENGTH)
    # Two angles, and a lens's power in wavelengths.
    traps = np.stack([bench.traps["x"], bench.traps["y"], bench.traps["z"]]) / FOCAL_LENGTH
    traps[2] *= WAVELENGTH / FOCAL_LENGTH
    hologram = CompressedSpotHologram(
        traps, cameraslm=FourierSLM(SimulatedCamera(modulator), modulator), cuda=own_kernel
    )
    start = np.random.default_rng(1).uniform(-np.pi, np.pi, (bench.side, bench.side))

    def solve() -> Any:
        hologram.reset(reset_phase=False)
        hologram.reset_phase(start)
        hologram.optimize("WGS-Leonardo", ITERATIONS, verbose=False, feedback_exponent=1)
        return float(hologram.phase[0, 0])  # which waits for a GPU

    way = "its CUDA kernel" if own_kernel else "stored phasors"
    return Rival(f"slmsuite {slmsuite.__version__}, {way}", solve, lambda _: hologram.get_phase())


def contests(setup: Setup) -> Iterator[Contest]:
    logging.disable(logging.INFO)
    on_gpu = setup.gpu and importlib.util.find_spec("cupy") is not None
    bench = bench_for(setup)
    rivals = [rival(bench, own_kernel=False)]
    if on_gpu:
        rivals.append(rival(bench, own_kernel=True))
    yield Contest(bench.problem(), rivals, on_gpu)
