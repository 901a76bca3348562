"""Times the programs of a contest in interleaved rounds, and judges them by one measure."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from .contest import Array, Contest, Problem, Rival
from .ours import fast_variants, note_on, our_rival
from .rows import Row

ROUNDS = 3
MAX_SAMPLES_IN_TURN = 100
LONG_RUN_MS = 2000  # A program whose run takes longer gets one sample.


@dataclass(frozen=True)
class Turn:
    answer: Array
    samples_ms: list[float]


@dataclass
class Entrant:
    row: Row
    take_turn: Callable[[], Turn]
    rounds: list[list[float]] = field(default_factory=list)

    def is_done(self) -> bool:
        if self.row.status in ("wrong", "failed"):
            return True
        return bool(self.rounds) and min(self.rounds[0]) > LONG_RUN_MS

    def play(self, problem: Problem) -> None:
        """The first turn's answer is the one that is judged."""
        try:
            turn = self.take_turn()
            if not self.rounds:
                error = problem.error_of(turn.answer)
                self.row.error = error if np.isfinite(error) else None
                self.row.status = "ok" if error <= problem.limit else "wrong"
        except Exception as failure:  # A peer may raise anything, and the others go on.
            self.row.status = "failed"
            self.row.note = " ".join(str(failure).split())
            return
        self.rounds.append(turn.samples_ms)

    def result(self) -> Row:
        """A wrong answer gets no time."""
        if self.row.status != "ok":
            return self.row
        samples = [ms for each in self.rounds for ms in each]
        low, median, high = np.percentile(samples, [25, 50, 75])
        return replace(
            self.row,
            median_ms=float(median),
            spread_ms=float(high - low),
            samples=len(samples),
            samples_ms=" | ".join(" ".join(f"{ms:.6g}" for ms in each) for each in self.rounds),
        )


def play_rounds(entrants: list[Entrant], problem: Problem) -> list[Row]:
    for _ in range(ROUNDS):
        for entrant in entrants:
            if not entrant.is_done():
                entrant.play(problem)
    return [entrant.result() for entrant in entrants]


def time_once(rival: Rival) -> tuple[float, Any]:
    rival.reset()
    start = time.perf_counter()
    solution = rival.solve()
    wall_ms = 1e3 * (time.perf_counter() - start)
    return (rival.own_ms(solution) if rival.own_ms else wall_ms), solution


def time_rival(rival: Rival, seconds: float) -> Turn:
    """The first run only warms up, however long it takes."""
    time_once(rival)
    samples: list[float] = []
    end = time.perf_counter() + seconds
    while not samples or (time.perf_counter() < end and len(samples) < MAX_SAMPLES_IN_TURN):
        ms, solution = time_once(rival)
        samples.append(ms)
    return Turn(rival.answer(solution), samples)


@dataclass(frozen=True)
class Referee:
    devices: dict[str, str]  # by backend
    budget_seconds: float

    def hold(self, peer: str, contest: Contest) -> list[Row]:
        problem = contest.problem
        blank = Row(
            peer=peer,
            algorithm=problem.algorithm,
            problem=problem.title,
            program="",
            backend="",
            device=self.devices["cuda" if contest.needs_gpu else "cpu"],
            stage=contest.stage,
            measure=problem.measure,
            limit=problem.limit,
        )
        entrants = [
            Entrant(
                replace(blank, program=rival.name, note=rival.note),
                partial(time_rival, rival, self.budget_seconds / ROUNDS),
            )
            for rival in contest.rivals
        ]
        with ExitStack() as plans:
            return play_rounds([*entrants, *self.own_entrants(contest, blank, plans)], problem)

    def own_entrants(self, contest: Contest, blank: Row, plans: ExitStack) -> Iterator[Entrant]:
        for backend, variant in fast_variants(contest, list(self.devices)):
            row = replace(
                blank,
                program=f"Triptych {backend} {variant}",
                backend=backend,
                device=self.devices[backend],
                note=note_on(contest, backend),
            )
            # It is set up in its first turn, where a failure becomes its row.
            set_up = cache(partial(plans.enter_context, our_rival(contest, backend, variant)))
            yield Entrant(row, partial(self.time_ours, set_up))

    def time_ours(self, set_up: Callable[[], Rival]) -> Turn:
        return time_rival(set_up(), self.budget_seconds / ROUNDS)
