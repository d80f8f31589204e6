"""A table of questions."""

from typing import Any, SupportsIndex

from . import _frames, _native
from ._options import Copies, Measures, Memory, Numbers, Rule, call, measure_names, rules
from ._tables import Rows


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
    """Answers each row of a pandas, polars, DuckDB or Arrow table, or of a dict of columns.

    The columns are `m`, `t` and perhaps `picked`, `rule`, `copies` and `numbers`, under any name
    that `can-i-win batch` takes. The result has the columns of that command, and a pandas frame's
    index.

    >>> solve_many({"m": [4, 10], "t": [6, 11]}).to_polars()["outcome"].to_list()
    ['win', 'loss']
    """
    source, index = _frames.native(questions)
    pool = rules(rule, copies, numbers)
    with call(memory, threads, progress) as limits:
        return Rows(_native.solve_many(source, measure_names(measures), pool, limits), index)
