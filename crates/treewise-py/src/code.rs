//! Huffman codes over Python objects.

use std::fmt;
use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit};
use pythonize::pythonize;
use serde::{Deserialize, Serialize};
use treewise::huffman::code::{self, Bits, ByteCode, Decimal, Left, Method, Symbol, Tree};

use crate::buffer::{Buffer, copy_of};
use crate::error::{Result, bad_input};
use crate::explanation::Explanation;
use crate::numbering::Numbering;
use crate::run::Budget;

/// Up to this many symbols, a call ends before a thread has woken.
const TINY: usize = 32 << 10;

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

type Packed<'py> = (Bound<'py, PyAny>, usize);

fn packed<'py>(py: Python<'py>, bits: &Bits) -> Result<Packed<'py>> {
    Ok((copy_of(py, bits.as_bytes())?, bits.len()))
}

fn decimals(weights: &[String]) -> Result<Vec<Decimal>> {
    Ok(weights.iter().map(|weight| weight.parse()).collect::<treewise::Result<_>>()?)
}

#[pyclass(frozen)]
pub struct Codebook {
    book: code::Codebook<Label>,
    symbols: Numbering,
    over_bytes: OnceLock<Option<ByteCode>>,
}

impl Codebook {
    fn over(book: code::Codebook<Label>, objects: &[Bound<'_, PyAny>]) -> Result<Self> {
        let mut symbols = Numbering::default();
        for (expected, object) in (0..).zip(objects) {
            if symbols.number(object)? != expected {
                return Err(bad_input(format!("the symbol {} is repeated", object.repr()?)));
            }
        }
        Ok(Self { book, symbols, over_bytes: OnceLock::new() })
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
    #[new]
    fn new(
        py: Python<'_>,
        symbols: Vec<Bound<'_, PyAny>>,
        weights: Vec<String>,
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
        let labels = (0..)
            .zip(&symbols)
            .map(|(number, symbol)| Ok(Label(number, symbol.str()?.to_string())));
        let weighted = labels.collect::<PyResult<Vec<_>>>()?.into_iter().zip(decimals(&weights)?);
        Self::over(
            Budget::default()
                .run_unless(symbols.len() <= 256, py, |_| code::Codebook::new(weighted, method))?,
            &symbols,
        )
    }

    /// The reverse of `to_json`.
    #[staticmethod]
    fn from_json(symbols: Vec<Bound<'_, PyAny>>, json: &str) -> Result<Self> {
        // Going through a value keeps positions in this made-up text out of the messages.
        Self::over(serde_json::from_value(serde_json::from_str(json)?)?, &symbols)
    }

    /// The saved code, with `[number, label]` for each symbol.
    fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.book)?)
    }

    fn words(&self) -> Vec<&str> {
        self.book.code().words().iter().map(String::as_str).collect()
    }

    fn wpl(&self) -> String {
        self.book.wpl().to_string()
    }

    fn table(&self) -> String {
        self.book.to_string()
    }

    fn encode<'py>(
        &self,
        py: Python<'py>,
        message: &Bound<'py, PyAny>,
        is_bytes: bool,
    ) -> Result<Packed<'py>> {
        if is_bytes && let Some(code) = self.byte_code(py) {
            let buffer: Buffer = message.extract()?;
            let bytes = buffer.bytes();
            return packed(
                py,
                &Budget::default()
                    .run_unless(bytes.len() <= TINY, py, |control| code.encode(bytes, control))?,
            );
        }
        let numbers = self.symbols.find_all(message)?;
        let code = self.book.code();
        packed(
            py,
            &Budget::default()
                .run_unless(numbers.len() <= TINY, py, |control| code.encode(&numbers, control))?,
        )
    }

    fn decode<'py>(&self, py: Python<'py>, data: Buffer, len: usize) -> Result<Bound<'py, PyList>> {
        let (bits, code) = (Bits::new(data.bytes(), len)?, self.book.code());
        let numbers =
            Budget::default().run_unless(len <= TINY, py, |control| code.decode(&bits, control))?;
        Ok(PyList::new(
            py,
            numbers.into_iter().map(|number| &self.symbols.objects[number as usize]),
        )?)
    }

    fn decode_bytes<'py>(
        &self,
        py: Python<'py>,
        data: Buffer,
        len: usize,
    ) -> Result<Bound<'py, PyAny>> {
        let code = self
            .byte_code(py)
            .ok_or_else(|| bad_input("the symbols of this code are not all bytes"))?;
        let bits = Bits::new(data.bytes(), len)?;
        copy_of(
            py,
            &Budget::default()
                .run_unless(len <= 8 * TINY, py, |control| code.decode(&bits, control))?,
        )
    }

    fn explain(&self, decoding: Option<(Buffer, usize)>) -> Result<Explanation> {
        Ok(Explanation(match decoding {
            Some((data, len)) => self.book.explain_decoding(&Bits::new(data.bytes(), len)?)?,
            None => self.book.explain()?,
        }))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.symbols.objects.iter().try_for_each(|symbol| visit.call(symbol))
    }
}

/// Each byte that occurs, with its count.
#[pyfunction]
pub fn count_symbols<'py>(py: Python<'py>, data: Buffer) -> Result<Bound<'py, PyAny>> {
    let bytes = data.bytes();
    let counts = Budget::default()
        .run_unless(bytes.len() <= TINY, py, |control| code::count_bytes(bytes, control))?;
    Ok(pythonize(py, &counts)?)
}

#[pyfunction]
pub fn huffman_tree(
    weights: Vec<String>,
    lower_index_left: bool,
) -> Result<Vec<(String, usize, usize, usize)>> {
    let left = if lower_index_left { Left::LowerIndex } else { Left::Lighter };
    let nodes = Tree::new(&decimals(&weights)?, left)?.nodes;
    Ok(nodes
        .into_iter()
        .map(|node| (node.weight.to_string(), node.parent, node.left, node.right))
        .collect())
}

#[pyfunction]
pub fn bit_string(data: Buffer, len: usize) -> Result<String> {
    Ok(Bits::new(data.bytes(), len)?.to_string())
}

#[pyfunction]
pub fn parse_bits<'py>(py: Python<'py>, text: &str) -> Result<Packed<'py>> {
    packed(py, &Bits::parse(text.as_bytes())?)
}
