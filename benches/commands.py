#!/usr/bin/env python3
"""Times whole commands of the release binary, and prints tables of docs/benchmarks.md.

Needs Linux, GNU time and `cargo build --release`. The commands of a table take turns.
"""

import json
import random
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "target/release/can-i-win"
TURNS = 5
OUTCOMES = "--measures outcome --format csv --no-plots"

SWEEPS = {
    **{f"M = {m}": f"sweep --max-m {m} {OUTCOMES}" for m in [20, 24, 28, 30, 32]},
    "M = 28, on one thread": f"sweep --max-m 28 {OUTCOMES} --threads 1",
    "M = 28, with plies": "sweep --max-m 28 --format csv --no-plots",
    "M = 1,000 and T = 60": f"sweep --max-m 1000 --max-t 60 {OUTCOMES}",
    "M = 20 and T = 100,000, with plies, both formats and all plots": "sweep --max-t 100000",
}
LOOKUPS = {
    "`query 40 400`, from a built-in table": "query 40 400",
    "`query 40 700 --picked 9`, from the book": "query 40 700 --picked 9",
    "`query 40 740 --picked 1,2,3,4`, with 36 numbers left": "query 40 740 --picked 1,2,3,4",
    "`query 100 400`, by the search": "query 100 400",
    "`query 60 60 --rule exact --measures grundy`": "query 60 60 --rule exact --measures grundy",
    "`batch`, 200,000 positions of (32, 260)": "batch 32.csv",
    "The same, with `--memory 300MiB`": "batch 32.csv --memory 300MiB",
    "`batch`, 200,000 positions of (40, 400) after one to three picks": "batch 40.csv",
    "`batch`, a million starts with M ≤ 20 and T ≤ 300": "batch starts.csv",
    "The same, with `--join`": "batch starts.csv --join",
    "`query 4 6 --table`, on a CSV table of two million rows": "query 4 6 --table big/grid.csv",
    "The same, as Parquet": "query 4 6 --table big/grid.parquet",
    "`judge --max-m 10`, a memoised solution in Python": "judge solution.py --max-m 10",
}


def run(command: str, folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and its peak resident memory in MiB."""
    with tempfile.TemporaryDirectory() as out:
        words = command.split() + (["--out", out] if command.startswith("sweep") else [])
        started = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "--format", "%M", BINARY, *words],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        return time.perf_counter() - started, int(done.stderr.split()[-1]) / 1024


def print_table(heading: str, commands: dict[str, str], folder: Path) -> None:
    turns = [[run(command, folder) for command in commands.values()] for _ in range(TURNS)]
    print(f"| {heading} | Seconds | Peak MiB |\n|---|---|---|")
    for label, runs in zip(commands, zip(*turns, strict=True), strict=True):
        seconds, memory = (statistics.median(values) for values in zip(*runs, strict=True))
        print(f"| {label} | {seconds:.2g} | {memory:.0f} |")
    print(flush=True)


def positions(m: int, t: int, most_picks: int, count: int) -> list[dict[str, object]]:
    chance = random.Random(464)
    picks = (chance.sample(range(1, m + 1), chance.randint(1, most_picks)) for _ in range(count))
    return [{"m": m, "t": t, "picked": picked} for picked in picks]


def write_inputs(folder: Path) -> None:
    for m, t, most_picks in [(32, 260, 8), (40, 400, 3)]:
        rows = (f"{m};{t};{it['picked']}\n" for it in positions(m, t, most_picks, 200_000))
        (folder / f"{m}.csv").write_text("m;t;picked\n" + "".join(rows))
    chance = random.Random(464)
    starts = (f"{at},{chance.randint(1, 20)},{chance.randint(0, 300)}\n" for at in range(10**6))
    (folder / "starts.csv").write_text("id,m,t\n" + "".join(starts))
    (folder / "solution.py").write_bytes((ROOT / "examples/solution.py").read_bytes())
    big = ["sweep", "--max-t", "100000", "--no-plots", "--quiet", "--out", "big"]
    subprocess.run([BINARY, *big], cwd=folder, check=True)


def race_the_service(folder: Path) -> None:
    body = json.dumps(positions(32, 260, 8, 2000)).encode()
    (folder / "2000.json").write_bytes(body)
    serve: list[str | Path] = [BINARY, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = server.stderr.readline().split()[-1] + "/v1/batch?measures=outcome"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            turns = []
            for _ in range(TURNS):
                started = time.perf_counter()
                direct.open(url, body).read()
                served = time.perf_counter() - started
                turns.append((served, run("batch 2000.json --json --measures outcome", folder)[0]))
        finally:
            server.terminate()
    served, printed = (statistics.median(times) for times in zip(*turns, strict=True))
    print(f"2,000 outcomes of (32, 260): {served:.2g} s by HTTP, {printed:.2g} s by `batch --json`")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_table("Every game up to", SWEEPS, folder)
        write_inputs(folder)
        print_table("Command", LOOKUPS, folder)
        race_the_service(folder)


if __name__ == "__main__":
    main()
