//! Textbook Huffman codes over any symbols: the tree and its node table, the code table, and
//! coding into bits and back.
//!
//! ```
//! use treewise::Control;
//! use treewise::huffman::code::{Codebook, Method};
//!
//! let control = Control::new();
//! let book = Codebook::of("abracadabra".chars(), Method::Textbook)?;
//! assert_eq!(book.word(&'b'), Some("110"));
//! assert_eq!(book.wpl().to_string(), "23");
//!
//! let bits = book.encode("cab".chars(), &control)?;
//! assert_eq!(bits.to_string(), "1000110");
//! assert_eq!(book.decode(&bits, &control)?, ['c', 'a', 'b']);
//! # Ok::<(), treewise::Error>(())
//! ```
//!
//! | Type | For |
//! |---|---|
//! | [`Codebook`] | Symbols of any type with their weights and words. It saves and loads with serde |
//! | [`Code`] | The words alone, for symbols that the caller numbers |
//! | [`ByteCode`] | The fast coder for bytes |
//! | [`Tree`] | The node table |

mod bits;
mod byte_code;
mod codebook;
mod decimal;
#[cfg(feature = "pictures")]
mod explain;
mod lanes;
mod prefix;
mod saved;
mod symbol;
mod table;
mod tree;
mod weights;

use std::ops::Range;

use crate::parallel;

pub use bits::Bits;
pub use byte_code::ByteCode;
pub use codebook::{Codebook, Method};
pub use decimal::Decimal;
pub use prefix::Code;
pub use tree::{Left, Node, Tree};
// For the command and the Python package.
#[doc(hidden)]
pub use {
    prefix::check_symbols,
    saved::MAX_SAVED_BYTES,
    symbol::{Symbol, count_bytes, count_characters},
    weights::parse_weights,
};

/// `work` for each of some even parts of `0..len`, in order: one a thread, of at least `least`.
fn in_parts<T: Send>(len: usize, least: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if len < 2 * least {
        return vec![work(0..len)];
    }
    let size = len.div_ceil(parallel::threads().min(len / least));
    parallel::map((0..len).step_by(size), |start| work(start..len.min(start + size)))
}
