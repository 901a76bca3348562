"""The commands that measure, as functions that return pandas tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from ._messages import logger, warn
from ._request import AnyPath, Asked, ask, request
from ._settings import keyword_of, listed, text_of, whole_number
from ._tables import NamedTables, to_frame, typed_value

if TYPE_CHECKING:
    import pandas


def sampling_of(budget: float | None, samples: int | None) -> _core.Sampling:
    if budget is not None and not 0 <= budget <= 1e6:
        raise ValueError("`budget` is from 0 to 1e6 seconds")
    samples = whole_number("samples", samples)
    if samples is not None and not 1 <= samples <= 2000:
        raise ValueError("`samples` is from 1 to 2000")
    return _core.Sampling(budget, samples or 0)


def require_time_limit(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= 1e7:
        raise ValueError("`time_limit` is above 0, and at most 1e7 seconds")


def warn_of_faults(rows: "pandas.DataFrame") -> None:
    """Where the command would exit with 1."""
    if "status" not in rows:
        return
    faults = rows[rows["status"].isin(["wrong", "failed"])]
    if len(faults) > 0:
        first = faults["note"].iloc[0]
        warn(f"{len(faults)} of the rows are wrong or failed. The first says: {first}")


def campaign_rows(result: tuple[Path, NamedTables], *, with_names: bool) -> "pandas.DataFrame":
    folder, tables = result
    rows = to_frame(tables, with_names=with_names)
    rows.attrs["folder"] = str(folder)
    logger.info("The run's folder is %s.", folder)
    warn_of_faults(rows)
    return rows


def sweep(
    algorithm: AnyPath,
    *,
    budget: float | None = None,
    samples: int | None = None,
    dry_run: bool = False,
    **keywords: Any,
) -> "pandas.DataFrame":
    """Measures every combination of lists of settings, and returns a row for each stage of each.

    Args:
        algorithm: A name, or the path of a problem file.
        budget: How long to sample a case that is not yet steady. Unit: s. Default: 2.
        samples: Take exactly this many samples of each case.
        dry_run: List the cases that are still to measure, and store nothing.
        keywords: The algorithm's settings, each a value or a list, in which a tuple is a size.
            An input may be an array. Also `backend` and `variant`, as names or lists; `device`;
            `timeout` in s; `explain`, a folder; `kernel`, `define` as a dict, and `where`, for
            kernel files; `progress=False` for no bar; and `out`, the run's folder. Without `out`
            that is under runs/, and the table's `attrs["folder"]` names it.

    Example:
        >>> rows = triptych.sweep("increment", size=[64, (128, 32)], backend="cpu", budget=0)
        >>> list(rows.query("stage == 'compute'")["size"])
        ['64x64', '128x32']
    """
    sampling = sampling_of(budget, samples)

    def work(asked: Asked) -> tuple[Path, NamedTables]:
        return asked.testbed.sweep(asked.scope, sampling, asked.storage, dry_run)

    return campaign_rows(request("sweep", algorithm, keywords, work), with_names=False)


def verify(algorithm: AnyPath | None = None, **keywords: Any) -> "pandas.DataFrame":
    """Checks variants against the float64 reference on awkward problems, with a row for each.

    Args:
        algorithm: A name, or the path of a problem file. Default: all.
        keywords: As for `sweep`.

    Example:
        >>> list(triptych.verify("increment", backend="cpu")["status"])
        ['ok']
    """
    tables = request("verify", algorithm, keywords, lambda it: it.testbed.verify(it.scope))
    rows = to_frame(tables)
    warn_of_faults(rows)
    return rows


def reproduce(
    *studies: AnyPath,
    scale: str = "quick",
    time_limit: float | None = None,
    exact: bool = False,
    budget: float | None = None,
    samples: int | None = None,
    dry_run: bool = False,
    **keywords: Any,
) -> "pandas.DataFrame":
    """Measures the publications' tables, or studies of your own.

    The column `table` has each row's study, and `series` its series there.

    Args:
        studies: Names from `triptych list`, or .toml files. Default: all that are built in.
        scale: "quick" for small sizes, or "full" for the publications' own.
        time_limit: End within this time, and spend what is left on open verdicts. Unit: s.
        exact: Run every case at its full length, however long that takes.
        budget, samples, dry_run, keywords: As for `sweep`. The only setting is `seed`.

    Example:
        >>> rows = triptych.reproduce("raycast-cpu", backend="cpu", budget=0)
        >>> "CPU tuned" in set(rows["series"])
        True
    """
    sampling = sampling_of(budget, samples)
    require_time_limit(time_limit)
    names = [text_of(study) for each in studies for study in listed(each)]

    def work(asked: Asked) -> tuple[Path, NamedTables]:
        return asked.testbed.reproduce(
            asked.scope, sampling, asked.storage, dry_run, names, scale, time_limit, exact
        )

    return campaign_rows(request("reproduce", None, keywords, work), with_names=True)


@dataclass(frozen=True)
class Tuning:
    """What `tune` has found.

    Attributes:
        winners: A row for each variant and problem, with its `winner`, `median_ms`, `default_ms`
            and `gain_percent`.
        candidates: The rows of every candidate that was tried.
    """

    winners: "pandas.DataFrame"
    candidates: "pandas.DataFrame"

    @property
    def knobs(self) -> dict[str, Any]:
        """The winner's knobs, if there is just one tuning."""
        if len(self.winners) != 1:
            raise ValueError(f"there are {len(self.winners)} tunings; see `winners`")
        row = self.winners.iloc[0]
        if row["status"] != "ok":
            raise _core.Failure(f"no candidate has passed: {row['note']}")
        pairs = (pair.split("=", 1) for pair in row["winner"].split())
        return {keyword_of(name): typed_value(text) for name, text in pairs}

    def __repr__(self) -> str:
        columns = ["backend", "variant", "status", "winner", "median_ms", "gain_percent", "tried"]
        return self.winners[columns].to_string(index=False)


def tune(
    algorithm: AnyPath | None = None,
    *,
    time_limit: float | None = None,
    objective: str = "time",
    header: AnyPath | None = None,
    **keywords: Any,
) -> Tuning:
    """Finds the best knobs for this device, and remembers them for the functions and the command.

    Args:
        algorithm: A name, or the path of a problem file. Default: all.
        time_limit: For each variant. Unit: s. Default: 30.
        objective: What the winner takes least of: "time" or "energy".
        header: Also write the winner to this file, as #define lines.
        keywords: As for `sweep`. Without `out`, only the winners are stored.

    Example:
        >>> best = triptych.tune("increment", size=256, backend="cpu", time_limit=1)
        >>> list(best.knobs)
        ['threads']
    """
    require_time_limit(time_limit)
    if objective not in ("time", "energy"):
        raise ValueError(f"`objective`: {objective!r} is not one of time, energy")

    def work(asked: Asked) -> tuple[NamedTables, NamedTables]:
        by_energy = objective == "energy"
        return asked.testbed.tune(asked.scope, asked.storage, time_limit, by_energy, header)

    winners, candidates = request("tune", algorithm, keywords, work)
    tuning = Tuning(to_frame(winners), to_frame(candidates))
    warn_of_faults(tuning.candidates)
    return tuning


def load(folder: AnyPath) -> "pandas.DataFrame":
    """The rows of a stored run, of any released format, with its shards joined.

    The column `table` has each row's sweep, study or tuning, and `series` its series in a study.

    Example:
        >>> swept = triptych.sweep("increment", size=32, backend="cpu", budget=0, out="mine")
        >>> len(triptych.load("mine")) == len(swept)
        True
    """
    return to_frame(ask(lambda testbed: testbed.load(folder)), with_names=True)


def report(folder: AnyPath, *, baseline: str = "") -> str:
    """Writes a run's report into its folder, as HTML, LaTeX and Markdown, and returns its text.

    Args:
        baseline: Also show the speed-ups over this series, such as "cpu tuned".

    Example:
        >>> rows = triptych.sweep("increment", size=32, backend="cpu", budget=0)
        >>> "increment" in triptych.report(rows.attrs["folder"])
        True
    """
    return ask(lambda testbed: testbed.report(folder, baseline))


def devices(*, software: bool = False, out: AnyPath | None = None) -> dict[str, str]:
    """The name of the first device of each backend that can run here.

    Args:
        software: Whether OpenGL counts if it runs on the CPU.
        out: Also record this machine and build there, as a run with no cases yet.

    Example:
        >>> "cpu" in triptych.devices()
        True
    """
    if out is not None:
        ask(lambda testbed: testbed.start_run(_core.Storage(out, "triptych.devices()")))
    found = ask(lambda testbed: testbed.devices())
    return {key: name for key, (name, emulated) in found.items() if software or not emulated}
