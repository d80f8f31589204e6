"""Arguments, checked and put as the native half takes them."""

import contextlib
import importlib
import operator
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, SupportsIndex

Rule = Literal["reach", "exact"]
Copies = SupportsIndex | Literal["unlimited"]
Numbers = Iterable[SupportsIndex]
Measures = str | Iterable[str]
Memory = SupportsIndex | str

MAX_THREADS = 1024
#: Quicker work shows no progress.
PATIENCE_SECONDS = 0.5


def optional_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"this needs {package}; run `pip install {package}`") from error


def whole(name: str, value: SupportsIndex, least: int = -(2**63), most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, but it is {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, but it is {number}")
    return number


def pool_numbers(name: str, values: Numbers) -> list[int]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of integers, but it is {values!r}")
    return [whole(f"each of {name}", value, 1, 1000) for value in values]


def measure_names(measures: Measures) -> list[str]:
    return measures.split(",") if isinstance(measures, str) else list(measures)


def rules(
    rule: Rule, copies: Copies, numbers: Numbers | None
) -> tuple[str, int | None, list[int] | None]:
    if not isinstance(rule, str):
        raise TypeError(f"rule must be 'reach' or 'exact', but it is {rule!r}")
    if isinstance(copies, str) and copies != "unlimited":
        raise ValueError(f"copies must be an integer or 'unlimited', but it is {copies!r}")
    count = None if isinstance(copies, str) else whole("copies", copies, 1, 1000)
    return rule, count, None if numbers is None else pool_numbers("numbers", numbers)


@contextlib.contextmanager
def call(
    memory: Memory | None, threads: SupportsIndex | None, progress: bool | None
) -> Iterator[tuple[str | None, int | None, Callable[[float], None]]]:
    """The limits of one call, and a progress bar that is wiped when the call ends."""
    started = time.monotonic()
    line = ""

    def show(share: float) -> None:
        nonlocal line
        elapsed = time.monotonic() - started
        bar = f"Solving [{'#' * int(30 * share):<30}] {share:4.0%}  {elapsed:.0f} s"
        if (
            elapsed > PATIENCE_SECONDS
            and bar != line
            and (progress or progress is None and is_watched())
        ):
            line = bar
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    size = memory if memory is None or isinstance(memory, str) else str(whole("memory", memory))
    try:
        yield size, None if threads is None else whole("threads", threads, 1, MAX_THREADS), show
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether this is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
