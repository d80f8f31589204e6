//! A process and all that it starts. They end when the group is dropped, or when this process dies.

use std::{
    io,
    process::{Child, Command},
};

pub(super) struct ProcessGroup {
    pub child: Child,
    /// Kills the group once it is closed, which the system does even for a process that is killed.
    switch: Option<Switch>,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        drop(self.switch.take());
        // These fail only where the process is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A shell that reads the group's id, and kills the group at the end of its standard input.
#[cfg(unix)]
struct Switch(Child);

#[cfg(unix)]
impl Drop for Switch {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
pub(super) fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
    use std::{io::Write, os::unix::process::CommandExt, process::Stdio};

    use process_wrap::std::{CommandWrap, CommandWrapper, ProcessSession};

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read group && { read _; kill -s KILL -- -$group; }"]).process_group(0);
    let switch =
        Switch(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
    // Only a session of its own has no terminal, whose reading would stop the whole group.
    ProcessSession.pre_spawn(command, &CommandWrap::with_new("", |_| ()))?;
    let child = command.spawn()?;
    switch.0.stdin.iter().try_for_each(|mut input| writeln!(input, "{}", child.id()))?;
    Ok(ProcessGroup { child, switch: Some(switch) })
}

#[cfg(windows)]
type Switch = win32job::Job;

#[cfg(windows)]
pub(super) fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
    use std::os::windows::io::AsRawHandle;

    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = Switch::create_with_limit_info(limits.limit_kill_on_job_close())?;
    let mut group = ProcessGroup { child: command.spawn()?, switch: None };
    group.switch.insert(job).assign_process(group.child.as_raw_handle() as isize)?;
    Ok(group)
}
