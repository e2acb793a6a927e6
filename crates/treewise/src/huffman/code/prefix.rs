//! A prefix code over the symbols 0, 1, 2, …

use std::sync::OnceLock;

use super::bits::{Bits, MAX_PUT, Writer};
use crate::text::quoted;
use crate::{Control, Error, InputKind, Result};

/// The most symbols in a code, and the most inner nodes in its tree.
pub(super) const MAX_SYMBOLS: usize = 1 << 21;
/// The most bits in all the words of a code together.
const MAX_CODE_BITS: usize = 1 << 27;
/// How many symbols are coded between two looks at the [`Control`].
pub(super) const BATCH: usize = 1 << 16;

/// Where a bit leads in the tree of a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Branch {
    Nowhere,
    Fork(u32),
    Leaf(u32),
}

/// A prefix code whose symbols are numbered from 0. Its words can have any length.
#[derive(Clone, Debug)]
#[doc(alias = "prefix_code")]
pub struct Code {
    /// Each word above its length in the low byte. If it is too long for that, its length above 0.
    packed: Vec<u64>,
    /// The root first, and every fork before those below it.
    pub(super) forks: Vec<[Branch; 2]>,
    /// Where each string of the first few bits leads, and after how many of them. The next word
    /// waits only for the latter, so those lie close together.
    shortcuts: OnceLock<(Vec<Branch>, Vec<u8>)>,
    words: OnceLock<Vec<String>>,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.packed == other.packed && self.words() == other.words()
    }
}

/// Fails if no code can have this many symbols.
pub fn check_symbols(count: usize) -> Result<()> {
    match count {
        ..=MAX_SYMBOLS => Ok(()),
        _ => Err(Error::Limit(format!("a code can have at most {MAX_SYMBOLS} symbols"))),
    }
}

pub(super) fn check_bits(bits: usize) -> Result<()> {
    match bits {
        ..=MAX_CODE_BITS => Ok(()),
        _ => Err(Error::Limit(format!(
            "the words of a code can have at most {MAX_CODE_BITS} bits in all"
        ))),
    }
}

fn length(packed: u64) -> usize {
    (if packed as u8 == 0 { packed >> 8 } else { packed & 0xff }) as usize
}

impl Code {
    /// The code with these words of 0s and 1s, of which none may start another. O(their length).
    ///
    /// # Errors
    ///
    /// If the words are no prefix code, or pass a limit.
    pub fn new(words: Vec<String>) -> Result<Self> {
        check_symbols(words.len())?;
        check_bits(words.iter().map(String::len).sum())?;
        let mut forks = vec![[Branch::Nowhere; 2]];
        for (symbol, word) in words.iter().enumerate() {
            if word.is_empty() || word.bytes().any(|digit| !matches!(digit, b'0' | b'1')) {
                let word = quoted(word);
                return Err(Error::invalid(format!(
                    "the code word {word} is not made of 0s and 1s"
                )));
            }
            let mut fork = 0;
            for (digit, depth) in word.bytes().zip(1..) {
                let fresh = forks.len();
                let branch = &mut forks[fork][usize::from(digit & 1)];
                match (*branch, depth == word.len()) {
                    (Branch::Nowhere, true) => *branch = Branch::Leaf(symbol as u32),
                    (Branch::Nowhere, false) if fresh == MAX_SYMBOLS => {
                        return Err(Error::Limit(format!(
                            "the tree of a code can have at most {MAX_SYMBOLS} inner nodes"
                        )));
                    }
                    (Branch::Nowhere, false) => {
                        (*branch, fork) = (Branch::Fork(fresh as u32), fresh);
                        forks.push([Branch::Nowhere; 2]);
                    }
                    (Branch::Fork(next), false) => fork = next as usize,
                    _ => {
                        let start = quoted(&word[..depth]);
                        return Err(Error::invalid(format!(
                            "this is no prefix code: the word {start} is also the start of another"
                        )));
                    }
                }
            }
        }
        let code = Self::of_forks(forks, words.len())?;
        Ok(Self { words: words.into(), ..code })
    }

    /// The code whose tree has these `forks` and `count` leaves.
    pub(super) fn of_forks(forks: Vec<[Branch; 2]>, count: usize) -> Result<Self> {
        // The way to each leaf, to each fork, and to nowhere.
        let mut packed = vec![0; count + forks.len() + 1];
        for (fork, branches) in forks.iter().enumerate() {
            let (way, len) = (packed[count + fork] >> 8, length(packed[count + fork]) as u64 + 1);
            for (&branch, bit) in branches.iter().zip(0..) {
                let node = match branch {
                    Branch::Leaf(symbol) => symbol as usize,
                    Branch::Fork(next) => count + next as usize,
                    Branch::Nowhere => count + forks.len(),
                };
                packed[node] =
                    if len <= MAX_PUT.into() { (way << 1 | bit) << 8 | len } else { len << 8 };
            }
        }
        packed.truncate(count);
        let code = Self { packed, forks, shortcuts: OnceLock::new(), words: OnceLock::new() };
        check_bits(code.lengths().sum()).map(|()| code)
    }

    /// The bits in the word of each symbol. O(1) each.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.packed.iter().map(|&packed| length(packed))
    }

    pub(super) fn length(&self, symbol: u32) -> usize {
        length(self.packed[symbol as usize])
    }

    /// The word of each symbol, as 0s and 1s. The first call spells them, in O(their length).
    pub fn words(&self) -> &[String] {
        self.words.get_or_init(|| {
            let (mut words, mut way) = (vec![String::new(); self.packed.len()], String::new());
            let mut stack = vec![(Branch::Fork(0), "", 0)];
            while let Some((branch, digit, depth)) = stack.pop() {
                way.truncate(depth);
                way.push_str(digit);
                match branch {
                    Branch::Leaf(symbol) => words[symbol as usize] = way.clone(),
                    Branch::Fork(fork) => {
                        let [left, right] = self.forks[fork as usize];
                        stack.extend([(left, "0", way.len()), (right, "1", way.len())]);
                    }
                    Branch::Nowhere => {}
                }
            }
            words
        })
    }

    /// The words of `symbols`, one after another. O(n).
    ///
    /// # Errors
    ///
    /// At a symbol that has no word, or when `control` stops it.
    pub fn encode(&self, symbols: &[u32], control: &Control) -> Result<Bits<'static>> {
        self.encode_each(symbols.iter().enumerate(), control, |(at, &symbol)| {
            let unknown = || {
                InputKind::NotFound
                    .because(format!("item {}: the code has no symbol {symbol}", at + 1))
            };
            ((symbol as usize) < self.packed.len()).then_some(symbol).ok_or_else(unknown)
        })
    }

    /// Encodes `items`, of which `number` gives the symbols.
    #[inline]
    pub(super) fn encode_each<T>(
        &self,
        items: impl Iterator<Item = T>,
        control: &Control,
        number: impl Fn(T) -> Result<u32>,
    ) -> Result<Bits<'static>> {
        let mut writer = Writer::new(Vec::with_capacity(items.size_hint().0));
        for (done, item) in items.enumerate() {
            if done % BATCH == 0 {
                control.check()?;
            }
            self.write(number(item)?, &mut writer);
        }
        Ok(writer.finish())
    }

    #[inline(always)]
    pub(super) fn write(&self, symbol: u32, writer: &mut Writer) {
        match self.packed[symbol as usize] {
            packed if packed as u8 == 0 => self.words()[symbol as usize]
                .bytes()
                .for_each(|digit| writer.put((digit & 1).into(), 1)),
            packed => writer.put(packed >> 8, u32::from(packed as u8)),
        }
    }

    /// The bits and length of a symbol's word, if it has at most `limit` bits.
    pub(super) fn short_word(&self, symbol: u32, limit: u32) -> Option<(u32, u32)> {
        let packed = self.packed[symbol as usize];
        let len = u32::from(packed as u8);
        (1..=limit).contains(&len).then_some(((packed >> 8) as u32, len))
    }

    /// The symbols that `bits` spell. O(n).
    ///
    /// # Errors
    ///
    /// Where the bits spell no symbol or end inside a word, or when `control` stops it.
    pub fn decode(&self, bits: &Bits, control: &Control) -> Result<Vec<u32>> {
        let mut symbols = Vec::with_capacity(BATCH.min(bits.len() / 4));
        self.decode_each(bits, control, |symbol| symbols.push(symbol))?;
        Ok(symbols)
    }

    #[inline]
    pub(super) fn decode_each(
        &self,
        bits: &Bits,
        control: &Control,
        mut take: impl FnMut(u32),
    ) -> Result<()> {
        let (reader, mut position) = (self.reader(bits), 0);
        while position < bits.len() {
            control.check()?;
            let end = bits.len().min(position + BATCH);
            while position < end {
                take(reader.read(&mut position).ok_or_else(|| reader.fault(position))?);
            }
        }
        Ok(())
    }

    pub(super) fn reader<'a>(&'a self, bits: &'a Bits) -> Reader<'a> {
        let (shortcuts, depths) = self.shortcuts.get_or_init(|| {
            let width = (self.forks.len().ilog2() as usize + 5).min(16);
            let width = self.lengths().max().unwrap_or(1).min(width) as u8;
            let mut table = (Vec::with_capacity(1 << width), Vec::with_capacity(1 << width));
            let mut stack = vec![(Branch::Fork(0), 0)];
            while let Some((branch, depth)) = stack.pop() {
                match branch {
                    Branch::Fork(fork) if depth < width => {
                        stack.extend(
                            self.forks[fork as usize].iter().rev().map(|&next| (next, depth + 1)),
                        );
                    }
                    _ => table.extend(std::iter::repeat_n((branch, depth), 1 << (width - depth))),
                }
            }
            table
        });
        Reader { forks: &self.forks, shortcuts, depths, shift: 64 - shortcuts.len().ilog2(), bits }
    }
}

/// Reads single words at any position of some bits.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    forks: &'a [[Branch; 2]],
    shortcuts: &'a [Branch],
    depths: &'a [u8],
    shift: u32,
    pub bits: &'a Bits<'a>,
}

impl Reader<'_> {
    /// The symbol at `position`, which moves past its word.
    #[inline(always)]
    pub fn read(&self, position: &mut usize) -> Option<u32> {
        let index = (self.bits.peek(*position) >> self.shift) as usize;
        match self.walk(self.shortcuts[index], *position + usize::from(self.depths[index])) {
            (Branch::Leaf(symbol), end) if end <= self.bits.len() => {
                *position = end;
                Some(symbol)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn walk(&self, mut branch: Branch, mut position: usize) -> (Branch, usize) {
        while let Branch::Fork(fork) = branch
            && position < self.bits.len()
        {
            branch = self.forks[fork as usize][(self.bits.peek(position) >> 63) as usize];
            position += 1;
        }
        (branch, position)
    }

    /// Why there is no symbol at `position`.
    #[cold]
    pub fn fault(&self, position: usize) -> Error {
        let (branch, end) = self.walk(Branch::Fork(0), position);
        let digits =
            (position..end).take(200).map(|at| ["0", "1"][(self.bits.peek(at) >> 63) as usize]);
        let (digits, first) = (digits.collect::<String>(), position + 1);
        InputKind::Malformed.because(match branch {
            Branch::Nowhere => format!("bit {first}: no code word starts with {digits}"),
            _ => format!("bit {first}: the bits end inside a code word, after {digits}"),
        })
    }
}
