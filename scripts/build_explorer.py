#!/usr/bin/env python3
"""Builds the explorer as one file: its page, and the library as WebAssembly.

It uses the Rust on the PATH if that has the target wasm32-unknown-unknown, and otherwise
installs one from conda-forge, with micromamba.
"""

import argparse
import base64
import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "src/fronts/explorer/page"
TARGET = "wasm32-unknown-unknown"
CONDA_RUST = "1.96.0"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def search_path() -> str:
    """A PATH whose Rust has the target."""
    ask = ["rustc", "--print", "target-libdir", "--target", TARGET]
    if Path(
        subprocess.run(ask, check=True, capture_output=True, text=True).stdout.strip()
    ).is_dir():
        return os.environ["PATH"]
    prefix = ROOT / "target/wasm-toolchain"
    if not prefix.is_dir():
        if not shutil.which("micromamba"):
            raise SystemExit(f"run `rustup target add {TARGET}`, or install micromamba")
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        packages = [f"rust={CONDA_RUST}", f"rust-std-{TARGET}={CONDA_RUST}"]
        subprocess.run([*create, "--prefix", prefix, *packages], check=True)
    return f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"


def module() -> Path:
    cargo_home = os.environ.get("CARGO_HOME", Path.home() / ".cargo")
    # Panic messages would otherwise hold the builder's own folders.
    crates = Path(cargo_home, "registry/src").glob("*")
    flags = ["-Ctarget-feature=+simd128", *(f"--remap-path-prefix={it}=crates" for it in crates)]
    # Unless its loops are unrolled, the walk goes through memory, which costs a third more.
    flags += ["-Cllvm-args=-unroll-threshold=2000"]
    settings = {"PATH": search_path(), "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)}
    build = ["cargo", "build", "--locked", "--package", "can-i-win-wasm", "--profile", "wasm"]
    build += ["--target", TARGET, "--target-dir", "target/wasm"]
    subprocess.run(build, check=True, cwd=ROOT, env=os.environ | settings)
    return ROOT / f"target/wasm/{TARGET}/wasm/can_i_win_wasm.wasm"


def joined(name: str, seen: set[str]) -> str:
    """A script after all that it imports. They share one scope, so their names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    text = (PAGE / name).read_text(encoding="utf-8")
    imported = "".join(joined(other, seen) for other in IMPORT.findall(text))
    return imported + re.sub(r"^export ", "", IMPORT.sub("", text), flags=re.MULTILINE) + "\n"


def in_base64(contents: bytes) -> str:
    return base64.b64encode(contents).decode()


def zipped(path: Path) -> str:
    return in_base64(gzip.compress(path.read_bytes(), mtime=0))


def element(name: str, text: str) -> str:
    return f'<script type="text/plain" id="engine-{name}">{text}</script>\n'


def page() -> str:
    worker = (ROOT / "bindings/wasm/worker.js").read_text(encoding="utf-8")
    engine = element("module", zipped(module())) + element("worker", worker)
    for table in ["frontier", "wide"]:
        engine += element(f"{table}.parquet", zipped(ROOT / "output" / table / "grid.parquet"))
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    icon = in_base64((PAGE / "icon.svg").read_bytes())
    style = (PAGE / "style.css").read_text(encoding="utf-8")
    script = joined("main.js", set())
    html = (PAGE / "index.html").read_text(encoding="utf-8")
    for pattern, replacement in [
        # What only a server needs.
        (r" *<!-- Behind a prefix.*\n.*\n", ""),
        (r' *<a href="docs">.*\n', ""),
        (r"explorer/icon.svg", f"data:image/svg+xml;base64,{icon}"),
        (r" *</head>", f"<!--\n{licence}-->\n</head>"),
        (r'<link rel="stylesheet".*', f"<style>\n{style}</style>"),
        (r' *<script type="module".*\n', ""),
        (r" *</body>", f'{engine}<script type="module">\n{script}</script>\n</body>'),
    ]:
        before, after = re.split(pattern, html)
        html = before + replacement + after
    return html


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=ROOT / "output/explorer.html")
    parser.parse_args().out.write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
