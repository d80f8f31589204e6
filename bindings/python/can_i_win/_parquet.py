"""Parquet files, through whichever of pyarrow and polars is installed."""

import importlib.util
import io
from os import PathLike
from typing import Any

from ._options import optional_module


def has_pyarrow() -> bool:
    if not any(map(importlib.util.find_spec, ["pyarrow", "polars"])):
        raise ImportError("Parquet needs pyarrow or polars; run `pip install pyarrow`, or use CSV")
    return importlib.util.find_spec("pyarrow") is not None


def is_parquet(path: str | PathLike[str]) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(4) == b"PAR1"
    except OSError:
        # The library says what is wrong with it.
        return False


def read(path: str | PathLike[str]) -> tuple[Any, dict[str, str]]:
    """The table and its metadata."""
    uses_pyarrow = has_pyarrow()
    # Given a name, either would take it for a pattern or an address.
    with open(path, "rb") as file:
        try:
            if not uses_pyarrow:
                polars, data = optional_module("polars"), file.read()
                return polars.read_parquet(data), polars.read_parquet_metadata(io.BytesIO(data))
            parquet = optional_module("pyarrow.parquet").ParquetFile(file)
            pairs = (parquet.metadata.metadata or {}).items()
            texts = {key.decode("latin-1"): value.decode("latin-1") for key, value in pairs}
            return parquet.read(use_threads=False), texts
        except Exception as error:
            remedy = "restore it from a copy, or make it again with `can-i-win sweep`"
            problem = f"{path}: it is damaged or is not a table: {error}; {remedy}"
            raise ValueError(problem) from error


def encode(table: Any, metadata: dict[str, str]) -> bytes:
    file = io.BytesIO()
    if has_pyarrow():
        stamped = optional_module("pyarrow").table(table).replace_schema_metadata(metadata)
        optional_module("pyarrow.parquet").write_table(stamped, file)
    else:
        optional_module("polars").DataFrame(table).write_parquet(file, metadata=metadata)
    return file.getvalue()
