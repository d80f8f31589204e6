"""Every position of one game."""

import functools
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _frames, _native
from ._answers import Answer
from ._options import Copies, Memory, Numbers, Rule, call, pool_numbers, rules, whole

Value = TypeVar("Value", bound=np.generic)


class Tablebase:
    """Every position of one game, solved once and kept, in 2**(m-1) bytes.

    A position is its picks, or a mask in which bit i-1 is set if the pool's i-th number has been
    picked. Values are from the view of the player to move. A finished game is a loss with 0 plies.

    >>> tablebase = Tablebase(4, 6)
    >>> tablebase.wins([0b0000, 0b0001, 0b1010])
    array([ True, False, False])
    """

    def __init__(
        self,
        m: SupportsIndex,
        t: SupportsIndex,
        *,
        rule: Rule = "reach",
        copies: Copies = 1,
        numbers: Numbers | None = None,
        memory: Memory | None = None,
        threads: SupportsIndex | None = None,
        progress: bool | None = None,
    ) -> None:
        self.m = whole("m", m)
        self.t = whole("t", t)
        pool = rules(rule, copies, numbers)
        self._options: dict[str, Any] = {"rule": rule, "copies": copies, "numbers": pool[2]}
        with call(memory, threads, progress) as limits:
            self._table = _native.Tablebase((self.m, self.t), pool, limits)

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds only the game, which is solved again when it is loaded."""
        return functools.partial(Tablebase, **self._options), (self.m, self.t)

    def solve(self, picked: Numbers = ()) -> Answer:
        """The answer after these picks, with the plies and the best line.

        >>> Tablebase(4, 6).solve([1, 4]).winning_moves
        [2, 3]
        """
        return Answer._parse(self._table.solve(pool_numbers("picked", picked)))

    def wins(self, masks: ArrayLike) -> NDArray[np.bool_]:
        """Whether the player to move can force a win, for each mask."""
        return for_each(masks, self._table.wins)

    def plies(self, masks: ArrayLike) -> NDArray[np.int8]:
        """The picks still to come under perfect play, for each mask. A draw has 0 too.

        >>> Tablebase(4, 6).plies([0b0000, 0b0001, 0b1010]).tolist()
        [3, 2, 0]
        """
        return for_each(masks, self._table.plies)

    def winning_moves(self, masks: ArrayLike) -> NDArray[np.int64]:
        """The picks that win, as a mask, for each mask.

        >>> bin(Tablebase(4, 6).winning_moves(0b1001))
        '0b110'
        """
        return for_each(masks, self._table.winning_moves)

    def best_moves(self, masks: ArrayLike) -> NDArray[np.int32]:
        """The quickest win, or else the slowest loss, as a number. It is 0 once the game is over.

        >>> Tablebase(4, 6).best_moves([0b0000, 0b0010, 0b1010]).tolist()
        [1, 4, 0]
        """
        return for_each(masks, self._table.best_moves)

    def __repr__(self) -> str:
        return f"<Tablebase for M = {self.m}, T = {self.t}>"


def for_each(
    masks: ArrayLike, find: Callable[[NDArray[np.int64]], NDArray[Value]]
) -> NDArray[Value]:
    """Keeps the shape of `masks`, so that one mask gives one value."""
    masks = _frames.values(masks)
    given: NDArray[Any] = np.asarray(masks)
    if given.dtype.kind != "i":
        # NumPy takes a list with a missing value, or with one from 2**63 up, for floats or objects.
        cells = enumerate(np.asarray(masks, object).flat)
        numbers = [whole(f"row {row}: a mask", it, 0, 2**64 - 1) for row, it in cells]
        given = np.array(numbers, np.uint64).view(np.int64).reshape(given.shape)
    return find(np.require(given, np.int64, ["C", "A"]).reshape(-1)).reshape(given.shape)[()]
