"""pygrappa's solvers. They take the calibration block apart from the k-space."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version

import pygrappa

from ..contest import Contest, Rival, Setup
from ..problems import mri

# Of kernels from 5x5 to 7x5 and regularizations from 0.001 to 0.1, these had the least error.
KERNEL = (5, 5)
REGULARIZATION = 0.03


def contests(setup: Setup) -> Iterator[Contest]:
    problem = mri.problem(setup.pick(64, 256, 256), coils=setup.pick(8, 8, 32))
    kspace = problem.inputs["kspace"].astype(complex)  # cgrappa takes nothing else
    block = kspace[:, mri.calibration_block(kspace.shape[1])]
    rivals = [
        Rival(
            f"pygrappa {version('pygrappa')}, {solver.__name__}",
            partial(solver, kspace, block, KERNEL, coil_axis=0, lamda=REGULARIZATION),
        )
        for solver in (pygrappa.cgrappa, pygrappa.mdgrappa)
    ]
    yield Contest(problem, rivals)
