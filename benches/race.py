#!/usr/bin/env python3
"""Races the release binary against per_pair.cpp, and prints the table of docs/benchmarks.md.

Needs g++ and `cargo build --release`. Whole processes take turns, so that a busy spell of the
machine hits both alike, and their answers must agree.
"""

import csv
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUTCOMES = ["--measures", "outcome", "--format", "csv", "--no-plots"]
# A label, the largest M, the sweep's options and the number of turns.
RACES: list[tuple[str, int, list[str], int]] = [
    ("20, the default sweep: plies, both formats, all plots", 20, [], 9),
    ("20", 20, OUTCOMES, 9),
    ("22", 22, OUTCOMES, 5),
    ("24", 24, OUTCOMES, 3),
]


def timed(command: list[str | Path]) -> tuple[float, str]:
    started = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - started, output


def losses(grid: Path, max_m: int) -> list[str]:
    with grid.open(newline="") as file:
        lost = [row for row in csv.DictReader(file) if row["outcome"] == "loss"]
    targets = ("".join(f" {r['t']}" for r in lost if int(r["m"]) == m) for m in range(1, max_m + 1))
    return [f"{m}:{listed}" for m, listed in enumerate(targets, start=1)]


def turn(per_pair: Path, max_m: int, options: list[str]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as out:
        sweep = ["sweep", "--max-m", str(max_m), *options, "--out", out]
        ours, _ = timed([ROOT / "target/release/can-i-win", *sweep])
        theirs, answers = timed([per_pair, str(max_m)])
        if answers.splitlines() != losses(Path(out) / "grid.csv", max_m):
            raise SystemExit(f"the two disagree at M <= {max_m}")
    return ours, theirs


def main() -> None:
    per_pair = ROOT / "target/per_pair"
    flags = ["-std=c++20", "-O3", "-march=native", "-fopenmp"]
    subprocess.run(["g++", *flags, ROOT / "benches/per_pair.cpp", "-o", per_pair], check=True)
    print("| Every game up to M | can-i-win | `per_pair` | Times as fast | Turns |")
    print("|---|---|---|---|---|")
    for label, max_m, options, count in RACES:
        turns = [turn(per_pair, max_m, options) for _ in range(count)]
        ours, theirs = (statistics.median(times) for times in zip(*turns, strict=True))
        ratio = statistics.median(slow / fast for fast, slow in turns)
        print(f"| {label} | {ours:.3f} s | {theirs:.2f} s | {ratio:.0f} | {count} |", flush=True)


if __name__ == "__main__":
    main()
