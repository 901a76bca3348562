"""A user's script for FDK with ASTRA: python astra_fdk.py FOLDER VOXELS VOXEL_MM OUTPUT."""

import os
import sys
from pathlib import Path

import astra
import numpy as np
import tifffile


def main(folder: Path, side: int, voxel_mm: float, output: Path) -> None:
    flat = tifffile.imread(folder / "flat.tif").astype(np.float32)
    paths = sorted(folder.glob("scan/*.tif"))
    rows, columns = flat.shape
    scan = np.empty((rows, len(paths), columns), np.float32)
    for view, path in enumerate(paths):
        scan[:, view] = np.log(flat / tifffile.imread(path))

    volume = np.zeros((side, side, side), np.float32)
    grid = astra.create_vol_geom(side, side, side, *[-side * voxel_mm / 2, side * voxel_mm / 2] * 3)
    rays = astra.create_proj_geom("cone_vec", rows, columns, np.load(folder / "vectors.npy"))
    settings = astra.astra_dict("FDK_CUDA")
    settings["ProjectionDataId"] = astra.data3d.link("-sino", rays, scan)
    settings["ReconstructionDataId"] = astra.data3d.link("-vol", grid, volume)
    astra.algorithm.run(astra.algorithm.create(settings))

    with output.open("wb") as file:
        np.save(file, volume)
        file.flush()
        os.fsync(file.fileno())


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))
