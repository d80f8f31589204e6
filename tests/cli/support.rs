use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use assert_cmd::Command;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_can-i-win");

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(in_repository("tests/fixtures").join(name)).unwrap()
}

/// An empty folder to run commands in.
pub struct Sandbox(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, args: &str) -> Run {
        self.pipe("", args)
    }

    pub fn run_words<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Run {
        self.finish(Command::new(BINARY).args(words))
    }

    pub fn pipe(&self, input: &str, args: &str) -> Run {
        self.finish(Command::new(BINARY).args(args.split_whitespace()).write_stdin(input))
    }

    /// Runs a script in which `$0` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        self.finish(Command::new("sh").args(["-c", script, BINARY]))
    }

    fn finish(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies a file of the repository in.
    pub fn copy(&self, from: &str, name: &str) {
        self.write(name, fs::read(in_repository(from)).unwrap());
    }

    /// Everything in a folder by name, with no bytes for a subfolder.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.file_name().into_string().unwrap(),
                    fs::read(entry.path()).unwrap_or_default(),
                )
            })
            .collect()
    }
}

impl Run {
    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn refused_with(&self, words: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (Some(2), ""), "{}", self.err);
        assert!(
            words.iter().all(|word| self.err.contains(word)),
            "{words:?} are not all in: {}",
            self.err
        );
        assert!(!self.err.contains("a bug in"), "{}", self.err);
    }
}

/// The losing targets of each M, as `losses-m28.txt` has them.
pub fn losses(table: &can_i_win::Table, max_m: u32) -> Vec<String> {
    let lost = |m| {
        table.rows().iter().filter(move |row| row.m == m && row.outcome == can_i_win::Outcome::Loss)
    };
    (1..=max_m)
        .map(|m| lost(m).fold(format!("{m}:"), |line, row| format!("{line} {}", row.t)))
        .collect()
}

/// The most memory that a running process has had resident.
#[cfg(target_os = "linux")]
pub fn peak_bytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}
