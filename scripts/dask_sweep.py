#!/usr/bin/env python3
"""Runs a can-i-win sweep on Dask distributed, and merges its shares here.

    dask_sweep.py --shares 16 --out output --scheduler tcp://head:8786 -- --max-m 32

Options after `--` go to `can-i-win sweep`. Each worker needs the binary, but no shared disk.
"""

import argparse
import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker
from distributed.system import MEMORY_LIMIT

PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    """Keeps a killed worker's sweep from running on, and holding its memory."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def run(command: list[str]) -> str:
    finished = subprocess.run(
        command, capture_output=True, text=True, check=False, preexec_fn=die_with_parent
    )
    if finished.returncode != 0:
        message = finished.stderr.strip().removeprefix("error: ")
        raise RuntimeError(message or f"{command[0]} ended with status {finished.returncode}")
    return finished.stdout


def solve_share(sweep: list[str], shard: str) -> dict[str, bytes]:
    """Runs on a worker, and returns the share's files."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        run([*sweep, "--shard", shard, "--out", folder])
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def with_default(command: list[str], flag: str, value: object) -> list[str]:
    given = any(word.split("=")[0] == flag for word in command)
    return command if given else [*command, flag, str(value)]


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    with contextlib.ExitStack() as stack:
        cluster = scheduler or stack.enter_context(
            LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
            )
        )
        yield stack.enter_context(Client(cluster, timeout=30))


def sweep_on_cluster(args: argparse.Namespace) -> None:
    sweep = [args.binary, "sweep", *args.sweep_options]
    if args.scheduler is None:
        # Local workers share one machine, and each would otherwise take all of it.
        sweep = with_default(sweep, "--threads", max(1, (os.cpu_count() or 1) // args.workers))
        sweep = with_default(sweep, "--memory", MEMORY_LIMIT * 8 // 10 // args.workers)

    # Bad options and an unwritable folder should fail now. Only workers know their own memory.
    checked = with_default(sweep, "--memory", "1PiB")
    run([*checked, "--dry-run", "--shard", f"1/{args.shares}", "--out", str(args.out)])
    args.out.mkdir(parents=True, exist_ok=True)

    with (
        tempfile.TemporaryDirectory(dir=args.out, prefix="shares-") as shares,
        connect(args.scheduler, args.workers) as client,
    ):
        shards = [f"{index}/{args.shares}" for index in range(1, args.shares + 1)]
        pending = as_completed(
            client.submit(solve_share, sweep, shard, retries=args.retries, pure=False)
            for shard in shards
        )
        for done, future in enumerate(pending, start=1):
            for name, contents in future.result().items():
                (Path(shares) / Path(name).name).write_bytes(contents)
            # Dask would otherwise solve it again if its worker died.
            future.release()
            print(f"{done} of {args.shares} shares done", file=sys.stderr, flush=True)
        print(run([args.binary, "merge", shares, "--out", str(args.out)]), end="")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("it must be a whole number, 1 or more")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--shares", type=positive, default=16, help="default: %(default)s")
    parser.add_argument("--out", type=Path, default=Path("output"), help="default: %(default)s")
    parser.add_argument("--scheduler", help="a scheduler's address; default: a local cluster")
    parser.add_argument("--workers", type=positive, default=2, help="the local cluster's size")
    parser.add_argument("--retries", type=int, default=3, help="for each share that fails")
    parser.add_argument("--binary", default="can-i-win", help="its path, here and on the workers")
    parser.add_argument("sweep_options", nargs="*", help="options of `can-i-win sweep`, after --")
    try:
        sweep_on_cluster(parser.parse_args())
    except FileNotFoundError as error:
        print(f"error: {error}; install can-i-win, or give its path with --binary", file=sys.stderr)
    except (RuntimeError, OSError, KilledWorker) as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        return 0
    return 2


if __name__ == "__main__":
    sys.exit(main())
