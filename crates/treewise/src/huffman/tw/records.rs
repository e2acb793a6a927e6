//! Records of quantised weights: a scale, and then many small numbers that are all alike.

use super::array::{BlockReader, BlockWriter, invalid};
use super::spare::Spare;
use crate::Result;

/// The shape of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Records {
    pub width: u8,
    /// Each of its first bytes, this many, has a plane. All the others share one.
    pub apart: u8,
}

impl Records {
    pub fn from_bytes([width, apart]: [u8; 2]) -> Result<Self> {
        let valid = (1..width).contains(&apart);
        valid.then_some(Self { width, apart }).ok_or_else(|| invalid("its records have no shape"))
    }

    pub fn encode(self, values: &[u8], blocks: &mut BlockWriter<'_>) -> Option<()> {
        let (width, apart) = (usize::from(self.width), usize::from(self.apart));
        let mut room = Spare::new(values.len());
        for byte in 0..apart {
            let plane = &mut room[..values.len() / width];
            plane
                .iter_mut()
                .zip(values.chunks_exact(width))
                .for_each(|(to, from)| *to = from[byte]);
            blocks.bytes(plane)?;
        }
        let rest = &mut room[..values.len() / width * (width - apart)];
        for (to, from) in rest.chunks_exact_mut(width - apart).zip(values.chunks_exact(width)) {
            to.copy_from_slice(&from[apart..]);
        }
        blocks.bytes(rest)
    }

    pub fn decode(self, blocks: &mut BlockReader<'_, '_>, values: &mut [u8]) -> Result<()> {
        let (width, apart) = (usize::from(self.width), usize::from(self.apart));
        let (mut room, count) = (Spare::new(values.len()), values.len() / width);
        for byte in 0..apart {
            blocks.bytes(&mut room[..count])?;
            values.chunks_exact_mut(width).zip(&*room).for_each(|(to, from)| to[byte] = *from);
        }
        let rest = &mut room[..count * (width - apart)];
        blocks.bytes(rest)?;
        for (to, from) in values.chunks_exact_mut(width).zip(rest.chunks_exact(width - apart)) {
            to[apart..].copy_from_slice(from);
        }
        Ok(())
    }
}
