//! Plain bits, of which the reader knows the places: those that masks select.

use super::bits::{Reader, Writer};
use super::kernels::{Backend, Job, Kernels, Lane};
use super::planes::GROUPS;
use crate::simd::Simd;

/// The most bytes in one call. Shorter ones are padded with zero masks.
pub const MASKED: usize = size_of::<Batch>();

type Batch = [Lane; GROUPS];

pub struct MaskedWriter<'a>(Backend, Writer<'a>);

impl<'a> MaskedWriter<'a> {
    /// `output` needs eight bytes more than are written.
    pub fn new(simd: Simd, output: &'a mut [u8]) -> Self {
        Self(Backend::new(simd), Writer::new(output))
    }

    /// Appends the `bits` that `masks` select.
    pub fn put(&mut self, bits: &[u8; MASKED], masks: &[u8; MASKED]) {
        self.0.run(Extracting(bits.as_chunks().0, masks.as_chunks().0, &mut self.1));
    }

    /// The number of bytes written, or `None` if they did not fit.
    pub fn finish(self) -> Option<usize> {
        self.1.finish()
    }
}

pub struct MaskedReader<'a>(Backend, Reader<'a>);

impl<'a> MaskedReader<'a> {
    pub fn new(simd: Simd, input: &'a [u8]) -> Self {
        Self(Backend::new(simd), Reader::new(input))
    }

    /// Reads the `bits` that `masks` select, and clears the others. Past the end, they are zeros.
    pub fn take(&mut self, bits: &mut [u8; MASKED], masks: &[u8; MASKED]) {
        self.0.run(Depositing(bits.as_chunks_mut().0, masks.as_chunks().0, &mut self.1));
    }

    /// The `N` bytes from the one that holds the next bit, if there are that many, and that bit's place.
    #[cfg(target_arch = "x86_64")]
    pub fn ahead<const N: usize>(&self) -> Option<(&'a [u8; N], usize)> {
        self.1.ahead()
    }

    #[cfg(target_arch = "x86_64")]
    pub fn skip(&mut self, bits: usize) {
        self.1.skip(bits as u32);
    }

    pub fn bytes_read(&self) -> usize {
        self.1.bytes_read()
    }
}

struct Extracting<'a, 'w>(&'a [Lane], &'a [Lane], &'a mut Writer<'w>);

impl Job for Extracting<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<K: Kernels>(self, kernels: K) {
        kernels.extract(self.0, self.1, self.2);
    }
}

struct Depositing<'a, 'r>(&'a mut [Lane], &'a [Lane], &'a mut Reader<'r>);

impl Job for Depositing<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<K: Kernels>(self, kernels: K) {
        kernels.deposit(self.0, self.1, self.2);
    }
}
