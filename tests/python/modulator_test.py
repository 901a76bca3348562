"""The modulator's window, on a virtual display."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

import triptych

PATH = {"x": [-20, 15, -19, 15], "y": [10, 5, 10, 6], "frame": [0, 0, 1, 1]}


def test_without_a_display_it_says_so(start_python):
    script = "import triptych; triptych.Modulator(0, pitch=19)"
    process = start_python(script, before=["env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"])
    assert "Unsupported: the modulator's window cannot open" in process.communicate()[1]


@pytest.mark.skipif(shutil.which("xvfb-run") is None, reason="there is no Xvfb")
def test_each_hologram_starts_from_the_last_and_fills_the_screen(start_python, scratch, backend):
    script = f"""
        import shutil, numpy, pytest, triptych
        with pytest.raises(ValueError, match="there is no monitor 3"):
            triptych.Modulator(3, pitch=19)
        with triptych.Modulator(0, pitch=19, backend="{backend}") as slm:
            slm.show([[-20, 10], [15, 5]])
            with pytest.raises(ValueError, match="far beyond"):
                slm.show([[1e6, 0]])
            slm.show({{"x": [-19, 15], "y": [10, 6]}})
            numpy.save("shown.npy", slm.read())
            shutil.copy("Xvfb_screen0", "screen.xwd")
    """
    display = ["xvfb-run", "-a", "-s", f"-screen 0 160x120x24 -fbdir {scratch}"]
    process = start_python(script, before=display)
    assert process.wait(120) == 0, process.stderr.read()

    right = triptych.hologram(PATH, slm=(160, 120), pitch=19, iterations=5, backend="cpu")[1]
    assert_allclose(np.exp(1j * np.load("shown.npy")), np.exp(1j * right), atol=1e-3)
    grey = np.fromfile("screen.xwd", "uint8")[-160 * 120 * 4 :: 4].reshape(120, 160)
    assert_allclose(np.exp(2j * np.pi * grey / 256), np.exp(1j * right), atol=0.03)
