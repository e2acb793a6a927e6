//! Arrangements written as lines of text, in constant memory.

use std::io::Write;

use super::notation::is_json_literal;
use super::{Cursor, Names, Notation};
use crate::{Control, Result};

/// Lines go out once this many bytes wait.
const FLUSH_AT: usize = 1 << 16;
/// Where there are more names than this, each is spelled whenever it is written.
const MAX_PREPARED: usize = 1 << 20;

/// Writes arrangements one a line, in a [`Notation`] that [`Notation::split`] reads back.
///
/// ```
/// use treewise::combinatorics::{Names, Notation, Space, Writer};
///
/// let names = Names::from_list("tea, hot milk")?;
/// let notation = Notation::Separated(" ".into());
/// let mut text = Vec::new();
/// let space = Space::permutations(names.pool())?;
/// Writer::new(&names, &notation)?.list(space.iter(), &mut text, &treewise::Control::new())?;
/// assert_eq!(text, b"tea \"hot milk\"\n\"hot milk\" tea\n");
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<'a> {
    /// The places take their names from each of these in turn.
    axes: Vec<Axis<'a>>,
    notation: &'a Notation,
    open: &'a str,
    separator: &'a str,
    close: &'a str,
    /// How many names were spelled one by one. Once that has cost as much, all are prepared.
    spelled: usize,
    longest_prepared: Option<usize>,
    line: String,
}

#[derive(Debug)]
struct Axis<'a> {
    names: &'a Names,
    /// What stands before each name: the key in an object.
    key: String,
    run_together: bool,
    /// Whether no name needs quotes.
    is_bare: bool,
    /// Each name as it is written, with the separator after it.
    prepared: Vec<String>,
}

impl<'a> Writer<'a> {
    /// `axes` holds the names for all places, or for each axis of a product. Fails if the separator
    /// holds a quote or a line end.
    pub fn new(axes: &'a (impl AsRef<[Names]> + ?Sized), notation: &'a Notation) -> Result<Self> {
        let [open, separator, close] = notation.punctuation()?;
        let axis = |(place, names): (usize, &'a Names)| {
            let run_together = separator.is_empty() && names.overlap();
            let is_bare = match (names, notation) {
                (Names::Numbers(_), _) => {
                    !(run_together || separator.contains(|c: char| c.is_ascii_digit()))
                }
                (Names::Words(items), Notation::Object(_)) => {
                    items.values().iter().all(|name| is_json_literal(name))
                }
                (Names::Words(_), _) => false,
            };
            let mut key = String::new();
            if let Notation::Object(keys) = notation {
                notation.spell(&keys[place], false, &mut key);
                key.push(':');
            }
            Axis { names, key, run_together, is_bare, prepared: Vec::new() }
        };
        let axes = axes.as_ref().iter().enumerate().map(axis).collect();
        let (spelled, longest_prepared, line) = Default::default();
        Ok(Self { axes, notation, open, separator, close, spelled, longest_prepared, line })
    }

    /// One arrangement as a line, with its line end. O(its length).
    pub fn line(&mut self, arrangement: &[u32]) -> &str {
        let kinds =
            || self.axes.iter().map(|axis| axis.names.kinds()).fold(0, usize::saturating_add);
        if self.longest_prepared.is_none() && kinds() <= self.spelled.min(MAX_PREPARED) {
            for axis in 0..self.axes.len() {
                for item in 0..self.axes[axis].names.kinds() as u32 {
                    self.line.clear();
                    self.spell(axis, item);
                    self.axes[axis].prepared.push(self.line.clone());
                }
            }
            let words = self.axes.iter().flat_map(|axis| &axis.prepared);
            self.longest_prepared = words.map(String::len).max();
        }
        self.spelled = self.spelled.saturating_add(arrangement.len());
        self.line.clear();
        self.line.push_str(self.open);
        for (&item, axis) in arrangement.iter().zip((0..self.axes.len()).cycle()) {
            match self.axes[axis].prepared.get(item as usize) {
                Some(word) => self.line.push_str(word),
                None => self.spell(axis, item),
            }
        }
        self.line.truncate(self.line.len() - self.separator.len() * arrangement.len().min(1));
        self.line.push_str(self.close);
        &self.line
    }

    /// Writes what `cursor` has left, in order, in time linear in the text. If the budget runs out, what was
    /// written ends with a whole line.
    pub fn list(
        &mut self,
        mut cursor: Cursor,
        output: &mut dyn Write,
        control: &Control,
    ) -> Result<()> {
        let total = cursor.space.word_size();
        let mut send = |text: &[u8], given: u64| -> Result<()> {
            output.write_all(text)?;
            if Some(given) != total {
                control.report("listing", given, total);
                control.check()?;
            }
            Ok(())
        };
        let mut page = Vec::new();
        loop {
            while page.len() < FLUSH_AT
                && let Some(arrangement) = cursor.advance()
            {
                page.extend_from_slice(self.line(arrangement).as_bytes());
            }
            send(&page, cursor.given())?;
            if page.len() < FLUSH_AT {
                return Ok(());
            }
            page.clear();
            match self.longest_prepared {
                Some(..16) => return self.list_blocks::<16>(&mut cursor, &mut send),
                Some(..64) => return self.list_blocks::<64>(&mut cursor, &mut send),
                _ => {}
            }
        }
    }

    /// The rest of a list whose prepared names are all shorter than `N` bytes. Each is then written with
    /// one move of `N` bytes, and the next covers what spilled over.
    fn list_blocks<const N: usize>(
        &self,
        cursor: &mut Cursor,
        send: &mut dyn FnMut(&[u8], u64) -> Result<()>,
    ) -> Result<()> {
        let blocks = |axis: &Axis| Vec::from_iter(axis.prepared.iter().map(|w| Block::<N>::new(w)));
        let words: Vec<_> = self.axes.iter().map(blocks).collect();
        if let [words] = &words[..] {
            let words = words.as_slice();
            return self.list_lines::<N>(
                cursor,
                send,
                #[inline(always)]
                move |arrangement, page, mut end| {
                    let (fours, rest) = arrangement.as_chunks::<4>();
                    for four in fours {
                        for &item in four {
                            end = words[item as usize].put(page, end);
                        }
                    }
                    for &item in rest {
                        end = words[item as usize].put(page, end);
                    }
                    end
                },
            );
        }
        let places =
            Vec::from_iter(words.iter().map(Vec::as_slice).cycle().take(cursor.space.width()));
        self.list_lines::<N>(
            cursor,
            send,
            #[inline(always)]
            |arrangement, page, end| {
                let words =
                    arrangement.iter().zip(&places).map(|(&item, words)| &words[item as usize]);
                words.fold(end, |end, word| word.put(page, end))
            },
        )
    }

    /// `put_items` writes the names of an arrangement at a place in the page, and tells where they end.
    fn list_lines<const N: usize>(
        &self,
        cursor: &mut Cursor,
        send: &mut dyn FnMut(&[u8], u64) -> Result<()>,
        put_items: impl Fn(&[u32], &mut [u8], usize) -> usize + Copy,
    ) -> Result<()> {
        let (open, close) = (Block::<4>::new(self.open), Block::<4>::new(self.close));
        let separator = self.separator.len();
        let longest_line = cursor.space.longest();
        let mut page = vec![0; FLUSH_AT + (longest_line + 2) * N];
        loop {
            let mut filled = 0;
            let (bytes, filled_so_far) = (&mut page[..], &mut filled);
            let full = cursor.try_visit(
                #[inline(always)]
                move |arrangement| {
                    let mut end = open.put(bytes, *filled_so_far);
                    end = put_items(arrangement, bytes, end);
                    end =
                        close.put(bytes, end - if arrangement.is_empty() { 0 } else { separator });
                    *filled_so_far = end;
                    if end < FLUSH_AT { Ok(()) } else { Err(()) }
                },
            );
            send(&page[..filled], cursor.given())?;
            if full.is_ok() {
                return Ok(());
            }
        }
    }

    fn spell(&mut self, axis: usize, item: u32) {
        let Axis { names, ref key, run_together, is_bare, .. } = self.axes[axis];
        self.line.push_str(key);
        match (is_bare, names) {
            (true, Names::Numbers(_)) => {
                self.line.push_str(itoa::Buffer::new().format(u64::from(item) + 1));
            }
            (true, _) => self.line.push_str(&names.name(item)),
            (false, _) => self.notation.spell(&names.name(item), run_together, &mut self.line),
        }
        self.line.push_str(self.separator);
    }
}

/// Text of fewer than `N` bytes, with its length in the last.
#[derive(Clone, Copy)]
struct Block<const N: usize>([u8; N]);

impl<const N: usize> Block<N> {
    fn new(text: &str) -> Self {
        let mut bytes = [text.len() as u8; N];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self(bytes)
    }

    /// Writes it at `at`, and returns where its text ends.
    #[inline(always)]
    fn put(&self, page: &mut [u8], at: usize) -> usize {
        // A bound that cannot overflow takes one comparison instead of two.
        let start = at as u32 as usize;
        page[start..start + N].copy_from_slice(&self.0);
        at + usize::from(self.0[N - 1])
    }
}
