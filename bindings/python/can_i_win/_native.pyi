from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

__all__ = ["VERSION", "Columns", "Figure", "Table", "Tablebase", "can_i_win", "solve", "solve_many"]

_Rules: TypeAlias = tuple[str, int | None, list[int] | None]
_Call: TypeAlias = tuple[str | None, int | None, Callable[[float], None] | None]

VERSION: str

def can_i_win(m: SupportsIndex, t: SupportsIndex) -> bool:
    """Whether the first player can force a win, with the numbers 1 to `m` and the target `t`."""

def solve(
    game: tuple[int, int], picked: list[int], measures: list[str] | None, rules: _Rules, call: _Call
) -> str: ...
def solve_many(
    m: NDArray[np.int64],
    t: NDArray[np.int64],
    picked: Sequence[object] | None,
    measures: list[str],
    rules: _Rules,
    call: _Call,
) -> Columns: ...

@final
class Columns:
    def __len__(self) -> int: ...
    def names(self) -> list[str]: ...
    def stream(self) -> object: ...

@final
class Table:
    @staticmethod
    def frontier() -> Table: ...
    @staticmethod
    def sweep(
        max_m: int, max_t: int | None, measures: list[str], rules: _Rules, call: _Call
    ) -> Table: ...
    def columns(self) -> Columns: ...
    def describe(self) -> str: ...

@final
class Figure:
    def __new__(cls, table: Table, options: Mapping[str, object]) -> Self: ...
    def encode(self, name: str | PathLike[str]) -> bytes: ...

@final
class Tablebase:
    def __new__(cls, game: tuple[int, int], rules: _Rules, call: _Call) -> Self: ...
    def solve(self, picked: list[int]) -> str: ...
    def wins(self, masks: NDArray[np.int64]) -> NDArray[np.bool_]: ...
    def plies(self, masks: NDArray[np.int64]) -> NDArray[np.int8]: ...
    def winning_moves(self, masks: NDArray[np.int64]) -> NDArray[np.int64]: ...
