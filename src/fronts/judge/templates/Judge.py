"""Runs a solution with the names that LeetCode imports for it, or lists its functions."""

import contextlib
import importlib
import inspect
import os
import pathlib
import re
import sys
import types
from collections.abc import Iterator

MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools"
    " operator io sys json builtins typing"
)

copy, original, results, wanted, *games = sys.argv[1:]


def load() -> types.ModuleType:
    solution = sys.modules["solution"] = types.ModuleType("solution")
    names = vars(solution)
    for module in map(importlib.import_module, MODULES.split()):
        public = getattr(module, "__all__", [name for name in dir(module) if name[0] != "_"])
        names |= {name: getattr(module, name) for name in public} | {module.__name__: module}
    names["__file__"] = original
    sys.path[0], sys.argv[:] = os.path.dirname(original), [original]
    # A script may run its own tests, and then exit.
    with contextlib.suppress(SystemExit):
        exec(compile(pathlib.Path(copy).read_text(encoding="utf-8"), original, "exec"), names)  # noqa: S102
    return solution


def takes(function: object, count: int) -> bool:
    try:
        return callable(function) and bool(inspect.signature(function).bind(*range(count)))
    except TypeError:
        return False
    except ValueError:  # Native code has no signature.
        return True


def functions(solution: types.ModuleType) -> Iterator[str]:
    is_wanted = re.compile(wanted, re.IGNORECASE).match
    for name, value in list(vars(solution).items()):
        if isinstance(value, type):
            for method in filter(is_wanted, dir(value)):
                kind = inspect.getattr_static(value, method)
                has_self = not isinstance(kind, (staticmethod, classmethod))
                if takes(getattr(value, method), 2 + has_self):
                    yield f"{name}.{method}"
        elif is_wanted(name) and takes(value, 2):
            yield name


def play(solution: types.ModuleType, m: str, t: str) -> bool:
    owner, _, name = wanted.rpartition(".")
    return bool(getattr(getattr(solution, owner)() if owner else solution, name)(int(m), int(t)))


def main() -> None:
    solution = load()
    with open(results, "ab", buffering=0) as file:
        file.write(b"L" if games else "\n".join(functions(solution)).encode())
        for at in range(0, len(games), 2):
            for stream in sys.stdout, sys.stderr:
                print(end="\x1e", file=stream, flush=True)
            wins = play(solution, games[at], games[at + 1])
            sys.stdout.flush()
            file.write(b"1" if wins else b"0")


main()
