//! Vectors for random access, with `madvise(MADV_HUGEPAGE)` behind the large ones.

use crate::memory::prefer_huge_pages;

/// `len` zeros.
#[inline]
pub(super) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    let zeros = vec![T::default(); len];
    prefer_huge_pages(&zeros);
    zeros
}

/// As `to_vec`.
#[inline]
pub(super) fn copied<T: Copy>(items: &[T]) -> Vec<T> {
    let mut copy = huge_with_capacity(items.len());
    copy.extend_from_slice(items);
    copy
}

/// As `Vec::with_capacity`.
#[inline]
pub(super) fn huge_with_capacity<T>(capacity: usize) -> Vec<T> {
    let empty = Vec::with_capacity(capacity);
    prefer_huge_pages(&empty);
    empty
}

/// As `Vec::reserve`. It makes a system call only when the vector grows.
#[inline]
pub(super) fn reserve<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve(more);
        prefer_huge_pages(items);
    }
}
