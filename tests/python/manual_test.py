"""The manual's examples, and the notebook."""

import pathlib
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import triptych


@pytest.fixture
def run_example(root):
    """Runs the one example that has these words, and returns its variables."""

    def run(words, **modules):
        manual = (root / "docs/python.md").read_text()
        (example,) = [it for it in re.findall(r"```python\n(.*?)```", manual, re.S) if words in it]
        names = {"triptych": triptych, "numpy": np, "pathlib": pathlib, **modules}
        exec(example, names)
        return names

    return run


def test_a_scan_from_hdf5(run_example):
    h5py = pytest.importorskip("h5py")
    theta = np.linspace(0, 180, 91)
    distances = np.arange(64) - 31.5 - 6 * np.cos(np.radians(theta))[:, None, None]
    chords = 2 * 0.00065 * np.sqrt(np.maximum(15**2 - distances**2, 0)).repeat(4, axis=1)
    with h5py.File("scan.h5", "w") as file:
        file["exchange/data"] = (100 + 40_000 * np.exp(-30 * chords)).astype("uint16")
        file["exchange/data_white"] = np.full((3, 4, 64), 40_100, "uint16")
        file["exchange/data_dark"] = np.full((2, 4, 64), 100, "uint16")
        file["exchange/theta"] = theta
    volume = run_example("h5py", h5py=h5py)["volume"]
    assert_allclose(volume[:, 29:35, 29:35], 30, rtol=0.02)


def test_a_series_from_dicom(run_example, scratch):
    pydicom = pytest.importorskip("pydicom")
    (scratch / "series").mkdir()
    for number, z in enumerate([4, 0, 6, 2]):
        image = pydicom.Dataset()
        image.SOPClassUID = pydicom.uid.CTImageStorage
        image.set_pixel_data(np.full((20, 30), 1024, "uint16"), "MONOCHROME2", 12)
        image.RescaleSlope, image.RescaleIntercept = 1, -1024
        image.PixelSpacing, image.ImagePositionPatient = [0.5, 1], [0, 0, z]
        image.save_as(f"series/{number}.dcm", enforce_file_format=True)
    images = run_example("pydicom", pydicom=pydicom)["images"]
    # Through water, along x and along y.
    assert sorted(images[[0, 9], 128, 128]) == pytest.approx([0.02 * 10, 0.02 * 30], rel=0.01)


def test_a_tensor_that_stays_on_the_gpu(run_example, devices):
    if "cuda" not in devices:
        pytest.skip("cuda cannot run here")
    again = run_example("torch", torch=pytest.importorskip("torch"))["again"]
    assert again.is_cuda
    assert again[16:48, 16:48, 16:48].mean().item() == pytest.approx(1 / 3, rel=0.03)


def test_a_shader_is_tuned(run_example, devices):
    if "gl" not in devices:
        pytest.skip("gl cannot run here")
    assert set(run_example("tune_kernel")["best"].candidates["status"]) == {"ok"}


def test_the_notebook_runs(root, scratch):
    nbclient = pytest.importorskip("nbclient")
    notebook = pytest.importorskip("nbformat").read(root / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": scratch}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    shift = re.search(r"offset_u=([\d.]+)", str(outputs))
    assert float(shift[1]) == pytest.approx(1.5, abs=0.1)
    assert "TriptychWarning" not in str(outputs)
