"""The Python package, as installed, against a plain solver and against the binary."""

import ctypes
import doctest
import functools
import importlib
import io
import json
import logging
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import matplotlib.figure
import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import can_i_win as ciw

ROOT = Path(__file__).parents[2]
ONE = {"m": [4], "t": [6]}
MASKED = np.ma.array([4, 4], mask=[False, True])
NULL_KEY = pa.array([4, None]).dictionary_encode()
NULL_VALUE = pa.array([4, None]).dictionary_encode(null_encoding="encode")


@functools.cache
def plies(m, gap, mask=0):
    """By the rules alone."""
    free = [i for i in range(m) if not mask >> i & 1] if gap > 0 else []
    after = [plies(m, gap - i - 1, mask | 1 << i) for i in free]
    return 1 + min((it for it in after if it % 2 == 0), default=max(after, default=-1))


def plain(m, t):
    return t <= 0 or (t <= m * (m + 1) // 2 and plies(m, t) % 2 == 1)


def test_the_examples_in_the_docstrings_and_in_the_manual_hold():
    modules = ["", "._answers", "._check", "._many", "._tablebase", "._tables", "._native"]
    for name in modules:
        module = importlib.import_module(f"can_i_win{name}")
        result = doctest.testmod(module, extraglobs=vars(ciw))
        assert result.attempted > 0 and result.failed == 0, name
    assert doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False).failed == 0


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_check_passes_a_right_solution_and_lists_wrong_answers_and_crashes():
    assert ciw.check(plain, max_m=9) == []
    mistakes = ciw.check(lambda m, t: plain(m, t) if t != 3 else 1 // (m - 1), max_m=2)
    assert [(it.m, it.t, it.expected) for it in mistakes] == [(1, 3, False), (2, 3, False)]
    assert isinstance(mistakes[0].got, ZeroDivisionError) and mistakes[1].got == 1


class KeepsAMemo:
    def __init__(self):
        self.known = {}

    def canIWin(self, m, t):
        # The key is right within one game, and a loss is None.
        return self.known.setdefault("start", plain(m, t)) or None


def test_check_finds_the_method_as_judge_does():
    def solution(**methods):
        return type("Solution", (), methods)

    def right(self, m, t):
        return plain(m, t)

    def wrong(self, m, t):
        return True

    for methods in [
        {"_canIWin": wrong, "canIWin": right, "can_i_win": wrong},
        {"canIWin": lambda self, used, m, t: True, "can_i_win": right},
        {"CanIWin": right},
    ]:
        assert ciw.check(solution(**methods), max_m=3) == []
    with pytest.raises(TypeError, match="CanIWin and canIwin"):
        ciw.check(solution(CanIWin=right, canIwin=wrong))


def test_check_plays_the_games_of_judge_in_their_order(run, tmp_path):
    log, played = tmp_path / "games.txt", []
    source = f"import can_i_win as ciw\ndef canIWin(m, t):\n  print(m, t, file=open({str(log)!r}, 'a'))\n"
    (tmp_path / "logs.py").write_text(source + "  return ciw.can_i_win(m, t)\n")
    report = json.loads(run("judge", tmp_path / "logs.py", "--max-m", 5, "--json"))
    mistakes = ciw.check(lambda m, t: played.append(f"{m} {t}") or plain(m, t), max_m=5)
    assert mistakes == [] and mistakes.games == report["games"] == len(set(played))
    # judge's processes run side by side.
    assert sorted(played) == sorted(log.read_text().splitlines()) and "5 300" in played


def test_check_finds_state_that_only_grows():
    largest = [0]

    def grows(m, t):
        largest[0] = max(largest[0], m)
        return plain(largest[0], t)

    mistakes = ciw.check(grows, max_m=6)
    assert mistakes and "it came after" in repr(mistakes)


def test_check_takes_what_cannot_be_copied():
    native = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_int, ctypes.c_int)(plain)
    with_a_lock = KeepsAMemo()
    with_a_lock.lock = threading.Lock()
    assert ciw.check(native, max_m=5) == ciw.check(with_a_lock.canIWin, max_m=5) == []


def test_check_gives_each_game_a_fresh_object_and_shows_a_repeated_error_once():
    assert ciw.check(KeepsAMemo().canIWin, max_m=6) == ciw.check(KeepsAMemo, max_m=6) == []
    lines = repr(ciw.check(lambda m, t: {}["cache"], max_m=3)).splitlines()
    assert lines[0] == "<22 wrong of 22 games, up to M = 3" and "21 more games" in lines[1]
    assert len(lines) == 2


def test_a_tablebase_agrees_with_a_plain_solver_on_every_mask():
    m, t = 10, 37
    tablebase, masks = ciw.Tablebase(np.int8(m), np.uint64(t)), np.arange(1 << m)
    gap = [t - sum(i + 1 for i in range(m) if mask >> i & 1) for mask in range(1 << m)]
    expected = np.array([plies(m, gap[mask], mask) for mask in range(1 << m)])
    assert (tablebase.plies(masks) == expected).all()
    assert (tablebase.wins(masks.astype(np.uint32)[::2]) == expected[::2] % 2).all()
    winning = sum(
        ((~masks >> i & 1) & ~expected[masks | 1 << i] & (expected > 0)) << i for i in range(m)
    )
    assert (tablebase.winning_moves(masks.reshape(32, 32)).ravel() == winning).all()
    unaligned = np.frombuffer(b"x" + masks.tobytes(), np.int64, offset=1)
    best = tablebase.best_moves(unaligned)
    after = masks | (1 << best) >> 1
    assert ((best > 0) == (expected > 0)).all() and (expected[after] == expected - (best > 0)).all()
    assert tablebase.solve([3, 7]) == ciw.solve(m, t, np.array([3, 7]))


def test_an_answer_is_that_of_query_and_pickles(run):
    answer = ciw.solve(6, 31, [2], measures=["plies", "grundy"], copies=4, rule="exact")
    flags = "--picked 2 --measures plies,grundy --copies 4 --rule exact --json"
    expected = json.loads(run("query", 6, 31, *flags.split()))
    assert answer.to_dict() == expected == {name: getattr(answer, name) for name in expected}
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert answer.moves[0].pick == expected["moves"][0]["pick"]
    assert ciw.can_i_win(1000, 100100) is False


def test_tables_have_the_columns_and_types_of_the_parquet_file(run, tmp_path):
    run("sweep", "--max-m", 5, "--copies", 2, "--no-plots", "--out", tmp_path)
    table = ciw.sweep(5, copies=2)
    assert pa.table(table).equals(pq.read_table(tmp_path / "grid.parquet"))
    assert table.to_polars().equals(pl.read_parquet(tmp_path / "grid.parquet"))
    pd.testing.assert_frame_equal(table.to_pandas(), pd.read_parquet(tmp_path / "grid.parquet"))
    assert duckdb.sql('select count(*) from "table"').fetchall() == [(len(table),)]
    assert pa.table(ciw.frontier()).equals(pq.read_table(ROOT / "output/frontier/grid.parquet"))


def test_a_figure_is_that_of_the_command(run, tmp_path):
    run(
        "plot", "@frontier", "--value", "laws", "--m", "5..9", "--bare", "--out", tmp_path / "a.svg"
    )
    ciw.frontier().plot("laws", m=range(5, 10), bare=True).save(tmp_path / "b.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_tables_are_saved_and_read_as_the_command_line_does(run, tmp_path):
    run("sweep", "--numbers", "2,3,5", "--no-plots", "--out", tmp_path)
    table = ciw.sweep(numbers=[2, 3, 5])
    for name in ("mine.csv", "mine.parquet"):
        table.save(tmp_path / name)
        run("export", tmp_path / name, "--out", tmp_path / "again.csv")
        assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "grid.csv").read_bytes()
    assert "ok      hash" in run("verify", tmp_path / "mine.parquet")
    frames = [
        table.to_pandas().set_index("t"),
        table.to_polars(),
        pd.read_csv(tmp_path / "grid.csv"),
    ]
    for source in [tmp_path / "grid.csv", str(tmp_path / "grid.parquet"), *frames]:
        assert pa.table(ciw.read_table(source)).equals(pa.table(table))
    with pytest.raises(OSError, match="being read"):
        ciw.read_table(tmp_path / "grid.csv").save(tmp_path / "grid.csv")
    changed = pq.read_table(tmp_path / "mine.parquet").slice(1)
    pq.write_table(changed, tmp_path / "changed.parquet")
    with pytest.raises(ValueError, match="content hash"):
        ciw.read_table(tmp_path / "changed.parquet")


def test_a_path_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    ciw.sweep(3).save("~/a.csv")
    ciw.read_table("~/a.csv").plot().save("~/a.svg")
    assert sorted(it.name for it in tmp_path.iterdir()) == ["a.csv", "a.svg"]


def test_a_full_disk_keeps_the_old_picture(tmp_path):
    (tmp_path / "a.png").write_bytes(b"old")
    script = "import can_i_win; can_i_win.sweep(5).plot().save('a.png')"
    command = ["sh", "-c", 'ulimit -f 2; "$0" -B -c "$1"', sys.executable, script]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert b"cannot write a.png" in finished.stderr
    assert [it.read_bytes() for it in tmp_path.iterdir()] == [b"old"]


def test_on_matplotlib_axes_each_cell_lies_at_its_own_m_and_t():
    ax = matplotlib.figure.Figure().subplots()
    assert ciw.sweep(8).plot("outcome", ax=ax) is ax
    [cells] = ax.collections

    def colour(m, t):
        [at] = [at for at, it in enumerate(cells.get_paths()) if it.contains_point((t, m))]
        return tuple(cells.get_facecolor()[at])

    for m in (4, 7):
        lost = [t for t in range(1, m * (m + 1) // 2 + 1) if colour(m, t) == colour(4, 5)]
        assert lost == [t for t in range(1, m * (m + 1) // 2 + 1) if not plain(m, t)]
    ax.figure.savefig(io.BytesIO(), format="pdf")


@pytest.mark.parametrize("value", ["outcome", "advantage", "plies", "reuse", "laws"])
def test_the_legend_lies_inside_a_plain_matplotlib_figure(value):
    figure = matplotlib.figure.Figure()
    [legend] = ciw.sweep(12).plot(value, ax=figure.subplots()).artists
    assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())


def test_tables_results_figures_and_tablebases_pickle():
    table, frame = ciw.sweep(5, rule="exact"), pd.DataFrame(ONE, index=["x"])
    given = [table, ciw.solve_many(frame), table.plot(), ciw.Tablebase(4, 9, rule="exact")]
    same, rows, figure, tablebase = pickle.loads(pickle.dumps(given))
    assert pa.table(same).equals(pa.table(table)) and figure._repr_png_() == given[2]._repr_png_()
    assert rows.to_pandas().equals(given[1].to_pandas())
    assert tablebase.solve() == given[3].solve()


def test_solve_many_reads_the_question_that_was_asked():
    after_1 = pa.table(ciw.solve_many({**ONE, "picked": [[1]]}))
    assert after_1["outcome"].to_pylist() == ["loss"]
    for questions in [
        {"M": np.frombuffer(b"x\4" + bytes(7), np.int64, offset=1), "T": [6.0], "Picked": ["1"]},
        pd.DataFrame({**ONE, "picked": [1], "note": [object()]}).set_index("picked"),
        duckdb.sql("select 4 as maxChoosableInteger, 6::decimal as target, [1] as picked"),
    ]:
        assert pa.table(ciw.solve_many(questions)).equals(after_1)
    rules = {"m": [10, 6], "t": [110, 31], "Copies": ["unlimited", 4], "Rule": [None, "exact"]}
    answers = ciw.solve_many(rules).to_polars()
    assert answers["winning_moves"].to_list() == [[], [1, 2, 5]]
    assert ciw.solve_many(answers).to_polars().equals(answers)
    frame = pd.DataFrame({"m": [10, 4, 9], "t": [11, 6, 5]}).sort_values("m")[:2]
    frame["can_win"] = ciw.solve_many(frame).to_pandas()["can_win"]
    assert frame["can_win"].to_dict() == {1: True, 2: True}


def test_solve_many_keeps_going_past_rows_that_it_cannot_read_or_solve():
    questions = {"m": [4, None, 60, 10], "t": [6, 6, 900, 11]}
    answers = ciw.solve_many(questions, keep_going=True).to_polars()
    assert answers["m"].to_list() == questions["m"]
    assert answers["can_win"].to_list() == [True, None, None, False]
    assert answers["winning_moves"].to_list() == [[1], None, None, []]
    first, unread, too_large, last = answers["error"]
    assert first is last is None and "M is missing" in unread and "cannot solve" in too_large


def test_solve_many_takes_pairs_and_lists_that_are_all_empty():
    expected = ciw.solve_many({"m": [4, 10], "t": [6, 11]}).to_polars()
    frame = expected.select("m", "t")
    empty = [
        frame.with_columns(picked=pl.Series(it)) for it in ([[], []], [None, []], [None, None])
    ]
    for questions in [
        [(4, 6), [10, 11]],
        zip([4, 10], [6, 11], strict=True),
        frame.to_numpy(),
        *empty,
    ]:
        assert ciw.solve_many(questions).to_polars().equals(expected)
    assert len(ciw.solve_many([])) == 0
    for questions in [[4, 6], [(4, 6, 1)], [{"m": 4, "t": 6}]]:
        with pytest.raises(TypeError, match="row 0: .* is not a pair"):
            ciw.solve_many(questions)


def test_a_missing_answer_reaches_pandas_as_a_missing_truth_value():
    answers = ciw.solve_many([(4, 6), (0, 6), (10, 11)], keep_going=True).to_pandas()
    assert (~answers["can_win"]).tolist() == [False, pd.NA, True]


def test_solve_many_does_not_look_at_the_columns_that_it_ignores():
    odd = [pl.Series("id", [object()], dtype=pl.Object), pl.Series("n", [1], dtype=pl.Int128)]
    for questions in [
        pl.DataFrame(ONE).with_columns(odd),
        pd.DataFrame([[4, 6, object(), 1]], columns=["m", "t", "note", "note"]),
        pa.table({**ONE, "when": pa.array([1], pa.date32()), "more": [{"a": [1]}]}),
        duckdb.sql("select 4 as m, 6 as t, uuid() as id, 1::uhugeint as n, map {1: 2} as more"),
        {**ONE, "note": object()},
    ]:
        assert ciw.solve_many(questions).to_polars()["can_win"].to_list() == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_small_calls_start_no_thread():
    script = """if True:
        import os, can_i_win as ciw
        threads = os.listdir("/proc/self/task")
        ciw.sweep(5, threads=16), ciw.solve(21, 99), ciw.Tablebase(9, 30), ciw.frontier()
        assert os.listdir("/proc/self/task") == threads
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_solve_many_gives_the_rows_of_batch(kind, run, tmp_path):
    questions = {"m": [24, 4, 4, 24], "t": [150, 6, 11, 150], "picked": [[1], None, [2], [1]]}
    (tmp_path / "q.csv").write_text("m,t,picked\n24,150,1\n4,6,\n4,11,2\n24,150,1\n")
    expected = pl.read_csv(io.StringIO(run("batch", tmp_path / "q.csv", "--measures", "plies")))
    expected = expected.with_columns(
        pl.col("winning_moves", "picked").str.json_decode(pl.List(pl.Int32))
    )
    found = ciw.solve_many(kind(questions), measures="plies").to_polars()
    assert found.to_dicts() == expected.to_dicts() and found.columns == expected.columns


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ciw.can_i_win(0, 5), ValueError, "M must be from 1"),
        (lambda: ciw.can_i_win(4.0, 5), TypeError, "m must be an integer"),
        (lambda: ciw.can_i_win(4, 10**30), ValueError, "too large"),
        (lambda: ciw.solve(4, 6, [1, 1]), ValueError, "already been picked"),
        (lambda: ciw.solve(4, 6, measures="luck"), ValueError, "grundy"),
        (lambda: ciw.solve(4, 6, memory="lots"), ValueError, "512M"),
        (lambda: ciw.solve(60, 900), MemoryError, "smaller M"),
        (lambda: ciw.sweep(30, memory="50M"), MemoryError, "max_m"),
        (lambda: ciw.Tablebase(50, 600), MemoryError, "TiB"),
        (lambda: ciw.Tablebase(4, 6).wins([1, 16]), ValueError, "row 1: .* above M"),
        (lambda: ciw.Tablebase(4, 6).wins([-1]), ValueError, "row 0"),
        (lambda: ciw.Tablebase(4, 6).wins([1, 0.5]), TypeError, "row 1"),
        (lambda: ciw.Tablebase(4, 6, copies=2).wins([1]), ValueError, "copies"),
        (lambda: ciw.solve_many({"m": [4]}), ValueError, "column t is missing"),
        (lambda: ciw.solve_many({"m": [4], "t": [6], "mask": [1]}), ValueError, "mask"),
        (lambda: ciw.solve_many({**ONE, "rule": ["reach"]}, rule="exact"), ValueError, "rule"),
        (lambda: ciw.solve_many({**ONE, "picked_1": [1]}), ValueError, "select or rename"),
        (lambda: ciw.solve_many({**ONE, "first pick": [1]}), ValueError, "select or rename"),
        (lambda: ciw.solve_many({**ONE, "pick": [1]}), ValueError, "pick"),
        (lambda: ciw.solve_many({**ONE, "Chosen": [[1]]}), ValueError, "Chosen"),
        (lambda: ciw.solve_many(pl.DataFrame({**ONE, "already_picked": [1]})), ValueError, "alr"),
        (lambda: ciw.solve_many(pd.DataFrame(ONE).to_dict()), TypeError, "is a dict"),
        (lambda: ciw.solve_many({"m": MASKED, "t": [6, 6]}), ValueError, "row 1: M is missing"),
        (lambda: ciw.solve_many({"m": NULL_KEY, "t": [6, 6]}), ValueError, "row 1: M"),
        (lambda: ciw.solve_many(pa.table({"m": NULL_KEY, "t": [6, 6]})), ValueError, "row 1: M"),
        (lambda: ciw.solve_many(pa.table({"m": NULL_VALUE, "t": [6, 6]})), ValueError, "row 1: M"),
        (lambda: ciw.solve_many(pa.table({**ONE, "picked": [[None]]})), ValueError, "row 0"),
        (lambda: ciw.Tablebase(4, 6).wins(MASKED), TypeError, "row 1"),
        (lambda: ciw.Tablebase(4, 6).wins(NULL_KEY), TypeError, "row 1"),
        (lambda: ciw.read_table("no/such.csv"), FileNotFoundError, "such.csv"),
        (lambda: ciw.read_table(ONE), ValueError, "lacks the column outcome"),
        (lambda: ciw.solve_many(pd.DataFrame({"m": [4, None], "t": 6})), ValueError, "row 1: M"),
        (
            lambda: ciw.solve_many({"m": [4, 4], "t": [9, 9], "picked": [[], [2, 2]]}),
            ValueError,
            "row 1",
        ),
        (lambda: ciw.solve_many({"m": [4, 4, 60], "t": [6, 6, 900]}), MemoryError, "row 2"),
        (lambda: ciw.sweep(3).plot("grundy"), ValueError, "sweep"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_largest_kinds_of_call_and_many_threads_take_little_memory():
    script = """if True:
        import re, threading, can_i_win as ciw
        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
        ciw.solve(4, 6)
        before = peak()
        for _ in range(5000):
            thread = threading.Thread(target=ciw.solve, args=(4, 6))
            thread.start(), thread.join()
        assert peak() - before < 5 << 20
        ciw.solve(64, 61984, numbers=range(937, 1001), memory="20MiB")
        ciw.solve(40, 700, [9], memory="20MiB")
        picked = [[a, b] for a in range(1, 29) for b in range(1, a)]
        games = {"m": [28] * len(picked), "t": [200] * len(picked), "picked": picked}
        ciw.solve_many(games, memory="20MiB")
        assert peak() - before < 25 << 20
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def large_solve(pick):
    return ciw.solve(28, 300, [pick], measures="outcome").winning_moves


def test_threads_and_workers_forked_after_a_large_solve_get_the_same_answers():
    expected = [large_solve(pick) for pick in (1, 2)]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(large_solve, (1, 2))) == expected
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert workers.map_async(large_solve, (1, 2)).get(timeout=120) == expected


def test_other_threads_run_during_a_solve():
    # The sweep would take minutes. Only the second thread, once it sees the bar, ends the process.
    script = """if True:
        import io, os, sys, threading, can_i_win
        def watch():
            while "Solving" not in sys.stderr.getvalue():
                pass
            os._exit(7)
        sys.stderr = io.StringIO()
        threading.Thread(target=watch).start()
        can_i_win.sweep(35, measures="outcome", threads=1, progress=True)
    """
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 7


def test_a_long_sweep_shows_its_progress_and_stops_at_ctrl_c():
    script = "import can_i_win; can_i_win.sweep(34, measures='outcome', progress=True)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as python:
        assert python.stderr.readline().startswith(b"can_i_win: this will take about")
        assert python.stderr.read(8) == b"\rSolving"
        python.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=20)[1]


def test_costly_work_is_logged_before_it_is_done(caplog):
    class Stop(logging.Handler):
        def emit(self, record):
            raise KeyboardInterrupt(record.getMessage())

    ciw.solve(26, 200)
    assert not caplog.records
    logger, handler = logging.getLogger("can_i_win"), Stop()
    logger.addHandler(handler)
    try:
        for work in [lambda: ciw.solve(100, 500), lambda: ciw.sweep(34, measures="outcome")]:
            with pytest.raises(KeyboardInterrupt, match="will take about .* of memory"):
                work()
    finally:
        logger.removeHandler(handler)


@pytest.mark.parametrize("kind", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_plot_draws_a_column_of_any_frame_as_the_command_does(kind, run, tmp_path):
    columns = {"m": [4, 4, 5], "t": [6, 7, 6], "$x$": [-1.0, None, 2.5], "note": ["a", "b", "c"]}
    pl.DataFrame(columns).write_csv(tmp_path / "own.csv")
    options = ["--value", "$x$", "--scale", "-3..3", "--labels"]
    run("plot", tmp_path / "own.csv", *options, "--out", tmp_path / "command.svg")
    figure = ciw.plot(kind(columns), "$x$", scale=(-3, 3), labels=True)
    pickle.loads(pickle.dumps(figure)).save(tmp_path / "python.svg")
    assert (tmp_path / "python.svg").read_text() == (tmp_path / "command.svg").read_text()
    ax = ciw.plot(kind(columns), "$x$", labels=True, ax=matplotlib.figure.Figure().subplots())
    assert [(it.get_text(), it.get_position()) for it in ax.texts] == [
        ("-1", (6, 4)),
        ("2.5", (6, 5)),
    ]
    with pytest.raises(ValueError, match='"note"'):
        ciw.plot(kind(columns), "absent")
