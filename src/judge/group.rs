//! A process and all that it starts. They end when the group is dropped, or when this process dies.

use std::{
    io,
    process::{Child, Command},
};

pub(super) struct Group {
    pub child: Child,
    /// Kills the group once it is closed, which the system does even for a process that is killed.
    switch: Option<Switch>,
}

impl Drop for Group {
    fn drop(&mut self) {
        drop(self.switch.take());
        // These fail only where the process is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The group's leader, which waits for the end of its standard input.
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
pub(super) fn spawn(command: &mut Command) -> io::Result<Group> {
    use std::{os::unix::process::CommandExt, process::Stdio};

    let mut leader = Command::new("/bin/sh");
    leader.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
    leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let switch = Switch(leader.spawn()?);
    let child = command.process_group(switch.0.id().cast_signed()).spawn()?;
    Ok(Group { child, switch: Some(switch) })
}

#[cfg(windows)]
type Switch = win32job::Job;

#[cfg(windows)]
pub(super) fn spawn(command: &mut Command) -> io::Result<Group> {
    use std::os::windows::io::AsRawHandle;

    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = Switch::create_with_limit_info(limits.limit_kill_on_job_close())?;
    let mut group = Group { child: command.spawn()?, switch: None };
    group.switch.insert(job).assign_process(group.child.as_raw_handle() as isize)?;
    Ok(group)
}
