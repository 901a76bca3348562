"""Times each program of a contest in turn, and judges all their answers by one measure."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .contest import Array, Contest, Problem, Rival
from .program import Triptych, save_problem
from .rows import Row

LEAST_SAMPLES = 3


@dataclass(frozen=True)
class Result:
    answer: Array
    median_ms: float
    spread_ms: float  # between the quartiles
    samples: int


def time_once(rival: Rival) -> tuple[float, Any]:
    rival.reset()
    start = time.perf_counter()
    solution = rival.solve()
    wall_ms = 1e3 * (time.perf_counter() - start)
    return (rival.own_ms(solution) if rival.own_ms else wall_ms), solution


def time_rival(rival: Rival, budget_seconds: float) -> Result:
    """The first run warms up, unless it is so long that warming up cannot matter."""
    first_ms, solution = time_once(rival)
    times = [first_ms]
    if first_ms < 10e3 + 1e3 * budget_seconds:
        times = []
        end = time.perf_counter() + budget_seconds
        while len(times) < LEAST_SAMPLES or time.perf_counter() < end:
            ms, solution = time_once(rival)
            times.append(ms)
    low, median, high = np.percentile(times, [25, 50, 75])
    return Result(rival.answer(solution), float(median), float(high - low), len(times))


def judge(row: Row, problem: Problem, measure: Callable[[], Result]) -> Row:
    """A wrong answer gets no time."""
    try:
        result = measure()
        error = problem.error_of(result.answer)
    except Exception as failure:  # A peer may raise anything, and the others go on.
        return replace(row, status="failed", note=" ".join(str(failure).split()))
    if not error <= problem.limit:
        return replace(row, status="wrong", error=error if np.isfinite(error) else None)
    return replace(
        row,
        status="ok",
        median_ms=result.median_ms,
        spread_ms=result.spread_ms,
        samples=result.samples,
        error=error,
    )


@dataclass(frozen=True)
class Referee:
    triptych: Triptych
    devices: dict[str, str]  # by backend
    budget_seconds: float
    scratch: Path

    def hold(self, peer: str, contest: Contest) -> Iterator[Row]:
        problem = contest.problem
        blank = Row(
            peer=peer,
            algorithm=problem.algorithm,
            problem=problem.title,
            program="",
            backend="",
            device=self.devices["cuda" if contest.on_gpu else "cpu"],
            stage="compute" if contest.on_gpu else "total",
            measure=problem.measure,
            limit=problem.limit,
        )
        for rival in contest.rivals:
            row = replace(blank, program=rival.name, note=rival.note)
            yield judge(row, problem, partial(time_rival, rival, self.budget_seconds))

        posed = save_problem(problem, self.scratch)
        for backend, variant in self.triptych.fast_variants(problem.algorithm):
            if backend not in self.devices or (contest.on_gpu and backend == "cpu"):
                continue
            program = f"Triptych {backend} {variant}"
            row = replace(blank, program=program, backend=backend, device=self.devices[backend])
            flags = [*posed, "--backend", backend, "--variant", variant]
            yield judge(row, problem, partial(self.time_triptych, flags, row.stage))

    def time_triptych(self, flags: list[object], stage: str) -> Result:
        rows, answer = self.triptych.solve([*flags, "--budget", self.budget_seconds], self.scratch)
        timing = rows[stage]
        return Result(answer, timing["median_ms"], timing["spread_ms"], timing["samples"])
