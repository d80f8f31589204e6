"""A table of questions."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, SupportsIndex

import numpy as np

from . import _frames, _native
from ._options import Copies, Measures, Memory, Numbers, Rule, call, measure_names, rules
from ._tables import Rows


def solve_many(
    questions: Any,
    *,
    measures: Measures = (),
    keep_going: bool = False,
    rule: Rule = "reach",
    copies: Copies = 1,
    numbers: Numbers | None = None,
    memory: Memory | None = None,
    threads: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Rows:
    """Answers each row of a data frame, a DuckDB or Arrow table, a dict of columns or a list of pairs.

    The columns are `m`, `t` and perhaps `picked`, `rule`, `copies` and `numbers`, under any name
    that `can-i-win batch` takes. The result has the columns of that command, and a pandas frame's
    index. With `keep_going`, a row that cannot be read or solved has its reason in the column
    `error`, and the other rows are answered.

    >>> solve_many({"m": [4, 10], "t": [6, 11]}).to_polars()["outcome"].to_list()
    ['win', 'loss']
    >>> solve_many([(4, 6), (10, 11)]).to_polars()["can_win"].to_list()
    [True, False]
    """
    if isinstance(questions, list | tuple | Iterator | np.ndarray):
        questions = _columns_of_pairs(questions)
    source, index = _frames.native(questions, _native.is_part_of_a_question)
    pool = rules(rule, copies, numbers)
    with call(memory, threads, progress) as limits:
        names = measure_names(measures)
        return Rows(_native.solve_many(source, names, keep_going, pool, limits), index)


def _columns_of_pairs(pairs: Iterable[Any]) -> dict[str, list[Any]]:
    rows = list(pairs)
    for row, pair in enumerate(rows):
        if (
            isinstance(pair, str | bytes | set | Mapping)
            or not isinstance(pair, Sized)
            or len(pair) != 2
        ):
            remedy = "for more, give a data frame or a dict of columns"
            raise TypeError(f"row {row}: {pair!r} is not a pair (m, t); {remedy}")
    return {"m": [m for m, _ in rows], "t": [t for _, t in rows]}
