//! One run of a program, within a limit on its memory.

use std::{
    ffi::OsString,
    io::Read,
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::group;
use crate::files::shown;

/// A solution may print without end, so no more than about this much of each stream is kept.
const KEPT_BYTES: usize = 16 << 10;
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Measuring memory takes a list of all processes, which is too slow to make after every nap.
const BETWEEN_MEASUREMENTS: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Exited(ExitStatus),
    OutOfMemory,
    TimedOut,
    Stopped,
}

/// How a program ended, with the last of its standard output and of its standard error.
pub(super) struct Run {
    pub ending: Ending,
    pub out: String,
    pub err: String,
}

/// Runs a command until it exits, passes `memory` together with its children, or `watch` ends it.
pub(super) fn run(
    command: &[OsString],
    memory: u64,
    mut watch: impl FnMut() -> Option<Ending>,
) -> anyhow::Result<Run> {
    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = group::spawn(&mut program).with_context(|| {
        format!("cannot run {}, which must be installed and on the PATH", shown(&command[0]))
    })?;
    let streams = [read_end(group.child.stdout.take()), read_end(group.child.stderr.take())];

    let (started, mut measured) = (Instant::now(), Instant::now());
    let ending = loop {
        if let Some(ending) = group.child.try_wait()?.map(Ending::Exited).or_else(&mut watch) {
            break ending;
        }
        if measured.elapsed() > BETWEEN_MEASUREMENTS {
            if resident_bytes(Pid::from_u32(group.child.id())) > memory {
                break Ending::OutOfMemory;
            }
            measured = Instant::now();
        }
        thread::sleep((started.elapsed() / 8).clamp(LONGEST_NAP / 50, LONGEST_NAP));
    };
    drop(group);
    // A process that has left the group may hold a stream open for ever.
    let [out, err] = streams.map(|it| it.recv_timeout(Duration::from_secs(5)).unwrap_or_default());
    Ok(Run { ending, out, err })
}

/// A watch that ends a run once `time` has passed from now, or when it `is_stopped`.
pub(super) fn within(time: Duration, is_stopped: impl Fn() -> bool) -> impl Fn() -> Option<Ending> {
    let started = Instant::now();
    move || {
        let is_late = started.elapsed() > time;
        is_stopped().then_some(Ending::Stopped).or(is_late.then_some(Ending::TimedOut))
    }
}

/// The memory of a process and its descendants. A limit on address space would not do, since Java
/// and Node.js reserve far more than they use.
fn resident_bytes(root: Pid) -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, only_memory);
    let descends = |process: &&Process| {
        let line = std::iter::successors(Some(*process), |it| system.process(it.parent()?));
        // Windows reuses the ids of parents, which can close a circle.
        line.take(64).any(|it| it.pid() == root)
    };
    system.processes().values().filter(descends).map(Process::memory).sum()
}

fn read_end(stream: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stream) = stream {
        thread::spawn(move || {
            let mut bytes = Vec::new();
            while let Ok(1..) = (&mut stream).take(KEPT_BYTES as u64).read_to_end(&mut bytes) {
                bytes.drain(..bytes.len().saturating_sub(KEPT_BYTES));
            }
            sender.send(String::from_utf8_lossy(&bytes).into_owned())
        });
    }
    receiver
}
