"""Times calls from Python against the stage `compute`, on a GPU with CuPy or PyTorch.

Run it with the name of the library: python examples/call_times.py torch
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import triptych

SECONDS = 2


class Gpu:
    def __init__(self, library: str) -> None:
        module = importlib.import_module(library)
        is_cupy = library == "cupy"
        self.upload = module.asarray if is_cupy else lambda it: module.as_tensor(it, device="cuda")
        self.finish = module.cuda.Device().synchronize if is_cupy else module.cuda.synchronize

    def median_ms(self, call: Callable[[], object]) -> float:
        """Of a call on an idle GPU, until its result is there."""
        samples: list[float] = []
        end = time.perf_counter() + SECONDS
        while len(samples) < 10 or time.perf_counter() < end:
            self.finish()
            start = time.perf_counter()
            call()
            self.finish()
            samples.append(1e3 * (time.perf_counter() - start))
        return statistics.median(samples)

    def in_a_row_ms(self, call: Callable[[], object], times: int = 10_000) -> float:
        """Of calls that follow each other without waiting."""
        self.finish()
        start = time.perf_counter()
        for _ in range(times):
            call()
        self.finish()
        return 1e3 * (time.perf_counter() - start) / times


def compute_ms(plan: triptych.Plan) -> float:
    return statistics.median(plan.stages()["compute"] for _ in range(21))


def show(what: str, ms: float, compute: float) -> None:
    beyond = f"{1e3 * (ms - compute):+.1f} µs, {100 * (ms / compute - 1):+.1f} %"
    print(f"{what:<40} {ms:9.4f} ms; compute {compute:.4f} ms; {beyond}")


def time_fdk(gpu: Gpu) -> None:
    geometry: dict[str, Any] = {"size": 512, "voxel": 0.5, "sod": 750, "sdd": 1200, "pixel": 0.6}
    scan = gpu.upload(triptych.raycast(**geometry, detector=1024, projections=414))
    with triptych.plan("fdk", scan, **geometry) as plan:
        compute = compute_ms(plan)
        show("fdk, a plan's call", gpu.median_ms(lambda: plan(scan)), compute)
    show("fdk, the function", gpu.median_ms(lambda: triptych.fdk(scan, **geometry)), compute)


def time_hologram(gpu: Gpu) -> None:
    turns = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    traps = 20 * np.column_stack([np.cos(turns), np.sin(turns)])
    out = gpu.upload(np.zeros((768, 768), np.float32))
    named = {"x": traps[:, 0], "y": traps[:, 1]}
    with triptych.plan("hologram", named, iterations=5) as plan:
        plan(traps, out=out)
        compute = compute_ms(plan)
        show("hologram, a plan's call", gpu.median_ms(lambda: plan(traps, out=out)), compute)
        ms = gpu.in_a_row_ms(lambda: plan(traps, out=out))
        show(f"hologram, {1e3 / ms:.0f} calls a second", ms, compute)
        show("hologram, from named columns", gpu.in_a_row_ms(lambda: plan(named, out=out)), compute)


def time_morphon(gpu: Gpu) -> None:
    fixed = np.random.default_rng(1).random((1024, 1024), np.float32)
    images = gpu.upload(fixed), gpu.upload(np.roll(fixed, 1, axis=1))
    with triptych.plan("morphon", *images) as plan:
        show("morphon, a plan's call", gpu.median_ms(lambda: plan(*images)), compute_ms(plan))


def time_increment(gpu: Gpu) -> None:
    image = gpu.upload(np.eye(64, dtype=np.float32))
    with triptych.plan("increment", image) as plan:
        compute = compute_ms(plan)
        show("increment, a plan's call", gpu.median_ms(lambda: plan(image)), compute)


def main() -> None:
    gpu = Gpu(sys.argv[1])
    print(triptych.devices()["cuda"], "with", sys.argv[1])
    for measure in (time_fdk, time_hologram, time_morphon, time_increment):
        measure(gpu)


if __name__ == "__main__":
    main()
