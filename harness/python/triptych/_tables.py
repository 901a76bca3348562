"""Rows of text as pandas tables with typed columns."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _core
from ._settings import ALGORITHMS, keyword_of

if TYPE_CHECKING:
    import pandas

NamedTables = list[tuple[str, _core.Table]]

# These stay text even if every cell looks like a number, or is empty.
TEXT_COLUMNS = {
    *("table", "series", "algorithm", "backend", "variant", "device", "stage", "status", "note"),
    *("throughput_unit", "throttled", "fixed", "winner", "default", "finalist", "verdict"),
    *(keyword_of(name) for algorithm in ALGORITHMS.values() for name in algorithm.is_table),
}
# Figures that were measured, which may happen to be whole.
MEASURED = re.compile(r".*(_ms|_mj|_percent)|error|tolerance|throughput|occupancy|seconds")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf", re.IGNORECASE)
WHOLE = re.compile(r"[-+]?\d{1,18}")


def is_size(text: str) -> bool:
    return all(NUMBER.fullmatch(side) for side in text.split("x"))


def size_order(text: str) -> tuple[float, list[float]]:
    sides = [float(side) for side in text.split("x")]
    return math.prod(sides), sides


def samples_in(text: str) -> list[float]:
    return [float(word) for word in text.replace("|", " ").split()]


def typed_value(text: str) -> Any:
    if text in ("true", "false"):
        return text == "true"
    if NUMBER.fullmatch(text):
        return int(text) if WHOLE.fullmatch(text) else float(text)
    return text


def typed_column(name: str, cells: Sequence[str]) -> Any:
    """An empty cell is a missing value. A size stays text, in categories that sort by size."""
    import pandas as pd

    values = {cell for cell in cells if cell}
    if name == "samples_ms":
        return pd.Series([samples_in(cell) for cell in cells], dtype=object)
    if name in TEXT_COLUMNS:
        return pd.Series([cell or None for cell in cells], dtype="string")
    if values and {value.lower() for value in values} <= {"true", "false"}:
        flags = [cell.lower() == "true" if cell else None for cell in cells]
        return pd.Series(flags, dtype="bool" if all(cells) else "boolean")
    if values and all(map(WHOLE.fullmatch, values)) and not MEASURED.fullmatch(name):
        numbers = [int(cell) if cell else None for cell in cells]
        return pd.Series(numbers, dtype="int64" if all(cells) else "Int64")
    if all(map(NUMBER.fullmatch, values)):
        return pd.Series([float(cell or "nan") for cell in cells], dtype="float64")
    column = pd.Series([cell or None for cell in cells], dtype="string")
    if all(map(is_size, values)):
        return column.astype(pd.CategoricalDtype(sorted(values, key=size_order), ordered=True))
    return column


def to_frame(tables: NamedTables, *, with_names: bool = False) -> "pandas.DataFrame":
    """Joins the tables. With names, the column `table` tells which one a row is from."""
    import pandas as pd  # It takes a third of a second, which most programs can do without.

    columns = {"table": None} if with_names else {}
    rows = []
    for name, table in tables:
        names = table.columns
        columns |= dict.fromkeys(names)
        rows += [{"table": name, **dict(zip(names, cells, strict=True))} for cells in table.cells()]
    return pd.DataFrame(
        {name: typed_column(name, [row.get(name, "") for row in rows]) for name in columns}
    )
