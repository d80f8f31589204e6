#!/usr/bin/env python3
"""Races the installed Python package against its yardsticks, and prints a table of docs/benchmarks.md.

Needs `pip install .` and `cargo build --release`. Each pair takes turns.
"""

import functools
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import can_i_win as ciw

BINARY = Path(__file__).resolve().parents[1] / "target/release/can-i-win"
TURNS = 9


def memoised(m: int, t: int) -> bool:
    """The usual solution."""

    @functools.cache
    def wins(mask: int, gap: int) -> bool:
        free = (i for i in range(m) if not mask >> i & 1)
        return any(i + 1 >= gap or not wins(mask | 1 << i, gap - i - 1) for i in free)

    return m * (m + 1) // 2 >= t and wins(0, t)


def race(label: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    turns = [(timeit.timeit(ours, number=1), timeit.timeit(theirs, number=1)) for _ in range(TURNS)]
    ratio = statistics.median(own / other for own, other in turns)
    print(f"| {label} | {ratio:.2g} |", flush=True)


def command(*args: object) -> Callable[[], object]:
    return lambda: subprocess.run([BINARY, *map(str, args)], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    random = np.random.default_rng(464)
    m, t = random.integers(1, 21, 1_000_000), random.integers(0, 301, 1_000_000)
    games = list(zip(m[:100_000].tolist(), t[:100_000].tolist(), strict=True))
    can_i_win, known = ciw.can_i_win, {game: ciw.can_i_win(*game) for game in games}
    tablebase, masks = ciw.Tablebase(26, 250), random.integers(0, 1 << 26, 5_000_000)
    table = tablebase.plies(np.arange(1 << 26))

    print("| Call, against its yardstick | Times as long |\n|---|---|")
    race(
        "`can_i_win(m, t)`, against a dict lookup",
        lambda: [can_i_win(a, b) for a, b in games],
        lambda: [known[a, b] for a, b in games],
    )
    race(
        "`Tablebase(26, 250).plies` on five million masks, against NumPy's indexing",
        lambda: tablebase.plies(masks),
        lambda: table[masks],
    )
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        np.savetxt(rows, np.column_stack([m, t]), "%d", ",", header="m,t", comments="")
        race(
            "`solve_many` on a million rows, against `batch`",
            lambda: ciw.solve_many({"m": m, "t": t}),
            command("batch", rows),
        )
        race(
            "`sweep(24)`, against the command without plots",
            lambda: ciw.sweep(24),
            command("sweep", "--max-m", 24, "--no-plots", "--out", folder),
        )
    race(
        "`Tablebase(20, 152)`, against the usual memoised solution of its start",
        lambda: ciw.Tablebase(20, 152),
        lambda: memoised(20, 152),
    )


if __name__ == "__main__":
    main()
