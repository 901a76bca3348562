"""Plans, and what long programs need: level memory, threads and Ctrl-C."""

import gc
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal
from samples import GEOMETRY

import triptych


@pytest.mark.parametrize("name", samples.ALGORITHMS)
def test_a_plan_gives_what_the_function_does_for_new_values(name, backend):
    first, settings = samples.problems()[name]
    second, _ = samples.problems(seed=1)[name]
    plan = triptych.plan(name, *first.values(), **settings, backend=backend)
    for inputs in (second, first, second):
        right = getattr(triptych, name)(**inputs, **settings, backend=backend)
        assert_array_equal(plan(*inputs.values()), right, strict=True)
    out = np.zeros_like(right)
    assert plan(out=out) is out
    assert_array_equal(out, right)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("increment", np.ones((3, 2))),
        ("hologram", {"x": [1, 12, 23, -30], "y": 0}),
        ("fdk", samples.ball_scan(radius=20)),  # wider than the detector
        ("grappa", samples.undersampled_kspace(every=3)),
        ("motion", samples.noisy_frames().astype(float)),
    ],
)
def test_a_plan_follows_inputs_that_need_another_problem(name, other):
    first, settings = samples.problems()[name]
    plan = triptych.plan(name, *first.values(), **settings)
    assert_array_equal(plan(other), getattr(triptych, name)(other, **settings), strict=True)


def test_a_plan_tells_what_it_chose():
    plan = triptych.plan("fdk", np.roll(samples.ball_scan(), 3, axis=2), **GEOMETRY)
    assert float(plan.settings["offset_u"]) == pytest.approx(-3, abs=0.1)
    assert any("`offset_u=" in finding for finding in plan.findings)
    assert plan.stages()["compute"] > 0


def test_a_plan_from_zeros_chooses_from_the_first_real_values():
    scan = np.roll(samples.ball_scan(), 3, axis=2)
    plan = triptych.plan("fdk", np.zeros_like(scan), **GEOMETRY)
    assert_array_equal(plan(scan), triptych.fdk(scan, **GEOMETRY))


def test_findings_are_those_of_the_last_pair():
    image = samples.texture((64, 72))
    plan = triptych.plan("morphon", image, np.roll(image, 20, axis=1))
    assert plan.findings
    plan(image, image)
    assert not plan.findings


def test_a_synthetic_problem_is_solved_again():
    plan = triptych.plan("hologram", slm=32, count=2)
    first = plan()
    assert_array_equal([plan(), plan()], [first, first])


def test_a_later_result_that_overflows_is_refused():
    volume = samples.texture((8, 8, 8)) ** 2
    plan = triptych.plan("raycast", volume, voxel=1, detector=4)
    plan()
    with pytest.raises(triptych.Failure, match="NaN or infinite"):
        plan(np.full_like(volume, 3e38))


def test_a_plan_goes_on_after_bad_input():
    first, settings = samples.problems()["hologram"]
    plan = triptych.plan("hologram", **first, **settings)
    right = plan()
    for traps in ([[1e6, 0]], [[1, 1], [1, 1]], [[np.nan, 0]], "traps.csv"):
        with pytest.raises(ValueError, match="traps: "):
            plan(traps)
        assert_array_equal(plan(), right)
    with pytest.raises(TypeError, match="this one has traps"):
        plan(pitch=3)
    plan.close()
    with pytest.raises(ValueError, match="closed"):
        plan()


def resident_megabytes():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def growth_in_megabytes(call, times):
    """In the better of two rounds. A leak shows in both, and a driver's buffers grow once."""
    sizes = [resident_megabytes()]
    for _ in range(2):
        for _ in range(times):
            call()
        sizes.append(resident_megabytes())
    return min(np.diff(sizes))


def test_memory_stays_level(backend):
    image = np.ones((32, 32))
    plan = triptych.plan("increment", image, backend=backend)
    assert growth_in_megabytes(lambda: plan(image), 10_000) < 2
    assert growth_in_megabytes(lambda: triptych.increment(image, backend=backend), 30) < 2


def test_a_plan_that_is_dropped_ends_its_thread():
    gc.collect()
    before = set(threading.enumerate())
    plan = triptych.plan("increment", size=4)
    (own,) = set(threading.enumerate()) - before
    del plan
    own.join(10)
    assert not own.is_alive()


def test_threads_may_share_functions_and_plans(backend):
    settings = samples.problems()["hologram"][1] | {"backend": backend}
    right = [triptych.hologram(samples.traps(k), **settings) for k in range(4)]
    plan = triptych.plan("hologram", samples.traps(), **settings)

    def work(k):
        traps = samples.traps(k % 4)
        return plan(traps) if k % 3 else triptych.hologram(traps, **settings)

    with ThreadPoolExecutor(6) as pool:
        for k, phases in enumerate(pool.map(work, range(48))):
            assert_array_equal(phases, right[k % 4])


def test_other_threads_run_meanwhile():
    worker = threading.Thread(
        target=lambda: triptych.hologram(slm=512, iterations=300, backend="cpu", threads=1)
    )
    worker.start()
    ticks = 0
    while worker.is_alive():
        time.sleep(0.001)
        ticks += 1
    assert ticks > 50


@pytest.mark.parametrize(
    "call",
    [
        "triptych.hologram(iterations=10**6, backend='cpu')",
        "triptych.raycast(detector=1024, projections=60, step=0.01, backend='cpu')",
        "triptych.fdk(size=500, projections=64, backend='cpu', variant='plain', threads=1)",
        "triptych.sart(iterations=10**4, backend='cpu')",
        "triptych.sweep('hologram', iterations=10**6, backend='cpu', progress=False)",
    ],
)
def test_ctrl_c_ends_a_long_call(call, start_python):
    process = start_python(f"""
        import triptych
        try:
            print("started")
            {call}
        except KeyboardInterrupt:
            print(triptych.increment([[1]]).item())
    """)
    assert process.stdout.readline() == "started\n"
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=20) == ("2.0\n", "")
    assert process.returncode == 0


def test_the_interpreter_ends_while_a_daemon_thread_calls_a_plan(start_python):
    process = start_python("""
        import contextlib, threading, time, numpy, triptych
        image = numpy.eye(1500, dtype="float32")
        plan = triptych.plan("increment", image, backend="cpu")
        def call_forever():
            with contextlib.suppress(ValueError):
                while True:
                    plan(image)
        threading.Thread(target=call_forever, daemon=True).start()
        time.sleep(0.3)
    """)
    assert process.wait(20) == 0


def test_a_forked_process_is_told_to_make_its_own_plan(start_python):
    process = start_python("""
        import os, triptych
        plan = triptych.plan("increment", size=4, backend="cpu")
        plan()
        if os.fork() == 0:
            print(triptych.increment([[1]], backend="cpu").item())
            plan()
        os.wait()
    """)
    output, complaints = process.communicate(timeout=20)
    assert output == "2.0\n"
    assert "made before a fork" in complaints
