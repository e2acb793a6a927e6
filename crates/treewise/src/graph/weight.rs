//! Exact decimal weights.

use std::fmt;
use std::str::FromStr;

use super::huge_pages::huge_with_capacity;
use crate::table::Numeral;
use crate::text::quoted;
use crate::{Error, Result};

/// A weight as a whole number of one graph's unit, which is its smallest decimal place.
pub type Units = u128;

const MAX_DIGITS: u32 = 36;
/// Below 2^120, which leaves room to double, negate and add up sums in an `i128`.
const UNITS_LIMIT: Units = 10u128.pow(MAX_DIGITS);

/// An exact decimal that is not negative. It prints exactly, in JSON too.
///
/// ```
/// use treewise::graph::Graph;
/// let graph = Graph::directed(3, vec![[0, 1], [1, 2]])?;
/// let graph = graph.with_weights(&["0.1".parse()?, "0.2".parse()?])?;
/// assert_eq!(graph.weight(graph.units(0) + graph.units(1)).to_string(), "0.3");
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    units: Units,
    decimals: u32,
}

impl Weight {
    pub(crate) fn new(mut units: Units, mut decimals: u32) -> Self {
        while decimals > 0 && units.is_multiple_of(10) {
            (units, decimals) = (units / 10, decimals - 1);
        }
        Self { units, decimals }
    }

    /// Its value, if that is a whole number. O(1).
    pub fn whole(self) -> Option<u128> {
        (self.decimals == 0).then_some(self.units)
    }

    /// The nearest `f64`. O(1).
    pub fn to_f64(self) -> f64 {
        self.to_string().parse().expect("a decimal is a float")
    }

    /// The `f64` that prints as exactly this decimal, if there is one. O(1).
    pub(super) fn to_lossless_f64(self) -> Option<f64> {
        Some(self.to_f64()).filter(|&float| Self::try_from(float).is_ok_and(|back| back == self))
    }
}

impl From<u64> for Weight {
    #[inline]
    fn from(whole: u64) -> Self {
        Self { units: whole.into(), decimals: 0 }
    }
}

/// The shortest decimal that reads back as this float, so that 0.1 is exactly a tenth.
impl TryFrom<f64> for Weight {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        match value as u32 {
            whole if f64::from(whole) == value => Ok(u64::from(whole).into()),
            _ => format!("{value:e}").parse(),
        }
    }
}

/// Reads `12`, `0.5`, `.5` or `1.2e3`.
impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Numeral::parse(text, "weight")?.try_into()
    }
}

#[doc(hidden)]
impl TryFrom<Numeral> for Weight {
    type Error = Error;

    #[inline]
    fn try_from(number: Numeral) -> Result<Self> {
        let refuse =
            |why| Error::invalid(format!("the weight {} {why}", quoted(&number.to_string())));
        match Units::try_from(&number.units) {
            _ if number.negative => Err(refuse("is negative")),
            Ok(units @ ..UNITS_LIMIT) if number.places <= MAX_DIGITS as usize => {
                Ok(Self { units, decimals: number.places as u32 })
            }
            _ => Err(refuse("has more than 36 digits")),
        }
    }
}

#[inline]
fn shifted(units: Units, places: u32) -> Option<Units> {
    if places == 0 {
        return Some(units);
    }
    units.checked_mul(10u128.pow(places)).filter(|&units| units < UNITS_LIMIT)
}

impl fmt::Display for Weight {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = 10u128.pow(self.decimals);
        match self.decimals as usize {
            0 => write!(out, "{}", self.units),
            width => write!(out, "{}.{:0width$}", self.units / one, self.units % one),
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Weight {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(Ok(whole)) = self.whole().map(u64::try_from) {
            return serializer.serialize_u64(whole);
        }
        if let Some(float) = self.to_lossless_f64().filter(|_| self.whole().is_none()) {
            return serializer.serialize_f64(float);
        }
        let digits = serde_json::value::RawValue::from_string(self.to_string());
        digits.map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// The weights of all edges, in one unit.
#[derive(Clone, Debug)]
pub(super) struct UnitWeights {
    pub units: Vec<Units>,
    pub decimals: u32,
    pub total: Units,
}

impl UnitWeights {
    pub fn new(weights: &[Weight]) -> Result<Self> {
        let decimals = weights.iter().map(|weight| weight.decimals).max().unwrap_or(0);
        let (mut total, mut units) = (0, huge_with_capacity(weights.len()));
        let filled = weights.iter().try_for_each(|weight| {
            units.push(shifted(weight.units, decimals - weight.decimals)?);
            total += units[units.len() - 1];
            (total < UNITS_LIMIT).then_some(())
        });
        filled.ok_or_else(|| {
            Error::Limit(format!(
                "the sum of all weights has more than {MAX_DIGITS} digits, {decimals} of them \
                 decimals; round the weights"
            ))
        })?;
        Ok(Self { units, decimals, total })
    }
}
