"""A solution against the truth."""

import contextlib
import copy
import inspect
import itertools
import types
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, SupportsIndex

from ._native import can_i_win, trials
from ._options import whole

SHOWN_LINES = 10


class Mistake(NamedTuple):
    """A game that a solution gets wrong."""

    m: int
    t: int
    expected: bool
    #: What the solution returned, or the exception that it raised.
    got: object


class Mistakes(list[Mistake]):
    """A list of mistakes, which also tells how many `games` were tried, up to which `max_m`."""

    def __init__(self, mistakes: Iterable[Mistake], games: int, max_m: int) -> None:
        super().__init__(mistakes)
        self.games = games
        self.max_m = max_m
        #: For a game that was right at first and wrong later: the game before it.
        self.after: dict[tuple[int, int], tuple[int, int]] = {}

    def __repr__(self) -> str:
        def error(mistake: Mistake) -> object:
            return repr(mistake.got) if isinstance(mistake.got, Exception) else mistake[:2]

        lines = []
        for _, (first, *others) in itertools.groupby(self, error):
            again = f", and the same error in {len(others)} more games" if others else ""
            before = self.after.get(first[:2])
            state = f", by state kept from earlier games: it came after {before}" if before else ""
            lines.append(f"\n  {first}{state}{again}")
        more = "\n  ..." if len(lines) > SHOWN_LINES else ""
        tally = f"{len(self)} wrong of {self.games} games, up to M = {self.max_m}"
        return f"<{tally}{''.join(lines[:SHOWN_LINES])}{more}>"


def check(solution: Callable[..., object], max_m: SupportsIndex = 12) -> Mistakes:
    """The games that `solution(m, t)` gets wrong or raises on.

    It plays the games of `can-i-win judge`: by M and then T, and then a mix in which both also
    fall. A result counts by its truth, so None is False. The solution may also be a method, or a
    class with the method `canIWin`. Each game then gets a new object, as on LeetCode, and a memo
    that is global or in the class lives on, as there.

    >>> check(lambda m, t: t % (m + 1) != 0 or t == 0)[0]
    Mistake(m=1, t=3, expected=False, got=True)
    >>> check(can_i_win)
    <0 wrong of 412 games, up to M = 12>
    """
    fresh, size = maker(solution), whole("max_m", max_m, 1, 40)
    rising, mixed = trials(size)
    games, mistakes, wrong = rising + mixed, Mistakes([], len(rising), size), set()
    for at, (m, t) in enumerate(games):
        expected, solve = can_i_win(m, t), fresh()
        try:
            got = solve(m, t)
            is_right = bool(got) == expected
        except Exception as error:  # noqa: BLE001
            got, is_right = error, False
        if not is_right and (m, t) not in wrong:
            wrong.add((m, t))
            mistakes.append(Mistake(m, t, expected, got))
            if at >= len(rising):
                mistakes.after[m, t] = games[at - 1]
    return mistakes


def maker(solution: Any) -> Callable[[], Any]:
    """Gives the solution afresh: a method is bound to a new object."""
    if isinstance(solution, type):
        name = method_name(solution)
        return lambda: getattr(solution(), name)
    if not callable(solution):
        raise TypeError(f"solution must be a function of m and t, or a class, not {solution!r}")
    return lambda: fresh_copy(solution)


def method_name(solution: type) -> str:
    """A usual name comes first. Another spelling counts only if it is the one candidate."""
    spellings = [name for name in dir(solution) if name.replace("_", "").lower() == "caniwin"]
    names = [name for name in spellings if takes_two_integers(getattr(solution(), name))]
    match [name for name in ("canIWin", "can_i_win") if name in names][:1] or names:
        case [name]:
            return name
        case []:
            problem = "no method canIWin or can_i_win that takes two integers"
        case _:
            problem = " and ".join(names)
    raise TypeError(f"the class {solution.__name__} has {problem}; give the method of an object")


def takes_two_integers(function: Any) -> bool:
    try:
        inspect.signature(function).bind(1, 1)
    except TypeError:
        return False
    except ValueError:  # Native code has no signature.
        pass
    return True


def fresh_copy(value: Any) -> Any:
    """A deep copy that shares what cannot be copied, such as a lock or a ctypes function."""
    with contextlib.suppress(Exception):
        return copy.deepcopy(value)
    if inspect.ismethod(value):
        return types.MethodType(value.__func__, fresh_copy(value.__self__))
    with contextlib.suppress(Exception):
        twin = copy.copy(value)
        vars(twin).update({name: fresh_copy(part) for name, part in vars(value).items()})
        return twin
    return value
