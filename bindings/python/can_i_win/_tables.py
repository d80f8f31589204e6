"""Tables of many games."""

import copyreg
import os
from os import PathLike
from pathlib import Path
from typing import Any, Literal, SupportsIndex

from . import _figures, _frames, _native, _parquet
from ._figures import Figure
from ._options import (
    Copies,
    Measures,
    Memory,
    Numbers,
    Rule,
    call,
    measure_names,
    optional_module,
    rules,
    whole,
)

#: One number, both ends of a range, or a range as the command line has it, such as "10..".
Span = SupportsIndex | tuple[SupportsIndex | None, SupportsIndex | None] | range | str


class Rows:
    """Columns that pandas, polars, pyarrow and DuckDB take through Arrow, with no copy."""

    def __init__(self, columns: _native.Columns, index: Any = None) -> None:
        self._columns = columns
        self._index = index

    def __len__(self) -> int:
        return len(self._columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._columns.stream()

    def to_pandas(self) -> Any:
        """A pandas DataFrame, with the index of the questions if they had one. It needs pyarrow too.

        >>> sweep(3).to_pandas().shape
        (903, 8)
        """
        pandas, pyarrow = optional_module("pandas"), optional_module("pyarrow")
        # Truth values with gaps would become objects, of which `~` makes nonsense.
        types = {pyarrow.bool_(): pandas.BooleanDtype()} if "error" in self._columns.names() else {}
        frame = pyarrow.table(self).to_pandas(types_mapper=types.get)
        return frame if self._index is None else frame.set_axis(self._index)

    def to_polars(self) -> Any:
        """A polars DataFrame.

        >>> sweep(3).to_polars()["outcome"][0]
        'win'
        """
        return optional_module("polars").DataFrame(self)

    def __repr__(self) -> str:
        return f"<{len(self)} rows: {', '.join(self._columns.names())}>"


class Table(Rows):
    """The starts of many games, with the columns of the files that `can-i-win sweep` writes."""

    def __init__(self, table: _native.Table) -> None:
        super().__init__(table.columns())
        self._table = table

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a CSV or Parquet file, as the extension says. The old file stays if that fails."""
        match Path(path).suffix.lower():
            case ".csv":
                contents = self._table.csv()
            case ".parquet":
                contents = _parquet.encode(self, dict(self._table.stamp()))
            case _:
                raise ValueError(f"{path}: a table's file must end in .csv or .parquet")
        _native.write(os.path.expanduser(path), contents, self._table.source)

    def plot(self, value: str = "advantage", **options: Any) -> Any:
        """Draws a heatmap, as `can_i_win.plot` does, and with its options.

        >>> frontier().plot("outcome", x="rounds", rows="even", m=(10, 30), size=(900, 500))
        <Figure of 900 x 500 pixels>
        """
        return plot(self, value, **options)

    def __repr__(self) -> str:
        return f"<Table of {self._table.describe()}: {', '.join(self._columns.names())}>"


def plot(
    frame: Any,
    value: str = "advantage",
    *,
    x: Literal["t", "rounds", "slack"] = "t",
    rows: Literal["all", "odd", "even"] = "all",
    m: Span | None = None,
    t: Span | None = None,
    slack: Span | None = None,
    scale: tuple[float, float] | str | None = None,
    labels: bool = False,
    size: tuple[int, int] | str | None = None,
    title: str | None = None,
    bare: bool = False,
    ax: Any = None,
) -> Any:
    """Draws one column of a data frame that has `m` and `t`, with the options of `can-i-win plot`.

    For a table, `value` may also be "outcome", "advantage", "plies", "random_win", "grundy", "reuse"
    or "laws". It gives a `Figure`. Given matplotlib axes as `ax`, it draws on those, in the units of
    their labels, and gives them.

    >>> plot({"m": [4, 4, 5], "t": [6, 7, 6], "gain": [-1, 0, 2.5]}, "gain", size=(600, 400))
    <Figure of 600 x 400 pixels>
    """
    spans = {"m": span("m", m), "t": span("t", t), "slack": span("slack", slack)}
    pixels = size if size is None or isinstance(size, str) else "x".join(map(str, size))
    ends = scale if scale is None or isinstance(scale, str) else "..".join(map(str, scale))
    looks = {"x": x, "rows": rows, "size": pixels, "scale": ends, "labels": labels}
    options: dict[str, object] = {"value": value, "title": title, "bare": bare, **spans, **looks}
    source = frame._table if isinstance(frame, Table) else as_csv(frame, value)
    if ax is None:
        return Figure(source, options, None if isinstance(source, bytes) else source.source)
    if size is not None:
        raise ValueError("size does not apply to matplotlib axes; set their figure's size")
    return _figures.draw(ax, source, options)


def as_csv(frame: Any, value: str) -> bytes:
    source, _ = _frames.native(frame, lambda name: _native.is_plotted(name, value))
    # Of a polars frame, the columns that are not read have been left out already.
    names = frame.columns if _frames.is_of(frame, "polars", "DataFrame") else []
    return _native.csv_for_plot(
        source, value, [it for it in names if not _native.is_plotted(it, value)]
    )


def span(name: str, ends: Span | None) -> str | None:
    if ends is None or isinstance(ends, str):
        return ends
    if isinstance(ends, range):
        if ends.step != 1:
            raise ValueError(f"{name} takes a range without a step; `rows` chooses odd or even M")
        return f"{ends.start}..{ends.stop - 1}"
    pair = ends if isinstance(ends, tuple | list) else (ends, ends)
    return "..".join("" if end is None else str(whole(name, end)) for end in pair)


def unpickle(columns: _native.Columns) -> _native.Table:
    return _native.Table(columns.stream(), {}, None)


copyreg.pickle(_native.Table, lambda table: (unpickle, (table.columns(),)))


def frontier() -> Table:
    """The built-in table of every game up to M = 40, with plies up to 36 and Grundy values up to 31.

    >>> frontier().to_polars().filter(m=4, t=6)["winning_moves"].to_list()
    [[1]]
    """
    return Table(_native.Table.built_in("frontier"))


def wide() -> Table:
    """The built-in table of every game up to M = 150 and T = 300.

    >>> wide().to_polars().filter(m=150, t=151)["outcome"].to_list()
    ['loss']
    """
    return Table(_native.Table.built_in("wide"))


def read_table(source: Any) -> Table:
    """A table from the path of a CSV or Parquet file, or from a data frame.

    It is checked as the command line checks it. Parquet needs pyarrow or polars.

    >>> len(read_table(sweep(4).to_polars().filter(outcome="loss")))
    5
    """
    if not isinstance(source, str | PathLike):
        return Table(_native.Table(_frames.native(source)[0], {}, None))
    if isinstance(source, str) and source in ("@frontier", "@wide"):
        return Table(_native.Table.built_in(source[1:]))
    source = os.path.expanduser(source)
    if not _parquet.is_parquet(source):
        return Table(_native.Table.open_csv(source))
    frame, metadata = _parquet.read(source)
    return Table(_native.Table(_frames.native(frame)[0], metadata, os.path.abspath(source)))


def sweep(
    max_m: SupportsIndex | None = None,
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
    """Solves every game up to `max_m` and `max_t`.

    By default `max_m` is 20, or the count of `numbers`, and `max_t` is 300, or the pool's sum if
    that is more.

    >>> len(sweep(10, 55, measures="grundy"))
    560
    """
    pool = rules(rule, copies, numbers)
    usual_size = len(pool[2]) if pool[2] else 20
    size = usual_size if max_m is None else whole("max_m", max_m, 1, 1000)
    target = None if max_t is None else whole("max_t", max_t, 0, 100_000)
    with call(memory, threads, progress) as limits:
        names = measure_names(measures)
        return Table(_native.Table.sweep(size, target, names, pool, limits))
