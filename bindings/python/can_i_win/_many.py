"""A table of questions."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._options import Copies, Measures, Memory, Numbers, Rule, call, measure_names, rules, whole
from ._tables import Rows, optional_module

#: To pass over a column with one of these names would answer another question than the one meant.
MISLEADING = {
    "picks",
    "moves",
    "played",
    "taken",
    "used",
    "history",
    "remaining",
    "available",
    "mask",
}
RULES = {"rule", "copies", "numbers"}


def solve_many(
    questions: Any,
    *,
    measures: Measures = "outcome",
    rule: Rule = "reach",
    copies: Copies = 1,
    numbers: Numbers | None = None,
    memory: Memory | None = None,
    threads: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Rows:
    """Answers each row of a pandas, polars or Arrow table, or of a dict of columns, in order.

    The columns are `m`, `t` and perhaps `picked`. Those of the result are as in `can-i-win batch`.

    >>> solve_many({"m": [4, 10], "t": [6, 11]}).to_polars()["outcome"].to_list()
    ['win', 'loss']
    """
    columns = read_columns(questions)
    pool = rules(rule, copies, numbers)
    given = {"rule": rule, "copies": pool[1], "numbers": pool[2] or []}
    for name in RULES & columns.keys():
        if not all(np.array_equal(value, given[name]) for value in as_list(columns[name])):  # type: ignore[arg-type]
            raise ValueError(
                f"the column {name} is not what the keyword `{name}` says; set that, or drop it"
            )
    m, t = integers("m", columns["m"]), integers("t", columns["t"])
    picked = as_list(columns["picked"]) if "picked" in columns else None
    if len(t) != len(m) or picked is not None and len(picked) != len(m):
        raise ValueError(
            "the columns m, t and picked differ in length; give each a value in every row"
        )
    with call(memory, threads, progress) as limits:
        return Rows(_native.solve_many(m, t, picked, measure_names(measures), pool, limits))


def read_columns(table: Any) -> dict[str, Any]:
    if isinstance(table, Mapping):
        names = list(table)
    elif hasattr(table, "column_names") or hasattr(table, "columns") and hasattr(table, "head"):
        names = list(table.column_names if hasattr(table, "column_names") else table.columns)
    elif hasattr(table, "__arrow_c_stream__"):
        return read_columns(optional_module("pyarrow").table(table))
    else:
        raise TypeError(
            f"questions must be a table or a dict of columns, not a {type(table).__name__}"
        )
    for name in ("m", "t"):
        if name not in names:
            raise ValueError(f"the column {name} is missing; the questions have only {names}")
    for name in MISLEADING.intersection(names):
        raise ValueError(
            f"the column {name} may change the position; give the picks as `picked`, or drop it"
        )
    return {name: table[name] for name in RULES.union(["m", "t", "picked"]).intersection(names)}


def as_list(column: Any) -> list[Any]:
    if hasattr(column, "notna"):
        # pandas has several ways to leave a cell empty.
        return [
            value if is_given else None
            for value, is_given in zip(column, column.notna(), strict=True)
        ]
    convert = getattr(column, "to_pylist", None) or getattr(column, "to_list", None)
    return list(convert() if convert else column)


def integers(name: str, column: Any) -> NDArray[np.int64]:
    if isinstance(column, str) or not hasattr(column, "__len__"):
        raise TypeError(f"the column {name} must hold a value for each row, but it is {column!r}")
    values = np.asarray(column)
    if values.ndim == 1 and values.dtype.kind in "iu" and np.can_cast(values.dtype, np.int64):
        return np.ascontiguousarray(values, np.int64)
    # A missing value turns a column into floats, and then it is that row which is at fault.
    cells = (int(it) if isinstance(it, float) and it.is_integer() else it for it in as_list(column))
    return np.array([whole(f"row {row}: {name}", it) for row, it in enumerate(cells)], np.int64)
