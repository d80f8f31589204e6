//! One run of a program, which leaves no process behind.

use std::{
    ffi::OsString,
    io::Read,
    process::Stdio,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use process_wrap::std::CommandWrap;

use crate::files::shown;

/// A solution may print without end, so no more than about this much of each stream is kept.
const KEPT_BYTES: usize = 16 << 10;
const LONGEST_NAP: Duration = Duration::from_millis(20);

pub(super) enum Ending {
    /// It succeeded, and this is the end of its standard output.
    Printed(String),
    /// With the end of its standard error, and its status.
    Failed(String),
    TimedOut,
    Stopped,
}

pub(super) fn run(
    command: &[OsString],
    timeout: Duration,
    is_stopped: &dyn Fn() -> bool,
) -> anyhow::Result<Ending> {
    let mut group = CommandWrap::with_new(&command[0], |it| {
        it.args(&command[1..]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    #[cfg(unix)]
    group.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    group.wrap(process_wrap::std::JobObject);
    let mut child = group.spawn().with_context(|| {
        format!("cannot run {}, which must be installed and on the PATH", shown(&command[0]))
    })?;
    let (out, err) = (read_end(child.stdout().take()), read_end(child.stderr().take()));

    let started = Instant::now();
    let status = loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < timeout && !is_stopped() => {
                thread::sleep((started.elapsed() / 8).clamp(LONGEST_NAP / 100, LONGEST_NAP));
            }
            status => break status,
        }
    };
    // This fails where nothing of the group is left, which is as good.
    let _ = child.kill();
    // A process that has left the group may hold a stream open for ever.
    let text =
        |stream: Receiver<String>| stream.recv_timeout(Duration::from_secs(5)).unwrap_or_default();
    Ok(match status? {
        Some(status) if status.success() => Ending::Printed(text(out)),
        Some(status) => Ending::Failed(format!("{}({status})", text(err))),
        None if is_stopped() => Ending::Stopped,
        None => Ending::TimedOut,
    })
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
