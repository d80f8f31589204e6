"""Runs a solution with the names that LeetCode imports for it. Without a game it only loads it."""

import importlib
import runpy
import sys

MODULES = "string re datetime collections heapq bisect copy math random itertools functools operator typing"

names: dict[str, object] = {"sys": sys}
for module in map(importlib.import_module, MODULES.split()):
    public = getattr(module, "__all__", [name for name in dir(module) if name[0] != "_"])
    names |= {name: getattr(module, name) for name in public} | {module.__name__: module}
del names["pow"]
solution = runpy.run_path(sys.argv[1], names)
owner = solution["Solution"]() if "Solution" in solution else None
function = getattr(owner, "$FUNCTION", None) or solution["$FUNCTION"]
if game := sys.argv[2:]:
    print("", bool(function(*map(int, game))), sep="\n")
