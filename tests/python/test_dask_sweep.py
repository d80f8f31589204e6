"""The Dask driver, on real worker processes on loopback."""

import contextlib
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
def started(command):
    with subprocess.Popen(command) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_sweep_survives_the_death_of_a_worker(binary, run, tmp_path):
    options = ["--max-m", "25", "--threads", "1"]
    with contextlib.ExitStack() as stack:
        scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        address = stack.enter_context(scheduler).scheduler_address
        worker = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--nthreads", "1"]
        victim, _ = (
            stack.enter_context(started([*worker, *LOOPBACK, "--local-directory", tmp_path / name]))
            for name in ("one", "two")
        )
        stack.enter_context(Client(address)).wait_for_workers(2, timeout=120)

        driver = [*DRIVER, "--binary", binary, "--scheduler", address, "--shares", "6"]
        sweep = stack.enter_context(started([*driver, "--out", tmp_path / "dask", "--", *options]))
        while not is_sweeping(victim.pid):
            assert sweep.poll() is None
            time.sleep(0.005)
        victim.kill()
        assert sweep.wait(timeout=600) == 0

    run("sweep", *options, "--out", tmp_path / "single")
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
