"""Tables go to pandas, polars, pyarrow and DuckDB with default options, and come back."""

import json
import re
import shlex
import subprocess
from pathlib import Path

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


def with_decimals(source, target):
    rows = f"select * replace (t * 1.0 as t, advantage::decimal(5, 4) as advantage) from '{source}'"
    duckdb.sql(f"copy ({rows}) to '{target}.parquet'")


def with_odd_columns(source, target):
    odd = "uuid() as id, interval 3 day as wait, map([1], ['a']) as pairs, {'a': [1.5]} as nested"
    duckdb.sql(f"copy (select {odd}, 1::hugeint as big, * from '{source}') to '{target}.parquet'")


def with_three_decimals(source, target):
    frame = pd.read_csv(source.with_suffix(".csv")).astype({"t": float})
    frame.to_csv(f"{target}.csv", float_format="%.3f")


def with_odd_names(source, target):
    frame = pd.read_csv(source.with_suffix(".csv")).assign(**{"slack = S - t": 1, "two\nlines": 2})
    frame[frame.columns[::-1]].to_csv(f"{target}.csv", index=False)


@pytest.mark.parametrize(
    "rewrite", [with_decimals, with_odd_columns, with_three_decimals, with_odd_names]
)
def test_a_table_opens_with_other_types_and_columns(run, grid, tmp_path, rewrite):
    rewrite(grid / "grid.parquet", tmp_path / "odd")
    [odd] = tmp_path.iterdir()
    run("export", odd, "--out", tmp_path / "back.csv")
    back, original = pd.read_csv(tmp_path / "back.csv"), pd.read_csv(grid / "grid.csv")
    pd.testing.assert_frame_equal(back, original, atol=0.001)


def refusal(binary, table):
    finished = subprocess.run([binary, "analyze", table], capture_output=True, check=False)
    assert finished.returncode == 2 and b"a bug in" not in finished.stderr
    return finished.stderr.decode()


def test_one_of_our_columns_in_an_unknown_type_is_named(binary, grid, tmp_path):
    rows = f"select * replace (to_days(t) as t) from '{grid / 'grid.parquet'}'"
    duckdb.sql(f"copy ({rows}) to '{tmp_path / 'odd.parquet'}'")
    assert 'the column "t"' in refusal(binary, tmp_path / "odd.parquet")


def test_the_advice_for_a_table_that_kept_its_hash_works(binary, run, grid, tmp_path):
    table = pyarrow.parquet.ParquetFile(grid / "grid.parquet").read().filter(pc.field("m") > 3)
    pyarrow.parquet.write_table(table, tmp_path / "kept.parquet")
    assert "replace_schema_metadata()" in refusal(binary, tmp_path / "kept.parquet")
    pyarrow.parquet.write_table(table.replace_schema_metadata(), tmp_path / "dropped.parquet")
    assert json.loads(run("analyze", tmp_path / "dropped.parquet", "--json"))["min_m"] == 4


def test_polars_reads_the_served_grid(binary):
    serve = [binary, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as service:
        try:
            url = service.stderr.readline().split()[-1]
            assert len(pl.read_parquet(f"{url}/v1/grid.parquet")) == 6020
            assert len(pl.read_csv(f"{url}/v1/grid.csv")) == 6020
        finally:
            service.kill()


def test_a_good_table_is_read_or_else_its_true_fault_is_named(binary, run, tmp_path):
    run("sweep", "--max-m", 4, "--no-plots", "--out", tmp_path)
    source, changed = tmp_path / "grid.parquet", tmp_path / "changed.parquet"
    for extra in ["uuid()", "interval 1 day", "map {'a': 1}", "time '01:02:03'", "1::hugeint"]:
        duckdb.sql(f"copy (select *, {extra} as extra from '{source}') to '{changed}'")
        run("export", changed, "--out", tmp_path / "again.csv")
        assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "grid.csv").read_bytes()

    def refusal():
        command = [binary, "verify", changed]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr

    duckdb.sql(f"copy (select *, 1::variant as extra from '{source}') to '{changed}'")
    assert "damaged" not in refusal()
    row = pd.read_parquet(source).query("m == 4").drop(columns="t")
    row.set_axis(pd.RangeIndex(len(row), name="t")).to_parquet(changed)
    assert "reset_index" in refusal()


def test_the_worked_example_leads_from_a_question_to_its_figure(run, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/patterns.md").read_text()
    section = page.split("## Plot your own finding")[1].split("\n## ")[0]
    monkeypatch.chdir(tmp_path)
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL):
        if kind == "sql":
            result = duckdb.connect().execute(block).fetchall()
        else:
            for line in block.splitlines():
                run(*shlex.split(line)[1:])
    assert [row[:2] for row in result] == [("exact", 1), ("reach", 2), (None, None)]
    changes = pl.read_csv("changes.csv")
    # With 1 and 2, the target 2 is won at once under any rule.
    assert changes.filter(m=2, t=2)["changed_by"].item() == "neither"
    # In (3, 5) the pick 1 wins. Under the exact rule, the reply 3 leaves no legal pick.
    assert changes.filter(m=3, t=5)["changed_by"].item() == "the exact rule"
    assert (tmp_path / "changes.png").read_bytes().startswith(b"\x89PNG")
