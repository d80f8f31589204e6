//! How much memory the machine can spare.

use std::{fs, path::Path};

use sysinfo::System;

/// The resident memory of the program itself: an upper bound on what was measured.
pub(crate) const PROGRAM_BYTES: u64 = 20 << 20;
/// The free memory that is assumed where the system does not report it.
const ASSUMED_FREE_BYTES: u64 = 4 << 30;
/// What glibc reserves for each thread to allocate from.
const ARENA_BYTES: u64 = 64 << 20;

/// Nine tenths of the memory that is free now, within every limit on this process.
pub(crate) fn spare_memory() -> u64 {
    // On macOS, what sysinfo calls available includes the pages that other programs are using.
    let free = machine().map_or(ASSUMED_FREE_BYTES, |(total, used)| total.saturating_sub(used));
    let root = Path::new("/");
    free_in_groups(root).into_iter().chain(free_addresses(root)).fold(free, u64::min) / 10 * 9
}

/// Whether a higher limit could help, or the machine is simply too small.
#[cfg(feature = "full")]
pub(crate) fn machine_could_spare(bytes: u64) -> bool {
    machine().is_none_or(|(total, _)| bytes <= total)
}

/// The total and the used memory.
fn machine() -> Option<(u64, u64)> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    (system.total_memory() > 0).then(|| (system.total_memory(), system.used_memory()))
}

/// What is left in this process's control group on Linux, and in each one above it.
///
/// sysinfo would miss `memory.high`, and what the other members of a parent group use.
fn free_in_groups(root: &Path) -> Vec<u64> {
    let mut free = Vec::new();
    for line in read(&root.join("proc/self/cgroup")).lines() {
        let (mount, limits, usage, prefix, group) = match *line.splitn(3, ':').collect::<Vec<_>>() {
            [_, "", group] => ("", &["memory.max", "memory.high"][..], "memory.current", "", group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("memory", &["memory.limit_in_bytes"][..], "memory.usage_in_bytes", "total_", group)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = root.join("sys/fs/cgroup").join(mount).join(group);
            let number = |name: &&str| number_after(&read(&folder.join(name)), "");
            let Some(limit) = limits.iter().filter_map(number).min() else { continue };
            // The kernel gives up the page cache when it must.
            let statistics = read(&folder.join("memory.stat"));
            let cached =
                |list| number_after(&statistics, &format!("{prefix}{list}_file ")).unwrap_or(0);
            let used =
                number(&usage).unwrap_or(0).saturating_sub(cached("active") + cached("inactive"));
            free.push(limit.saturating_sub(used));
        }
    }
    free
}

/// What is left under `ulimit -v` and `ulimit -d`, on Linux.
fn free_addresses(root: &Path) -> Vec<u64> {
    let limits = read(&root.join("proc/self/limits"));
    let free = |(limit, usage)| {
        let limit = number_after(&limits, limit)?;
        // Each thread reserves a stack and an arena when it first needs them.
        if !super::STAYS_ON_THIS_THREAD.get() {
            rayon::broadcast(|_| drop(std::hint::black_box(Box::new(0))));
        }
        let used = number_after(&read(&root.join("proc/self/status")), usage)? << 10;
        // The allocator falls back on such an arena, so one of them is still free.
        Some(limit.saturating_sub(used).max(ARENA_BYTES.min(limit / 3)))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(free)
        .collect()
}

/// A file's text, which is empty if the file is missing, as most of these are on most systems.
fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number that follows `label` at the start of a line. `max` and `unlimited` are none.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        }
        root
    }

    #[test]
    fn a_parent_group_counts_its_other_members_and_its_soft_limit() {
        let root = root_with(&[
            ("proc/self/cgroup", "0::/job/step/leaf\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "9000\n"),
            ("sys/fs/cgroup/job/memory.high", "8000\n"),
            ("sys/fs/cgroup/job/memory.current", "5000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 3500\ninactive_file 1000\nactive_file 500\n"),
        ]);
        assert_eq!(free_in_groups(root.path()), [4500]);
    }

    #[test]
    fn a_container_of_the_first_version_has_its_limit_at_the_mount() {
        let root = root_with(&[
            ("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 2000\n"),
        ]);
        assert_eq!(free_in_groups(root.path()), [6000]);
    }

    #[test]
    fn an_address_limit_leaves_what_is_not_yet_mapped() {
        let root = root_with(&[
            (
                "proc/self/limits",
                "Max data size  unlimited unlimited\nMax address space  9216 unlimited\n",
            ),
            ("proc/self/status", "VmSize:\t 4 kB\nVmData:\t 1 kB\n"),
        ]);
        assert_eq!(free_addresses(root.path()), [5120]);
        assert!(free_in_groups(root.path()).is_empty());
    }
}
