//! The memory limit of a Linux control group, as containers and systemd units set it.

use std::fs::read_to_string;
use std::path::Path;

/// The limit, of this process's group or of one above it, that leaves the least free, and the bytes
/// in use there. Those leave out the file cache, which the kernel would give back.
pub(super) fn own_limit() -> Option<(u64, u64)> {
    tightest_limit(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").ok()?)
}

/// `memberships` has a line `NUMBER:CONTROLLERS:PATH` for each hierarchy: see cgroups(7).
fn tightest_limit(mounts: &Path, memberships: &str) -> Option<(u64, u64)> {
    let limits_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, limit_file, usage_key) = match controllers {
            "" => (mounts.into(), "memory.max", "anon "),
            "memory" => (mounts.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        // A container may see its own group as the root, and none of the others on the path.
        let limit_of = |group: &Path| {
            let read = |file| read_to_string(mount.join(group).join(file)).ok();
            let limit: u64 = read(limit_file)?.trim().parse().ok()?;
            let usage = read("memory.stat")?;
            let used = usage.lines().find_map(|line| line.strip_prefix(usage_key))?;
            Some((limit, used.parse().ok()?))
        };
        Some(Vec::from_iter(Path::new(path).ancestors().filter_map(limit_of)))
    };
    let limits = memberships.lines().filter_map(limits_in).flatten();
    limits.min_by_key(|&(limit, used)| limit.saturating_sub(used))
}

#[cfg(test)]
mod tests {
    use super::tightest_limit;

    #[test]
    fn the_tightest_group_on_the_path_counts_in_both_versions() {
        let mounts = tempfile::tempdir().unwrap();
        for (group, limit_file, limit, usage) in [
            ("slice", "memory.max", "1000\n", "anon_thp 1\nanon 900\nfile 50\n"),
            ("slice/unit", "memory.max", "500\n", "anon 100\n"),
            ("other", "memory.max", "max\n", "anon 100\n"),
            ("other/unit", "memory.max", "300\n", "anon 20\n"),
            ("memory", "memory.limit_in_bytes", "700\n", "rss 5\ntotal_rss 60\n"),
        ] {
            let folder = mounts.path().join(group);
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(limit_file), limit).unwrap();
            std::fs::write(folder.join("memory.stat"), usage).unwrap();
        }
        let limit = |memberships| tightest_limit(mounts.path(), memberships);
        assert_eq!(limit("0::/slice/unit\n"), Some((1000, 900)));
        assert_eq!(limit("0::/other/unit\n"), Some((300, 20)));
        assert_eq!(limit("0::/other\n"), None);
        assert_eq!(limit("5:cpu:/slice\n4:memory:/docker/abc\n0::/\n"), Some((700, 60)));
    }
}
