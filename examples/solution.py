"""The usual solution, for `can-i-win judge` to run."""

from functools import cache


class Solution:
    def canIWin(self, m: int, t: int) -> bool:
        @cache
        def wins(free: frozenset[int], gap: int) -> bool:
            return any(pick >= gap or not wins(free - {pick}, gap - pick) for pick in free)

        return t <= m * (m + 1) // 2 and wins(frozenset(range(1, m + 1)), t)
