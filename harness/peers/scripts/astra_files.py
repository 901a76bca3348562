"""FDK from a folder of TIFFs to a .npy, by the script that a user of ASTRA would write."""

import sys
from collections.abc import Iterator
from pathlib import Path

import astra
import numpy as np
import tifffile

from ..contest import AbsentError, Contest, Setup, command_rival
from ..problems import ct

SCRIPT = Path(__file__).parents[1] / "programs/astra_fdk.py"


def contests(setup: Setup) -> Iterator[Contest]:
    if not (setup.gpu and astra.use_cuda()):
        raise AbsentError("its cone-beam operators need CUDA")
    n = setup.pick(128, 512, 1024)
    geometry = ct.Geometry((n, n, n), n, n, 800 * n // 1024, 614)
    problem = ct.fdk_from_files(geometry, setup.scratch, tifffile.imwrite)
    np.save(setup.scratch / "vectors.npy", geometry.vectors().reshape(-1, 12))
    output = setup.scratch / "volume.npy"
    arguments = [sys.executable, SCRIPT, setup.scratch, n, geometry.voxel, output]
    rival = command_rival(f"ASTRA {astra.__version__}, in a script", arguments, output)
    yield Contest(problem, [rival], output=output)
