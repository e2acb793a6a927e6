//! The settings of compression, and the calls on memory that take them.

use super::plan::{self, Plan};
use super::walker::Walker;
use super::{Base, Element, batch};
use crate::huffman::buffers::result_buffer;
use crate::huffman::windows;
use crate::{Control, Error, Result};

/// An element type and a base. Its methods are the functions of [this module](super), with those.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) element: Option<Element>,
    pub(super) base: Option<Base>,
}

impl Options {
    /// Types are detected, and there is no base.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the content as one array of this type. Reading has no need of it.
    pub fn element(self, element: impl Into<Option<Element>>) -> Self {
        Self { element: element.into(), ..self }
    }

    /// Writes only the changes from `base`, and reads what was so written. Data that needs no base
    /// is read as ever.
    pub fn base(self, base: impl Into<Option<Base>>) -> Self {
        Self { base: base.into(), ..self }
    }

    pub(super) fn plan(&self, prefix: &[u8]) -> Plan {
        Plan::new(self.element, self.base.as_ref(), prefix)
    }

    /// See [`bound`](super::bound).
    pub fn bound(&self, len: usize) -> usize {
        plan::bound(len, self.base.as_ref())
    }

    /// See [`compress`](super::compress).
    ///
    /// # Errors
    /// As there, and if the base cannot be read.
    pub fn compress(&self, input: &[u8], control: &Control) -> Result<Vec<u8>> {
        windows::pack(&self.plan(input), input, control)
    }

    /// See [`compress_into`](super::compress_into).
    ///
    /// # Errors
    /// As there, and if the base cannot be read.
    pub fn compress_into(
        &self,
        input: &[u8],
        output: &mut [u8],
        control: &Control,
    ) -> Result<usize> {
        windows::pack_into(&self.plan(input), input, output, control)
    }

    /// See [`decompress`](super::decompress).
    ///
    /// # Errors
    /// As there, and if the base is not the one that `input` was made against.
    pub fn decompress(&self, input: &[u8], control: &Control) -> Result<Vec<u8>> {
        let mut output = result_buffer(self.decompressed_len(input, control)? as u64, control)?;
        self.decompress_into(input, &mut output, control)?;
        Ok(output)
    }

    /// See [`decompress_into`](super::decompress_into).
    ///
    /// # Errors
    /// As there, and if the base is not the one that `input` was made against.
    pub fn decompress_into(
        &self,
        input: &[u8],
        output: &mut [u8],
        control: &Control,
    ) -> Result<usize> {
        let (len, room) = (self.claim(input)?.0, output.len());
        let output = output
            .get_mut(..len)
            .ok_or_else(|| Error::Limit(format!("the output buffer has {room} of {len} bytes")))?;
        let mut walker = Walker::new(input, self.base.as_ref());
        batch::decode(std::iter::from_fn(|| walker.next_in_place().transpose()), output, control)?;
        Ok(len)
    }

    /// See [`decompressed_len`](super::decompressed_len).
    ///
    /// # Errors
    /// As there, and if the base is missing or has the wrong size.
    pub fn decompressed_len(&self, input: &[u8], control: &Control) -> Result<usize> {
        let (len, bases_len) = self.claim(input)?;
        control.check_memory(len)?;
        if len > 16 << 20 && len / 64 > input.len() && len as u64 / 2 > bases_len {
            self.decompress_stream(input, std::io::sink(), Some(input.len() as u64), control)?;
        }
        Ok(len)
    }

    /// The length that the headers add up to, and that of the last stream's base files.
    fn claim(&self, input: &[u8]) -> Result<(usize, u64)> {
        let (mut walker, mut len, mut bases) =
            (Walker::new(input, self.base.as_ref()), 0usize, None);
        while let Some((header, _)) = walker.next_in_place()? {
            (len, bases) = (len.saturating_add(header.shape.len), header.bases);
        }
        Ok((len, bases.iter().flat_map(|bases| &bases.needed).map(|file| file.size).sum()))
    }
}
