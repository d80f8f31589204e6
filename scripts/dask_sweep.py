#!/usr/bin/env python3
"""Runs a can-i-win sweep on Dask distributed, and merges its shards here.

    dask_sweep.py --shares 16 --out output --scheduler tcp://head:8786 -- --max-m 32

Options after `--` go to `can-i-win sweep`. Each worker needs the binary, but no shared disk.
Finished shards are kept in the output folder, and the same command goes on from them.
"""

import argparse
import concurrent.futures
import contextlib
import ctypes
import hashlib
import json
import logging
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask.config
from distributed import Client, Future, KilledWorker, LocalCluster, get_worker
from distributed.core import Status

PR_SET_PDEATHSIG = 1
POLL_SECONDS = 0.2
WATCH_SECONDS = 1


def die_with_parent() -> None:
    """Keeps a killed worker's sweep from running on, and holding its memory."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def run(command: list[str], is_wanted: Callable[[], bool] = lambda: True) -> str:
    try:
        process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=die_with_parent if sys.platform == "linux" else None,  # noqa: PLW1509
        )
    except OSError as error:
        raise RuntimeError(f"{error}; install can-i-win, or give its path with --binary") from error
    with process:
        while True:
            try:
                out, err = process.communicate(timeout=POLL_SECONDS)
                break
            except subprocess.TimeoutExpired:
                if not is_wanted():
                    process.kill()
    if process.returncode != 0:
        message = err.strip().removeprefix("error: ")
        raise RuntimeError(message or f"{command[0]} ended with status {process.returncode}")
    print(err, end="", file=sys.stderr)
    return out


def solve_shard(sweep: list[str], shard: str, name: str) -> tuple[str, bytes | str]:
    """Runs on a worker. Returns its address, and the shard's bytes or what went wrong."""
    worker = get_worker()
    key = worker.get_current_task()

    def is_wanted() -> bool:
        task = worker.state.tasks.get(key)
        is_up = worker.status in (Status.running, Status.paused)
        return is_up and task is not None and task.state != "cancelled"

    try:
        with tempfile.TemporaryDirectory(dir=worker.local_directory) as folder:
            run([*sweep, "--shard", shard, "--out", folder], is_wanted)
            return worker.address, (Path(folder) / name).read_bytes()
    except (RuntimeError, OSError) as error:
        return worker.address, str(error)


def with_default(command: list[str], flag: str, value: object) -> list[str]:
    given = any(word.split("=")[0] == flag for word in command)
    return command if given else [*command, flag, str(value)]


def plan_of(sweep: list[str]) -> Any:
    plan = json.loads(run([*sweep, "--dry-run", "--json"]))
    if "threads" not in plan:
        raise RuntimeError(f"{sweep[0]} is an older version of can-i-win; upgrade it")
    return plan


def with_part_of_this_machine(sweep: list[str], workers: int) -> list[str]:
    """Local workers share one machine, and each would otherwise take all of it."""
    machine = plan_of([sweep[0], "sweep", "--max-m", "1"])
    sweep = with_default(sweep, "--threads", max(1, machine["threads"] // workers))
    return with_default(sweep, "--memory", machine["memory_limit_bytes"] // workers)


@contextlib.contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    with contextlib.ExitStack() as stack:
        cluster = scheduler or stack.enter_context(private_cluster(workers))
        yield stack.enter_context(Client(cluster, timeout=30))


@contextlib.contextmanager
def private_cluster(workers: int) -> Iterator[LocalCluster]:
    """Lives inside this process, since anyone who can reach a scheduler's port can run code.

    Dask always opens ports for its web pages, so those get no pages to serve.
    """
    with (
        dask.config.set({f"distributed.{it}.http.routes": [] for it in ("scheduler", "worker")}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=False,
            protocol="inproc://",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            dashboard=False,
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def watching_for_workers(client: Client) -> Iterator[None]:
    """Says so whenever the cluster is left with no worker, since Dask then waits in silence."""
    finished = threading.Event()

    def watch() -> None:
        had_workers = True
        # The main thread reports a scheduler that is lost.
        with contextlib.suppress(Exception):
            while not finished.wait(WATCH_SECONDS):
                has_workers = bool(client.nthreads())
                if had_workers and not has_workers:
                    note("The cluster has no workers; waiting for one. Ctrl-C stops.")
                had_workers = has_workers

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def remove_damaged(binary: str, folder: Path) -> None:
    """Only the binary can check a shard's hash, which it does when it tries to merge."""
    try:
        with tempfile.TemporaryDirectory() as out:
            run([binary, "merge", str(folder), "--format", "csv", "--no-plots", "--out", out])
    except RuntimeError as error:
        for path in list(folder.glob("*.share")):
            if f"{path.name} is damaged" in str(error):
                note(f"{path} is damaged, so it is solved again.")
                path.unlink()


def solve_shards(client: Client, sweep: list[str], paths: dict[str, Path], retries: int) -> None:
    """Solves each shard into its path. One that fails goes to a worker that has not failed it."""
    failed_on: dict[str, list[str]] = {shard: [] for shard in paths}
    # Each running shard, with the only workers that may take it, unless any may.
    running: dict[Future[Any], tuple[str, set[str] | None]] = {}

    def submit(shard: str) -> None:
        workers = set(client.nthreads()) - set(failed_on[shard]) if failed_on[shard] else None
        if workers is None or workers and len(failed_on[shard]) <= retries:
            task = (solve_shard, sweep, shard, paths[shard].name)
            running[client.submit(*task, pure=False, workers=workers)] = shard, workers

    def finish(shard: str, future: "Future[Any]") -> None:
        try:
            worker, result = future.result()
        except KilledWorker as error:
            worker, result = error.last_worker.address, "the worker died"
        if isinstance(result, bytes):
            staged = paths[shard].with_suffix(".tmp")
            staged.write_bytes(result)
            staged.replace(paths[shard])
            note(f"shard {shard} is done")
        else:
            note(f"shard {shard} failed on {worker}: {result}")
            failed_on[shard].append(worker)
            submit(shard)

    for shard in paths:
        submit(shard)
    while running:
        time.sleep(POLL_SECONDS)
        alive = set(client.nthreads())
        for future, (shard, workers) in list(running.items()):
            if future.done():
                finish(shard, future)
            elif workers and not workers & alive:
                # Dask would wait for those workers for ever.
                submit(shard)
            else:
                continue
            del running[future]
            # Dask would otherwise solve it again if its worker died.
            future.release()


def sweep_on_cluster(args: argparse.Namespace) -> None:
    sweep = [args.binary, "sweep", *args.sweep_options]
    if args.scheduler is None:
        sweep = with_part_of_this_machine(sweep, args.workers)

    # Bad options and an unwritable folder should fail now. Only workers know their own memory.
    checked = with_default(sweep, "--memory", "1PiB")
    options = plan_of([*checked, "--shard", f"1/{args.shares}"])["sweep"]
    # The folder's name must never change, or finished shards would not be found again.
    grid = hashlib.sha256(f"Sweep:   {options}".encode()).hexdigest()[:16]
    folder = args.out / f"unfinished-shares-{grid}"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {
        f"{index}/{args.shares}": folder / f"grid-{index}-of-{args.shares}.share"
        for index in range(1, args.shares + 1)
    }

    def missing() -> dict[str, Path]:
        return {shard: path for shard, path in paths.items() if not path.exists()}

    remove_damaged(args.binary, folder)
    if len(missing()) < args.shares:
        note(f"Resuming: {args.shares - len(missing())} of {args.shares} shards are done.")
    try:
        if missing():
            with connect(args.scheduler, args.workers) as client, watching_for_workers(client):
                solve_shards(client, sweep, missing(), args.retries)
        cause = "no worker could solve them"
    except KeyboardInterrupt:
        cause = "the run was interrupted"
    except (concurrent.futures.CancelledError, OSError) as error:
        cause = str(error) if isinstance(error, OSError) else "the scheduler was lost"
    if missing():
        raise RuntimeError(
            f"{len(missing())} of {args.shares} shards are missing: {cause}. "
            f"The rest are kept in {folder}; run the same command to go on"
        )
    print(run([args.binary, "merge", str(folder), "--out", str(args.out)]), end="")
    shutil.rmtree(folder)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("it must be a whole number, 1 or more")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--shares", type=positive, default=16, help="how many shards (16)")
    parser.add_argument("--out", type=Path, default=Path("output"), help="default: %(default)s")
    parser.add_argument("--scheduler", help="a scheduler's address; default: a local cluster")
    parser.add_argument("--workers", type=positive, default=2, help="the local cluster's size")
    parser.add_argument("--retries", type=int, default=3, help="other workers to try a shard on")
    parser.add_argument("--binary", default="can-i-win", help="its path, here and on the workers")
    parser.add_argument("sweep_options", nargs="*", help="options of `can-i-win sweep`, after --")
    # Dask logs a traceback for each failure that is reported here in a line.
    logging.disable(logging.CRITICAL)
    try:
        sweep_on_cluster(parser.parse_args())
    except (RuntimeError, OSError) as error:
        note(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
