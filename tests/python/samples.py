"""Small inputs for every algorithm, made in NumPy."""

import numpy as np

GEOMETRY = {"sod": 100, "sdd": 200, "pixel": 1}
BALL_DENSITY = 0.05


def ball_scan(radius=8.0, centre=(3.0, -2.0, 1.0), views=60, columns=64, rows=48):
    """The exact line integrals of a ball, in GEOMETRY."""
    turn = np.radians(360 * np.arange(views) / views)[:, None, None, None]
    outward = np.concatenate([np.cos(turn), np.sin(turn), 0 * turn], axis=-1)
    along = np.concatenate([-np.sin(turn), np.cos(turn), 0 * turn], axis=-1)
    u = (np.arange(columns) - (columns - 1) / 2)[:, None]
    v = (np.arange(rows) - (rows - 1) / 2)[:, None, None]
    rays = -GEOMETRY["sdd"] * outward + u * along + v * np.array([0, 0, 1])
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    misses = np.linalg.norm(np.cross(np.array(centre) - GEOMETRY["sod"] * outward, rays), axis=-1)
    return (2 * BALL_DENSITY * np.sqrt(np.maximum(radius**2 - misses**2, 0))).astype("float32")


def texture(shape, seed=0, shift=0.0):
    """Smooth noise of deviation 1, moved along x."""
    rng = np.random.default_rng(seed)
    frequencies = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij")
    window = np.exp(-sum(f**2 for f in frequencies) / 0.01 - 2j * np.pi * shift * frequencies[-1])
    image = np.fft.ifftn(np.fft.fftn(rng.normal(size=shape)) * window).real
    return (image / image.std()).astype("float32")


def noisy_frames(seed=0):
    noise = np.random.default_rng(seed).normal(0, 20, (5, 48, 56))
    return (1000 + 100 * texture((48, 56)) + noise).astype("uint16")


def undersampled_kspace(seed=0, every=2):
    y, x = np.mgrid[-1:1:48j, -1:1:48j]
    body = (x**2 + y**2 < 0.6) * (3 + texture((48, 48), seed))
    coils = [
        np.exp(-((x - c.real) ** 2) - (y - c.imag) ** 2 + 1j * c.real * y)
        for c in 1j ** np.arange(4)
    ]
    kspace = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(body * coils, (1, 2))), (1, 2))
    lines = np.arange(48)
    kspace[:, (lines % every != 0) & (abs(lines - 24) > 8)] = 0
    return kspace.astype("complex64")


def particles_and_references(seed=0):
    y, x = np.mgrid[-1:1:32j, -1:1:32j]
    references = np.stack([texture((32, 32), k) * np.exp(-6 * (x**2 + y**2)) for k in range(4)])
    noise = np.random.default_rng(seed).normal(0, 0.02, (6, 32, 32))
    return references[[2, 0, 3, 1, 1, 2]] + noise, references


def traps(seed=0):
    places = np.array([[-20, 10], [15, 5], [0, -25]]) + seed
    return {"x": places[:, 0], "y": places[:, 1]}


def matrices(views=3):
    """Parallel views along y, each moved by one more pixel."""
    return [[1, 0, 0, 8 + k, 0, 0, 1, 8, 0, 0, 0, 1] for k in range(views)]


def problems(seed=0):
    """For each algorithm, its main inputs and its other keywords. Only the inputs vary by seed."""
    particles, references = particles_and_references(seed)
    scan = (1 + seed) * ball_scan()
    moving = texture((64, 72), seed, shift=1.5)
    return {
        "raycast": ({"volume": texture((12, 14, 16), seed) ** 2}, {"voxel": 1, "detector": 20}),
        "fdk": ({"scan": scan}, GEOMETRY),
        "sart": ({"scan": scan}, GEOMETRY | {"size": 16, "iterations": 2}),
        "backproject": (
            {"views": texture((3, 16, 16), seed)},
            {"matrices": matrices(), "size": 8, "voxel": 1},
        ),
        "hologram": ({"traps": traps(seed)}, {"slm": (64, 48), "pitch": 19, "iterations": 3}),
        "align": ({"particles": particles, "references": references}, {"ring_samples": 64}),
        "morphon": ({"fixed": texture((64, 72), seed), "moving": moving}, {"iterations": 3}),
        "motion": ({"frames": noisy_frames(seed)}, {"noise": 20}),
        "grappa": (
            {"kspace": undersampled_kspace(seed)},
            {"kernel": (3, 2), "regularization": 0.001},
        ),
        "increment": ({"image": texture((9, 11), seed)}, {}),
    }


ALGORITHMS = list(problems())
