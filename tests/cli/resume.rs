//! Checkpoints and shards.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::Duration,
};

use crate::support::{BINARY, Sandbox};

fn checkpoints(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(sandbox.path("output/unfinished-sweep")).into_iter().flatten();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "checkpoint"))
        .collect()
}

fn start(sandbox: &Sandbox, args: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(args.split(' ')).current_dir(sandbox.path(""));
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Leaves space for the checkpoints of a small sweep, but not for its table.
#[cfg(unix)]
fn sweep_onto_a_full_disk(sandbox: &Sandbox, options: &str) {
    let run = sandbox.shell(&format!("ulimit -f 200; \"$0\" sweep {options}"));
    run.refused_with(&["cannot write"]);
}

#[cfg(unix)]
#[test]
fn without_a_terminal_a_long_sweep_logs_its_start_its_progress_and_its_stop() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    let mut child =
        start(&sandbox, "sweep --max-m 36 --measures outcome --threads 1 --memory 2GiB");
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.next().unwrap().contains("this will take about"));
    assert!(log.next().unwrap().contains("export @frontier"));
    assert!(log.next().unwrap().contains("% after"));
    sandbox.shell(&format!("kill -TERM {}", child.id())).ok();
    let stop = log.last().unwrap();
    assert!(stop.contains("The same command goes on") && !stop.contains("100%"), "{stop}");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

/// The sweep would take minutes, so it is killed long before its end on any machine.
#[test]
fn a_running_sweep_holds_its_folder_and_goes_on_after_a_kill() {
    let (sandbox, sweep) = (Sandbox::new(), "sweep --max-m 35 --measures outcome --threads 1");
    let mut first = start(&sandbox, sweep);
    // Once a second checkpoint is there, the first is whole.
    while checkpoints(&sandbox).len() < 2 {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    let other = sandbox.run("sweep --max-m 5");
    first.kill().unwrap();
    first.wait().unwrap();
    other.refused_with(&["another sweep", "--out"]);

    let mut second = start(&sandbox, sweep);
    let mut log = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(log.any(|line| line.contains("Resuming")));
    second.kill().unwrap();
    second.wait().unwrap();
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_old_files_and_a_damaged_checkpoint_is_solved_again() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 3 --no-plots").ok();
    let old = sandbox.files("output");
    sweep_onto_a_full_disk(&sandbox, "--no-plots");
    assert!(old.iter().all(|(name, bytes)| sandbox.files("output")[name] == *bytes));

    let victim = &checkpoints(&sandbox)[0];
    fs::write(victim, fs::read_to_string(victim).unwrap().replacen(",2,", ",3,", 1)).unwrap();
    let resumed = sandbox.run("sweep --no-plots");
    assert!(resumed.err.contains("damaged"), "{}", resumed.err);
    sandbox.run("sweep --no-plots --out unbroken").ok();
    assert!(sandbox.files("output") == sandbox.files("unbroken"));
}

#[cfg(unix)]
#[test]
fn checkpoints_of_other_options_are_neither_mixed_in_nor_removed() {
    let sandbox = Sandbox::new();
    sweep_onto_a_full_disk(&sandbox, "--no-plots --rule exact");
    let run = sandbox.run("sweep --no-plots");
    assert!(run.err.contains("other options") && !run.err.contains("Resuming"), "{}", run.err);
    sandbox.run("sweep --no-plots --out clean").ok();
    assert_eq!(sandbox.read("output/grid.csv"), sandbox.read("clean/grid.csv"));
    let resumed = sandbox.run("sweep --no-plots --rule exact");
    assert!(resumed.err.contains("210 pieces done, 0 to go"), "{}", resumed.err);
    assert!(!sandbox.path("output/unfinished-sweep").exists());
    sandbox.run("sweep --no-plots --rule exact --out unbroken").ok();
    assert_eq!(sandbox.read("output/grid.csv"), sandbox.read("unbroken/grid.csv"));
}

#[test]
fn shards_merge_into_the_bytes_of_a_single_run() {
    for (options, count) in [
        ("--max-m 17 --measures plies,grundy", 3),
        ("--max-m 2 --rule exact --no-plots", 5),
        ("--max-m 70 --max-t 90 --no-plots", 2),
    ] {
        let sandbox = Sandbox::new();
        for index in 1..=count {
            sandbox
                .run(&format!(
                    "sweep {options} --shard {index}/{count} --threads {index} --out s{}",
                    index % 2
                ))
                .ok();
        }
        sandbox.run("merge s1 s0 --out merged").ok();
        sandbox.run(&format!("sweep {options} --out single")).ok();
        assert!(sandbox.files("merged") == sandbox.files("single"));
    }
}

#[test]
fn a_shard_does_not_depend_on_the_memory() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 24 --shard 2/4 --out ample").ok();
    sandbox.run("sweep --max-m 24 --shard 2/4 --memory 33M --out tight").ok();
    assert!(sandbox.files("ample") == sandbox.files("tight"));
}

#[test]
fn merge_names_every_shard_that_is_missing_damaged_or_foreign() {
    let sandbox = Sandbox::new();
    for index in 1..=3 {
        sandbox.run(&format!("sweep --max-m 9 --no-plots --shard {index}/5 --out good")).ok();
    }
    sandbox.run("sweep --max-m 8 --shard 4/5 --out other").ok();
    sandbox.write("good/grid-3-of-5.share", &sandbox.read("good/grid-3-of-5.share")[..200]);
    let words = [
        "grid-3-of-5.share is damaged",
        "grid-4-of-5.share is foreign",
        "5/5 is missing",
        "--no-plots --shard 5/5 --out good`",
        "nowhere",
    ];
    sandbox.run("merge other good nowhere --out merged").refused_with(&words);
    assert!(!sandbox.path("merged").exists());
}

#[test]
fn the_command_for_a_missing_shard_quotes_its_folder_for_this_systems_shell() {
    let sandbox = Sandbox::new();
    sandbox.run_words(["sweep", "--max-m", "4", "--shard", "1/2", "--out", "Zoë's a"]).ok();
    let quoted = if cfg!(windows) { r#"--out "Zoë's a"`"# } else { r"--out 'Zoë'\''s a'`" };
    sandbox.run_words(["merge", "Zoë's a", "--out", "merged"]).refused_with(&[quoted]);
}

#[test]
fn shards_and_checkpoints_of_format_1_still_open() {
    let sandbox = Sandbox::new();
    for name in ["grid-1-of-2.share", "grid-2-of-2.share"] {
        sandbox.copy(&format!("tests/fixtures/format-1/{name}"), &format!("shards/{name}"));
    }
    sandbox.copy(
        "tests/fixtures/format-1/plies.checkpoint",
        "output/unfinished-sweep/plies.checkpoint",
    );
    sandbox.write("shards/._grid-1-of-2.share", "What macOS keeps beside a file");
    sandbox.run("merge shards --out merged").ok();
    let resumed = sandbox.run("sweep --max-m 6 --max-t 23 --measures plies,grundy");
    assert!(resumed.err.contains("Resuming"), "{}", resumed.err);
    for table in ["merged/grid.csv", "output/grid.csv"] {
        assert_eq!(sandbox.read(table), crate::support::fixture("format-1/grid.csv"));
    }
}

/// The counts are those of version 0.2, whose shards must still merge with today's.
#[test]
fn the_division_into_shards_never_moves() {
    let sandbox = Sandbox::new();
    for (options, counts) in [
        ("--max-m 30 --measures outcome", [62, 36, 36, 43, 288]),
        ("--max-m 9 --copies 2 --rule exact", [15, 8, 8, 11, 48]),
        ("--numbers 9,2,30,4,17,5,11,40,1,8 --max-t 90", [33, 7, 6, 9, 72]),
    ] {
        for (index, slacks) in (1..).zip(counts) {
            let plan = sandbox.run(&format!("sweep {options} --shard {index}/5 --dry-run")).ok();
            assert!(plan.contains(&format!("Pieces:  {slacks}\n")), "{plan}");
        }
    }
}

#[test]
fn a_finished_shard_is_solved_again_only_if_its_file_is_damaged() {
    let (sandbox, sweep) = (Sandbox::new(), "sweep --max-m 14 --shard 2/3");
    let is_skipped = |sweep| {
        let run = sandbox.run(sweep);
        let is_skipped = run.err.contains("Shard 2/3 is already solved");
        run.ok();
        is_skipped
    };
    assert!(!is_skipped(sweep));
    let first = sandbox.files("output");
    assert_eq!(sandbox.run(&format!("{sweep} --dry-run --json")).json()["pieces"], 0);
    assert!(is_skipped(sweep));
    assert_eq!(sandbox.files("output"), first);

    let name = "output/grid-2-of-3.share";
    sandbox.write(name, sandbox.read(name).replace("values\":[", "values\":[1,"));
    assert!(!is_skipped(sweep));
    assert_eq!(sandbox.read(name).as_bytes(), first["grid-2-of-3.share"]);
    sandbox.run("sweep --max-m 15 --shard 2/3").refused_with(&["another sweep"]);
}

#[cfg(unix)]
#[test]
fn a_dry_run_counts_the_checkpoints_and_plans_only_the_rest() {
    let (sandbox, options) = (Sandbox::new(), "--max-m 20 --max-t 2000");
    let plan = || sandbox.run(&format!("sweep {options} --dry-run --json")).json();
    let fresh = plan();
    sweep_onto_a_full_disk(&sandbox, options);
    let (saved, resumed) = (sandbox.files("output/unfinished-sweep"), plan());
    assert_eq!((&fresh["checkpoints"], &fresh["pieces"]), (&0.into(), &210.into()));
    assert_eq!((&resumed["checkpoints"], &resumed["pieces"]), (&saved.len().into(), &0.into()));
    assert!(resumed["seconds"].as_f64() < fresh["seconds"].as_f64());
    assert_eq!(sandbox.files("output/unfinished-sweep"), saved);
}
