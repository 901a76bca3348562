"""cuCIM's two kinds of optical flow, on CuPy's arrays."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cucim
import cupy
from cucim.skimage.registration import optical_flow_ilk, optical_flow_tvl1

from ..contest import AbsentError, Array, Contest, Gpu, Problem, Rival, Setup
from ..problems import registration

# Of radii from 3 to 11 and attachments from 1 to 15, these had the least error on the image.
METHODS = {
    "iLK": partial(optical_flow_ilk, radius=5),
    "TV-L1": partial(optical_flow_tvl1, attachment=1),
}


def as_field(flow: Any) -> Array:
    """cuCIM has the components first, and the slowest axis first among them."""
    field: Array = cupy.moveaxis(flow[::-1], 0, -1).get()
    return field


def contest(problem: Problem) -> Contest:
    gpu = Gpu.of_cupy()
    fixed, moving = (gpu.upload(problem.inputs[name]) for name in ("fixed", "moving"))

    def solve(method: Any) -> Any:
        flow = method(fixed, moving)
        gpu.finish()
        return flow

    rivals = [
        Rival(f"cuCIM {cucim.__version__}, {name}", partial(solve, method), as_field)
        for name, method in METHODS.items()
    ]
    return Contest(problem, rivals, gpu)


def contests(setup: Setup) -> Iterator[Contest]:
    if not setup.gpu:
        raise AbsentError("it needs CUDA")
    yield contest(
        registration.problem(setup.pick((96, 80), (1024, 1024), (1024, 1024)), uneven=False)
    )
    yield contest(registration.problem((setup.pick(32, 64, 128),) * 3, uneven=False))
