import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary():
    return str(Path(os.environ.get("CAN_I_WIN", ROOT / "target/debug/can-i-win")).resolve())


@pytest.fixture(scope="session")
def run(binary):
    def run(*args):
        finished = subprocess.run(
            [binary, *map(str, args)], capture_output=True, text=True, check=False
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    return run
