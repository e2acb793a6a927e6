//! Symbols with their weights and code words.

use std::borrow::Borrow;
use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use hashbrown::HashMap;
use unicode_width::UnicodeWidthStr;

use super::decimal::{common_units, small_units};
use super::prefix::{MAX_SYMBOLS, check_symbols};
use super::{Bits, Code, Decimal, Left, tree};
use crate::huffman::lengths::{self, MAX_CANONICAL, Sum};
use crate::{Control, Error, InputKind, Result, UBig};

/// How weights become code words. A lone symbol always gets `0`, and a weight of zero gets a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Huffman's tree, with [`Left::Lighter`].
    #[default]
    Textbook,
    /// Huffman's tree, with [`Left::LowerIndex`].
    LowerIndexLeft,
    /// An optimal code in canonical form: shorter words are smaller, and words of one length count
    /// up in the order of their symbols. Words have at most 128 bits.
    Canonical {
        /// Gives the best length-limited code, by package-merge.
        max_length: Option<u8>,
    },
}

impl Code {
    /// The code that `method` makes of `weights`: symbol `i` has `weights[i]`. O(n log n), and
    /// O(n `max_length`) more where that limit binds.
    ///
    /// # Errors
    ///
    /// If the symbols are too many for `max_length`, or pass a limit.
    pub fn from_weights(weights: &[Decimal], method: Method) -> Result<Self> {
        check_symbols(weights.len())?;
        match method {
            Method::Textbook => tree::code(weights, Left::Lighter),
            Method::LowerIndexLeft => tree::code(weights, Left::LowerIndex),
            Method::Canonical { max_length } => match small_units(weights) {
                Some(units) => canonical(units, max_length),
                None => canonical(common_units(weights)?.0.into_iter().enumerate(), max_length),
            },
        }
    }
}

fn canonical(
    units: impl DoubleEndedIterator<Item = (usize, impl Sum)>,
    max_length: Option<u8>,
) -> Result<Code> {
    // Of equal weights, the earlier never gets the longer word.
    let (order, ascending) = lengths::ascending(units.rev());
    let sorted_lengths = match max_length {
        Some(limit @ ..=MAX_CANONICAL) => lengths::of_ascending(&ascending, limit)?,
        _ => lengths::huffman(&ascending, MAX_CANONICAL).ok_or_else(lengths::too_long)?,
    };
    let mut lengths = vec![0; order.len()];
    order.iter().zip(sorted_lengths).for_each(|(&symbol, length)| lengths[symbol] = length);
    let words = lengths::canonical(&lengths)?.into_iter().zip(lengths);
    Code::new(words.map(|(word, length)| format!("{word:00$b}", usize::from(length))).collect())
}

/// A prefix code over symbols of any type, with the weights that it was made for.
///
/// It prints as a table. With serde it is `{"version": 1, "codes": [{"symbol", "weight", "code"}],
/// "wpl"}`, and loading checks it; only `codes` with `symbol` and `code` must be there.
#[derive(Clone, Debug)]
#[doc(alias = "code_table", alias = "huffman_code")]
pub struct Codebook<S> {
    symbols: Vec<S>,
    numbers: HashMap<S, u32>,
    weights: Vec<Decimal>,
    code: Code,
    wpl: Decimal,
    /// What made it, unless it was loaded. Two methods can give one code, by different steps.
    pub(super) method: Option<Method>,
}

impl<S> Codebook<S> {
    /// Its symbols, in the order given.
    pub fn symbols(&self) -> &[S] {
        &self.symbols
    }

    /// The weight of each symbol.
    pub fn weights(&self) -> &[Decimal] {
        &self.weights
    }

    /// The word of each symbol, and coding by their numbers.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The weighted path length: the sum of each weight times the length of its word.
    pub fn wpl(&self) -> &Decimal {
        &self.wpl
    }
}

impl<S: Clone + Eq + Hash + Debug> Codebook<S> {
    /// The code for these symbols and weights, in this order. No symbol may repeat. O(n log n).
    ///
    /// # Errors
    ///
    /// If a symbol repeats, and as [`Code::from_weights`].
    pub fn new(
        weighted: impl IntoIterator<Item = (S, impl Into<Decimal>)>,
        method: Method,
    ) -> Result<Self> {
        let weighted = weighted.into_iter().take(MAX_SYMBOLS + 1);
        let (symbols, weights): (_, Vec<_>) = weighted.map(|(s, w)| (s, w.into())).unzip();
        let code = Code::from_weights(&weights, method)?;
        Ok(Self { method: Some(method), ..Self::assemble(symbols, weights, code)? })
    }

    /// The code for the counts of the symbols of `message`, in ascending order. O(n + k log k).
    ///
    /// # Errors
    ///
    /// As [`Code::from_weights`].
    pub fn of(message: impl IntoIterator<Item = S>, method: Method) -> Result<Self>
    where
        S: Ord,
    {
        let mut counts = HashMap::<S, u64>::new();
        for symbol in message {
            *counts.entry(symbol).or_default() += 1;
            check_symbols(counts.len())?;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable();
        Self::new(counts, method)
    }

    pub(super) fn assemble(symbols: Vec<S>, weights: Vec<Decimal>, code: Code) -> Result<Self> {
        let mut numbers = HashMap::with_capacity(symbols.len());
        for (symbol, number) in symbols.iter().zip(0..) {
            if numbers.insert(symbol.clone(), number).is_some() {
                return Err(Error::invalid(format!("the symbol {symbol:?} is listed twice")));
            }
        }
        let (units, places) = common_units(&weights)?;
        let wpl: UBig = units.iter().zip(code.lengths()).map(|(units, len)| units * len).sum();
        Ok(Self { symbols, numbers, weights, code, wpl: Decimal::new(wpl, places), method: None })
    }

    /// The word of `symbol`, as 0s and 1s. O(1), once [`Code::words`] has spelled them.
    pub fn word(&self, symbol: &S) -> Option<&str> {
        Some(&self.code.words()[*self.numbers.get(symbol)? as usize])
    }

    /// The words of `message`, one after another. O(n).
    ///
    /// # Errors
    ///
    /// At a symbol that has no word, or when `control` stops it.
    pub fn encode(
        &self,
        message: impl IntoIterator<Item = impl Borrow<S>>,
        control: &Control,
    ) -> Result<Bits<'static>> {
        self.code.encode_each(message.into_iter().zip(1_usize..), control, |(symbol, place)| {
            let symbol = symbol.borrow();
            let unknown = || {
                InputKind::NotFound
                    .because(format!("item {place}: the code has no symbol {symbol:?}"))
            };
            self.numbers.get(symbol).copied().ok_or_else(unknown)
        })
    }

    /// The symbols that `bits` spell. O(n).
    ///
    /// # Errors
    ///
    /// Where the bits spell no symbol or end inside a word, or when `control` stops it.
    pub fn decode(&self, bits: &Bits, control: &Control) -> Result<Vec<S>> {
        let mut message = vec![];
        self.code.decode_each(bits, control, |number| {
            message.push(self.symbols[number as usize].clone())
        })?;
        Ok(message)
    }
}

impl<S: PartialEq> PartialEq for Codebook<S> {
    fn eq(&self, other: &Self) -> bool {
        (&self.symbols, &self.weights, &self.code) == (&other.symbols, &other.weights, &other.code)
    }
}

/// A symbol as people should see it: white space and other invisible ones are spelled out.
pub(super) fn shown(symbol: &impl Display) -> String {
    match crate::text::printable(&symbol.to_string()) {
        name if name == " " => "' '".into(),
        name if name.trim().width() == 0 => format!("'{}'", name.escape_default()),
        name => name.into_owned(),
    }
}

impl<S: Display> Display for Codebook<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.symbols.iter().zip(&self.weights).zip(self.code.words());
        let rows =
            rows.map(|((symbol, weight), word)| (shown(symbol), weight.to_string(), word.as_str()));
        let rows: Vec<_> =
            [("symbol".into(), "weight".into(), "code")].into_iter().chain(rows).collect();
        // One very long name must not pad every other row.
        let names = rows.iter().map(|row| row.0.width()).max().unwrap_or(0).min(60);
        let weights = rows.iter().map(|row| row.1.len()).max().unwrap_or(0).min(60);
        for (name, weight, word) in &rows {
            let padding = names.saturating_sub(name.width());
            writeln!(formatter, "{name}{:padding$}  {weight:>weights$}  {word}", "")?;
        }
        write!(formatter, "weighted path length: {}", self.wpl)
    }
}
