"""`tune_kernel`, which writes a problem file for a kernel and its arrays."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import DLPackArray, require_numbers
from ._files import Contents, saved
from ._libraries import library_of
from ._request import AnyPath
from ._settings import listed, text_of
from ._testbed import Tuning, tune

Arrays = Mapping[str, ArrayLike | DLPackArray]
HostArrays = dict[str, NDArray[Any]]

EXTENSIONS = {"cuda": ".cu", "gl": ".comp", "cpu": ".cpp"}
TYPES = ("float32", "float64", "int32", "uint32", "int16", "uint16", "uint8")


def toml_value(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(toml_pairs(value)) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)  # For text and numbers, JSON is TOML.


def toml_pairs(table: Mapping[str, Any]) -> list[str]:
    """Leaves out None."""
    pairs = [(key, value) for key, value in table.items() if value is not None]
    return [f"{toml_value(key)} = {toml_value(value)}" for key, value in pairs]


def on_host(arrays: Arrays) -> HostArrays:
    taken = {name: np.atleast_1d(library_of(it).to_numpy(it)) for name, it in arrays.items()}
    for name, array in taken.items():
        require_numbers(array.dtype.name, array.shape)
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a name for an array")
    return taken


def array_entry(name: str, inputs: HostArrays, expected: HostArrays) -> dict[str, Any]:
    """Results that NumPy has worked out in 64 bits do not make a 32-bit kernel's output as wide."""
    array = inputs[name] if name in inputs else expected[name]
    dtype = array.dtype.name
    if name not in inputs and all(each.dtype.name != dtype for each in inputs.values()):
        dtype = {"float64": "float32", "int64": "int32"}.get(dtype, dtype)
    if dtype not in TYPES:
        raise ValueError(f"{name}: it is {dtype}, and a kernel takes {', '.join(TYPES)}")
    entry = {"name": name, "shape": [str(side) for side in array.shape], "type": dtype}
    if name not in inputs:
        return entry | {"role": "output"}
    return entry | {"role": "inout" if name in expected else "input", "file": f"{name}.npy"}


def kernel_entry(source: AnyPath, backend: str | None) -> tuple[dict[str, Any], dict[str, str]]:
    """Returns the keys of the problem file's kernel, and any file to write for it."""
    if isinstance(source, os.PathLike) or (
        "\n" not in source and Path(source).suffix in EXTENSIONS.values()
    ):
        return {"source": str(Path(source).absolute())}, {}
    if backend not in EXTENSIONS:
        raise ValueError(f"a source's text needs one `backend` of {', '.join(EXTENSIONS)}")
    name = "kernel" + EXTENSIONS[backend]
    return {"source": name}, {name: source.lstrip("\n")}


def tune_kernel(
    source: AnyPath,
    *,
    arrays: Arrays,
    expected: Arrays,
    backend: str | None = None,
    threads: Sequence[int | str] | None = None,
    define: Mapping[str, Any] | None = None,
    where: str | Sequence[str] | None = None,
    block: Any = None,
    constants: Mapping[str, float] | None = None,
    tolerance: float | None = None,
    keys: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Tuning:
    """Checks and tunes a kernel of your own, in a worker process that it may safely crash.

    The kernel's arguments are the `arrays` in order, and then those of `expected` that are not
    among them. An array that is in both is changed in place.

    Args:
        source: The kernel's text, or the path of a .cu, .comp or .cpp file.
        arrays: The inputs, by name.
        expected: The right values of the outputs, by name. An output has their type, but 32 bits
            in place of 64 unless an input has that type.
        backend: For a source's text: "cuda", "gl" or "cpu".
        threads: Up to three numbers or expressions, x first. Default: one for each output value.
        define: The macros to tune, each with a list of values.
        where: Expressions that must hold, such as "ROWS * BLOCK_Y <= 64".
        block: The blocks to try, as in [128, 256] or [(16, 16), (32, 8)]. Default: powers of two.
        constants: Further macros, such as {"N": n}. Their names become upper case.
        tolerance: The largest error, as a share of the largest right value. Default: 1e-5.
        keys: Further keys of a kernel file, such as `entry`, `flags` or `shared_bytes`.
        keywords: As for `tune`, such as `time_limit` and `timeout`, in s.

    Example:
        >>> source = '''extern "C" void kernel(const float* x, float* y) {
        ...   for (int start = 0; start < STEP; ++start)
        ...     for (int i = start; i < N; i += STEP) y[i] = 2 * x[i];
        ... }'''
        >>> x = numpy.linspace(0, 1, 100_000, dtype="float32")
        >>> best = triptych.tune_kernel(source, backend="cpu", arrays={"x": x},
        ...     expected={"y": 2 * x}, constants={"N": x.size}, define={"STEP": [16, 1]})
        >>> best.knobs["STEP"]
        1
    """
    inputs, outputs = on_host(arrays), on_host(expected)
    kernel, sources = kernel_entry(source, backend)
    if threads is not None:
        kernel["threads"] = [text_of(count) for count in listed(threads)]
    if block is not None:
        blocks = [block] if isinstance(block, tuple) else listed(block)
        kernel["block"] = [text_of(each) for each in blocks]
    kernel["defines"] = {name: listed(values) for name, values in (define or {}).items()}
    kernel["where"] = listed(where)
    problem = {
        "name": "kernel",
        "summary": "A kernel from Python",
        "parameters": {name.lower(): value for name, value in (constants or {}).items()},
        "arrays": [array_entry(name, inputs, outputs) for name in inputs | outputs],
        "check": {
            "expected": {name: f"{name}.expected.npy" for name in outputs},
            "tolerance": tolerance,
        },
        "kernels": [kernel | dict(keys or {})],
    }
    files: Contents = {
        "problem.toml": "\n".join(toml_pairs(problem)) + "\n",
        **sources,
        **{f"{name}.npy": array for name, array in inputs.items()},
        **{f"{name}.expected.npy": array for name, array in outputs.items()},
    }
    with saved(files) as folder:
        return tune(folder / "problem.toml", backend=backend, **keywords)
