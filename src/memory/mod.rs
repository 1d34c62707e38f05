//! Measuring memory, and allocating large arrays.

mod cgroup;
mod heap;
mod limits;

pub(crate) use heap::{heap_of, measure_heap};
pub(crate) use limits::{Headroom, available, time_to_fill};

use crate::platform::{self, HUGE_PAGE};

/// An array of `len` items, on huge pages if it is large.
pub(crate) fn filled<T>(len: usize, item: impl FnMut() -> T) -> Vec<T> {
    let mut array = Vec::with_capacity(len);
    platform::prefer_huge_pages(&array);
    array.resize_with(len, item);
    array
}

/// Makes room for `extra` more items. Large arrays grow on huge pages, and by less than `Vec`
/// would, so that their address space stays close to what the budget counts.
#[inline]
pub(crate) fn reserve<T>(array: &mut Vec<T>, extra: usize) {
    #[cold]
    fn grow<T>(array: &mut Vec<T>, extra: usize) {
        let is_large = size_of_val(array.as_slice()) >= 32 << 20;
        let step = if is_large {
            array.len() / 4
        } else {
            array.len().max((512 / size_of::<T>().max(1)).max(8))
        };
        let mut capacity = array.len() + extra.max(step);
        if capacity * size_of::<T>() >= HUGE_PAGE {
            // Linux keeps huge pages aligned only in a mapping that is a whole number of them.
            capacity = ((capacity * size_of::<T>() + 1024).next_multiple_of(HUGE_PAGE) - 1024)
                / size_of::<T>();
        }
        array.reserve_exact(capacity - array.len());
        platform::prefer_huge_pages(array);
    }
    if array.capacity() - array.len() < extra {
        grow(array, extra);
    }
}

/// Appends `item`, growing as [`reserve`] does.
#[inline(always)]
pub(crate) fn push<T>(array: &mut Vec<T>, item: T) {
    reserve(array, 1);
    array.push(item);
}
