"""A tablebase for the game Can I Win (LeetCode 464).

Two players take turns picking unused numbers from 1 to M and adding them to one total. Whoever
brings it to T or more wins.

>>> solve(4, 6).winning_moves
[1]

Every call that solves takes these keywords:

    rule        "reach", or "exact": no pick may pass T, and a player with no legal pick loses
    copies      how many times each number is in the pool, or "unlimited"
    numbers     the pool is the first M of these, in place of 1 to M
    memory      the most to use, in bytes or as in "4GiB"; by default nine tenths of what is free
    threads     by default one for each core
    progress    whether long work shows it; by default only in a terminal or a notebook

Bad input raises ValueError or TypeError, and a question that is too large MemoryError.
"""

from ._answers import Answer, Move, solve
from ._check import Mistake, Mistakes, check
from ._figures import Figure
from ._many import solve_many
from ._native import VERSION as __version__
from ._native import can_i_win
from ._tablebase import Tablebase
from ._tables import Rows, Table, frontier, plot, read_table, sweep, wide

__all__ = [
    "Answer",
    "Figure",
    "Mistake",
    "Mistakes",
    "Move",
    "Rows",
    "Table",
    "Tablebase",
    "__version__",
    "can_i_win",
    "check",
    "frontier",
    "plot",
    "read_table",
    "solve",
    "solve_many",
    "sweep",
    "wide",
]
