"""LEAP's cone-beam projector and its FDK, on PyTorch's tensors so that they stay on the GPU."""

from collections.abc import Callable, Iterator
from typing import Any

import leapctype
import numpy as np
import torch

from ..contest import AbsentError, Contest, Rival, Setup
from ..problems import ct
from .pytorch import gpu_of

NOTE = "its projectors integrate each voxel's footprint, which is more work than sampling"


def model_of(geometry: ct.Geometry) -> Any:
    model = leapctype.tomographicModels()
    pixel = geometry.pixel
    middle_row = (geometry.rows - 1) / 2 - geometry.offset_v / pixel
    middle_column = (geometry.columns - 1) / 2 - geometry.offset_u / pixel
    degrees = np.linspace(0, 360, geometry.views, endpoint=False, dtype=np.float32)
    detector = (geometry.rows, geometry.columns, pixel, pixel, middle_row, middle_column)
    model.set_conebeam(geometry.views, *detector, degrees, ct.SOD, ct.SDD)
    model.set_volume(*geometry.size, geometry.voxel, geometry.voxel)
    return model


def rival(model: Any, work: Callable[[], Any], method: str = "", note: str = NOTE) -> Rival:
    def solve() -> Any:
        result = work()
        torch.cuda.synchronize()
        return result

    name = f"LEAP {model.version()}{method}"
    return Rival(name, solve, lambda result: result.cpu().numpy(), note=note)


def raycast(geometry: ct.Geometry) -> Contest:
    problem, model = ct.raycast(geometry), model_of(geometry)
    volume = torch.as_tensor(problem.inputs["volume"], device="cuda")
    scan = torch.zeros((geometry.views, geometry.rows, geometry.columns), device="cuda")
    return Contest(problem, [rival(model, lambda: model.project(scan, volume))], gpu_of("cuda"))


def fdk(geometry: ct.Geometry) -> Contest:
    problem, model = ct.fdk(geometry), model_of(geometry)
    scan = torch.as_tensor(problem.inputs["scan"], device="cuda")
    volume = torch.zeros(geometry.size[::-1], device="cuda")
    voxel_driven = model_of(geometry)
    voxel_driven.set_projector("VD")
    rivals = [
        rival(model, lambda: model.FBP(scan, volume)),
        rival(voxel_driven, lambda: voxel_driven.FBP(scan, volume), ", voxel-driven", note=""),
    ]
    return Contest(problem, rivals, gpu_of("cuda"))


def contests(setup: Setup) -> Iterator[Contest]:
    if not (setup.gpu and torch.cuda.is_available()):
        raise AbsentError("it is entered only on a GPU")
    yield raycast(ct.casting_geometries(setup)[-1])
    yield fdk(ct.fdk_geometries(setup)[-1])
