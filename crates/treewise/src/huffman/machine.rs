//! The compressors' buffers, and copying between them.

use crate::{Control, Error, Result};

/// A new buffer for a result, within the memory budget. Its pages cost nothing until written.
pub fn result_buffer(len: u64, control: &Control) -> Result<Vec<u8>> {
    let too_large = || Error::Limit(format!("{len} bytes do not fit in memory"));
    let len = usize::try_from(len).map_err(|_| too_large())?;
    control.check_memory(len)?;
    let buffer = bytemuck::try_zeroed_vec(len).map_err(|()| too_large())?;
    crate::memory::prefer_huge_pages(&buffer);
    Ok(buffer)
}

/// Copies to memory that will not be read soon. Ordinary stores would first load all of it.
pub fn copy_past_cache(source: &[u8], target: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
        assert_eq!(source.len(), target.len());
        // SAFETY: any bytes are a valid vector.
        let (head, vectors, tail) = unsafe { target.align_to_mut::<__m128i>() };
        let (start, rest) = source.split_at(head.len());
        let (middle, end) = rest.split_at(size_of_val(vectors));
        head.copy_from_slice(start);
        tail.copy_from_slice(end);
        // SAFETY: every x86-64 CPU has SSE2, `vectors` is aligned, and the fence comes before any
        // other access to it.
        unsafe {
            for (vector, bytes) in vectors.iter_mut().zip(middle.as_chunks::<16>().0) {
                _mm_stream_si128(vector, _mm_loadu_si128(bytes.as_ptr().cast()));
            }
            _mm_sfence();
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    target.copy_from_slice(source);
}

/// The first `len` bytes of a scratch `buffer`, which loses its content if it has to grow.
pub fn room(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        *buffer = vec![0; len];
    }
    &mut buffer[..len]
}
