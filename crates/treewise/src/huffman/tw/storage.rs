//! Stored bytes that several threads read at once.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Mutex;

use crate::huffman::pipeline::lock;

/// Bytes that are read by position, with no cursor to share between threads or forked processes.
#[doc(alias = "pread")]
pub trait ReadAt: Send + Sync {
    /// How many bytes there are.
    ///
    /// # Errors
    /// Whatever the storage reports.
    fn size(&self) -> io::Result<u64>;

    /// Fills `buffer` with the bytes from `offset` on.
    ///
    /// # Errors
    /// Whatever the storage reports, and `UnexpectedEof` if the bytes end first.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// All the bytes, if they lie in memory and so need no copy.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }

    /// Whether each read has a high fixed cost, as over a network. Reads are then fewer and longer.
    fn is_remote(&self) -> bool {
        false
    }
}

/// Bytes in memory: a `Vec<u8>`, a memory map, and so on.
#[derive(Clone, Debug)]
pub struct InMemory<T>(pub T);

impl<T: AsRef<[u8]> + Send + Sync> ReadAt for InMemory<T> {
    fn size(&self) -> io::Result<u64> {
        Ok(self.0.as_ref().len() as u64)
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        slice_at(self.0.as_ref(), offset, buffer.len()).map(|bytes| buffer.copy_from_slice(bytes))
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(self.0.as_ref())
    }
}

#[cfg(all(feature = "files", any(unix, windows)))]
impl ReadAt for std::fs::File {
    fn size(&self) -> io::Result<u64> {
        // Only a seek tells the length of a block device, and it refuses a pipe.
        match self.metadata()? {
            metadata if metadata.is_file() => Ok(metadata.len()),
            _ => (&*self).seek(SeekFrom::End(0)),
        }
    }

    #[cfg(unix)]
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            let (rest, offset) = (&mut buffer[done..], offset + done as u64);
            match std::os::windows::fs::FileExt::seek_read(self, rest, offset)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                len => done += len,
            }
        }
        Ok(())
    }
}

/// A reader with one cursor, which threads take turns at.
pub struct Seeking<R>(pub Mutex<R>);

impl<R: Read + Seek + Send> ReadAt for Seeking<R> {
    fn size(&self) -> io::Result<u64> {
        lock(&self.0).seek(SeekFrom::End(0))
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut reader = lock(&self.0);
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(buffer)
    }
}

pub fn slice_at(bytes: &[u8], offset: u64, len: usize) -> io::Result<&[u8]> {
    let slice = usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)?.get(..len));
    slice.ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}

pub fn read_vec(source: &dyn ReadAt, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    source.read_exact_at(range.start, &mut bytes).map(|()| bytes)
}
