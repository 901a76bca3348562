"""Every test runs in a folder of its own, with its own cache."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import triptych

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture(scope="session")
def devices():
    return triptych.devices(software=True)


@pytest.fixture(params=["cpu", "cuda", "gl"])
def backend(request, devices):
    if request.param not in devices:
        pytest.skip(f"{request.param} cannot run here")
    return request.param


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    def run(*words):
        line = [sys.executable, "-m", "triptych", *map(str, words)]
        return subprocess.run(line, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def start_python():
    """Starts a script in an interpreter of its own, which does not outlive the test."""
    started = []

    def start(script, before=()):
        line = [*before, sys.executable, "-u", "-c", textwrap.dedent(script)]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(line, stdout=pipe, stderr=pipe, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
