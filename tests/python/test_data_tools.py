"""Tables go to pandas, polars, pyarrow and DuckDB with default options, and come back."""

import json
import subprocess

import duckdb
import pandas as pd
import polars as pl
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
import pytest


def through_pandas(source, target):
    frame = pd.read_csv(source) if source.suffix == ".csv" else pd.read_parquet(source)
    frame = frame[(frame.outcome != "loss") & (frame.m > 3)].sort_values(["outcome", "t"])
    frame = frame[frame.columns[::-1]].astype({"outcome": "category"})
    (frame.to_csv if target.suffix == ".csv" else frame.to_parquet)(target)


def through_polars(source, target):
    frame = pl.read_csv(source) if source.suffix == ".csv" else pl.read_parquet(source)
    frame = frame.filter(pl.col("outcome") != "loss", pl.col("m") > 3).sort("outcome", "t")
    (frame.write_csv if target.suffix == ".csv" else frame.write_parquet)(target)


def through_pyarrow(source, target):
    table = (pyarrow.csv.read_csv if source.suffix == ".csv" else pyarrow.parquet.read_table)(
        source
    )
    table = table.filter((pc.field("outcome") != "loss") & (pc.field("m") > 3)).sort_by("outcome")
    (pyarrow.csv.write_csv if target.suffix == ".csv" else pyarrow.parquet.write_table)(
        table, target
    )


def through_duckdb(source, target):
    rows = f"from '{source}' where outcome != 'loss' and m > 3 order by outcome, t"
    duckdb.sql(
        f"copy (select *, 1.5::decimal(4, 2) as mine, current_date as day {rows}) to '{target}'"
    )


TRIPS = [
    (tool, source, target)
    for tool in (through_pandas, through_polars, through_pyarrow, through_duckdb)
    for source in ("csv", "parquet")
    for target in ("csv", "parquet")
    # Those two cannot write a list to CSV.
    if (source, target) != ("parquet", "csv") or tool in (through_pandas, through_duckdb)
]


@pytest.fixture(
    scope="module", params=["--max-m 12", "--numbers 5,2,9,7,3 --copies 2 --rule exact"]
)
def grid(request, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    run(
        "sweep", *request.param.split(), "--measures", "plies,grundy", "--no-plots", "--out", folder
    )
    return folder


@pytest.mark.parametrize(("tool", "source", "target"), TRIPS)
def test_a_filtered_and_reordered_table_gives_the_same_answers(
    run, grid, tmp_path, tool, source, target
):
    rewritten, questions = tmp_path / f"rewritten.{target}", tmp_path / "questions.csv"
    tool(grid / f"grid.{source}", rewritten)
    kept = pd.read_csv(grid / "grid.csv").query("outcome != 'loss' and m > 3")
    kept[["m", "t"]].to_csv(questions, index=False)
    answers = run("batch", questions, "--json", "--table", rewritten)
    assert answers == run("batch", questions, "--json", "--table", grid / "grid.csv")
    assert json.loads(run("analyze", rewritten, "--json"))["cells"] == len(kept)


def test_pandas_can_filter_while_reading(grid):
    losses = pd.read_parquet(grid / "grid.parquet", filters=[("outcome", "==", "loss")])
    assert len(losses) == (grid / "grid.csv").read_text().count(",loss,")


def test_a_column_type_that_polars_cannot_read_gets_an_error(binary, grid, tmp_path):
    odd = tmp_path / "odd.parquet"
    rows = f"select * replace (t::decimal(9, 2) as t) from '{grid / 'grid.parquet'}'"
    duckdb.sql(f"copy ({rows}) to '{odd}'")
    finished = subprocess.run([binary, "analyze", odd], capture_output=True, text=True, check=False)
    assert finished.returncode == 2
    assert "odd.parquet" in finished.stderr and "panicked" not in finished.stderr
