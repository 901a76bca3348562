"""Runs the same problems through installed peers and through Triptych, and reports on both."""

import argparse
import importlib
import math
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

import triptych

from .contest import SCALES, AbsentError, Contest, Setup
from .referee import Referee
from .rows import PeerTable, Row

PEERS = sorted(path.stem for path in Path(__file__).parent.glob("scripts/[a-z]*.py"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m harness.peers", description=__doc__)
    parser.add_argument("peers", nargs="*", metavar="PEER", help=f"of {', '.join(PEERS)} [all]")
    parser.add_argument("--out", type=Path, required=True, help="a run's folder, new or not")
    parser.add_argument("--scale", choices=SCALES, help="[full with a GPU, and else medium]")
    parser.add_argument("--budget", type=float, default=2, help="seconds for each program [2]")
    arguments = parser.parse_args()
    for peer in arguments.peers:
        if peer not in PEERS:
            parser.error(f"there is no peer {peer}; there are {', '.join(PEERS)}")
    if not 0 < arguments.budget < math.inf:
        parser.error("--budget is a number of seconds above 0")
    return arguments


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def is_our_import(missing: ModuleNotFoundError) -> bool:
    """Otherwise the peer is installed, and lacks something of its own."""
    importer = traceback.extract_tb(missing.__traceback__)[-1].filename
    return Path(importer).is_relative_to(Path(__file__).parent)


def contests_of(peer: str, setup: Setup, broken: list[str]) -> Iterator[Contest]:
    """None for a peer that cannot run here. One that fails to set up joins the broken."""
    try:
        yield from importlib.import_module(f".scripts.{peer}", __package__).contests(setup)
    except ModuleNotFoundError as missing:
        if is_our_import(missing):
            say(f"Skipping {peer}: the Python package {missing.name} is not installed.")
        else:
            say(f"Setting up {peer} failed: it needs the Python package {missing.name}.")
            broken.append(peer)
    except (AbsentError, ImportError) as reason:
        say(f"Skipping {peer}: {reason}.")
    except Exception as failure:  # A peer may raise anything, and the others go on.
        say(f"Setting up {peer} failed: {failure!r}")
        broken.append(peer)


def is_a_fault(row: Row) -> bool:
    """A peer that misses the answer is a result, and no fault."""
    return row.status == "failed" or (row.status == "wrong" and row.backend != "")


def hold_contests(arguments: argparse.Namespace, scratch: Path) -> int:
    """Returns the exit status."""
    table = PeerTable(arguments.out)
    devices = triptych.devices(out=arguments.out)
    gpu = "cuda" in devices
    setup = Setup(arguments.scale or ("full" if gpu else "medium"), gpu, scratch)
    referee = Referee(devices, arguments.budget)
    measured: list[Row] = []
    broken: list[str] = []
    for peer in arguments.peers or PEERS:
        for contest in contests_of(peer, setup, broken):
            say(f"{peer}: {contest.problem.title}")
            rows = referee.hold(peer, contest)
            table.put(rows)
            measured += rows
    if not measured and not broken:
        say("No peer can run here. harness/peers/requirements.txt names their packages.")
        return 2
    print(triptych.report(arguments.out), end="")
    say(f"The rows are {table.path}, and the report is beside them.")
    return 1 if broken or any(map(is_a_fault, measured)) else 0


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="triptych-peers-") as scratch:
            return hold_contests(arguments, Path(scratch))
    except (ValueError, triptych.Unsupported, triptych.Failure, OSError) as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        say("Interrupted. The contests that had ended are stored.")
        return 130


if __name__ == "__main__":
    sys.exit(main())
