"""Ellipses in a ring of coils, with noise, of whose k-space only some lines are kept."""

import numpy as np

from ..contest import Array, Problem, relative_error

ACCELERATION = 4
CALIBRATION_LINES = 24
REGULARIZATION = 0.0005
NOISE = 0.003  # in each coil's image, where the brightest tissue is 1

# Centre as x + iy, half-axes and brightness, in an image that runs from -1 to 1.
ELLIPSES = (
    (0, 0.72, 0.9, 1),
    (0, 0.66, 0.84, -0.5),
    (0.22 - 0.05j, 0.12, 0.33, -0.3),
    (-0.25, 0.17, 0.4, -0.3),
    (0.4j, 0.2, 0.2, 0.2),
    (-0.6j, 0.05, 0.03, 0.4),
)


def calibration_block(side: int) -> slice:
    first = (side - CALIBRATION_LINES) // 2
    return slice(first, first + CALIBRATION_LINES)


def image_of(kspace: Array) -> Array:
    return np.asarray(np.linalg.norm(np.fft.ifft2(kspace), axis=0))


def whole_kspace(side: int, coils: int) -> Array:
    x = np.linspace(-1, 1, side)
    places = x + 1j * x[:, None]
    tissue = sum(
        value * (np.hypot((places - at).real / wide, (places - at).imag / high) < 1)
        for at, wide, high, value in ELLIPSES
    )
    wires = 1.2 * np.exp(2j * np.pi * np.arange(coils) / coils)
    senses = 1 / (places - wires[:, None, None])  # the field of a long wire
    senses /= np.linalg.norm(senses, axis=0)
    noise = np.random.default_rng(1).standard_normal((2, *senses.shape))
    images = tissue * senses + NOISE * (noise[0] + 1j * noise[1])
    spectra = np.fft.fft2(np.fft.ifftshift(images, axes=(1, 2)))
    return np.asarray(np.fft.fftshift(spectra, axes=(1, 2)), np.complex64)


def problem(side: int, coils: int) -> Problem:
    """An answer is wrong if it is no better than leaving the gaps empty."""
    whole = whole_kspace(side, coils)
    truth = image_of(whole)
    acquired = np.arange(side) % ACCELERATION == 0
    acquired[calibration_block(side)] = True
    kspace = whole * acquired[:, None]
    return Problem(
        algorithm="grappa",
        title=f"GRAPPA: {coils} coils, {side}x{side}, R = {ACCELERATION}",
        inputs={"kspace": kspace},
        flags={"weights": "lattice", "kernel": "5x4", "regularization": REGULARIZATION},
        measure="relative RMS of the image",
        error_of=lambda filled: relative_error(image_of(filled), truth),
        limit=0.99 * relative_error(image_of(kspace), truth),
    )
