//! The compressors' buffers.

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

/// The first `len` bytes of a scratch `buffer`, which loses its content if it has to grow.
pub fn room(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        *buffer = vec![0; len];
    }
    &mut buffer[..len]
}

/// A buffer that keeps its content as it grows.
pub trait Growing {
    /// Its first `len` bytes.
    fn front(&mut self, len: usize) -> &mut [u8];
}

impl Growing for Vec<u8> {
    fn front(&mut self, len: usize) -> &mut [u8] {
        self.resize(self.len().max(len), 0);
        &mut self[..len]
    }
}

/// Room for a window and what becomes of it. Unless it is small, it starts with one huge page:
/// faulting in ordinary ones takes several times as long as coding them.
#[derive(Default)]
pub struct Scratch {
    bytes: Vec<u8>,
    start: usize,
}

impl Scratch {
    /// Has `fill` write up to `len` bytes at the front, and returns how many it did. It gets a small
    /// part first, which is all that a short input needs.
    pub fn fill(
        &mut self,
        len: usize,
        mut fill: impl FnMut(&mut [u8]) -> Result<usize>,
    ) -> Result<usize> {
        let small = len.min(32 << 10);
        match fill(self.front(small))? {
            filled if filled < small => Ok(filled),
            _ => Ok(small + fill(&mut self.front(len)[small..])?),
        }
    }

    /// The first `used` bytes, and the `room` after them.
    pub fn split(&mut self, used: usize, room: usize) -> (&[u8], &mut [u8]) {
        let start = used.next_multiple_of(64);
        let (before, after) = self.front(start + room).split_at_mut(start);
        (&before[..used], after)
    }
}

impl Growing for Scratch {
    fn front(&mut self, len: usize) -> &mut [u8] {
        const HUGE_PAGE: usize = 2 << 20;
        if self.start == 0 && len > HUGE_PAGE / 8 {
            // Pages that are never touched cost nothing.
            let mut bytes = vec![0; 5 * HUGE_PAGE];
            // Advice counts only for two pages' length or more, so the first lies unused.
            self.start = 2 * HUGE_PAGE - bytes.as_ptr().addr() % HUGE_PAGE;
            crate::prefer_huge_pages_for(&mut bytes[..self.start + HUGE_PAGE]);
            bytes[self.start..][..self.bytes.len()].copy_from_slice(&self.bytes);
            self.bytes = bytes;
        }
        &mut self.bytes.front(self.start + len)[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scratch_keeps_its_content_at_any_size() {
        let mut scratch = Scratch::default();
        scratch.front(3).copy_from_slice(b"abc");
        for len in [1000, 1 << 20, 20 << 20] {
            let (kept, room) = scratch.split(3, len);
            assert_eq!((kept, room.len()), (&b"abc"[..], len));
        }
    }
}
