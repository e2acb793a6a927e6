//! Finding every chunk of a file without reading its payloads.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::Base;
use super::frame::{FOOTER_LEN, Footer, Header, MAX_INDEX};
use super::storage::{ReadAt, read_vec};
use super::walker::Walker;
use crate::{Control, Result};

/// The headers of all chunks, in order.
pub fn headers(source: &dyn ReadAt, base: Option<&Base>, control: &Control) -> Result<Vec<Header>> {
    let size = source.size()?;
    if let Some(headers) = from_indexes(source, size, base, control)? {
        return Ok(headers);
    }
    let reader = BufReader::with_capacity(256, Cursor { source, size, position: 0 });
    let (mut walker, mut headers) = (Walker::new(reader, base), Vec::new());
    while !walker.is_done()? {
        control.check()?;
        let (header, ()) = walker.next(|reader, header| {
            reader.seek_relative(header.payload_len as i64)?;
            Ok((header.end() <= size).then_some(()))
        })?;
        headers.push(header);
    }
    Ok(headers)
}

/// Goes from the last stream to the first. Gives `None` unless each ends in a sound index.
fn from_indexes(
    source: &dyn ReadAt,
    size: u64,
    base: Option<&Base>,
    control: &Control,
) -> Result<Option<Vec<Header>>> {
    // Enough for one read to hold the index of all but the sparsest files.
    let mut guess = (size / 2048).clamp(64 << 10, 1 << 20);
    let (mut end, mut streams) = (size, Vec::new());
    while end > 0 {
        control.check()?;
        let mut tail = read_vec(source, end.saturating_sub(guess)..end)?;
        let Some((_, footer)) = tail.split_last_chunk() else { return Ok(None) };
        let Footer { stream_len, index_len, crc } = Footer::from_bytes(*footer);
        let trailer_len = u64::from(index_len) + FOOTER_LEN as u64;
        let start = end.checked_sub(trailer_len).and_then(|at| at.checked_sub(stream_len));
        let Some(start) = start.filter(|_| (1..=MAX_INDEX).contains(&(index_len as usize))) else {
            return Ok(None);
        };
        if trailer_len > tail.len() as u64 {
            tail = read_vec(source, end - trailer_len..end)?;
        }
        let index = tail[tail.len() - trailer_len as usize..][..index_len as usize].to_vec();
        if crc32fast::hash(&index) != crc {
            return Ok(None);
        }
        streams.push((start..start + stream_len, index));
        (end, guess) = (start, 4096);
    }
    let mut headers = Vec::new();
    for (stream, index) in streams.iter().rev() {
        let mut walker = Walker::new(&index[..], base);
        (walker.position, walker.reads_index) = (stream.start, true);
        while {
            headers.push(walker.next(|_, _| Ok(Some(())))?.0);
            !walker.is_done()?
        } {}
        if walker.position != stream.end {
            return Ok(None);
        }
    }
    Ok(Some(headers).filter(|headers| !headers.is_empty()))
}

struct Cursor<'a> {
    source: &'a dyn ReadAt,
    size: u64,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if len > 0 {
            self.source.read_exact_at(self.position, &mut buffer[..len])?;
        }
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.position = match place {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::huffman::tw::{InMemory, Writer};

    #[test]
    fn chunks_are_found_with_an_index_and_past_its_limit() {
        // The signature takes four bytes of the index, and each of these chunks nine.
        let most = (MAX_INDEX - 4) / 9;
        for count in [2, most, most + 1, 2 * most] {
            let mut writer = Writer::new(Vec::new(), None);
            for _ in 1..count {
                writer.write_all(b"a").and_then(|()| writer.flush()).unwrap();
            }
            let (file, control) = (InMemory(writer.finish().unwrap()), &Control::new());
            let indexed = from_indexes(&file, file.0.len() as u64, None, control).unwrap();
            assert_eq!(indexed.is_some(), count <= most);
            assert_eq!(headers(&file, None, control).unwrap().len(), count);
        }
    }
}
