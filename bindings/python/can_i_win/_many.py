"""A table of questions."""

from typing import Any, SupportsIndex

from . import _frames, _native
from ._options import Copies, Measures, Memory, Numbers, Rule, call, measure_names, rules
from ._tables import Rows


def solve_many(
    questions: Any,
    *,
    measures: Measures = "outcome",
    keep_going: bool = False,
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
    index. With `keep_going`, a row that cannot be read or solved has its reason in the column
    `error`, and the other rows are answered.

    >>> solve_many({"m": [4, 10], "t": [6, 11]}).to_polars()["outcome"].to_list()
    ['win', 'loss']
    """
    source, index = _frames.native(questions, _native.is_part_of_a_question)
    pool = rules(rule, copies, numbers)
    with call(memory, threads, progress) as limits:
        names = measure_names(measures)
        return Rows(_native.solve_many(source, names, keep_going, pool, limits), index)
