"""The Dask driver, on real worker processes on loopback."""

import contextlib
import http.client
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

DRIVER = [sys.executable, str(Path(__file__).parents[2] / "scripts/dask_sweep.py")]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def is_sweeping(pid):
    with contextlib.suppress(psutil.Error):
        return any("--shard" in child.cmdline() for child in psutil.Process(pid).children())
    return False


@contextlib.contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def cluster(tmp_path, paths):
    """A scheduler, and a worker for each value of PATH."""
    with contextlib.ExitStack() as stack:
        scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        address = stack.enter_context(scheduler).scheduler_address
        worker = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--nthreads", "1"]
        command = [*worker, *LOOPBACK, "--local-directory", tmp_path / "workers"]
        workers = [
            stack.enter_context(started(command, env={**os.environ, "PATH": str(path)}))
            for path in paths
        ]
        with Client(address) as client:
            wait_until(lambda: len(client.nthreads()) == len(paths))
        yield scheduler, [*DRIVER, "--scheduler", address, "--out", tmp_path / "dask"], workers


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_sweep_survives_a_worker_that_dies_and_one_without_the_binary(binary, run, tmp_path):
    options, folder = ["--max-m", "26", "--threads", "1"], Path(binary).parent
    with cluster(tmp_path, [folder, folder, tmp_path]) as (_, driver, [victim, *_]):
        command, env = [*driver, "--shares", "6", "--", *options], {"PATH": str(folder)}
        with started(command, env=env, stderr=subprocess.PIPE, text=True) as sweep:
            wait_until(lambda: is_sweeping(victim.pid))
            victim.kill()
            messages = sweep.communicate(timeout=600)[1]
    assert sweep.returncode == 0, messages
    assert "failed on tcp://127.0.0.1:" in messages and "--binary" in messages
    run("sweep", *options, "--out", tmp_path / "single")
    assert files(tmp_path / "dask") == files(tmp_path / "single")


def test_a_broken_worker_does_not_take_back_a_shard_while_the_others_are_busy(binary, tmp_path):
    def stand_in(name, for_a_shard):
        program = tmp_path / name / "can-i-win"
        program.parent.mkdir()
        program.write_text(
            f'#!/bin/sh\ncase "$*" in *--dry-run*) ;; *--shard*) {for_a_shard};; esac\n'
            f'exec {binary} "$@"\n'
        )
        program.chmod(0o755)
        return program.parent

    tries, gate = tmp_path / "tries", tmp_path / "gate"
    broken = stand_in("broken", f'echo "$5" >>{tries}; exit 9')
    busy = stand_in("busy", f"until [ -e {gate} ]; do /bin/sleep 0.1; done")
    with cluster(tmp_path, [broken, busy]) as (_, driver, _):
        command = [*driver, "--shares", "6", "--", "--max-m", "9"]
        with started(command, env={"PATH": str(busy)}) as sweep:
            wait_until(tries.exists)
            # The broken worker now idles beside a queue of shards, through many rounds of stealing.
            time.sleep(4)
            gate.touch()
            assert sweep.wait(timeout=120) == 0
    failed = tries.read_text().split()
    assert len(failed) == len(set(failed)) and all(it.endswith("/6") for it in failed)


def test_ctrl_c_stops_the_workers_and_a_lost_scheduler_is_one_line(binary, tmp_path):
    with cluster(tmp_path, [tmp_path]) as (scheduler, driver, [worker]):
        command = [*driver, "--binary", binary, "--shares", "1", "--", "--max-m", "32"]
        for stop in (lambda sweep: sweep.send_signal(signal.SIGINT), lambda _: scheduler.close()):
            with started(command, stderr=subprocess.PIPE, text=True) as sweep:
                wait_until(lambda: is_sweeping(worker.pid))
                [solver] = psutil.Process(worker.pid).children()
                stop(sweep)
                messages = sweep.communicate(timeout=120)[1]
            assert sweep.returncode == 2 and "run the same command" in messages, messages
            assert "Traceback" not in messages
            assert not psutil.wait_procs([solver], timeout=10)[1] or solver.status() == "zombie"


def test_finished_shards_outlive_a_failure(binary, run, tmp_path):
    flaky = tmp_path / "flaky"
    flaky.write_text(f'#!/bin/sh\ncase "$*" in *2/3*) exit 9;; esac\nexec {binary} "$@"\n')
    flaky.chmod(0o755)
    driver = [*DRIVER, "--shares", "3", "--out", tmp_path / "dask", "--binary"]

    def sweep(program):
        command = [*driver, program, "--", "--max-m", "9"]
        return subprocess.run(command, capture_output=True, check=False)

    first = sweep(flaky)
    assert first.returncode == 2 and b"1 of 3 shards are missing" in first.stderr
    next((tmp_path / "dask").glob("*/grid-1-of-3.share")).write_bytes(b"")
    second = sweep(binary)
    assert second.returncode == 0 and b"1 of 3 shards are done" in second.stderr
    run("sweep", "--max-m", "9", "--out", tmp_path / "single")
    assert files(tmp_path / "dask") == files(tmp_path / "single")


def test_a_local_cluster_gives_the_bytes_of_a_single_run(binary, run, tmp_path):
    options = ["--max-m", "5", "--copies", "2", "--no-plots"]
    driver = [*DRIVER, "--binary", binary, "--shares", "3", "--out", tmp_path / "dask"]
    subprocess.run([*driver, "--", *options], check=True, timeout=600)
    run("sweep", *options, "--out", tmp_path / "single")
    assert files(tmp_path / "dask") == files(tmp_path / "single")


def test_bad_options_fail_before_any_cluster_starts(binary, tmp_path):
    driver = [*DRIVER, "--binary", binary, "--out", tmp_path / "dask", "--", "--max-m", "0"]
    finished = subprocess.run(driver, capture_output=True, text=True, check=False)
    assert finished.returncode == 2
    assert "--max-m" in finished.stderr and "Traceback" not in finished.stderr


def test_a_cluster_without_workers_is_not_waited_for_in_silence(binary, tmp_path):
    with (
        cluster(tmp_path, []) as (_, driver, _),
        started([*driver, "--binary", binary], stderr=subprocess.PIPE, text=True) as sweep,
    ):
        assert "no workers" in sweep.stderr.readline()


def test_a_local_cluster_serves_nothing_to_other_users(binary, tmp_path):
    options = [
        "--binary",
        binary,
        "--out",
        tmp_path,
        "--",
        "--max-m",
        "33",
        "--measures",
        "outcome",
    ]
    with started([*DRIVER, *options]) as driver:
        wait_until(lambda: is_sweeping(driver.pid))
        sockets = psutil.Process(driver.pid).net_connections()
        for address in [it.laddr for it in sockets if it.status == psutil.CONN_LISTEN]:
            assert address.ip == "127.0.0.1"
            for page in ["/health", "/status", "/info/main/workers.html"]:
                # A port that took tasks would not answer in HTTP.
                connection = http.client.HTTPConnection(*address, timeout=30)
                connection.request("GET", page)
                assert connection.getresponse().status == 404
