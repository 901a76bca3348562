"""The referee and the table, on rivals that go wrong on purpose. peers_test.cpp runs this."""

import tempfile
import unittest
from functools import partial
from pathlib import Path

import numpy as np

from harness.peers.contest import Problem, Rival, relative_error
from harness.peers.problems import alignment, ct, holograms, mri, registration
from harness.peers.referee import Entrant, play_rounds, time_rival
from harness.peers.rows import PeerTable, Row

TRUTH = np.ones((2, 3))
PROBLEM = Problem("a", "ones", {}, {}, "RMS", lambda found: relative_error(found, TRUTH), 0.01)


def entrant_of(solve, own_ms=None, peer="peer"):
    blank = Row(peer, "a", "ones", "program", "", "cpu", "total", "RMS", 0.01)
    return Entrant(blank, partial(time_rival, Rival("r", solve, own_ms=own_ms), 0))


def row_of(solve, own_ms=None, peer="peer"):
    return play_rounds([entrant_of(solve, own_ms, peer)], PROBLEM)[0]


class Referee(unittest.TestCase):
    def test_a_right_answer_gets_its_time_without_the_first_run(self):
        times = iter([900, 5])
        row = row_of(lambda: TRUTH, own_ms=lambda _: next(times, 5))
        self.assertEqual((row.status, row.median_ms, row.spread_ms, row.error), ("ok", 5, 0, 0))

    def test_a_long_run_gets_one_sample_and_that_is_not_its_first(self):
        times = iter([90_000, 30_000])
        row = row_of(lambda: TRUTH, own_ms=lambda _: next(times))
        self.assertEqual((row.median_ms, row.samples), (30_000, 1))

    def test_programs_take_turns(self):
        calls = []

        def solve(name):
            calls.append(name)
            return TRUTH

        rows = play_rounds([entrant_of(partial(solve, name)) for name in "ab"], PROBLEM)
        self.assertEqual("".join(calls), "aabb" * 3)
        self.assertEqual([row.samples_ms.count("|") for row in rows], [2, 2])

    def test_a_wrong_answer_gets_no_time(self):
        for answer in (1.02 * TRUTH, 0 * TRUTH, np.nan * TRUTH):
            row = row_of(answer.copy)
            self.assertEqual((row.status, row.median_ms), ("wrong", None))

    def test_a_rival_that_spoils_its_input_gets_it_back_for_each_run(self):
        values = TRUTH.copy()
        rival = Rival("r", lambda: np.add(values, 1, out=values), reset=lambda: values.fill(0))
        self.assertEqual(time_rival(rival, 0.001).answer.tolist(), TRUTH.tolist())

    def test_a_failure_is_a_row(self):
        row = row_of(lambda: 1 / 0)
        self.assertEqual((row.status, row.note), ("failed", "division by zero"))


class Problems(unittest.TestCase):
    def test_doing_nothing_is_wrong(self):
        geometry = ct.Geometry((16, 16, 16), 20, 20, 4, 614)
        traps = np.array([(5, 0, 0), (0, 9, 1)], [(axis, float) for axis in "xyz"])
        for problem, shape in (
            (ct.raycast(geometry), (4, 20, 20)),
            (ct.fdk(geometry), (16, 16, 16)),
            (ct.sart(geometry), (16, 16, 16)),
            (holograms.Bench(96, traps).problem(), (96, 96)),
            (alignment.problem(alignment.Search(48, 20, 3, 10, 8)), (8, 7)),
            (registration.problem((50, 40), uneven=False), (50, 40, 2)),
        ):
            self.assertGreater(problem.error_of(np.zeros(shape)), problem.limit, problem.title)
        gaps = mri.problem(64, 4)
        self.assertGreater(gaps.error_of(gaps.inputs["kspace"]), gaps.limit)


class Table(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_a_contest_replaces_its_own_rows_alone(self):
        for peer in ("first", "second", "first"):
            PeerTable(self.folder).put([row_of(TRUTH.copy, peer=peer)])
        self.assertEqual([row["peer"] for row in PeerTable(self.folder).rows], ["second", "first"])

    def test_another_file_is_left_alone(self):
        (self.folder / "peers.csv").write_text("name,telephone\n")
        with self.assertRaisesRegex(FileExistsError, "not a table of peers"):
            PeerTable(self.folder)
