"""SimpleITK's demons with symmetric forces, on a pyramid, after matching the histograms."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import SimpleITK

from ..contest import Array, Contest, Problem, Rival, Setup
from ..problems import registration

# By dimensions: the iterations on each level, and the field's sigma. Of those tried, from 10 to 30
# and from 1 to 3, these had the least error.
ITERATIONS = {2: 10, 3: 30}
SIGMA = {2: 3.0, 3: 1.0}
LEAST_SIDE = 16


def shrunk(image: Any, factor: int) -> Any:
    if factor == 1:
        return image
    blurred = SimpleITK.SmoothingRecursiveGaussian(image, factor / 2)
    return SimpleITK.Shrink(blurred, [factor] * image.GetDimension())


def register(problem: Problem) -> Array:
    fixed, moving = (
        SimpleITK.GetImageFromArray(problem.inputs[name]) for name in ("fixed", "moving")
    )
    moving = SimpleITK.HistogramMatching(moving, fixed, 1024, 7, False)
    demons = SimpleITK.FastSymmetricForcesDemonsRegistrationFilter()
    demons.SetNumberOfIterations(ITERATIONS[fixed.GetDimension()])
    demons.SetStandardDeviations(SIGMA[fixed.GetDimension()])
    field = SimpleITK.Image(fixed.GetSize(), SimpleITK.sitkVectorFloat64)
    for level in range(min(int(np.log2(min(fixed.GetSize()) / LEAST_SIDE)), 3), -1, -1):
        small = shrunk(fixed, 2**level)
        field = SimpleITK.Resample(field, small, useNearestNeighborExtrapolator=True)
        field = demons.Execute(small, shrunk(moving, 2**level), field)
    return np.asarray(SimpleITK.GetArrayFromImage(field))


def enter(problem: Problem) -> Contest:
    name = f"SimpleITK {SimpleITK.Version.VersionString()}, demons"
    return Contest(problem, [Rival(name, lambda: register(problem))])


def contests(setup: Setup) -> Iterator[Contest]:
    shapes: list[tuple[int, ...]] = [setup.pick((96, 80), (1024, 1024), (1024, 1024))]
    shapes.append((setup.pick(32, 96, 128),) * 3)
    for shape in shapes:
        for uneven in (False, True):
            yield enter(registration.problem(shape, uneven=uneven))
