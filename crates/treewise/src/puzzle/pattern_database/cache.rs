//! Pattern databases on disk. The cache only saves time: what cannot be read is built, and what cannot
//! be written is built again by the next process.
//!
//! A file is `TWPT`, the version (32 bits), a checksum (64 bits) and the table's 64-bit words, all in
//! the machine's byte order. The checksum also covers which table it is.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice, cast_slice_mut};
use twox_hash::XxHash3_64;

use super::database::Pattern;
use super::index::{Index, clear_words};
use crate::files::PendingFile;
use crate::puzzle::Size;
use crate::{Control, Result};

const MAGIC: &[u8; 4] = b"TWPT";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 16;

/// A piece is summed while it is still in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

/// The file of one table.
pub struct Entry {
    name: String,
    path: PathBuf,
}

impl Entry {
    pub fn new(folder: &Path, size: Size, pattern: Pattern) -> Self {
        let name = format!("puzzle-{size}-{:x}-{:x}.v{VERSION}", pattern.homes, pattern.region);
        Self { path: folder.join(&name), name }
    }

    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    /// The stored table, or else the one from `build`, which it stores.
    pub fn load_or_store(
        &self,
        index: &Index,
        build: impl FnOnce() -> Result<Vec<u64>>,
        control: &Control,
    ) -> Result<Vec<u64>> {
        match self.load(index, control)? {
            Some(bits) => Ok(bits),
            // A cache that is full or read-only costs time, not the answer.
            None => build().inspect(|bits| _ = self.store(bits)),
        }
    }

    /// The table, if the file holds it undamaged.
    fn load(&self, index: &Index, control: &Control) -> Result<Option<Vec<u64>>> {
        let Some(Ok(mut file)) = self.exists().then(|| File::open(&self.path)) else {
            return Ok(None);
        };
        let (mut stored, mut bits, mut sum) =
            ([0; HEADER_BYTES], clear_words(index.table_words()), self.sum());
        if file.read_exact(&mut stored).is_err() {
            return Ok(None);
        }
        for piece in cast_slice_mut(&mut bits).chunks_mut(PIECE_BYTES) {
            control.check()?;
            if file.read_exact(piece).is_err() {
                return Ok(None);
            }
            sum.write(piece);
        }
        Ok((header(&sum) == stored).then_some(bits))
    }

    /// Puts the whole file in place in one step.
    fn store(&self, bits: &[u64]) -> io::Result<()> {
        self.path.parent().map(std::fs::create_dir_all).transpose()?;
        let (pending, mut sum) = (PendingFile::create(&self.path)?, self.sum());
        sum.write(cast_slice(bits));
        pending.file().write_all(&header(&sum))?;
        pending.file().write_all(cast_slice(bits))?;
        pending.replace()
    }

    fn sum(&self) -> XxHash3_64 {
        let mut sum = XxHash3_64::new();
        sum.write(self.name.as_bytes());
        sum
    }
}

fn header(sum: &XxHash3_64) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_ne_bytes(), &sum.finish().to_ne_bytes()].concat()
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::super::build::build;
    use super::super::grid::Grid;
    use super::*;
    use crate::simd::Simd;

    /// Three tiles on a 3x2 board. A change to the numbering or the layout needs a new `VERSION`.
    const SAMPLE: &[u8] = include_bytes!("../../../tests/puzzle/puzzle-3x2-7-38.v2");

    #[test]
    fn the_stored_sample_is_read_and_written_unchanged() {
        let (size, pattern) = (Size::new(3, 2).unwrap(), Pattern { homes: 0x7, region: 0x38 });
        let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
        let index = Index::new(Grid::new(size), 3, &control).unwrap();
        let bits = build(&index, pattern, Simd::active(), &control).unwrap();
        let entry = Entry::new(folder.path(), size, pattern);
        entry.store(&bits).unwrap();
        assert_eq!(std::fs::read(&entry.path).unwrap(), SAMPLE);
        assert_eq!(entry.load(&index, &control).unwrap(), Some(bits));

        for place in 0..SAMPLE.len() {
            let mut damaged = SAMPLE.to_vec();
            damaged[place] ^= 1 << (place % 8);
            let mut blanked = SAMPLE.to_vec();
            blanked[place..].fill(if SAMPLE[place] == 0 { 0xff } else { 0 });
            for content in [&damaged, &blanked, &SAMPLE[..place]] {
                std::fs::write(&entry.path, content).unwrap();
                assert_eq!(entry.load(&index, &control).unwrap(), None, "byte {place}");
            }
        }
    }
}
