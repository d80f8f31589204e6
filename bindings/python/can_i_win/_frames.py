"""The one way in for a table, whichever library it comes from."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


def native(table: Any, is_read: Callable[[str], bool] = lambda _: True) -> tuple[object, Any]:
    """A table as the native half takes it, and its pandas index if it has one.

    That is an Arrow stream, or for each name a function that gives its column.
    """
    index = None
    if is_of(table, "pandas", "DataFrame"):
        # Arrow would need pyarrow here, and would fail on any column of mixed objects.
        if any(is_read(str(name)) for name in table.columns[table.columns.duplicated()]):
            raise ValueError("two columns have the same name; keep one")
        index = table.index
        levels = {name: index.get_level_values(name) for name in index.names if name is not None}
        table = levels | dict(table.items())
    elif isinstance(table, Mapping):
        indexes = [column.index for column in table.values() if is_of(column, "pandas", "Series")]
        if any(not other.equals(indexes[0]) for other in indexes):
            raise ValueError("the columns have different indexes; join them in one DataFrame")
        index = indexes[0] if indexes else None
    elif hasattr(table, "__arrow_c_stream__"):
        # A stream can be read only if Arrow knows the type of every column in it.
        if is_of(table, "polars", "DataFrame"):
            polars = sys.modules["polars"]
            table = table[list(filter(is_read, table.columns))]
            # A column or a list that has no value has no type either, which Arrow refuses.
            no_types = (polars.Null, polars.List(polars.Null))
            untyped = [name for name, kind in table.schema.items() if kind in no_types]
            table = table.cast(dict.fromkeys(untyped, polars.List(polars.Int64)))
        return table.__arrow_c_stream__(), None
    else:
        raise TypeError(f"give a data frame or a dict of columns, not a {type(table).__name__}")
    return {name: functools.partial(cells, name, column) for name, column in table.items()}, index


def is_of(value: object, module: str, kind: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def cells(name: str, column: Any) -> NDArray[np.int64] | list[str]:
    if isinstance(column, Mapping):
        raise TypeError(f"the column {name} is a dict; give the frame itself, or to_dict('list')")
    if isinstance(column, str | bytes | set) or not hasattr(column, "__len__"):
        raise TypeError(f"the column {name} must hold a value for each row, but it is {column!r}")
    found = values(column)
    return found if isinstance(found, np.ndarray) and found.ndim == 1 else list(map(text, found))


def values(column: Any) -> Any:
    """An aligned array of int64 where no value is missing, and otherwise a list that has None for each."""
    kind = getattr(column, "dtype", None)
    if isinstance(kind, np.dtype) and kind.kind in "iu" and not np.ma.is_masked(column):
        if np.can_cast(kind, np.int64) or np.max(np.asarray(column), initial=0) < 2**63:
            return np.require(np.asarray(column), np.int64, ["C", "A"])
    elif hasattr(column, "null_count") and hasattr(column, "to_numpy"):
        # In Arrow and polars. A null in a dictionary's values is not counted, and has no integer type.
        nulls = column.null_count() if callable(column.null_count) else column.null_count
        if not nulls and str(getattr(column, "type", kind)).lower().startswith("int"):
            return values(column.to_numpy())
    if hasattr(column, "notna"):
        return [
            it if is_given else None for it, is_given in zip(column, column.notna(), strict=True)
        ]
    for name in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, name):
            return getattr(column, name)()
    return column


def text(value: object) -> str:
    """As a CSV file has it."""
    if value is None or value is np.ma.masked or isinstance(value, float) and np.isnan(value):
        return ""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return f"[{','.join(text(item) or 'null' for item in value)}]"
    return str(value).strip()
