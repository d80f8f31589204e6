"""Tables of many games, and their figures."""

import importlib
from os import PathLike
from pathlib import Path
from typing import Any, Literal, SupportsIndex

from . import _native
from ._options import Copies, Measures, Memory, Numbers, Rule, call, measure_names, rules, whole

#: One number, both ends of a range, or a range as the command line has it, such as "10..".
Span = SupportsIndex | tuple[SupportsIndex | None, SupportsIndex | None] | range | str


def optional_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"this needs {name}; run `pip install {name}`") from error


class Rows:
    """Columns that pandas, polars, pyarrow and DuckDB take through Arrow, with no copy."""

    def __init__(self, columns: _native.Columns) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._columns.stream()

    def to_pandas(self) -> Any:
        """A pandas DataFrame. It needs pyarrow too.

        >>> sweep(3).to_pandas().shape
        (903, 8)
        """
        optional_module("pandas")
        return optional_module("pyarrow").table(self).to_pandas()

    def to_polars(self) -> Any:
        """A polars DataFrame.

        >>> sweep(3).to_polars()["outcome"][0]
        'win'
        """
        return optional_module("polars").DataFrame(self)

    def __repr__(self) -> str:
        return f"<{len(self)} rows: {', '.join(self._columns.names())}>"


class Figure:
    """A heatmap. It shows itself in a notebook."""

    def __init__(self, figure: _native.Figure) -> None:
        self._figure = figure

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a PNG or an SVG, as the extension says."""
        Path(path).write_bytes(self._figure.encode(path))

    def _repr_png_(self) -> bytes:
        return self._figure.encode("figure.png")

    def __repr__(self) -> str:
        return repr(self._figure)


class Table(Rows):
    """The starts of many games, with the columns of the files that `can-i-win sweep` writes."""

    def __init__(self, table: _native.Table) -> None:
        super().__init__(table.columns())
        self._table = table

    def plot(
        self,
        value: Literal[
            "outcome", "advantage", "plies", "random_win", "grundy", "reuse", "laws"
        ] = "advantage",
        *,
        x: Literal["t", "rounds", "slack"] = "t",
        rows: Literal["all", "odd", "even"] = "all",
        m: Span | None = None,
        t: Span | None = None,
        slack: Span | None = None,
        size: tuple[int, int] | str | None = None,
        title: str | None = None,
        bare: bool = False,
    ) -> Figure:
        """Draws a heatmap, with the options of `can-i-win plot`.

        >>> frontier().plot("outcome", x="rounds", rows="even", m=(10, 30), size=(900, 500))
        <Figure of 900 x 500 pixels>
        """
        spans = {"m": span("m", m), "t": span("t", t), "slack": span("slack", slack)}
        pixels = size if size is None or isinstance(size, str) else "x".join(map(str, size))
        looks = {"value": value, "x": x, "rows": rows, "size": pixels, "title": title, "bare": bare}
        return Figure(_native.Figure(self._table, spans | looks))

    def __repr__(self) -> str:
        return f"<Table of {self._table.describe()}: {', '.join(self._columns.names())}>"


def span(name: str, ends: Span | None) -> str | None:
    if ends is None or isinstance(ends, str):
        return ends
    if isinstance(ends, range):
        if ends.step != 1:
            raise ValueError(f"{name} takes a range without a step; `rows` chooses odd or even M")
        return f"{ends.start}..{ends.stop - 1}"
    pair = ends if isinstance(ends, tuple | list) else (ends, ends)
    return "..".join("" if end is None else str(whole(name, end)) for end in pair)


def frontier() -> Table:
    """The built-in table of the standard game. It has outcomes and winning moves, but no plies.

    >>> frontier().to_polars().filter(m=4, t=6)["winning_moves"].to_list()
    [[1]]
    """
    return Table(_native.Table.frontier())


def sweep(
    max_m: SupportsIndex = 20,
    max_t: SupportsIndex | None = None,
    *,
    measures: Measures = ("outcome", "plies"),
    rule: Rule = "reach",
    copies: Copies = 1,
    numbers: Numbers | None = None,
    memory: Memory | None = None,
    threads: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Table:
    """Solves every game up to `max_m` and `max_t`, which is 300 or the pool's sum if that is more.

    >>> len(sweep(10, 55, measures="grundy"))
    560
    """
    size = whole("max_m", max_m, 1, 64)
    target = None if max_t is None else whole("max_t", max_t, 0, 100_000)
    with call(memory, threads, progress) as limits:
        names = measure_names(measures)
        return Table(_native.Table.sweep(size, target, names, rules(rule, copies, numbers), limits))
