//! Working memory that each thread keeps between chunks.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

thread_local!(static FREE: RefCell<Vec<Vec<u8>>> = RefCell::default());

/// Bytes of any value, which start on a cache line. They go back to the thread when dropped.
pub struct Spare {
    buffer: Vec<u8>,
    start: usize,
    len: usize,
}

impl Spare {
    pub fn new(len: usize) -> Self {
        let mut buffer = FREE.with_borrow_mut(Vec::pop).unwrap_or_default();
        if buffer.len() < len + 64 {
            buffer = vec![0; len + len / 8 + 64];
        }
        Self { start: buffer.as_ptr().addr().wrapping_neg() % 64, buffer, len }
    }
}

impl Deref for Spare {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.start..][..self.len]
    }
}

impl DerefMut for Spare {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..][..self.len]
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        FREE.with_borrow_mut(|free| free.push(std::mem::take(&mut self.buffer)));
    }
}
