//! Hints that speed up large tables and change no result.

#[cfg_attr(not(feature = "full"), allow(unused_imports))]
pub use crate::arch::prefetch;

/// Starts to load as many bytes, from 16 KiB further on, for work that passes over a tile several
/// times. The CPU's own guess runs ahead only during the first pass.
#[cfg(feature = "huffman")]
#[inline(always)]
pub fn prefetch_later(bytes: &[u8]) {
    (0..bytes.len())
        .step_by(64)
        .for_each(|at| prefetch(bytes.as_ptr().wrapping_add((16 << 10) + at)));
}

/// Asks for huge pages behind a large vector's whole capacity, best before it is first written.
/// They take far fewer page faults and address translations.
#[inline]
pub fn prefer_huge_pages<T>(vector: &Vec<T>) {
    advise_huge_pages(vector.as_ptr().cast(), vector.capacity() * size_of::<T>());
}

/// Asks for huge pages behind a new output buffer, before it is first written. On Linux, page faults
/// can otherwise cost more than decompressing into it. O(1).
pub fn prefer_huge_pages_for<T>(buffer: &mut [T]) {
    advise_huge_pages(buffer.as_ptr().cast(), size_of_val(buffer));
}

#[inline]
fn advise_huge_pages(start: *const u8, bytes: usize) {
    #[cfg(all(target_os = "linux", feature = "huge-pages"))]
    if bytes >= 4 << 20 {
        // Whole pages around the block: advising only its middle would split its mapping, and
        // the allocator could then no longer grow it in place.
        let lead = start.addr() % 4096;
        let first_page = start.wrapping_sub(lead).cast_mut().cast();
        // SAFETY: this advice changes neither the content nor the access rights of any memory.
        let _ = unsafe {
            rustix::mm::madvise(first_page, lead + bytes, rustix::mm::Advice::LinuxHugepage)
        };
    }
    let _ = (start, bytes);
}
