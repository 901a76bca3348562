"""CuPy's and PyTorch's arrays on a GPU."""

import numpy as np
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal
from samples import GEOMETRY

import triptych


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.kind = self.module.ndarray
        self.upload = self.module.asarray
        self.download = self.module.asnumpy

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


class PyTorch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        self.kind = self.module.Tensor

    def upload(self, values):
        return self.module.as_tensor(values, device="cuda")

    def download(self, tensor):
        assert tensor.is_cuda
        return tensor.cpu().numpy()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


@pytest.fixture(params=[CuPy, PyTorch])
def gpu(request, devices):
    if "cuda" not in devices:
        pytest.skip("cuda cannot run here")
    return request.param()


def uploaded(gpu, inputs):
    if "traps" in inputs:
        return {"traps": gpu.upload(np.column_stack(list(inputs["traps"].values())))}
    return {name: gpu.upload(values) for name, values in inputs.items()}


@pytest.mark.filterwarnings("ignore:traps. no header")
@pytest.mark.parametrize("name", samples.ALGORITHMS)
def test_the_result_is_that_from_the_host_and_stays_on_the_gpu(name, gpu):
    solve = getattr(triptych, name)
    first, settings = samples.problems()[name]
    second, _ = samples.problems(seed=1)[name]
    plan = triptych.plan(name, **uploaded(gpu, first), **settings)
    right = solve(**second, **settings, backend="cuda")
    for result in (
        solve(**uploaded(gpu, second), **settings),
        solve(**uploaded(gpu, second), **settings, check=True),
        plan(**uploaded(gpu, second)),
        plan(**uploaded(gpu, second)),
    ):
        assert isinstance(result, gpu.kind)
        assert_array_equal(gpu.download(result), right, strict=True)


@pytest.mark.parametrize("name", ["fdk", "sart"])
@pytest.mark.parametrize("radius", [8, 20])
@pytest.mark.parametrize("dtype", ["float32", "uint16"])
def test_raw_counts_are_calibrated_and_examined_as_on_the_host(name, radius, dtype, gpu):
    """With a limit on the device's memory, the host calibrates."""
    flat = np.full((48, 64), 5000, "float32")
    flat[7, [0, 30, 31]] = flat[9] = 0
    counts = (flat * np.exp(-np.roll(samples.ball_scan(radius), 2, axis=2))).astype(dtype)
    counts[3, 20, [5, 40, 41]] = 0
    solve = getattr(triptych, name)
    settings = GEOMETRY | {"size": 16, "voxel": 0.6, "backend": "cuda"}
    with pytest.warns(triptych.TriptychWarning) as from_host:
        right = solve(counts, flat=flat, **settings, memory_limit="1G")
    there = gpu.upload(counts)
    with pytest.warns(triptych.TriptychWarning) as from_device:
        volume = solve(there, flat=gpu.upload(flat), **settings)
    with pytest.warns(triptych.TriptychWarning) as from_upload:
        after_upload = solve(counts, flat=flat, **settings, check=True)
    for caught in (from_device, from_upload):
        assert [str(each.message) for each in caught] == [str(each.message) for each in from_host]
    assert_allclose(gpu.download(volume), right, atol=1e-5)
    assert_allclose(after_upload, right, atol=1e-5)
    assert_array_equal(gpu.download(there), counts)


@pytest.mark.usefixtures("gpu")
def test_a_plan_uploads_each_scan_of_counts_and_counts_that_in_its_stages():
    flat = np.full((48, 64), 50_000)
    first, second = ((flat * np.exp(-samples.ball_scan(r))).astype("uint16") for r in (8, 6))
    plan = triptych.plan("fdk", first, flat=flat, **GEOMETRY, offset_u=0)
    right = triptych.fdk(second, flat=flat, **GEOMETRY, offset_u=0, backend="cpu")
    assert_allclose(plan(second), right, atol=1e-3)
    stages = plan.stages()
    assert stages["total"] > stages["upload"] > 0


@pytest.mark.parametrize("limit", [{}, {"memory_limit": "300K"}])
def test_fdk_fills_each_out_whatever_it_held(limit, gpu):
    """The limit is less than the volume, which then comes in several slabs."""
    scan = samples.ball_scan()
    settings = GEOMETRY | limit | {"size": 47, "voxel": 0.3, "backend": "cuda"}
    right = triptych.fdk(scan, **settings)
    plan = triptych.plan("fdk", gpu.upload(scan), **settings)
    outs = [gpu.upload(np.full_like(right, np.nan)) for _ in range(2)]
    for out in outs:
        plan(out=out)
    for out in outs:
        assert_array_equal(gpu.download(out), right)


def awkward_pairs():
    """Images that need masks, a pose or resampling."""
    y, x = np.mgrid[:160, :192]
    waves = np.random.default_rng(1).uniform(-0.4, 0.4, (40, 2))

    def texture(x, y):
        return sum(np.cos(u * x + v * y + 9 * u) for u, v in waves).astype("float32")

    fixed, moving = texture(x, y), texture(x + 1.5, y - 1)
    disc = np.hypot(x - 96, y - 80) < 78
    return {
        "hole": (np.where(np.hypot(x - 50, y - 60) < 9, np.float32("nan"), fixed), moving),
        "padding": (fixed * disc, moving * disc),
        "pose": (fixed, texture(x + 37, y - 22)),
        "smaller": (fixed, moving[:150, :170].copy()),
    }


@pytest.mark.parametrize("case", ["hole", "padding", "pose", "smaller"])
def test_images_are_masked_and_posed_as_on_the_host(case, gpu):
    fixed, moving = awkward_pairs()[case]
    right = triptych.morphon(fixed, moving, warped=True, backend="cuda")
    found = triptych.morphon(gpu.upload(fixed), gpu.upload(moving), warped=True)
    for ours, theirs in zip(found, right, strict=True):
        assert_array_equal(gpu.download(ours), theirs)


def test_unlike_images_are_refused_on_the_gpu(gpu):
    fixed, moving = awkward_pairs()["padding"]
    with pytest.raises(triptych.Failure, match="opposite ways"):
        triptych.morphon(gpu.upload(fixed), gpu.upload(-moving))


def test_hounsfield_units_are_refused_or_converted(gpu):
    volume = (500 * samples.texture((12, 14, 16))).astype("int16")
    with pytest.raises(ValueError, match="Hounsfield"):
        triptych.raycast(gpu.upload(volume), voxel=1)
    right = triptych.raycast(volume, water=0.02, voxel=1, detector=16, backend="cuda")
    result = triptych.raycast(gpu.upload(volume), water=0.02, voxel=1, detector=16)
    assert_allclose(gpu.download(result), right, rtol=1e-6)


def test_further_results_stay_on_the_gpu(gpu):
    for name, keyword in [("grappa", "image"), ("morphon", "warped"), ("sart", "residual")]:
        inputs, settings = samples.problems()[name]
        settings = settings | {keyword: True, "backend": "cuda"}
        _, further = getattr(triptych, name)(**uploaded(gpu, inputs), **settings)
        assert_array_equal(gpu.download(further), getattr(triptych, name)(**inputs, **settings)[1])


def test_bad_input_is_refused(gpu):
    image = np.zeros((300, 4000), "float32")
    with pytest.raises(triptych.Unsupported, match="gl takes those on the host"):
        triptych.increment(gpu.upload(image), backend="gl")
    image[299, 3999] = np.inf
    with pytest.raises(ValueError, match=r"at \(299, 3999\) is inf"):
        triptych.increment(gpu.upload(image))
    assert_array_equal(
        gpu.download(triptych.increment(gpu.upload(image[:2, :3]).T)), np.ones((3, 2))
    )


def delay(gpu):
    """Queues some tens of milliseconds of work, and returns a 0 that depends on it."""
    matrix = gpu.upload(np.zeros((4096, 4096), "float32"))
    for _ in range(10):
        matrix = matrix @ matrix
    return matrix[0, 0]


@pytest.mark.parametrize("name", ["fdk", "raycast", "sart", "morphon", "grappa", "increment"])
def test_calls_keep_their_place_in_side_streams(name, gpu):
    first, settings = samples.problems()[name]
    second, _ = samples.problems(seed=1)[name]
    right = getattr(triptych, name)(**second, **settings, backend="cuda")
    plan = triptych.plan(name, **uploaded(gpu, first), **settings)
    sources = uploaded(gpu, second)
    for solve in (plan, plan, lambda **inputs: getattr(triptych, name)(**inputs, **settings)):
        with gpu.side_stream():
            zero = delay(gpu)
            inputs = {key: values + zero for key, values in sources.items()}
            doubled = 2 * solve(**inputs)
            for values in inputs.values():
                values[...] = 0
            assert_array_equal(gpu.download(doubled), 2 * right)


def test_a_hologram_is_queued_behind_the_callers_work(gpu):
    settings = samples.problems()["hologram"][1] | {"backend": "cuda"}
    plan = triptych.plan("hologram", samples.traps(), **settings)
    right = plan(samples.traps(1))
    out = gpu.upload(np.zeros_like(right))
    for _ in range(2):
        with gpu.side_stream():
            out[...] = delay(gpu)
            assert_array_equal(gpu.download(2 * plan(samples.traps(1), out=out)), 2 * right)


def test_a_tensor_on_the_host_gives_one():
    torch = pytest.importorskip("torch")
    result = triptych.increment(torch.ones(2, 3, dtype=torch.bfloat16, requires_grad=True))
    assert torch.equal(result, torch.full((2, 3), 2.0))
