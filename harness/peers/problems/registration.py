"""A cloudy texture under a smooth warp."""

import numpy as np
from scipy import ndimage

from ..contest import Array, Problem


def clouds(shape: tuple[int, ...], sigma: float, random: np.random.Generator) -> Array:
    """Noise that is blurred by that sigma, with a deviation of 1."""
    spectrum = ndimage.fourier_gaussian(np.fft.fftn(random.standard_normal(shape)), sigma)
    blurred = np.fft.ifftn(spectrum).real
    return np.asarray((blurred - blurred.mean()) / blurred.std(), np.float32)


def problem(shape: tuple[int, ...], *, uneven: bool) -> Problem:
    """A field is wrong if it is no better than none."""
    random = np.random.default_rng(1)
    side = max(shape)
    texture = sum(np.sqrt(sigma) * clouds(shape, sigma, random) for sigma in (1, 2, 4, 8))
    field = max(1, side / 256) * np.stack([clouds(shape, side / 8, random) for _ in shape])
    fixed = ndimage.map_coordinates(texture, np.indices(shape) + field, mode="nearest")
    moving = np.asarray(texture)
    if uneven:
        moving = moving * np.exp(0.2 * clouds(shape, side / 8, random))
        moving += 0.5 * fixed.std() * clouds(shape, side / 8, random)

    def noisy(image: Array) -> Array:
        return np.asarray(image + 0.02 * fixed.std() * random.standard_normal(shape), np.float32)

    border = 16 if len(shape) == 2 else 6
    inside = (slice(border, -border),) * len(shape)
    truth = np.moveaxis(field[::-1], 0, -1)

    def endpoint_error(found: Array) -> float:
        return float(np.linalg.norm(found - truth, axis=-1)[inside].mean())

    size = "x".join(map(str, shape[::-1]))
    return Problem(
        algorithm="morphon",
        title=f"registration: {size}" + (", uneven brightness" if uneven else ""),
        inputs={"fixed": noisy(fixed), "moving": noisy(moving)},
        flags={},
        measure="end-point error in pixels",
        error_of=endpoint_error,
        limit=0.99 * endpoint_error(np.zeros_like(truth)),
    )
