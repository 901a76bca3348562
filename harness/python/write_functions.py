"""Writes triptych/_functions.py: a typed and documented function for each algorithm.

The build runs this with the new module `_core` on the path, and the file to write as its argument.
"""

import importlib
import inspect
import runpy
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from triptych._core import Algorithm, Parameter

HEADER = '''"""A function for each algorithm. The build writes this file from their declarations."""

from types import EllipsisType
from typing import Any, Literal, Optional, SupportsFloat, SupportsIndex

from ._arrays import Input
from ._plan import solve
from ._settings import Sides
'''

TYPES = {
    "integer": "SupportsIndex",
    "number": "SupportsFloat",
    "extent": "Sides",
    "sides": "Sides",
    "toggle": "bool",
    "bytes": "int | str",
    "file": "Input",
}

OPTIONS = runpy.run_path(str(Path(__file__).parent / "triptych" / "_options.py"))


def keyword(name: str) -> str:
    return name.replace("-", "_")


def type_of(parameter: "Parameter") -> str:
    words = [*parameter.choices, *parameter.words]
    types = [TYPES[parameter.type]] if parameter.type in TYPES else []
    if words:
        types.append(f"Literal{words!r}")
    return " | ".join([*types, "None"])


def describe(parameter: "Parameter") -> str:
    sentences = [parameter.help + "."]
    if parameter.unit:
        sentences.append(f"Unit: {parameter.unit}.")
    if parameter.default:
        sentences.append(f"Default: {parameter.default}.")
    return " ".join(sentences)


def describe_further_result(algorithm: "Algorithm", result: str) -> str:
    help_text = algorithm.pictures.get(result, f"Also save the output `{result}`")
    return help_text.replace("Also save", "Also return") + "."


def entry(name: str, meaning: str) -> str:
    return textwrap.fill(
        f"{keyword(name)}: {meaning}", 92, initial_indent=" " * 4, subsequent_indent=" " * 8
    )


def example(algorithm: "Algorithm") -> list[str]:
    settings = ", ".join(
        f"{keyword(name)}={text if text.isdigit() else repr(text)}"
        for name, text in algorithm.benchmark.items()
    )
    call = f"{algorithm.results[0]} = triptych.{algorithm.name}({settings})"
    return ["Example, on synthetic data:", f"    >>> {call}"]


def describe_results(algorithm: "Algorithm") -> str:
    text = f"The array `{algorithm.results[0]}`, of the inputs' kind and on their device."
    if algorithm.columns:
        text += f" Its columns are {', '.join(algorithm.columns)}."
    if len(algorithm.results) > 1:
        order = ", ".join(map(keyword, algorithm.results))
        text += f" If further results are asked for, a tuple in this order: {order}."
    return textwrap.indent(textwrap.fill(text, 88), " " * 4)


def in_call_order(algorithm: "Algorithm") -> list["Parameter"]:
    return sorted(algorithm.parameters, key=lambda each: each.name not in algorithm.main_inputs)


def docstring(algorithm: "Algorithm") -> str:
    lines = [
        algorithm.summary + ".",
        "",
        "An input is an array or a file's path. A size is text, or a tuple with x first.",
        "Without its main inputs, the problem is a synthetic one.",
        "",
        "Args:",
        *(entry(each.name, describe(each)) for each in in_call_order(algorithm)),
        *(entry(each, describe_further_result(algorithm, each)) for each in algorithm.results[1:]),
        *(entry(name, meaning) for name, meaning in OPTIONS["MEANINGS"].items()),
        "",
        "Returns:",
        describe_results(algorithm),
        "",
        *example(algorithm),
    ]
    text = "\n".join(lines).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return textwrap.indent(f'"""{text}\n"""', " " * 4)


def function(algorithm: "Algorithm") -> str:
    parameters = in_call_order(algorithm)
    mains = len(algorithm.main_inputs)
    arguments = [
        *(f"{keyword(each.name)}: Input | EllipsisType = ..." for each in parameters[:mains]),
        "*",
        *(f"{keyword(each.name)}: {type_of(each)} = None" for each in parameters[mains:]),
        *(f"{keyword(result)}: bool = False" for result in algorithm.results[1:]),
        *map(str, inspect.signature(OPTIONS["Options"]).parameters.values()),
    ]
    return "\n".join(
        [
            f"def {algorithm.name}(",
            *(f"    {argument}," for argument in arguments),
            ") -> Any:",
            docstring(algorithm),
            f"    return solve({algorithm.name!r}, locals())\n",
        ]
    )


def main() -> None:
    algorithms = importlib.import_module("_core").algorithms()
    names = f"\n__all__ = {sorted(algorithm.name for algorithm in algorithms)!r}\n"
    parts = [HEADER + names, *map(function, algorithms)]
    Path(sys.argv[1]).write_text("\n\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
