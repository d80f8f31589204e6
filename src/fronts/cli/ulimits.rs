//! Makes the process behave under the limits of `ulimit`.

use std::{
    os::unix::process::CommandExt,
    process::Command,
    sync::{Arc, atomic::AtomicBool},
};

pub(super) fn adapt() {
    // Once the signal has a handler, a write past `ulimit -f` fails with an error that gets reported.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::<AtomicBool>::default());

    // glibc reserves 64 MiB of `ulimit -v` for each thread, unless it is told otherwise at the start.
    const ARENAS: &str = "MALLOC_ARENA_MAX";
    let is_limited =
        || rlimit::Resource::AS.get_soft().is_ok_and(|bytes| bytes != rlimit::INFINITY);
    if cfg!(target_env = "gnu")
        && is_limited()
        && std::env::var_os(ARENAS).is_none()
        && let Ok(program) = std::env::current_exe()
    {
        // This returns only if it fails, and then the reserves stay.
        let _ = Command::new(program).args(std::env::args_os().skip(1)).env(ARENAS, "1").exec();
    }
}
