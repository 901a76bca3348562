"""Plans: an algorithm that is set up once, and called many times."""

import time
import weakref
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np

from . import _core, _results
from ._arrays import Input, Taken, take_input
from ._libraries import NUMPY, Library, form_of, join_libraries, library_of
from ._messages import logger, warn
from ._options import Options
from ._settings import (
    find_algorithm,
    is_path,
    keyword_of,
    one_of,
    setting_of,
    text_of,
    whole_number,
)
from ._thread import WorkThread

T = TypeVar("T")

# After a call this short, the next one is spared the trip to the plan's own thread.
BRIEF_SECONDS = 0.05


def split_keywords(
    algorithm: _core.Algorithm, keywords: Mapping[str, Any]
) -> tuple[dict[str, str], dict[str, Taken]]:
    """Returns the settings, which include any paths, and the inputs that are arrays."""
    known = [parameter.name for parameter in algorithm.parameters]
    is_table = algorithm.is_table
    settings, inputs = {}, {}
    for keyword, value in keywords.items():
        name = setting_of(keyword, known)
        if value is None and name in algorithm.main_inputs:
            raise ValueError(f"{name}: it is None; for a synthetic one, leave it out")
        if value is None or value is ...:
            continue
        if name in is_table and not is_path(value):
            inputs[name] = take_input(name, value, is_table=is_table[name])
        else:
            settings[name] = text_of(value)
    return settings, inputs


def wanted_results(algorithm: _core.Algorithm, keywords: dict[str, Any]) -> list[str]:
    """Takes the keywords that ask for further results."""
    main, *further = algorithm.results
    wanted = [main]
    for name in further:
        is_wanted = keywords.pop(keyword_of(name), False)
        if not isinstance(is_wanted, bool | np.bool_):
            raise ValueError(f"`{keyword_of(name)}` is True or False, and its array is returned")
        if is_wanted:
            wanted.append(name)
    return wanted


def by_name(names: list[str], inputs: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    if len(inputs) > len(names):
        raise TypeError(f"only these inputs go by position: {', '.join(names)}")
    for name, values in zip(names, inputs, strict=False):
        if name in named:
            raise TypeError(f"`{name}` is given twice")
        named[name] = values
    return named


def export(inputs: Mapping[str, Taken]) -> dict[str, object]:
    return {name: taken.export() for name, taken in inputs.items()}


def library_of_all(inputs: Mapping[str, Taken], out: Any) -> Library:
    library = reduce(join_libraries, [taken.library for taken in inputs.values()], NUMPY)
    return library if out is None else join_libraries(library, library_of(out))


def require_reach(library: Library, backend: str | None, device: int) -> None:
    if library.gpu is None:
        return
    if backend != "cuda":
        raise _core.Unsupported(f"an array lies on a GPU, and {backend} takes those on the host")
    if library.gpu != device:
        raise ValueError(f"an array lies on GPU {library.gpu}, and the work is on GPU {device}")


class Plan:
    """An algorithm that is set up on its device. `triptych.plan` makes one.

    Attributes:
        backend: Where it runs.
        variant: Its kernels.
        inputs: The names of the inputs that a call takes, in order.
        settings: Every setting as text, with the defaults and what was chosen from the data.
    """

    def __init__(self, algorithm: str, keywords: dict[str, Any]) -> None:
        declared = find_algorithm(algorithm)
        options = Options(**{key: keywords.pop(key) for key in Options._fields if key in keywords})
        self._results = wanted_results(declared, keywords)
        settings, self._inputs = split_keywords(declared, keywords)
        self._history = declared.history
        self._is_table = declared.is_table
        self.inputs = [name for name in declared.main_inputs if name in self._inputs]

        core = self._core = _core.Plan()
        self._thread = WorkThread(last_call=core.close)
        weakref.finalize(self, self._thread.ask_to_end)
        self._lock = self._thread.in_use
        self._is_brief = False
        self._usual_forms: list[object] | None = None
        self._has_failed = False
        self._generation = 1
        self._library = library_of_all(self._inputs, options.out)
        self._open(algorithm, settings, options)

    def __call__(self, *inputs: Input, out: Any = None, **named: Input) -> Any:
        """Solves the problem for new values of its main inputs. Those left out stay as they were.

        Args:
            out: A contiguous array to fill with the main result.
        """
        with self._lock:
            start = time.perf_counter()
            forms = [*map(form_of, inputs), "no out" if out is None else form_of(out)]
            if forms == self._usual_forms and not named:
                result = self._repeat(inputs, out)
            else:
                self._supply(self._name(inputs, named), out)
                result = self._solve(out)
                if not named and None not in forms and self._takes_as_they_are(inputs):
                    self._usual_forms = forms
            self._is_brief = self.backend != "gl" and time.perf_counter() - start < BRIEF_SECONDS
            return result

    @property
    def findings(self) -> list[str]:
        """Sentences on what was chosen from the data."""
        with self._lock:
            return self._core.findings()

    def stages(self) -> dict[str, float]:
        """Solves the problem once more, and returns each stage's time in ms, as `run` takes it.

        Raw counts went to the GPU when they were passed, and the time of that upload is included.
        """
        with self._lock:
            self._supply({}, None)
            arrays = self._make_targets(None)
            return self._run(self._core.measure, self._export(arrays), self._library.stream())

    def close(self) -> None:
        """Frees the plan's memory at once. That also happens when nothing refers to it any more."""
        with self._lock:
            self._is_brief = False
            self._thread.close()

    def __enter__(self) -> "Plan":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self, algorithm: str, settings: dict[str, str], options: Options) -> None:
        library, backend = self._library, options.backend
        device = whole_number("device", options.device)
        if library.gpu is not None:
            backend = "cuda" if backend is None else backend
            device = library.gpu if device is None else device
        self._device = device or 0
        require_reach(library, backend, self._device)
        scope = _core.Scope(algorithm, settings, one_of(backend), one_of(options.variant), device)
        flags = bool(options.untuned), bool(options.check)
        self._run(self._core.open, scope, export(self._inputs), *flags, library.stream())
        self._read_problem()

    def _read_problem(self) -> None:
        self.backend, self.variant = self._core.variant()
        self.settings = {keyword_of(name): text for name, text in self._core.settings().items()}
        self._layouts = {name: self._core.layout_of(name) for name in self._results}

    def _supply(self, given: dict[str, Any], out: Any) -> None:
        self._usual_forms = None
        changed = {
            name: take_input(name, values, is_table=self._is_table[name])
            for name, values in given.items()
        }
        self._library = library_of_all(self._inputs | changed, out)
        require_reach(self._library, self.backend, self._device)
        if self._has_failed:  # `_core` may still refer to the values that it refused.
            changed = {name: self._inputs[name] for name in self.inputs} | changed
        self._replace(changed, self._library.stream())

    def _replace(self, changed: dict[str, Taken], stream: int) -> None:
        if not changed:
            return
        self._has_failed = True
        generation = self._run(self._core.replace, export(changed), stream)
        self._has_failed = False
        self._inputs = self._inputs | changed
        if generation != self._generation:
            self._generation, self._is_brief, self._usual_forms = generation, False, None
            self._read_problem()

    def _takes_as_they_are(self, inputs: tuple[Any, ...]) -> bool:
        """Whether the last call converted none of its arrays, and had just one result."""
        (_, dtype), *further = self._layouts.values()
        return (
            not further
            and dtype in _results.WRITTEN_TYPES
            and all(
                self._inputs[name].values is it
                for name, it in zip(self.inputs, inputs, strict=False)
            )
        )

    def _repeat(self, inputs: tuple[Any, ...], out: Any) -> Any:
        """A call whose arrays have the last call's forms, and so need no second look.

        This is what makes a plan fit for thousands of calls a second.
        """
        library = self._library
        stream = library.stream()
        changed = {}
        for name, values in zip(self.inputs, inputs, strict=False):
            last = self._inputs[name]
            changed[name] = Taken(last.library, values, last.stored_type)
        self._replace(changed, stream)
        if self._usual_forms is None:
            return self._solve(out)
        main = self._results[0]
        result = library.empty(*self._layouts[main]) if out is None else out
        self._run(self._core.solve, {main: library.export(result)}, stream)
        return result

    def _solve(self, out: Any) -> Any:
        arrays = self._make_targets(out)
        iterations = self._run(self._core.solve, self._export(arrays), self._library.stream())
        main, *further = self._results
        result = _results.finish(arrays[main], self._library, self._layouts[main], out)
        if not further:
            return result
        if self._history in arrays:
            arrays[self._history] = arrays[self._history][:iterations]
        return (result, *(arrays[name] for name in further))

    def _name(self, inputs: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        if len(inputs) > len(self.inputs) or not named.keys() <= set(self.inputs):
            raise TypeError(
                "a plan takes new values only for the main inputs that it was made with as "
                f"arrays, and this one has {', '.join(self.inputs) or 'none'}"
            )
        return by_name(self.inputs, inputs, dict(named))

    def _make_targets(self, out: Any) -> dict[str, Any]:
        main, *further = self._results
        if out is not None:
            _results.require_fit(out, self._library, self._layouts[main])
        arrays = {main: _results.make_target(self._library, self._layouts[main], out)}
        for name in further:
            arrays[name] = _results.make_target(self._library, self._layouts[name])
        return arrays

    def _export(self, arrays: dict[str, Any]) -> dict[str, object]:
        return {name: self._library.export(array) for name, array in arrays.items()}

    def _run(self, method: Callable[..., T], *arguments: Any) -> T:
        try:
            if self._is_brief and self._thread.is_open:
                result = method(*arguments, None)
            else:
                result = self._thread.run(partial(method, *arguments), keep=self._inputs)
        except BaseException:
            self._is_brief, self._usual_forms = False, None
            raise
        for is_warning, text in self._core.take_messages():
            (warn if is_warning else logger.info)(text)
        return result


def plan(algorithm: str, *inputs: Input, **keywords: Any) -> Plan:
    """Sets an algorithm up once, for many calls with inputs like these.

    It takes the arguments of the algorithm's function, but for `out`. What it chooses from these
    first inputs, such as a scan's axis or the noise of a sequence, holds for the later ones.

    Example:
        >>> traps = {"x": [-5, 5], "y": [0, 3]}  # in µm
        >>> plan = triptych.plan("hologram", traps, slm=(128, 96), pitch=9.2, iterations=5)
        >>> plan({"x": [-6, 5], "y": [0, 3]}).shape
        (96, 128)
    """
    if "out" in keywords:
        raise TypeError("`out` goes to each call of the plan")
    return Plan(algorithm, by_name(find_algorithm(algorithm).main_inputs, inputs, keywords))


def solve(algorithm: str, keywords: Mapping[str, Any]) -> Any:
    """What each algorithm's function does."""
    with Plan(algorithm, dict(keywords)) as once:
        return once(out=keywords["out"])
