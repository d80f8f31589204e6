#!/usr/bin/env python3
"""Makes the book and the two built-in tables, embeds them, and publishes the tables in output/.

It takes hours and 16 GiB: docs/benchmarks.md has the time of each sweep. Run it again to go on
after a stop. A sweep whose table is already in the work folder is not run again, so one that was
made in shards on other machines can be merged into its place there.
"""

import argparse
import csv
import itertools
import json
import math
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = ROOT / "target/release/can-i-win"
SWEEPS = {
    "outcomes": "--max-m 40 --measures outcome",
    "plies": "--max-m 36 --measures plies",
    "grundy": "--max-m 31 --measures grundy",
    "wide": "--max-m 150 --max-t 300 --measures outcome",
}
NOT_KNOWN = 255
BOOK_M = 40

Rows = dict[tuple[int, int], dict[str, str]]


def build() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], check=True, cwd=ROOT)


def sweep(folder: Path, options: str) -> Rows:
    """The playable games of one sweep, by M and T."""
    table = folder / "grid.csv"
    if not table.exists():
        command = ["sweep", *options.split(), "--format", "csv", "--no-plots", "--out", str(folder)]
        subprocess.run([BINARY, *command], check=True)
    subprocess.run([BINARY, "verify", table], check=True, stdout=subprocess.DEVNULL)
    with table.open(encoding="utf-8", newline="") as file:
        rows = {(int(row["m"]), int(row["t"])): row for row in csv.DictReader(file)}
    return {(m, t): row for (m, t), row in rows.items() if 1 <= t <= m * (m + 1) // 2}


def winning_bits(row: dict[str, str], width: int) -> bytes:
    bits: int = sum(1 << (pick - 1) for pick in json.loads(row["winning_moves"]))
    return bits.to_bytes(width, "little")


def embed(tables: dict[str, Rows]) -> None:
    """Writes the records that src/solvers/starts/mod.rs describes."""
    outcomes = tables["outcomes"]
    for name, rows in tables.items():
        for game in rows.keys() & outcomes.keys():
            if rows[game]["winning_moves"] != outcomes[game]["winning_moves"]:
                raise SystemExit(f"the sweeps {name} and outcomes differ at (M, T) = {game}")

    def number(name: str, game: tuple[int, int]) -> int:
        return int(tables[name][game][name]) if game in tables[name] else NOT_KNOWN

    frontier = (
        winning_bits(row, 5) + bytes([number("plies", game), number("grundy", game)])
        for game, row in outcomes.items()
    )
    wide = (winning_bits(row, 19) for game, row in tables["wide"].items() if game not in outcomes)
    (ROOT / "src/solvers/starts/frontier.bin").write_bytes(b"".join(frontier))
    (ROOT / "src/solvers/starts/wide.bin").write_bytes(b"".join(wide))


def layer(slack: int) -> bytes:
    """One slack of the book, as src/solvers/book/mod.rs describes it.

    A set that lacks four numbers is lost if the fourth is a winning pick after the other three.
    Since the pool is given by --numbers, the answers owe nothing to a book that is built in.
    """
    pool = range(1, BOOK_M + 1)
    t = sum(pool) - slack

    def is_open(picks: Iterable[int]) -> bool:
        """Whether the game goes on, and one pick cannot win it."""
        return sum(picks) + BOOK_M < t

    questions = filter(is_open, itertools.combinations(pool[:-1], 3))
    sheet = "".join(f"{BOOK_M},{t},{a};{b};{c}\n" for a, b, c in questions)
    bits = bytearray(math.ceil(math.comb(BOOK_M - 1, 4) / 8))
    if not sheet:
        return bytes(bits)
    numbers = ",".join(map(str, pool))
    command = ["batch", "-", "--numbers", numbers, "--memory", "14GiB"]
    answers = subprocess.check_output([BINARY, *command], input=f"m,t,picked\n{sheet}", text=True)
    for row in csv.DictReader(answers.splitlines()):
        picked = json.loads(row["picked"])
        for pick in json.loads(row["winning_moves"]):
            if pick < BOOK_M and is_open(lacking := sorted([*picked, pick])):
                rank = sum(math.comb(number - 1, k) for k, number in enumerate(lacking, 1))
                bits[rank // 8] |= 1 << rank % 8
    return bytes(bits)


def book(folder: Path) -> list[bytes]:
    """Every slack at which a position of the book can be lost. Each is saved once it is solved."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{slack}.bits" for slack in range(sum(range(BOOK_M)))]
    for slack, file in enumerate(files):
        if not file.exists():
            print(f"the book: slack {slack} of {len(files)}", file=sys.stderr)
            unfinished = folder / "unfinished"
            unfinished.write_bytes(layer(slack))
            unfinished.replace(file)
    return [file.read_bytes() for file in files]


def embed_book(layers: list[bytes]) -> None:
    packed = [zlib.compress(bits, 9) for bits in layers]
    offsets = itertools.accumulate(map(len, packed), initial=4 * (len(packed) + 1))
    header = b"".join(struct.pack("<I", offset) for offset in offsets)
    (ROOT / "src/solvers/book/book.bin").write_bytes(header + b"".join(packed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="?", type=Path, default=ROOT / "target/tables")
    work = parser.parse_args().work
    build()
    embed({name: sweep(work / name, options) for name, options in SWEEPS.items()})
    embed_book(book(work / "book"))
    build()
    for name in ["frontier", "wide"]:
        out = ROOT / "output" / name / "grid.parquet"
        subprocess.run([BINARY, "export", f"@{name}", "--out", out], check=True)


if __name__ == "__main__":
    main()
