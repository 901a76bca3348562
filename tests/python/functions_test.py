"""The algorithms' functions on NumPy's arrays."""

import doctest
import inspect

import numpy as np
import pandas as pd
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal
from samples import GEOMETRY

import triptych


def flags_of(keywords):
    words = []
    for keyword, value in keywords.items():
        if isinstance(value, dict):
            pd.DataFrame(value).to_csv(word := f"{keyword}.csv", index=False)
        elif isinstance(value, np.ndarray | list):
            np.save(word := f"{keyword}.npy", value)
        else:
            word = "x".join(map(str, value)) if isinstance(value, tuple) else value
        words += ["--" + keyword.replace("_", "-"), word]
    return words


def test_every_algorithm_has_a_sample():
    assert sorted(samples.ALGORITHMS) == triptych._functions.__all__


@pytest.mark.parametrize("name", samples.ALGORITHMS)
def test_the_command_saves_the_same_array(name, backend, command):
    inputs, settings = samples.problems()[name]
    ran = command("run", name, *flags_of(inputs | settings), "--backend", backend, "-o", "r.npy")
    assert ran.returncode == 0, ran.stderr
    for check in (False, True):
        result = getattr(triptych, name)(*inputs.values(), **settings, backend=backend, check=check)
        assert_array_equal(result, np.load("r.npy"), strict=True)


@pytest.mark.parametrize(
    ("name", "keyword"),
    [
        ("morphon", "warped"),
        ("align", "aligned"),
        ("align", "averages"),
        ("grappa", "image"),
        ("hologram", "focal_plane"),
    ],
)
def test_a_further_result_is_the_commands_too(name, keyword, command):
    inputs, settings = samples.problems()[name]
    flags = flags_of(inputs | settings | {keyword: "r.npy", "backend": "cpu"})
    assert command("run", name, *flags).returncode == 0
    _, further = getattr(triptych, name)(**inputs, **settings, backend="cpu", **{keyword: True})
    assert_array_equal(further, np.load("r.npy"), strict=True)


def test_a_ball_has_its_density_from_line_integrals_or_counts():
    scan = samples.ball_scan()
    counts = (100 + 50_000 * np.exp(-scan)).astype("uint16")
    fields = {"flat": np.full(scan.shape[1:], 50_100), "dark": np.full(scan.shape[1:], 100)}
    for volume in (triptych.fdk(scan, **GEOMETRY), triptych.fdk(counts, **fields, **GEOMETRY)):
        assert_allclose(volume[22:30, 26:32, 30:36], samples.BALL_DENSITY, rtol=0.03)


def test_uint16_gives_what_its_values_do_however_it_is_laid_out():
    image = np.arange(60_000, 60_048, dtype="uint16").reshape(6, 8)
    for form in (image, image.astype(">u2"), np.asfortranarray(image), image[::-1, ::2]):
        assert_array_equal(triptych.increment(form), form.astype("float32") + 1, strict=True)


def test_a_history_ends_where_the_iterations_do():
    noise = np.random.default_rng(0).normal(0, 0.05, (60, 48, 64))
    _, residual = triptych.sart(samples.ball_scan() + noise, **GEOMETRY, size=16, residual=True)
    assert 1 <= len(residual) < 20
    assert np.all(np.isfinite(residual))


def test_spacing_is_x_first():
    slab = triptych.Image(np.ones((4, 6, 8)), spacing=(3, 2, 1))
    image = triptych.raycast(slab, beam="parallel", angles=[0, 90], detector=1, pixel=0.1)
    assert sorted(image.ravel()) == pytest.approx([6 * 2, 8 * 3], rel=0.01)


def stored_in_hdf5(values):
    file = pytest.importorskip("h5py").File("values.h5", "w")
    return file.create_dataset("values", data=values.astype(">i2"))


def memory_mapped(values):
    np.save("values.npy", values.astype("float32"))
    return np.load("values.npy", mmap_mode="r")


def unaligned(values):
    data = b"\0" + values.astype("float32").tobytes()
    return np.frombuffer(data, "float32", offset=1).reshape(values.shape)


@pytest.mark.parametrize(
    "disguise",
    [
        *(lambda values, to=to: values.astype(to) for to in ("i1", ">u8", "f2", ">f4", "g")),
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda values: values[::-1, ::-1].copy()[::-1, ::-1],
        lambda values: values.astype("float32").repeat(2, axis=1)[:, ::2],
        stored_in_hdf5,
        memory_mapped,
        unaligned,
    ],
)
def test_any_real_array_is_taken(disguise):
    values = np.arange(12).reshape(3, 4)
    assert_array_equal(triptych.increment(disguise(values)), values + 1)


def test_a_path_is_read_as_the_command_reads_it(scratch):
    np.save("image.npy", np.zeros((2, 3)))
    assert_array_equal(triptych.increment(scratch / "image.npy"), np.ones((2, 3)))


def test_inputs_are_never_changed():
    counts = np.exp(-samples.ball_scan())
    hounsfield = np.full((4, 4, 4), -500, "float32")
    beam = np.full((16, 16), 7, "float32")
    before = [array.copy() for array in (counts, hounsfield, beam)]
    triptych.fdk(counts, air=1, **GEOMETRY)
    triptych.raycast(hounsfield, water=0.02, voxel=1, detector=4)
    triptych.hologram(beam=beam, count=1)
    for array, copy in zip((counts, hounsfield, beam), before, strict=True):
        assert_array_equal(array, copy)
    with pytest.raises(ValueError, match="`out` shares memory with `image`"):
        triptych.increment(beam, out=beam)


def test_a_table_is_read_by_its_names_and_units():
    def phases(traps):
        return triptych.hologram(traps, slm=32, pitch=19, iterations=2)

    right = phases({"x": [1, -20], "y": [3, 9]})
    assert_array_equal(phases(pd.DataFrame({"Y (nm)": [3e3, 9e3], "X (nm)": [1e3, -2e4]})), right)
    assert_array_equal(phases(np.array([(3, 1), (9, -20)], [("y", int), ("x", float)])), right)
    assert_array_equal(phases([{"x": 1, "y": 3}, {"y": 9, "x": -20}]), right)
    for further in ([7, 8], ["left", "right"]):
        with pytest.warns(triptych.TriptychWarning, match="ignored: 'label'"):
            assert_array_equal(phases({"label": further, "x": [1, -20], "y": [3, 9]}), right)
    with pytest.raises(ValueError, match="names no column y"):
        phases({"x": [1, -20], "height": [3, 9]})
    with pytest.warns(triptych.TriptychWarning, match="no header names its columns"):
        assert_array_equal(phases([[1, 3], [-20, 9]]), right)


def with_nan(shape, place):
    values = np.zeros(shape)
    values[place] = np.nan
    return values


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("increment", {"image": with_nan((3, 4), (1, 2))}, r"image: the value at \(1, 2\) is nan"),
        ("increment", {"image": [[1e300]]}, "must be a finite float32"),
        ("increment", {"image": np.ma.masked_equal([[1, 2]], 2)}, r"at \(0, 1\) is nan"),
        ("increment", {"image": [[1, 2], [3]]}, "image: .*inhomogeneous"),
        ("increment", {"image": [["a"]]}, "image: .*not numbers"),
        ("increment", {"image": np.zeros((0, 3))}, "image: it is empty"),
        ("increment", {"image": [[1j]]}, "complex128, and `image` takes real ones"),
        ("increment", {"image": "nowhere.npy"}, "nowhere.npy"),
        ("increment", {"size": (3, 4, 5)}, "`size`: '3x4x5' should be one number, or 2"),
        ("increment", {"image": None}, "image: it is None"),
        ("increment", {"device": "cuda:0"}, "`device`: 'cuda:0' is not a whole number"),
        ("morphon", {"warped": "warped.png"}, "`warped` is True or False"),
        ("increment", {"backend": "metal"}, "metal"),
        ("increment", {"variant": "fast"}, "there is no variant 'fast'"),
        ("increment", {"size": 2, "out": np.zeros((2, 2))}, "`out` must be float32 of shape"),
        ("increment", {"size": 2, "out": np.zeros((2, 4), "f4")[:, ::2]}, "must be contiguous"),
        ("fdk", {"scan": samples.ball_scan()}, 'give these lengths.*`beam="parallel"`'),
        ("fdk", {"offset_u": "left"}, "`offset_u`: 'left'"),
        ("hologram", {"traps": {"x": [1, 2, 3], "y": [1, 2]}}, "lists of one length"),
        ("raycast", {"volume": triptych.Image([[[1]]], (1, 2))}, "its spacing must be"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(name, keywords, message):
    with pytest.raises(ValueError, match=message):
        getattr(triptych, name)(**keywords)


def test_a_case_beyond_the_device_is_unsupported():
    with pytest.raises(triptych.Unsupported, match="memory"):
        triptych.fdk(size=64, memory_limit="1K", backend="cpu")


def test_a_useless_result_is_refused_without_the_check():
    fixed, unrelated = (samples.texture((96, 96), seed) for seed in (0, 1))
    with pytest.raises(triptych.Failure, match="unlike"):
        triptych.morphon(fixed, unrelated)
    assert triptych.morphon(fixed, unrelated, unlike=True).shape == (96, 96, 2)
    with pytest.raises(triptych.Failure, match="NaN or infinite"):
        triptych.raycast(np.full((8, 8, 8), 3e38), voxel=1, detector=4)


def test_a_warning_names_the_callers_line():
    with pytest.warns(triptych.TriptychWarning, match="`focal_length` is in µm") as caught:
        triptych.hologram(slm=16, count=1, focal_length=500)
    assert caught[0].filename == __file__


def test_a_docstring_has_units_and_defaults():
    assert "sod: From the source to the axis. Unit: mm. Default: 750." in triptych.fdk.__doc__
    assert "offset_u" in inspect.signature(triptych.fdk).parameters


DOCUMENTED = [name for name, it in vars(triptych).items() if ">>>" in (it.__doc__ or "")]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_docstrings_example_runs(name):
    names = {"triptych": triptych, "numpy": np}
    example = doctest.DocTestParser().get_doctest(
        getattr(triptych, name).__doc__, names, name, "", 0
    )
    assert doctest.DocTestRunner().run(example).failed == 0
