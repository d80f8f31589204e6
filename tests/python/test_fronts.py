"""Every front gives the same answer to the same question, with a table and without."""

import contextlib
import json
import random
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import can_i_win as ciw

ROOT = Path(__file__).parents[2]
# Puts each route to the module of the single file, as its Worker does.
WORKER = """
const [page, ...routes] = process.argv.slice(1);
const packed = require("fs").readFileSync(page, "utf8").match(/(?<=id="engine-module">)[^<]*/)[0];
const wasm = new WebAssembly.Module(require("zlib").gunzipSync(Buffer.from(packed, "base64")));
const { memory, buffer, respond } = new WebAssembly.Instance(wasm).exports;
const bytes = (length, start = buffer(length)) => Buffer.from(memory.buffer, start, length);
for (const route of routes) {
  bytes(route.length).write(route);
  console.log(`${bytes(respond())}`);
}
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The single file as today's sources build it, which the committed one may not be."""
    path = tmp_path_factory.mktemp("explorer") / "explorer.html"
    subprocess.run([sys.executable, ROOT / "scripts/build_explorer.py", path], check=True)
    return path


def questions(seed, sizes):
    """Starts and mid-games, among them draws and finished games."""
    chance = random.Random(seed)
    for _ in range(6):
        for ms, most_t in sizes:
            m = chance.choice(ms)
            t = chance.randint(0, most_t(m))
            picked = chance.sample(range(1, m + 1), min(m, chance.choice([0, 0, 1, 2])))
            yield m, t, [pick for at, pick in enumerate(picked) if sum(picked[:at]) < t]


def route(m, t, picked, measures):
    query = f"&measures={measures}" if measures else ""
    return f"v1/games/{m}/{t}?picked={','.join(map(str, picked))}{query}"


@contextlib.contextmanager
def service(binary, flags):
    command = [binary, "serve", "--listen", "127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            yield lambda path: json.load(opener.open(f"{address}/{path}"))
        finally:
            server.kill()


SMALL = (range(1, 21), lambda m: m * (m + 1) // 2 + 3)
WALKED = (range(21, 25), lambda m: m * (m + 1) // 2)
SHORT = (range(41, 200), lambda m: 2 * m + 20)


@pytest.mark.parametrize(
    ("measures", "sizes"),
    [
        (None, [SMALL, WALKED, SHORT]),
        ("outcome", [SMALL, WALKED, SHORT]),
        ("plies", [SMALL, WALKED]),
        ("grundy", [SMALL]),
    ],
)
def test_every_front_gives_the_same_answers(measures, sizes, binary, run, page, tmp_path):
    asked = list(questions(measures or "default", sizes))
    routes = [route(*question, measures) for question in asked]
    rows = "".join(f"{m};{t};{picked}\n" for m, t, picked in asked)
    (tmp_path / "questions.csv").write_text(f"m;t;picked\n{rows}")
    run("sweep", "--max-m", 22, "--no-plots", "--out", tmp_path)

    worker = ["node", "-e", WORKER, page, *routes]
    lines = subprocess.run(worker, capture_output=True, text=True, check=True).stdout.splitlines()
    fronts = {
        "Worker": map(json.loads, lines),
        "Python": [ciw.solve(*question, measures=measures).to_dict() for question in asked],
    }
    for table in [[], ["--table", tmp_path / "grid.csv"]]:
        flags = ["--json", *(["--measures", measures] if measures else []), *table]
        queries = (run("query", m, t, f"--picked={picked}", *flags) for m, t, picked in asked)
        fronts[f"query {table}"] = list(map(json.loads, queries))
        batch = run("batch", tmp_path / "questions.csv", *flags)
        fronts[f"batch {table}"] = map(json.loads, batch.splitlines())
        with service(binary, table) as get:
            fronts[f"HTTP {table}"] = list(map(get, routes))

    for question, *answers in zip(routes, *fronts.values(), strict=True):
        # With a table, the source of the same answer may be that table.
        values = [{**answer, "source": None} for answer in answers]
        assert dict(zip(fronts, values, strict=True)) == dict.fromkeys(fronts, values[0]), question
