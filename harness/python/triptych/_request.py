"""One request to the runner, whose cases are measured in a worker process."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._arrays import Image, NamedNumbers, take_input
from ._files import saved
from ._libraries import library_of
from ._progress import Progress
from ._settings import ALGORITHMS, is_path, list_text_of, listed, setting_of, text_of, whole_number
from ._thread import WorkThread

T = TypeVar("T")
AnyPath = str | os.PathLike[str]

PROGRAM = Path(__file__).parent / "bin" / "triptych"

SIDED_SETTINGS = {
    parameter.name
    for algorithm in ALGORITHMS.values()
    for parameter in algorithm.parameters
    if parameter.type in ("extent", "sides")
}


@dataclass(frozen=True)
class Asked:
    """What a request's work is given, once the keywords have been read."""

    testbed: _core.Testbed
    scope: _core.Scope
    storage: _core.Storage


def ask(work: Callable[[_core.Testbed], T], *, progress: bool = False) -> T:
    shown = Progress(has_bar=progress)
    thread = WorkThread()
    try:
        return thread.run(lambda stop: work(_core.Testbed(PROGRAM, shown.listen, stop)), shown.show)
    finally:
        shown.close()
        thread.close()


def problem_file_of(algorithm: AnyPath) -> str:
    """A folder stands for its problem.toml, unless an algorithm has its name."""
    name = os.fsdecode(algorithm)
    inside = Path(name, "problem.toml")
    return str(inside) if name not in ALGORITHMS and inside.exists() else name


def defines_of(define: Mapping[str, Any] | None) -> list[str]:
    return [
        f"{name}={list_text_of(values, takes_sides=False)}"
        for name, values in (define or {}).items()
    ]


def save_input(name: str, given: Any, files: ExitStack, *, is_table: bool) -> Path:
    if isinstance(given, Image):
        raise ValueError(
            f"{name}: here, give a plain array and its spacing as a setting, or a file"
        )
    taken = take_input(name, given, is_table=is_table).values
    if isinstance(taken, NamedNumbers):
        taken = taken.text()
    if isinstance(taken, str):
        return files.enter_context(saved({f"{name}.csv": taken})) / f"{name}.csv"
    array = library_of(given).to_numpy(given)  # in its own type, which may matter
    return files.enter_context(saved({f"{name}.npy": array})) / f"{name}.npy"


def is_one_array(given: Any) -> bool:
    return not is_path(given) and not (isinstance(given, list | tuple) and all(map(is_path, given)))


def with_arrays_saved(algorithm: str, keywords: dict[str, Any], files: ExitStack) -> dict[str, Any]:
    inputs = ALGORITHMS[algorithm].is_table if algorithm in ALGORITHMS else {}
    return {
        name: save_input(name, given, files, is_table=inputs[name])
        if name in inputs and is_one_array(given)
        else given
        for name, given in keywords.items()
    }


def settings_of(keywords: Mapping[str, Any], known: Iterable[str]) -> dict[str, str]:
    names = list(known)
    settings = {setting_of(keyword, names): values for keyword, values in keywords.items()}
    return {
        name: list_text_of(values, takes_sides=name in SIDED_SETTINGS)
        for name, values in settings.items()
    }


def request(
    function: str, algorithm: AnyPath | None, keywords: dict[str, Any], work: Callable[[Asked], T]
) -> T:
    """`keywords` are those that `sweep` describes."""
    keywords = {key: value for key, value in keywords.items() if value is not None}
    progress = keywords.pop("progress", True)
    name = "" if algorithm is None else problem_file_of(algorithm)
    with ExitStack() as files:
        keywords = with_arrays_saved(name, keywords, files)
        return ask(lambda testbed: work(read(testbed, function, name, keywords)), progress=progress)


def read(testbed: _core.Testbed, function: str, name: str, keywords: dict[str, Any]) -> Asked:
    shown = [repr(name)] if name else []
    shown += [f"{key}={describe(value)}" for key, value in keywords.items()]
    storage = _core.Storage(keywords.pop("out", None), f"triptych.{function}({', '.join(shown)})")

    backends, variants = (listed(keywords.pop(key, None)) for key in ("backend", "variant"))
    device = whole_number("device", keywords.pop("device", None))
    timeout, explain = (keywords.pop(key, None) for key in ("timeout", "explain"))
    if timeout is not None and not timeout > 0:
        raise ValueError("`timeout` is a number of seconds above 0")
    known = ["seed"]
    if name:
        name, known = add_algorithm(testbed, name, keywords)
    settings = settings_of(keywords, known)
    scope = _core.Scope(name, settings, backends, variants, device, timeout, explain)
    return Asked(testbed, scope, storage)


def add_algorithm(
    testbed: _core.Testbed, name: str, keywords: dict[str, Any]
) -> tuple[str, list[str]]:
    """Takes the keywords of kernel files, unless the algorithm has a `kernel` of its own."""
    own = [each.name for each in ALGORITHMS[name].parameters] if name in ALGORITHMS else []
    kernels = [] if "kernel" in own else listed(keywords.pop("kernel", None))
    defines = defines_of(keywords.pop("define", None))
    where = listed(keywords.pop("where", None))
    return testbed.add(name, [text_of(path) for path in kernels], defines, where)


def describe(value: Any) -> str:
    if is_path(value):
        return repr(os.fsdecode(value))
    return repr(value.tolist() if hasattr(value, "tolist") else value)
