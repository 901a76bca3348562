"""The ASTRA Toolbox's cone-beam operators, on CuPy's arrays so that the data stays on the GPU."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import astra
import astra.experimental
import cupy
import numpy as np

from ..contest import AbsentError, Array, Contest, Gpu, Rival, Setup
from ..problems import ct

NAME = f"ASTRA {astra.__version__}"


def finish() -> None:
    cupy.cuda.Device().synchronize()


class Views:
    """ASTRA's objects for a volume and some views of it. It keeps a scan as [v][view][u]."""

    def __init__(self, geometry: ct.Geometry, vectors: Array, volume: Any, scan: Any) -> None:
        x, y, z = geometry.size
        faces = [sign * side * geometry.voxel / 2 for side in (x, y, z) for sign in (-1, 1)]
        grid = astra.create_vol_geom(y, x, z, *faces)
        rays = astra.create_proj_geom(
            "cone_vec", geometry.rows, geometry.columns, vectors.reshape(-1, 12)
        )
        self.projector = astra.create_projector("cuda3d", rays, grid)
        self.volume_id = astra.data3d.link("-vol", grid, volume)
        self.scan_id = astra.data3d.link("-sino", rays, scan)

    def project(self) -> None:
        finish()
        astra.experimental.do_composite_FP(self.projector, [self.volume_id], [self.scan_id])
        finish()

    def add(self, operation: Any) -> None:
        finish()
        operation(self.projector, self.volume_id, self.scan_id)
        finish()


def empty_volume(geometry: ct.Geometry) -> Any:
    return cupy.zeros(geometry.size[::-1], np.float32)


def raycast(geometry: ct.Geometry) -> Contest:
    problem = ct.raycast(geometry)
    scan = cupy.zeros((geometry.rows, geometry.views, geometry.columns), np.float32)
    views = Views(geometry, geometry.vectors(), cupy.asarray(problem.inputs["volume"]), scan)
    rival = Rival(NAME, views.project, lambda _: scan.get().swapaxes(0, 1))
    return Contest(problem, [rival], Gpu.of_cupy())


def fdk(geometry: ct.Geometry) -> Contest:
    problem = ct.fdk(geometry)
    measured = cupy.asarray(problem.inputs["scan"]).swapaxes(0, 1)
    scan = cupy.zeros(measured.shape, np.float32)
    volume = empty_volume(geometry)
    views = Views(geometry, geometry.vectors(), volume, scan)

    def reset() -> None:
        scan[...] = measured  # which ASTRA may filter in place
        volume.fill(0)
        finish()

    solve = partial(views.add, astra.experimental.accumulate_FDK)
    return Contest(
        problem, [Rival(NAME, solve, lambda _: volume.get(), reset=reset)], Gpu.of_cupy()
    )


def sart(geometry: ct.Geometry) -> Contest:
    """ASTRA has no SART in 3D, so this is a loop over its operators."""
    problem = ct.sart(geometry)
    measured = cupy.asarray(problem.inputs["scan"])[:, :, None]
    volume = empty_volume(geometry)
    image = cupy.ones_like(measured[0])
    views = [Views(geometry, each, volume, image) for each in geometry.vectors()]

    views[0].add(astra.experimental.accumulate_BP)
    gain = float(volume[tuple(side // 2 for side in volume.shape)])
    volume.fill(1)
    weights = []
    for view in views:
        view.project()  # each ray's length
        weights.append(0.5 / gain / cupy.maximum(image, geometry.voxel))
    golden_order = np.argsort(np.arange(geometry.views) * (np.sqrt(5) - 1) / 2 % 1)

    def solve() -> None:
        volume.fill(0)
        for k in golden_order.tolist():
            views[k].project()
            cupy.multiply(measured[k] - image, weights[k], out=image)
            views[k].add(astra.experimental.accumulate_BP)

    rival = Rival(f"{NAME}, in a loop", solve, lambda _: volume.get())
    return Contest(problem, [rival], Gpu.of_cupy())


def contests(setup: Setup) -> Iterator[Contest]:
    if not (setup.gpu and astra.use_cuda()):
        raise AbsentError("its cone-beam operators need CUDA")
    n = setup.pick(64, 256, 512)
    for enter, geometry in (
        *((raycast, each) for each in ct.casting_geometries(setup)),
        *((fdk, each) for each in ct.fdk_geometries(setup)),
        (sart, ct.Geometry((n, n, 350 * n // 512), n // 2, n // 4, 228, 614)),
    ):
        yield enter(geometry)
        astra.data3d.clear()
        astra.projector3d.clear()
        cupy.get_default_memory_pool().free_all_blocks()
