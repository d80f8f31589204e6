//! `--memory` bounds the whole process.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::support::{BINARY, Sandbox, peak_bytes};

/// The system keeps the peak only while the process lives, so it is read until the very end.
fn status_and_peak(sandbox: &Sandbox, args: &str) -> (Option<i32>, u64) {
    let mut command = Command::new(BINARY);
    let mut child = command
        .args(args.split(' '))
        .current_dir(sandbox.path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = 0;
    while let Some(so_far) = peak_bytes(child.id()) {
        peak = so_far;
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    (child.wait().unwrap().code(), peak)
}

fn peak_of(sandbox: &Sandbox, args: &str) -> u64 {
    let (status, peak) = status_and_peak(sandbox, args);
    assert_eq!(status, Some(0), "{args}");
    peak
}

#[test]
fn each_command_stays_within_a_limit_that_it_would_otherwise_pass() {
    let sandbox = Sandbox::new();
    let rows: String = (30..=200).map(|t| format!("20,{t},1\n")).collect();
    sandbox.write("games.csv", format!("m,t,picked\n{rows}"));
    for (command, limit) in [
        ("batch games.csv", 50),
        ("query 30 200 --picked 1 --json", 40),
        ("sweep --max-m 27 --format csv --no-plots --threads 2", 50),
    ] {
        let peak = |megabytes: u64| peak_of(&sandbox, &format!("{command} --memory {megabytes}M"));
        let (tight, ample) = (peak(limit), peak(2000));
        assert!(
            tight <= limit * 1_000_000 && limit * 1_000_000 < ample,
            "{command}: {tight}, {ample}"
        );
    }
}

#[test]
fn each_command_stays_within_a_small_limit_on_its_largest_kinds_of_input() {
    let sandbox = Sandbox::new();
    let sheet = |header: &str, rows: &mut dyn Iterator<Item = String>| {
        String::from_iter([header.to_owned()].into_iter().chain(rows).map(|row| row + "\n"))
    };
    let long_lines = &mut (0..150).map(|at| format!("2,{},unlimited", 99_000 + at));
    sandbox.write("long-lines.csv", sheet("m,t,copies", long_lines));
    let many_moves = &mut (300..1000).flat_map(|m| (1..4).map(move |k| format!("{m},{}", m + k)));
    sandbox.write("many-moves.csv", sheet("m,t", many_moves));
    let picks = (1..27).flat_map(|a| (1..a).flat_map(move |b| (1..b).map(move |c| (a, b, c))));
    let one_game = &mut picks.map(|(a, b, c)| format!("27,200,{a};{b};{c},true"));
    sandbox.write("one-game.csv", sheet("m,t,picked,want", one_game));
    let many_rows = &mut (0..60_000).map(|id| format!("row {id},{},{}", 1 + id % 20, id % 301));
    sandbox.write("many-rows.csv", sheet("id,m,t", many_rows));
    let numbers = Vec::from_iter((937..=1000).map(|it: u32| it.to_string())).join(",");
    for command in [
        &format!("query 64 61984 --numbers {numbers}"),
        &format!("query 64 59000 --numbers {numbers}"),
        "query 1000 100000 --copies unlimited --measures plies,grundy",
        "query 1000 100100 --picked 5",
        "query 100 410 --measures outcome",
        "batch long-lines.csv --json",
        "batch many-moves.csv --json",
        "batch one-game.csv --measures plies",
        "batch many-rows.csv --join",
        "check one-game.csv",
        "sweep --max-m 26 --format csv --no-plots",
    ] {
        let (status, peak) = status_and_peak(&sandbox, &format!("{command} --memory 40MiB"));
        let expected = match command {
            // This game is too large, and must be refused within the limit too.
            _ if command.starts_with("query 64 59000") => 2,
            "check one-game.csv" => 1,
            _ => 0,
        };
        assert_eq!(status, Some(expected), "{command}");
        assert!((1..=40 << 20).contains(&peak), "{command}: {peak}");
    }
}

#[test]
fn files_of_any_shape_are_read_within_the_limit_or_refused() {
    let sandbox = Sandbox::new();
    let mirrors =
        (600..1000).step_by(2).flat_map(|m| (5..35).map(move |k| format!("{m},{}\n", k * (m + 1))));
    sandbox.write("laws.csv", mirrors.collect::<String>());
    sandbox.write("fences.md", "```\nm = 4, t = 6\n```\n".repeat(20_000));
    sandbox.write("blank.md", "\n".repeat(4_000_000) + "m = 4, t = 6 -> true");
    sandbox.write("nested.yaml", format!("[[{}]] # not JSON", "[4, 6], ".repeat(100_000)));
    for name in ["laws.csv", "fences.md", "blank.md", "nested.yaml"] {
        assert!(peak_of(&sandbox, &format!("batch {name} --memory 60M")) <= 60_000_000, "{name}");
    }
}

#[test]
fn a_file_whose_cases_do_not_fit_is_refused_whole_under_any_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("many.csv", "4,6,1\n".repeat(1_000_000));
    sandbox.write("folder/many.jsonl", "{\"m\":4,\"t\":6,\"want\":1}\n".repeat(400_000));
    for name in ["many.csv", "folder"] {
        for command in ["batch", "batch --keep-going", "check --allow-unread"] {
            sandbox.run(&format!("{command} {name} --memory 60M")).refused_with(&["--memory"]);
        }
    }
}

#[test]
fn a_huge_cell_is_refused_before_it_is_parsed() {
    let (sandbox, picks) = (Sandbox::new(), "1,".repeat(10_000_000));
    sandbox.write("cell.csv", format!("m,t,picked\n4,6,\"{picks}\"\n"));
    sandbox
        .write("lines.csv", format!("m,t,picked\n4,6,\"{}\"\n", "1 2 3 4 5\n".repeat(2_000_000)));
    sandbox.write("text.json", format!(r#"{{"m":4,"t":6,"picked":"{picks}"}}"#));
    sandbox.write("list.json", format!(r#"{{"m":4,"t":6,"picked":[{picks}1]}}"#));
    sandbox.write("bare.txt", format!("4,6\n{picks}\n"));
    for name in ["cell.csv", "lines.csv", "text.json", "list.json", "bare.txt"] {
        let (status, peak) = status_and_peak(&sandbox, &format!("batch {name} --memory 100MiB"));
        assert!(status == Some(2) && peak < 100 << 20, "{name}: {status:?} in {peak}");
    }
    sandbox.run("batch cell.csv").refused_with(&["line 2", "1 MiB"]);
}

#[test]
fn a_limit_on_the_address_space_changes_no_answer() {
    let sandbox = Sandbox::new();
    let rows: String = (30..=200).map(|t| format!("20,{t},1\n")).collect();
    sandbox.write("games.csv", format!("m,t,picked\n{rows}"));
    // Enough for the program's own file, whose size depends on the build, and 140 MB more.
    let kilobytes = std::fs::metadata(BINARY).unwrap().len() / 1000 + 140_000;
    let batch = "\"$0\" batch games.csv --threads 2";
    let limited = sandbox.shell(&format!("ulimit -v {kilobytes}; {batch}"));
    assert_eq!((limited.status, limited.err.as_str()), (Some(0), ""));
    assert_eq!(limited.out, sandbox.shell(batch).out);
}

#[test]
fn many_threads_do_not_use_up_a_limit_on_the_address_space() {
    Sandbox::new().shell("ulimit -v 1000000; \"$0\" sweep --threads 16").ok();
}
