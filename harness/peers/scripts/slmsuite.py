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
from slmsuite.holography.algorithms import CompressedSpotHologram, _spots

from ..contest import AbsentError, Contest, Gpu, Rival, Setup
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

    def reset() -> None:
        hologram.reset(reset_phase=False)
        hologram.reset_phase(start)

    def solve() -> Any:
        hologram.optimize("WGS-Leonardo", ITERATIONS, verbose=False, feedback_exponent=1)
        return float(hologram.phase[0, 0])  # which waits for a GPU

    way = "its CUDA kernel" if hologram.cuda else "matrix products"
    name = f"slmsuite {slmsuite.__version__}, {way}"
    return Rival(name, solve, lambda _: hologram.get_phase(), reset=reset)


def contests(setup: Setup) -> Iterator[Contest]:
    logging.disable(logging.WARNING)  # With many traps it would warn in every iteration.
    on_gpu = importlib.util.find_spec("cupy") is not None
    if on_gpu and not setup.gpu:
        raise AbsentError("with CuPy it takes the GPU, where Triptych cannot run")
    bench = bench_for(setup)
    # Beyond this many traps, its matrix products would make all their phasors again in each pass.
    # At full scale, keeping them all takes 4.7 GB.
    _spots.N_BATCH_MAX = len(bench.traps)
    rivals = [rival(bench, own_kernel=False)]
    if on_gpu:
        rivals.append(rival(bench, own_kernel=True))
    yield Contest(bench.problem(), rivals, Gpu.of_cupy() if on_gpu else None)
