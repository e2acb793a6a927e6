//! Cartesian products: a rank is a mixed-radix number with a digit for each axis.

use dashu_int::ops::{BitTest, DivRem};

use super::radix::MixedRadix;
use crate::{Control, Error, Result, UBig};

/// The axes of a product. An index into an axis takes one cell of an arrangement, or, where the
/// axis is longer than `u32::MAX`, its 32-bit limbs, most significant first.
#[derive(Debug)]
pub struct Axes {
    lengths: Vec<UBig>,
    size: UBig,
    /// Unless an axis is empty or takes several cells.
    radix: Option<MixedRadix>,
}

/// How many cells an index into an axis of this `length` takes.
pub fn cells(length: &UBig) -> usize {
    length.bit_len().div_ceil(32).max(1)
}

/// The index that `cells` hold.
pub fn join_cells(cells: &[u32]) -> UBig {
    UBig::from_be_bytes(&Vec::from_iter(cells.iter().flat_map(|cell| cell.to_be_bytes())))
}

/// Writes `index` into `cells`, which have room for it.
pub fn split_cells(index: &UBig, cells: &mut [u32]) {
    let mut bytes = index.to_le_bytes().into_vec();
    bytes.resize(4 * cells.len(), 0);
    for (cell, bytes) in cells.iter_mut().rev().zip(bytes.as_chunks().0) {
        *cell = u32::from_le_bytes(*bytes);
    }
}

impl Axes {
    /// The most cells in an arrangement.
    pub const MAX_CELLS: usize = 1_000_000;
    /// The same where an axis takes several, and ranking takes quadratic time.
    const MAX_WIDE_CELLS: usize = 100_000;

    pub fn new(lengths: impl IntoIterator<Item = UBig>, control: &Control) -> Result<Self> {
        let (mut all, mut width) = (Vec::new(), 0);
        for length in lengths {
            width += cells(&length);
            all.push(length);
            if width > Self::MAX_CELLS || width > all.len() && width > Self::MAX_WIDE_CELLS {
                return Err(Error::Limit(format!(
                    "a product has a limit of {} axes, or of {} bits where one is longer than {}",
                    Self::MAX_CELLS,
                    32 * Self::MAX_WIDE_CELLS,
                    u32::MAX
                )));
            }
        }
        let digit = |length| u32::try_from(length).ok().filter(|&radix| radix > 0);
        let radices: Option<Vec<u32>> = all.iter().map(digit).collect();
        let radix = radices.map(|radices| MixedRadix::new(radices, control)).transpose()?;
        let size = match &radix {
            Some(radix) => radix.size().clone(),
            None if all.contains(&UBig::ZERO) => UBig::ZERO,
            None => all.iter().try_fold(UBig::ONE, |size, n| control.check().map(|()| size * n))?,
        };
        Ok(Self { lengths: all, size, radix })
    }

    pub fn size(&self) -> &UBig {
        &self.size
    }

    pub fn lengths(&self) -> &[UBig] {
        &self.lengths
    }

    /// The lengths, if each axis takes one cell.
    pub fn radices(&self) -> Option<&[u32]> {
        self.radix.as_ref().map(MixedRadix::radices)
    }

    /// The cells of an arrangement.
    pub fn width(&self) -> usize {
        self.lengths.iter().map(cells).sum()
    }

    /// The first axis, if any, that is too short for its index in `arrangement`.
    pub fn first_overrun(&self, arrangement: &[u32]) -> Option<usize> {
        match self.radices() {
            Some(radices) => arrangement.iter().zip(radices).position(|(index, n)| index >= n),
            None => self.indices(arrangement).position(|(index, length)| index >= *length),
        }
    }

    pub fn rank(&self, arrangement: &[u32], control: &Control) -> Result<UBig> {
        if let Some(radix) = &self.radix {
            return radix.value(arrangement, control);
        }
        let append = |rank, (index, length)| control.check().map(|()| rank * length + index);
        Ok(self.indices(arrangement).try_fold(UBig::ZERO, append)?)
    }

    pub fn unrank(&self, rank: &UBig, control: &Control) -> Result<Vec<u32>> {
        if let Some(radix) = &self.radix {
            return radix.digits(rank, control);
        }
        let (mut arrangement, mut rank) = (vec![0; self.width()], rank.clone());
        let mut rest = &mut arrangement[..];
        for length in self.lengths.iter().rev() {
            control.check()?;
            let (index, last);
            (rank, index) = rank.div_rem(length);
            (rest, last) = rest.split_at_mut(rest.len() - cells(length));
            split_cells(&index, last);
        }
        Ok(arrangement)
    }

    fn indices(&self, mut arrangement: &[u32]) -> impl Iterator<Item = (UBig, &UBig)> {
        self.lengths.iter().map(move |length| {
            let own;
            (own, arrangement) = arrangement.split_at(cells(length));
            (join_cells(own), length)
        })
    }
}
