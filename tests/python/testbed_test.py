"""sweep, verify, reproduce, load, tune and tune_kernel."""

import csv
from pathlib import Path

import numpy as np
import pytest

import triptych

QUICK = {"backend": "cpu", "budget": 0}


def test_a_sweep_has_the_csvs_columns_and_sizes_sort_by_size():
    rows = triptych.sweep("increment", size=[100, (20, 3), "9"], threads=1, out="r", **QUICK)
    with Path("r/increment.csv").open() as file:
        stored = list(csv.DictReader(file))
    assert list(rows.columns) == list(stored[0])
    assert list(rows["median_ms"]) == [float(row["median_ms"]) for row in stored]
    compute = rows[rows["stage"] == "compute"].sort_values("size")
    assert list(compute["size"]) == ["20x3", "9x9", "100x100"]
    assert (rows["threads"].dtype, rows["extrapolated"].dtype) == ("int64", "bool")
    assert [len(each) for each in compute["samples_ms"]] == list(compute["samples"])


def test_a_sweep_takes_an_array_resumes_and_leaves_no_copy(scratch):
    image = np.ones((5, 7))
    first, again = (triptych.sweep("increment", image=image, **QUICK) for _ in range(2))
    assert set(first["size"]) == {"7x5"}
    assert list(again["median_ms"]) == list(first["median_ms"])
    assert not list(scratch.rglob("*.npy"))


def test_a_long_call_shows_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(triptych._progress, "SECONDS_BEFORE_BAR", 0.01)
    triptych.sweep("increment", size=[8, 9], **QUICK)
    assert "100 %|" in capsys.readouterr().err


def test_a_study_has_its_series_and_only_this_requests_rows():
    tuned = triptych.reproduce("raycast-cpu", variant="tuned", out="r", **QUICK)
    plain = triptych.reproduce("raycast-cpu", variant="plain", out="r", **QUICK)
    assert set(plain["table"]) == {"raycast-cpu"}
    assert set(plain.query("series == 'CPU, 1 thread'")["threads"]) == {1}
    assert set(plain["series"]) == {"CPU", "CPU, 1 thread"}
    assert len(triptych.load("r")) == len(tuned) + len(plain)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_run_of_every_format_loads_whole(version, root):
    folder = root / f"tests/stored/format-{version}/run"
    rows = triptych.load(folder)
    for path in folder.glob("*.csv"):
        stored = list(csv.DictReader(path.read_text().splitlines()))
        own = rows[rows["table"] == path.stem]
        assert set(own["median_ms"].dropna()) == {
            float(row["median_ms"]) for row in stored if row["median_ms"]
        }
        if (folder / "studies" / f"{path.stem}.toml").exists():
            assert own["series"].notna().all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: triptych.sweep("fdx"), ValueError, "fdx"),
        (lambda: triptych.sweep("fdk", ofset_u=1), TypeError, "offset_u"),
        (lambda: triptych.sweep("fdk", size=[]), ValueError, "`size`"),
        (lambda: triptych.sweep("fdk", samples=0), ValueError, "`samples`"),
        (
            lambda: triptych.sweep("increment", image=[[np.nan]]),
            ValueError,
            "^image.npy: the value",
        ),
        (lambda: triptych.reproduce(scale="huge"), ValueError, "`scale`"),
        (lambda: triptych.load("nowhere"), ValueError, "nowhere"),
    ],
)
def test_a_bad_request_names_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_kernel_file_is_tuned_for_one_of_our_problems(command):
    command("new", "increment", "mine.cpp")
    best = triptych.tune("increment", kernel="mine.cpp", size=64, time_limit=1)
    assert list(best.winners["variant"]) == ["mine"]
    assert set(best.candidates["status"]) == {"ok"}


def test_a_problem_folder_is_verified(root):
    rows = triptych.verify(root / "examples/blur", backend="cpu")
    assert list(rows["status"]) == ["ok"]


SCALING = {
    "cpu": """
        extern "C" void kernel(const float* x, float* y) {
          if (FAULT == 2) *(volatile int*)nullptr = 0;
          for (int i = 0; i < N; ++i) y[i] = 2 * x[i] + (FAULT == 1);
        }""",
    "cuda": """
        extern "C" __global__ void kernel(const float* x, float* y) {
          if (FAULT == 2) __trap();
          const int i = blockIdx.x * BLOCK_X + threadIdx.x;
          if (i < N) y[i] = 2 * x[i] + (FAULT == 1);
        }""",
    "gl": """
        #version 450
        layout(local_size_x = BLOCK_X) in;
        layout(std430, binding = 0) buffer X { float x[]; };
        layout(std430, binding = 1) buffer Y { float y[]; };
        void main() {
        #if FAULT == 2
          does not compile
        #endif
          uint i = gl_GlobalInvocationID.x;
          if (i < N) y[i] = 2 * x[i] + float(FAULT == 1);
        }""",
}


def test_a_kernel_that_is_wrong_or_crashes_costs_a_row(backend, scratch):
    x = np.linspace(0, 1, 1000, dtype="float32")
    launch = {} if backend == "cpu" else {"threads": [x.size], "block": [64]}
    with pytest.warns(triptych.TriptychWarning, match="wrong or failed"):
        best = triptych.tune_kernel(
            SCALING[backend],
            backend=backend,
            arrays={"x": x},
            expected={"y": 2 * x.astype(float)},
            constants={"N": x.size},
            define={"FAULT": [2, 1, 0]},
            **launch,
        )
    statuses = set(zip(best.candidates["FAULT"], best.candidates["status"], strict=True))
    assert statuses == {(0, "ok"), (1, "wrong"), (2, "failed")}
    assert best.knobs["FAULT"] == 0
    assert not list(scratch.rglob("*.npy"))


def test_an_array_that_is_also_expected_is_changed_in_place():
    source = 'extern "C" void kernel(int* n) { for (int i = 0; i < 3; ++i) n[i] += ONE; }'
    counts = np.array([1, 2, 3], "int32")
    best = triptych.tune_kernel(
        source, backend="cpu", arrays={"n": counts}, expected={"n": counts + 1}, define={"ONE": 1}
    )
    assert list(best.winners["status"]) == ["ok"]
