//! The commands of the README and the manual, run as they are written.
//!
//! A block marked `sh` must succeed, and one marked `console` must print what it shows. One marked
//! `bash` is too slow for a test, or needs a server.

#![cfg(unix)]

use std::{fs, path::Path};

use crate::support::{BINARY, Run, Sandbox, in_repository};

fn run(sandbox: &Sandbox, script: &str) -> Run {
    let folder = Path::new(BINARY).parent().unwrap().display();
    sandbox.shell(&format!("PATH='{folder}':$PATH; set -e\n{script}"))
}

fn files_in(folder: &str) -> impl Iterator<Item = String> {
    let name = move |entry: fs::DirEntry| format!("{folder}/{}", entry.file_name().display());
    let entries = fs::read_dir(in_repository(folder)).unwrap().map(Result::unwrap);
    entries.filter(|entry| entry.path().is_file()).map(name)
}

#[test]
fn the_quick_commands_work_as_they_are_written() {
    assert!(run_blocks(|block| !needs_another_program(block)) >= 10);
}

#[test]
#[ignore = "needs python3 and sqlite3"]
fn the_commands_that_need_another_program_work_too() {
    assert!(run_blocks(needs_another_program) >= 3);
}

fn needs_another_program(block: &str) -> bool {
    block.contains("solution.py") || block.contains("sqlite3")
}

/// Runs the chosen blocks of every page, and gives their count.
fn run_blocks(is_chosen: fn(&str) -> bool) -> usize {
    let mut count = 0;
    for page in files_in("docs").filter(|it| it.ends_with(".md")).chain(["README.md".to_owned()]) {
        let sandbox = Sandbox::new();
        files_in("examples").for_each(|name| sandbox.copy(&name, &name));
        sandbox.copy("output/grid.parquet", "output/grid.parquet");
        let text = fs::read_to_string(in_repository(&page)).unwrap();
        for block in text.split("```").skip(1).step_by(2).filter(|block| is_chosen(block)) {
            match block.split_once('\n').unwrap() {
                ("sh", script) => _ = run(&sandbox, script).ok(),
                ("console", session) => {
                    for step in session.split("$ ").skip(1) {
                        let (command, output) = step.split_once('\n').unwrap();
                        assert_eq!(run(&sandbox, command).out, output, "{page}: {command}");
                    }
                }
                _ => continue,
            }
            count += 1;
        }
    }
    count
}
