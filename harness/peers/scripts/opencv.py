"""OpenCV's DIS optical flow, and its pyramids."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..contest import Array, Contest, Problem, Rival, Setup, relative_error
from ..problems import registration

NAME = f"OpenCV {cv2.__version__}"
BANDS = 3


def in_8_bits(image: Array) -> Array:
    return np.asarray(np.clip(128 + 32 * (image - image.mean()) / image.std(), 0, 255), np.uint8)


def optical_flow(problem: Problem) -> Contest:
    """Its best preset stops at half the resolution, so it is also run to the full one."""
    fixed, moving = (in_8_bits(problem.inputs[name]) for name in ("fixed", "moving"))

    def rival(name: str, finest_level: int) -> Rival:
        flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        flow.setFinestScale(finest_level)
        return Rival(f"{NAME}, {name}", lambda: flow.calc(fixed, moving, None))

    return Contest(problem, [rival("DIS", 1), rival("DIS at full size", 0)])


def pyramids(side: int, count: int) -> Contest:
    """Each frame is split into bands and put together again, as `motion --noise 0` does."""
    frames = np.random.default_rng(1).random((count, side, side), np.float32)
    rebuilt = np.empty_like(frames)
    levels, bands, expanded = (
        [np.empty((side >> level,) * 2, np.float32) for level in range(BANDS + 1)] for _ in range(3)
    )

    def solve() -> Array:
        for frame, result in zip(frames, rebuilt, strict=True):
            levels[0] = frame
            for k in range(BANDS):
                cv2.pyrDown(levels[k], levels[k + 1])
                cv2.subtract(levels[k], cv2.pyrUp(levels[k + 1], expanded[k]), bands[k])
            levels[0] = result
            for k in reversed(range(BANDS)):
                cv2.add(cv2.pyrUp(levels[k + 1], expanded[k]), bands[k], levels[k])
        return rebuilt

    problem = Problem(
        algorithm="motion",
        title=f"Laplace pyramids, built and rebuilt: {count} frames of {side}x{side}",
        inputs={"frames": frames},
        flags={"noise": 0},
        measure="relative RMS",
        error_of=lambda found: relative_error(found, frames),
        limit=1e-6,
    )
    return Contest(problem, [Rival(NAME, solve)])


def contests(setup: Setup) -> Iterator[Contest]:
    shape = setup.pick((96, 80), (1024, 1024), (1024, 1024))
    for uneven in (False, True):
        problem = registration.problem(shape, uneven=uneven)
        yield optical_flow(problem)
    # The Morphon's defaults are for harder warps. With the least work, it still errs less than DIS.
    title = f"{problem.title}, with 1 compact iteration for Triptych"
    yield optical_flow(replace(problem, title=title, flags={"iterations": 1, "method": "compact"}))
    yield pyramids(setup.pick(64, 960, 960), 16)
