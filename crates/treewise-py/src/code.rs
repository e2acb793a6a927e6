//! Huffman codes over Python objects.

use std::fmt;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyList, PyRange};
use pyo3::{PyTraverseError, PyVisit};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use treewise::files::read_at_most;
use treewise::huffman::code::{
    self, Bits, ByteCode, Decimal, Left, MAX_SAVED_BYTES, Method, Node, Symbol, Tree, check_symbols,
};
use treewise::{Control, InputKind};

use crate::buffer::{Buffer, copy_of};
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::numbering::{Numbering, each};
use crate::run::Budget;

/// Up to this many symbols, waking a thread would be a large part of a call's time.
const TINY: usize = 128 << 10;

/// A symbol's number, and how it is shown.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Label(u32, String);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Symbol::from(self.1.as_str()).fmt(f)
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(f)
    }
}

type Book = code::Codebook<Label>;
type Packed<'py> = (Bound<'py, PyAny>, usize);

fn packed<'py>(py: Python<'py>, bits: &Bits) -> Result<Packed<'py>> {
    Ok((copy_of(py, bits.as_bytes())?, bits.len()))
}

fn decimals(weights: &Bound<'_, PyAny>) -> Result<Vec<Decimal>> {
    let mut decimals = Vec::new();
    each(weights, |position, weight| {
        check_symbols(position + 1)?;
        let whole = weight.cast_exact::<PyInt>().ok().and_then(|int| int.extract::<u64>().ok());
        decimals.push(match whole {
            Some(whole) => whole.into(),
            None => weight.str()?.to_str()?.parse()?,
        });
        Ok(())
    })?;
    Ok(decimals)
}

#[pyclass(frozen)]
pub struct Codebook {
    book: Arc<Book>,
    symbols: Numbering,
    over_bytes: OnceLock<Option<ByteCode>>,
}

impl Codebook {
    fn over(book: Book, objects: &Bound<'_, PyAny>) -> Result<Self> {
        let mut symbols = Numbering::default();
        each(objects, |expected, object| match symbols.number(&object)? as usize == expected {
            true => Ok(()),
            false => Err(bad_input(format!("the symbol {} is repeated", object.repr()?))),
        })?;
        Ok(Self { book: book.into(), symbols, over_bytes: OnceLock::new() })
    }

    fn byte_code(&self, py: Python<'_>) -> Option<&ByteCode> {
        if self.over_bytes.get().is_none() {
            let bytes: Option<_> =
                self.symbols.objects.iter().map(|symbol| symbol.extract(py).ok()).collect();
            let _ = self
                .over_bytes
                .set(bytes.and_then(|bytes| ByteCode::new(self.book.code().clone(), bytes).ok()));
        }
        self.over_bytes.get()?.as_ref()
    }
}

#[pymethods]
impl Codebook {
    /// Without `symbols`, they are 0, 1, 2, …
    #[new]
    fn new<'py>(
        py: Python<'py>,
        symbols: Option<Bound<'py, PyAny>>,
        weights: &Bound<'py, PyAny>,
        method: &str,
        max_length: Option<u8>,
    ) -> Result<Self> {
        let method = match (method, max_length) {
            ("canonical", _) | ("textbook", Some(_)) => Method::Canonical { max_length },
            ("textbook", None) => Method::Textbook,
            ("lower-index-left", None) => Method::LowerIndexLeft,
            _ => {
                return Err(bad_input(
                    "the method is textbook, canonical or (without max_length) lower-index-left",
                ));
            }
        };
        let weights = decimals(weights)?;
        let numbers = || py.get_type::<PyRange>().call1((weights.len(),));
        let (symbols, mut labels) = (symbols.map_or_else(numbers, Ok)?, Vec::new());
        each(&symbols, |number, symbol| {
            labels.push(Label(number as u32, symbol.str()?.to_string_lossy().into()));
            Ok(())
        })?;
        let tiny = labels.len() <= TINY / 32;
        let build = move |_: &_| {
            // The words are spelled here too, where Ctrl-C need not wait for them.
            Book::new(labels.into_iter().zip(weights), method)
                .inspect(|book| _ = book.code().words())
        };
        let book =
            if tiny { build(&Control::new())? } else { Budget::default().run_owned(py, build)? };
        Self::over(book, &symbols)
    }

    /// The reverse of `to_json`.
    #[staticmethod]
    fn from_json(symbols: &Bound<'_, PyAny>, json: &str) -> Result<Self> {
        // Going through a value keeps positions in this made-up text out of the messages.
        Self::over(serde_json::from_value(serde_json::from_str(json)?)?, symbols)
    }

    /// The saved code, with `[number, label]` for each symbol.
    fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&*self.book)?)
    }

    /// The word of each symbol.
    fn words<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let words = PyDict::new(py);
        for (symbol, word) in self.symbols.objects.iter().zip(self.book.code().words()) {
            words.set_item(symbol, word)?;
            py.check_signals()?;
        }
        Ok(words)
    }

    fn wpl(&self) -> String {
        self.book.wpl().to_string()
    }

    fn table(&self, py: Python<'_>) -> Result<String> {
        let book = self.book.clone();
        Budget::default().run_owned(py, move |_| Ok(book.to_string()))
    }

    fn encode<'py>(
        &self,
        py: Python<'py>,
        message: &Bound<'py, PyAny>,
        is_bytes: bool,
        budget: Budget,
    ) -> Result<Packed<'py>> {
        if is_bytes && let Some(code) = self.byte_code(py) {
            let buffer: Buffer = message.extract()?;
            let bytes = buffer.bytes();
            let encode = |control: &_| code.encode(bytes, control);
            return packed(py, &budget.run_unless(bytes.len() <= TINY, py, encode)?);
        }
        let (numbers, code) = (self.symbols.find_all(message)?, self.book.code());
        let encode = |control: &_| code.encode(&numbers, control);
        packed(py, &budget.run_unless(numbers.len() <= TINY, py, encode)?)
    }

    fn decode<'py>(
        &self,
        py: Python<'py>,
        data: Buffer,
        len: usize,
        budget: Budget,
    ) -> Result<Bound<'py, PyList>> {
        let (bits, code) = (Bits::new(data.bytes(), len)?, self.book.code());
        let numbers =
            budget.run_unless(len <= 8 * TINY, py, |control| code.decode(&bits, control))?;
        let symbols = |numbers: &[u32]| {
            PyList::new(py, numbers.iter().map(|&number| &self.symbols.objects[number as usize]))
        };
        // A very long list grows in parts, between which Ctrl-C is heeded.
        let mut parts = numbers.chunks(1 << 24);
        let message = symbols(parts.next().unwrap_or_default())?;
        for part in parts {
            py.check_signals()?;
            message.as_sequence().in_place_concat(symbols(part)?.as_sequence())?;
        }
        Ok(message)
    }

    fn decode_bytes<'py>(
        &self,
        py: Python<'py>,
        data: Buffer,
        len: usize,
        budget: Budget,
    ) -> Result<Bound<'py, PyAny>> {
        let code = self
            .byte_code(py)
            .ok_or_else(|| bad_input("the symbols of this code are not all bytes"))?;
        let bits = Bits::new(data.bytes(), len)?;
        let decode = |control: &_| code.decode(&bits, control);
        copy_of(py, &budget.run_unless(len <= 8 * TINY, py, decode)?)
    }

    fn explain(&self, py: Python<'_>, decoding: Option<(Buffer, usize)>) -> Result<Explanation> {
        let bits = decoding.map(|(data, len)| Bits::new(data.bytes().to_vec(), len)).transpose()?;
        let book = self.book.clone();
        let explain =
            move |_: &_| bits.map_or_else(|| book.explain(), |bits| book.explain_decoding(&bits));
        Budget::default().run_owned(py, explain).map(Explanation)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.symbols.objects.iter().try_for_each(|symbol| visit.call(symbol))
    }
}

/// Each symbol of `message`, with its count.
#[pyfunction]
pub fn count_symbols<'py>(
    message: &Bound<'py, PyAny>,
    is_bytes: bool,
) -> Result<Bound<'py, PyDict>> {
    let py = message.py();
    if is_bytes {
        let buffer: Buffer = message.extract()?;
        let bytes = buffer.bytes();
        let count = |control: &_| code::count_bytes(bytes, control);
        let counts = Budget::default().run_unless(bytes.len() <= TINY, py, count)?;
        let number = |(symbol, count)| match symbol {
            Symbol::Byte(byte) => Some((byte, count)),
            _ => None,
        };
        return Ok(counts.into_iter().filter_map(number).into_py_dict(py)?);
    }
    let (mut symbols, mut counts) = (Numbering::default(), Vec::<u64>::new());
    each(message, |_, symbol| {
        match counts.get_mut(symbols.number(&symbol)? as usize) {
            Some(count) => *count += 1,
            None => counts.push(1),
        }
        Ok(check_symbols(counts.len())?)
    })?;
    Ok(symbols.objects.into_iter().zip(counts).into_py_dict(py)?)
}

#[pyfunction]
pub fn huffman_tree(
    weights: &Bound<'_, PyAny>,
    lower_index_left: bool,
) -> Result<Vec<(String, usize, usize, usize)>> {
    let left = if lower_index_left { Left::LowerIndex } else { Left::Lighter };
    let (py, weights) = (weights.py(), decimals(weights)?);
    Budget::default().run_owned(py, move |_| {
        let row = |node: Node| (node.weight.to_string(), node.parent, node.left, node.right);
        Ok(Tree::new(&weights, left)?.nodes.into_iter().map(row).collect())
    })
}

#[pyfunction]
pub fn bit_string(data: Buffer, len: usize) -> Result<String> {
    Ok(Bits::new(data.bytes(), len)?.to_string())
}

#[pyfunction]
pub fn parse_bits<'py>(py: Python<'py>, text: &str) -> Result<Packed<'py>> {
    packed(py, &Bits::parse(text.as_bytes())?)
}

/// A stored symbol's JSON, which only Python can read: its integers and strings have no limits.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Stored(Box<RawValue>);

impl PartialEq for Stored {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for Stored {}

impl Hash for Stored {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.get().hash(hasher);
    }
}

impl fmt::Debug for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.60}", self.0.get())
    }
}

/// The saved code at `path`, checked and without other fields, so that Python can afford to parse it.
#[pyfunction]
fn read_saved_code(py: Python<'_>, path: PathBuf) -> Result<String> {
    let load = |file: Vec<u8>| {
        let book = code::Codebook::<Stored>::load(&file)?;
        if book.symbols().iter().any(|symbol| symbol.0.get().starts_with('[')) {
            return Err(InputKind::Malformed.because("not a saved code: a symbol is an array"));
        }
        Ok(serde_json::to_string(&book).map_err(std::io::Error::from)?)
    };
    Budget::default().run_owned(py, move |_| {
        let file = File::open(&path)
            .map_err(Into::into)
            .and_then(|file| read_at_most(&file, MAX_SAVED_BYTES));
        file.and_then(load).map_err(|error| error.in_file(path.display()))
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Codebook>()?;
    module.add_function(wrap_pyfunction!(read_saved_code, module)?)?;
    module.add_function(wrap_pyfunction!(bit_string, module)?)?;
    module.add_function(wrap_pyfunction!(count_symbols, module)?)?;
    module.add_function(wrap_pyfunction!(huffman_tree, module)?)?;
    module.add_function(wrap_pyfunction!(parse_bits, module)?)
}
