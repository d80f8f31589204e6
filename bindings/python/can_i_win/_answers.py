"""One position, and its answer."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsIndex

from . import _native
from ._options import (
    Copies,
    Measures,
    Memory,
    Numbers,
    Rule,
    call,
    measure_names,
    pool_numbers,
    rules,
    whole,
)

Outcome = Literal["win", "loss", "draw"]


class Move(dict[str, Any]):
    """A pick and where it leads, for the player who makes it. Its keys are attributes too."""

    pick: int
    outcome: Outcome
    #: The picks still to come, this one included.
    plies: int | None

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"a move has no {name!r}, only pick, outcome and plies")
        return self[name]


@dataclass(frozen=True)
class Answer:
    """All that is known about a position, from the view of the player to move.

    The attributes are the fields of `can-i-win query --json`.

    >>> solve(4, 6)
    <Answer for M = 4, T = 6: the first player wins in 3 picks, by [1]>
    >>> solve(4, 6).moves[1]
    {'pick': 2, 'outcome': 'loss', 'plies': 2}
    """

    m: int
    t: int
    picked: list[int]
    total: int
    to_move: Literal["first", "second"]
    can_win: bool
    outcome: Outcome
    #: The picks still to come under perfect play. None in a draw, or where not worked out.
    plies: int | None
    winning_moves: list[int]
    #: Best first: the quickest win, then the slowest loss.
    moves: list[Move]
    #: The rest of the game when both always take their first move.
    line: list[int] | None
    source: str
    #: False where only some picks' outcomes are known. The lists then hold only those.
    complete: bool
    _json: str = field(compare=False)
    rules: dict[str, Any] | None = None
    #: The name of a proved law that covers the position.
    law: str | None = None
    grundy: int | None = None

    @classmethod
    def _parse(cls, text: str) -> "Answer":
        fields = json.loads(text)
        fields["moves"] = [Move(move) for move in fields["moves"]]
        return cls(**fields, _json=text)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `can-i-win query --json`.

        >>> solve(4, 6).to_dict()["line"]
        [1, 2, 3]
        """
        return dict(json.loads(self._json))

    def __bool__(self) -> bool:
        """Whether the player to move can force a win.

        >>> bool(solve(10, 11))
        False
        """
        return self.can_win

    def __repr__(self) -> str:
        after = f" after {self.picked}" if self.picked else ""
        verb = {"win": "wins", "loss": "loses", "draw": "draws"}[self.outcome]
        length = f" in {self.plies} pick{'s' * (self.plies != 1)}" if self.plies else ""
        is_uneven = any(it.plies != self.plies for it in self.moves if it.outcome == "win")
        by = f"{' at best' * (is_uneven and bool(length))}, by {self.winning_moves}"
        by = by if self.winning_moves else ""
        more = "" if self.complete else " and perhaps more"
        verdict = f"the {self.to_move} player {verb}{length}{by}{more}"
        return f"<Answer for M = {self.m}, T = {self.t}{after}: {verdict}>"


def solve(
    m: SupportsIndex,
    t: SupportsIndex,
    picked: Numbers = (),
    *,
    measures: Measures | None = None,
    rule: Rule = "reach",
    copies: Copies = 1,
    numbers: Numbers | None = None,
    memory: Memory | None = None,
    threads: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Answer:
    """Answers the position after the picks in `picked`.

    Plies come where they are cheap. `measures` may be "outcome" to do without them, "plies" to
    insist on them, or "grundy" to add the Grundy value.

    >>> solve(4, 6, picked=[2]).line
    [4]
    >>> solve(6, 31, copies=4, rule="exact").winning_moves
    [1, 2, 5]
    """
    game = whole("m", m), whole("t", t)
    picks = pool_numbers("picked", picked)
    names = None if measures is None else measure_names(measures)
    with call(memory, threads, progress) as limits:
        return Answer._parse(
            _native.solve(game, picks, names, rules(rule, copies, numbers), limits)
        )
