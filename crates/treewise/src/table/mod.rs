//! Tables and numbers as people save and type them. Every part of the library reads them here.
//!
//! A [`Table`] finds the separator, the title and the header; [`Rows`] splits the rest into cells;
//! [`Numbers`] reads a column of them as exact [`Numeral`]s.

#[cfg(feature = "readers")]
mod layout;
#[cfg(feature = "readers")]
mod numbers;
mod numeral;
#[cfg(feature = "readers")]
mod rows;
#[cfg(feature = "readers")]
mod title;

#[cfg(feature = "readers")]
pub use layout::{Table, text_of};
#[cfg(feature = "readers")]
pub use numbers::{Numbers, is_number};
pub use numeral::Numeral;
#[cfg(feature = "readers")]
pub use rows::{Row, Rows, Separator, is_comment};
#[cfg(feature = "readers")]
pub use title::{is_title_of_values, title_rows};
