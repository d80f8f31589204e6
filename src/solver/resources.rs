//! How much memory the machine can spare.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Nine tenths of the memory that is free now, within the limit of this process's container.
pub(super) fn spare_memory() -> u64 {
    // Where the system does not tell, the refusal is left to the allocator.
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // A group's `free_memory` counts the page cache as used, though the kernel gives it up.
    let groups = own_group.into_iter().chain(system.cgroup_limits());
    let room = groups.map(|group| group.total_memory.saturating_sub(group.rss));
    room.fold(system.available_memory(), u64::min) / 10 * 9
}
