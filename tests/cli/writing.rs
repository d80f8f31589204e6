//! What a command may replace, and what it must keep.

#![cfg(unix)]

use std::{collections::HashSet, fs, path::Path};

use can_i_win::Table;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::Sandbox;

#[test]
fn only_an_earlier_result_that_holds_no_more_is_replaced() {
    for (first, second, is_kept) in [
        ("--max-m 9", "--max-m 8", true),
        ("--max-m 8 --format parquet", "--max-m 9 --max-t 299 --format csv", true),
        ("--max-m 8", "--max-m 9 --measures outcome --no-plots", true),
        ("--max-m 8 --rule exact", "--max-m 9", true),
        ("--max-m 8 --format csv --no-plots", "--max-m 9 --format parquet", true),
        ("--max-m 8", "--max-m 8", false),
        ("--max-m 8", "--max-m 8 --format csv --no-plots", false),
        ("--max-m 8", "--max-m 9 --measures plies,grundy", false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("sweep {first}")).ok();
        let old = sandbox.files("output");
        let run = sandbox.run(&format!("sweep {second}"));
        assert_eq!(run.err.contains("kept in output/kept-1"), is_kept, "{second}: {}", run.err);
        assert_eq!(sandbox.path("output/kept-1").exists(), is_kept);
        assert!(!is_kept || sandbox.files("output/kept-1") == old);
        run.ok();
    }
}

#[test]
fn an_input_a_read_only_file_and_another_sweeps_shard_are_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.csv", "m,t,outcome,winning_moves,note\n4,6,win,[1],mine\n");
    sandbox.shell("ln -s mine.csv link.svg; cp mine.csv locked.csv; chmod a-w locked.csv").ok();
    sandbox.run("sweep --max-m 9 --shard 1/2 --out .").ok();
    let before = sandbox.files("");
    for (command, words) in [
        ("export mine.csv --out ./mine.csv", "being read"),
        ("plot mine.csv --out link.svg", "being read"),
        ("export mine.csv --out locked.csv", "read-only"),
        ("sweep --max-m 4 --shard 1/2 --out .", "another sweep, `--max-m 9"),
    ] {
        sandbox.run(command).refused_with(&[words]);
    }
    sandbox.run("sweep --max-m 9 --shard 1/2 --out .").ok();
    assert!(sandbox.files("") == before);
}

/// The contents of every file below a folder, and each value in those that are tables.
fn everything_in(folder: &Path, files: &mut HashSet<Vec<u8>>, cells: &mut HashSet<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            everything_in(&path, files, cells);
        } else if let Ok(table) = Table::open(&path) {
            for row in table.rows() {
                let game = format!("{} {} {}", table.rules(), row.m, row.t);
                cells.extend(row.plies.map(|plies| format!("{game} in {plies}")));
                cells.insert(game);
            }
        }
        files.extend(fs::read(path));
    }
}

const COMMANDS: [&str; 10] = [
    "sweep --max-m 3 --max-t 9",
    "sweep --max-m 5 --max-t 9 --format parquet",
    "sweep --max-m 4 --max-t 12 --measures outcome --no-plots",
    "sweep --max-m 4 --max-t 9 --rule exact --format csv",
    "sweep --max-m 6 --max-t 9 --shard 1/1",
    "sweep --max-m 2 --max-t 9 --shard 1/1",
    "merge output --out output",
    "export output/grid.csv --out output/grid.csv",
    "export mine.csv --out alias.csv",
    "plot mine.csv --out alias.svg",
];
const OBSTACLES: [&str; 7] = [
    "ln -s ../large/grid.parquet output/grid.parquet",
    "ln -s ../mine.csv output/grid.csv",
    "cp mine.csv output/grid.csv",
    "ln mine.csv output/plies.svg",
    "ln -s ../nowhere output/advantage.png",
    "echo my picture > output/outcome.png",
    "echo my notes > output/grid-1-of-1.share",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_cell_and_every_foreign_file_outlives_any_commands(
        obstacles in prop::sample::subsequence(&OBSTACLES[..], 0..5),
        commands in prop::collection::vec(prop::sample::select(&COMMANDS[..]), 1..5),
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("mine.csv", "m,t,outcome,winning_moves,note\n2,2,win,[2],mine\n");
        sandbox.run("sweep --max-m 7 --max-t 20 --no-plots --out large").ok();
        sandbox.shell(&format!("mkdir output; ln -s mine.csv alias.csv; ln mine.csv alias.svg\n{}", obstacles.join("\n")));
        let survey = || {
            let (mut files, mut cells) = Default::default();
            everything_in(&sandbox.path(""), &mut files, &mut cells);
            (files, cells)
        };
        let (foreign, mut cells) = survey();
        for command in commands {
            let run = sandbox.run(command);
            let (files_now, cells_now) = survey();
            prop_assert!(foreign.is_subset(&files_now) && cells.is_subset(&cells_now), "{}", command);
            cells = cells_now;
            if run.status == Some(0) {
                let again = sandbox.run(command);
                let notes = again.err.lines().filter(|line| !line.contains("is already solved"));
                prop_assert_eq!((again.status, notes.count()), (Some(0), 0), "{}", command);
            }
        }
    }
}

#[test]
fn a_full_disk_leaves_no_partial_file_behind_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("large.txt", "x".repeat(1_000_000));
    sandbox.shell("mkdir out; ln -s ../large.txt out/grid.csv; ln -s absent.csv link.csv").ok();
    for command in
        ["sweep --max-m 2 --format csv --no-plots --out out", "export @frontier --out link.csv"]
    {
        let run = sandbox.shell(&format!("ulimit -f 200; \"$0\" {command}"));
        assert!(run.status == Some(2) && run.err.contains("too large"), "{}", run.err);
    }
    assert!(!sandbox.path("out/kept-1").exists() && !sandbox.path("absent.csv").exists());
    assert_eq!(sandbox.read("out/grid.csv").len(), 1_000_000);
    sandbox.run("export @frontier --out link.csv").ok();
    assert!(
        sandbox.path("link.csv").is_symlink() && sandbox.read("absent.csv").starts_with("m,t,")
    );
}
