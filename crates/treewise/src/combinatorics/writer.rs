//! Arrangements written as lines of text, in constant memory.

use std::io::Write;

use super::cursor::ANY_LENGTH;
use super::{Cursor, Names, Notation, Space};
use crate::{Control, Result};

/// Lines go out once this many bytes wait.
const FLUSH_AT: usize = 1 << 16;
/// Text is copied in whole blocks of this size, so every buffer has that much room past its end.
const BLOCK: usize = 16;
/// More numbers than this are spelled each time, instead of once.
const MAX_PREPARED_NUMBERS: usize = 1 << 20;

/// Writes arrangements one a line, in a [`Notation`] that [`Notation::split`] reads back.
///
/// ```
/// use treewise::combinatorics::{Names, Notation, Space, Writer};
///
/// let names = Names::from_list("tea, hot milk")?;
/// let notation = Notation::Separated(" ".into());
/// let mut text = Vec::new();
/// let space = Space::permutations(names.pool())?;
/// Writer::new(&names, &notation)?.list(&space, &mut text, &treewise::Control::new())?;
/// assert_eq!(text, b"tea \"hot milk\"\n\"hot milk\" tea\n");
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<'a> {
    names: &'a Names,
    notation: &'a Notation,
    open: &'a str,
    separator: &'a str,
    close: &'a str,
    run_together: bool,
    /// Names spelled so far without `words`; once that has cost as much, all are prepared.
    spelled: usize,
    words: Words,
    line: String,
}

/// Every name with the separator after it, end to end.
#[derive(Debug, Default)]
struct Words {
    text: String,
    /// Where each starts and how long it is.
    places: Vec<(usize, usize)>,
}

impl<'a> Writer<'a> {
    /// Fails if the separator holds a quote or a line end.
    pub fn new(names: &'a Names, notation: &'a Notation) -> Result<Self> {
        let [open, separator, close] = notation.punctuation()?;
        let run_together = separator.is_empty() && names.overlap();
        let (words, line) = Default::default();
        Ok(Self { names, notation, open, separator, close, run_together, spelled: 0, words, line })
    }

    /// One arrangement as a line, with its line end. O(its length).
    pub fn line(&mut self, arrangement: &[u32]) -> &str {
        if self.spelled >= self.names.kinds() {
            self.prepare();
        }
        self.spelled = self.spelled.saturating_add(arrangement.len());
        self.line.clear();
        self.line.push_str(self.open);
        for &item in arrangement {
            if let Some(&(start, length)) = self.words.places.get(item as usize) {
                self.line.push_str(&self.words.text[start..][..length]);
            } else {
                self.notation.spell(self.names, item, self.run_together, &mut self.line);
                self.line.push_str(self.separator);
            }
        }
        self.line.truncate(self.line.len() - self.separator.len() * arrangement.len().min(1));
        self.line.push_str(self.close);
        &self.line
    }

    /// Writes all of `space` in order, in time linear in the text. If the budget runs out, what was
    /// written ends with a whole line.
    pub fn list(&mut self, space: &Space, output: &mut dyn Write, control: &Control) -> Result<()> {
        let mut cursor = space.iter_within(control)?;
        let total = u64::try_from(space.size()).ok();
        let mut page = Page::default();
        loop {
            let before = cursor.given();
            if self.words.places.is_empty() {
                while page.end < FLUSH_AT
                    && let Some(arrangement) = cursor.advance()
                {
                    page.push(self.line(arrangement).as_bytes());
                }
            } else {
                page.fill(&mut cursor, self);
            }
            if cursor.given() == before {
                return Ok(());
            }
            output.write_all(&page.bytes[..std::mem::take(&mut page.end)])?;
            if Some(cursor.given()) != total {
                control.report("listing", cursor.given(), total);
                control.check()?;
            }
        }
    }

    fn prepare(&mut self) {
        let too_many = matches!(self.names, Names::Numbers(n) if *n > MAX_PREPARED_NUMBERS);
        let Words { text, places } = &mut self.words;
        if too_many || !text.is_empty() {
            return;
        }
        for item in 0..self.names.kinds() as u32 {
            let start = text.len();
            self.notation.spell(self.names, item, self.run_together, text);
            text.push_str(self.separator);
            places.push((start, text.len() - start));
        }
        text.extend([' '; BLOCK]);
    }
}

/// Text waiting to go out.
#[derive(Default)]
struct Page {
    bytes: Vec<u8>,
    end: usize,
}

impl Page {
    fn push(&mut self, text: &[u8]) {
        self.bytes.truncate(self.end);
        self.bytes.extend_from_slice(text);
        self.end = self.bytes.len();
    }

    /// Adds lines until the page is full. Each starts as a copy of the part of the line before that
    /// has not changed.
    fn fill(&mut self, cursor: &mut Cursor, writer: &Writer) {
        let Words { text, places } = &writer.words;
        let (text, places) = (text.as_bytes(), &places[..]);
        let close = *format!("{:2}", writer.close).as_bytes().first_chunk::<2>().expect("padded");
        let (close_length, separator_length) = (writer.close.len(), writer.separator.len());
        // The head holds the line's start, without its last few names; `ends` is its length after each.
        let mut head = vec![0; 2 * BLOCK];
        head[..writer.open.len()].copy_from_slice(writer.open.as_bytes());
        let mut ends = vec![writer.open.len()];
        let (bytes, mut end) = (&mut self.bytes, self.end);
        let _full = cursor.drive::<ANY_LENGTH, _>(
            u64::MAX,
            #[inline(always)]
            |arrangement, unchanged| {
                const TAIL: usize = 4;
                let mut held = (ends.len() - 1).min(unchanged);
                ends.truncate(held + 1);
                let mut head_end = ends[held];
                while held + TAIL < arrangement.len() {
                    let (start, length) = places[arrangement[held] as usize];
                    head_end = copy::<BLOCK>(&text[start..], length, &mut head, head_end);
                    ends.push(head_end);
                    held += 1;
                }
                end = copy::<{ 2 * BLOCK }>(&head, head_end, bytes, end);
                for &item in &arrangement[held..] {
                    let (start, length) = places[item as usize];
                    end = copy::<BLOCK>(&text[start..], length, bytes, end);
                }
                end -= if arrangement.is_empty() { 0 } else { separator_length };
                end = copy::<2>(&close, close_length, bytes, end);
                if end < FLUSH_AT { Ok(()) } else { Err(()) }
            },
        );
        self.end = end;
    }
}

/// Puts the first `length` bytes of `from` at `at` in `to`, and returns where they end. Up to `N` bytes
/// are one move of fixed size, which may spill over that end.
#[inline(always)]
fn copy<const N: usize>(from: &[u8], length: usize, to: &mut Vec<u8>, at: usize) -> usize {
    match (from.first_chunk::<N>(), to.get_mut(at..at + N)) {
        (Some(block), Some(room)) if length <= N => room.copy_from_slice(block),
        _ => copy_long(&from[..length], to, at),
    }
    at + length
}

#[inline(never)]
fn copy_long(from: &[u8], to: &mut Vec<u8>, at: usize) {
    let needed = at + from.len() + 2 * BLOCK;
    if to.len() < needed {
        to.resize(2 * needed, 0);
    }
    to[at..][..from.len()].copy_from_slice(from);
}
