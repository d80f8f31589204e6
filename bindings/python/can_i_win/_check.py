"""A solution against the truth."""

from collections.abc import Callable
from typing import NamedTuple, SupportsIndex

from ._native import can_i_win
from ._options import whole


class Mistake(NamedTuple):
    """A game that a solution gets wrong."""

    m: int
    t: int
    expected: bool
    #: What the solution returned, or the exception that it raised.
    got: object


def check(solution: Callable[[int, int], object], max_m: SupportsIndex = 12) -> list[Mistake]:
    """The games that `solution(m, t)` gets wrong or raises on, by M and then T.

    It tries every T from 0 to two past the pool's sum.

    >>> check(lambda m, t: t % (m + 1) != 0 or t == 0)[0]
    Mistake(m=1, t=3, expected=False, got=True)
    """
    if not callable(solution):
        raise TypeError(f"solution must be a function of m and t, but it is {solution!r}")
    mistakes = []
    for m in range(1, whole("max_m", max_m, 1, 1000) + 1):
        for t in range(m * (m + 1) // 2 + 3):
            expected = can_i_win(m, t)
            try:
                got = solution(m, t)
            except Exception as error:  # noqa: BLE001
                got = error
            if got != expected:
                mistakes.append(Mistake(m, t, expected, got))
    return mistakes
