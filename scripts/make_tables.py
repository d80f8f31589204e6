#!/usr/bin/env python3
"""Makes the two built-in tables, embeds them in the library, and publishes them in output/.

It takes hours and 16 GiB: docs/benchmarks.md has the time of each sweep. Run it again to go on
after a stop. A sweep whose table is already in the work folder is not run again, so one that was
made in shares on other machines can be merged into its place there.
"""

import argparse
import csv
import json
import subprocess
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
    """Writes the records that src/starts/mod.rs describes."""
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
    (ROOT / "src/starts/frontier.bin").write_bytes(b"".join(frontier))
    (ROOT / "src/starts/wide.bin").write_bytes(b"".join(wide))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="?", type=Path, default=ROOT / "target/tables")
    work = parser.parse_args().work
    build()
    embed({name: sweep(work / name, options) for name, options in SWEEPS.items()})
    build()
    for name in ["frontier", "wide"]:
        out = ROOT / "output" / name / "grid.parquet"
        subprocess.run([BINARY, "export", f"@{name}", "--out", out], check=True)


if __name__ == "__main__":
    main()
