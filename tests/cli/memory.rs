//! `--memory` bounds the whole process.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::support::{BINARY, Sandbox, peak_bytes};

/// The system keeps the peak only while the process lives, so it is read until the very end.
fn peak_of(sandbox: &Sandbox, args: &str) -> u64 {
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
    assert!(child.wait().unwrap().success(), "{args}");
    peak
}

#[test]
fn each_command_stays_within_a_limit_that_it_would_otherwise_pass() {
    let sandbox = Sandbox::new();
    let rows: String = (30..=200).map(|t| format!("20,{t},1\n")).collect();
    sandbox.write("games.csv", format!("m,t,picked\n{rows}"));
    for (command, limit) in [
        ("batch games.csv", 50),
        ("query 30 200 --picked 1 --json", 50),
        ("sweep --max-m 27 --format csv --no-plots --threads 2", 50),
    ] {
        let peak = |megabytes: u64| peak_of(&sandbox, &format!("{command} --memory {megabytes}M"));
        let (tight, roomy) = (peak(limit), peak(2000));
        assert!(
            tight <= limit * 1_000_000 && limit * 1_000_000 < roomy,
            "{command}: {tight}, {roomy}"
        );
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
    sandbox.write("many.csv", "4,6\n".repeat(1_000_000));
    sandbox.run("batch many.csv --memory 60M").refused_with(&["--memory"]);
}

#[test]
fn a_limit_on_the_address_space_changes_no_answer() {
    let sandbox = Sandbox::new();
    let rows: String = (30..=200).map(|t| format!("20,{t},1\n")).collect();
    sandbox.write("games.csv", format!("m,t,picked\n{rows}"));
    // Room for the program's own file, whose size depends on the build, and 140 MB more.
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
