//! Unsafe calls to the CPU and the system, each with a portable fallback.

#![allow(unsafe_code)]

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Starts loading `item` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no visible effect, and every x86-64 CPU has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Runs `work` compiled for the best instruction set that this CPU has. A default build lacks even
/// `popcnt`. This reaches only the code that is inlined into `work`.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    // Each instruction set is one more copy to compile, which a debug build can do without.
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    {
        use std::sync::LazyLock;

        /// Tests name one set, since a CPU would otherwise only ever run its best.
        fn is_allowed(name: &str) -> bool {
            std::env::var_os("ATTRACTOR_INSTRUCTIONS").is_none_or(|only| only == name)
        }
        macro_rules! run_if_detected {
            ($name:literal: $($feature:tt),*) => {{
                $(#[target_feature(enable = $feature)])*
                fn run<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                static IS_USABLE: LazyLock<bool> =
                    LazyLock::new(|| is_allowed($name) $(&& is_x86_feature_detected!($feature))*);
                if *IS_USABLE {
                    // SAFETY: the CPU has every feature that `run` is compiled for.
                    return unsafe { run(work) };
                }
            }};
        }
        run_if_detected!("avx512": "avx512vl", "avx512dq", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt");
        run_if_detected!("avx2": "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    }
    work()
}

/// Asks the kernel to back a large array with huge pages, which makes random reads faster.
pub(crate) fn prefer_huge_pages<T>(array: &Vec<T>) {
    let bytes = array.capacity() * size_of::<T>();
    if bytes >= HUGE_PAGE {
        // Whole pages: advising part of a mapping splits it, and then `realloc` has to copy.
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents, and names only pages that hold the array.
        unsafe {
            let offset = array.as_ptr().addr() % page_size();
            let first_page = array.as_ptr().wrapping_byte_sub(offset).cast_mut();
            libc::madvise(first_page.cast(), offset + bytes + 1, libc::MADV_HUGEPAGE);
        }
    }
}

/// The caps of `ulimit -v` and of `ulimit -d`, where they are set, each with the bytes in use.
pub(crate) fn mapping_limits() -> [Option<(u64, u64)>; 2] {
    #[cfg(target_os = "linux")]
    // proc_pid_statm(5): the first field counts all pages, and the sixth those of data and stack.
    return [(libc::RLIMIT_AS, 0), (libc::RLIMIT_DATA, 5)].map(|(resource, field)| {
        let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is a valid place for the answer.
        if unsafe { libc::getrlimit64(resource, &mut limit) } != 0 || limit.rlim_cur == u64::MAX {
            return None;
        }
        let counts = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
        let pages = counts.split(' ').nth(field).and_then(|it| it.parse().ok()).unwrap_or(0);
        Some((limit.rlim_cur, pages * page_size() as u64))
    });
    #[cfg(not(target_os = "linux"))]
    [None; 2]
}

#[cfg(target_os = "linux")]
fn page_size() -> usize {
    // SAFETY: this only reads a constant of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// By how much glibc's heap grows during `work`, on all threads. It is 0 with another allocator.
pub(crate) fn allocated_by(work: impl FnOnce()) -> usize {
    let in_use = || -> i32 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            // `mallinfo2` needs glibc 2.33. These counts wrap, which leaves a difference right.
            // SAFETY: this only reads the allocator's counts, under its locks.
            let counts = unsafe { libc::mallinfo() };
            counts.uordblks.wrapping_add(counts.hblkhd)
        }
        #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
        0
    };
    let before = in_use();
    work();
    in_use().wrapping_sub(before).try_into().unwrap_or(0)
}

/// Returns freed memory to the system. glibc would keep it for the thread that took it, while
/// another thread takes more.
pub(crate) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this touches only memory that the allocator holds as free, under its locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
