//! Weights as spreadsheets write them.

use crate::graph::Weight;
use crate::graph::read::quoted;
use crate::{Error, Result};

/// Reads weights with a decimal point or comma, and refuses those that may group thousands.
pub(super) struct DecimalMark {
    separator: u8,
    seen: Option<char>,
}

impl DecimalMark {
    pub fn new(separator: u8) -> Self {
        Self { separator, seen: None }
    }

    #[inline]
    pub fn parse(&mut self, cell: &str) -> Result<Weight> {
        cell.parse::<u64>().map(Weight::from).or_else(|_| self.parse_decimal(cell))
    }

    fn parse_decimal(&mut self, cell: &str) -> Result<Weight> {
        if cell.is_empty() {
            return Err(Error::invalid("the weight is missing"));
        }
        let Some((whole, fraction)) = cell.split_once(['.', ',']) else { return cell.parse() };
        let mark = if cell[whole.len()..].starts_with(',') { ',' } else { '.' };
        let may_group = fraction.len() == 3 && whole != "0" && self.separator != b';';
        let mixed = self.seen.replace(mark).is_some_and(|seen| seen != mark);
        if mixed || fraction.contains(['.', ',']) || mark == ',' && may_group {
            let cause = "is ambiguous; write weights with one decimal mark and no grouping";
            return Err(Error::invalid(format!("the weight {} {cause}", quoted(cell))));
        }
        if mark == ',' { format!("{whole}.{fraction}").parse() } else { cell.parse() }
    }
}
