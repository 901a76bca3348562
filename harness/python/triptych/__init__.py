"""Imaging algorithms as CUDA kernels, OpenGL shaders and OpenMP code, and their testbed.

Each algorithm is a function from arrays to arrays, such as `fdk` or `hologram`. `plan` sets one up
for many calls. `sweep`, `verify`, `reproduce`, `tune` and `load` return pandas tables.
"""

from ._arrays import Image as Image
from ._core import Failure as Failure
from ._core import Unsupported as Unsupported
from ._core import version as _version
from ._functions import *  # noqa: F403
from ._kernel import tune_kernel as tune_kernel
from ._messages import TriptychWarning as TriptychWarning
from ._modulator import Modulator as Modulator
from ._plan import Plan as Plan
from ._plan import plan as plan
from ._settings import variants as variants
from ._testbed import Tuning as Tuning
from ._testbed import devices as devices
from ._testbed import load as load
from ._testbed import report as report
from ._testbed import reproduce as reproduce
from ._testbed import sweep as sweep
from ._testbed import tune as tune
from ._testbed import verify as verify

__version__: str = _version

Failure.__module__ = Unsupported.__module__ = __name__  # as tracebacks show them
