//! Exact weights.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::table::Numeral;
use crate::text::quoted;
use crate::{Error, Result, UBig};

/// The most digits of all the weights of a code, written to a common number of places.
const MAX_TOTAL_DIGITS: usize = 1 << 27;

/// An exact number that is not negative, read from text such as `29`, `.7`, `1e-3` or `12.5%`.
///
/// In JSON it is a number if every reader will get it exactly, and a decimal string otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Does not end in 0 unless `places` is 0.
    units: UBig,
    places: usize,
}

fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10_u8).pow(exponent)
}

impl Decimal {
    /// `units` with `places` digits after the point.
    pub(super) fn new(mut units: UBig, mut places: usize) -> Self {
        while places > 0 && &units % 10_u8 == 0 {
            (units, places) = (units / 10_u8, places - 1);
        }
        Self { units, places }
    }

    /// The nearest `f64`, or infinity past the largest.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().expect("a decimal is a float's spelling too")
    }
}

/// The most decimal places of any of `weights`, if all of them can be written to that many.
fn common_places(weights: &[Decimal]) -> Result<usize> {
    let places = weights.iter().map(|weight| weight.places).max().unwrap_or(0);
    if weights.len() * places > MAX_TOTAL_DIGITS {
        let count = weights.len();
        return Err(Error::Limit(format!(
            "{count} weights to {places} places pass the limit of {MAX_TOTAL_DIGITS} digits"
        )));
    }
    Ok(places)
}

/// `weights` as whole numbers of one unit, and that unit's decimal places.
pub(super) fn common_units(weights: &[Decimal]) -> Result<(Vec<UBig>, usize)> {
    let places = common_places(weights)?;
    let powers: Vec<_> = (0..=places).map(power_of_ten).collect();
    let units = weights.iter().map(|weight| &weight.units * &powers[places - weight.places]);
    Ok((units.collect(), places))
}

/// The units of [`common_units`], if their sum fits a `u128`, as it nearly always does.
pub(super) fn small_units(
    weights: &[Decimal],
) -> Option<impl DoubleEndedIterator<Item = (usize, u128)>> {
    let places = common_places(weights).ok()?;
    let units = move |weight: &Decimal| match (u128::try_from(&weight.units).ok()?, weight.places) {
        (units, own) if own == places => Some(units),
        (units, own) => units.checked_mul(10_u128.checked_pow((places - own) as u32)?),
    };
    weights.iter().try_fold(0_u128, |sum, weight| sum.checked_add(units(weight)?))?;
    Some(weights.iter().map(move |weight| units(weight).expect("it was added up")).enumerate())
}

macro_rules! decimal_from {
    ($($whole:ty),*) => {$(
        impl From<$whole> for Decimal {
            fn from(whole: $whole) -> Self {
                Self { units: whole.into(), places: 0 }
            }
        }
    )*};
}
decimal_from!(u32, u64, u128, usize, UBig);

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Numeral::parse(text, "weight")?.try_into()
    }
}

#[doc(hidden)]
impl TryFrom<Numeral> for Decimal {
    type Error = Error;

    fn try_from(number: Numeral) -> Result<Self> {
        match number {
            Numeral { negative: false, units, places } => Ok(Self { units, places }),
            _ => Err(Error::invalid(format!(
                "the weight {} is negative",
                quoted(&number.to_string())
            ))),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Numeral { negative: false, units: self.units.clone(), places: self.places }.fmt(formatter)
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(&self.units) {
            Ok(whole @ ..=0x20_0000_0000_0000) if self.places == 0 => {
                serializer.serialize_u64(whole)
            }
            // Even a reader that divides by a power of ten gets these right.
            Ok(..100_000_000_000_000) if self.places <= 14 => {
                serializer.serialize_f64(self.to_f64())
            }
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a weight must be a number or a decimal string")]
        enum Written {
            Whole(u64),
            Float(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Whole(whole) => Ok(whole.into()),
            Written::Float(float) => float.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}
