//! The crate's only unsafe code: hints to the CPU and the kernel, each with a portable fallback.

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
        macro_rules! run_if_detected {
            ($($feature:tt),*) => {{
                $(#[target_feature(enable = $feature)])*
                fn run<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                if $(is_x86_feature_detected!($feature))&&* {
                    // SAFETY: the CPU has every feature that `run` is compiled for.
                    return unsafe { run(work) };
                }
            }};
        }
        run_if_detected!(
            "avx512vl",
            "avx512dq",
            "avx512vpopcntdq",
            "bmi1",
            "bmi2",
            "lzcnt",
            "popcnt"
        );
        run_if_detected!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    }
    work()
}

/// Asks the kernel to back a large array with huge pages, which spares random reads a page walk.
pub(crate) fn prefer_huge_pages<T>(array: &Vec<T>) {
    let bytes = array.capacity() * size_of::<T>();
    if bytes >= HUGE_PAGE {
        // Whole pages: advising part of a mapping splits it, and then `realloc` has to copy.
        #[cfg(target_os = "linux")]
        // SAFETY: the advice changes no contents, and names only pages that hold the array.
        unsafe {
            let offset = array.as_ptr().addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let first_page = array.as_ptr().wrapping_byte_sub(offset).cast_mut();
            libc::madvise(first_page.cast(), offset + bytes + 1, libc::MADV_HUGEPAGE);
        }
    }
}

/// The cap that `ulimit -v` or `ulimit -d` puts on this process.
pub(crate) fn address_space_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return [libc::RLIMIT_AS, libc::RLIMIT_DATA]
        .into_iter()
        .filter_map(|resource| {
            let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: `limit` is a valid place for the answer.
            (unsafe { libc::getrlimit64(resource, &mut limit) } == 0).then_some(limit.rlim_cur)
        })
        .min();
    #[cfg(not(target_os = "linux"))]
    None
}
