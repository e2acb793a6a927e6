//! The one parser of decimal numbers.

use std::fmt;

use crate::text::quoted;
use crate::{Error, InputKind, Result, UBig};

/// The most digits before the point, and after it. Any `f64` fits.
const MAX_DIGITS: i64 = 400;

/// An exact signed decimal: `units / 10^places`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Numeral {
    /// Never true of zero.
    pub negative: bool,
    /// Does not end in 0 unless `places` is 0.
    pub units: UBig,
    /// Digits after the point.
    pub places: usize,
}

impl Numeral {
    /// Reads `29`, `-.7`, `1e-3` or `12.5%`. Messages call it "the `noun`". O(length).
    ///
    /// # Errors
    /// If `text` is anything else, or has over 400 digits on one side of its point.
    #[inline]
    pub fn parse(text: &str, noun: &str) -> Result<Self> {
        match text.parse::<u64>() {
            Ok(whole) => Ok(Self { negative: false, units: whole.into(), places: 0 }),
            Err(_) => Self::parse_in_full(text, noun),
        }
    }

    fn parse_in_full(text: &str, noun: &str) -> Result<Self> {
        let about = |cause: &str| format!("the {noun} {} {cause}", quoted(text));
        let Some(Parts { negative, whole, fraction, exponent }) = Parts::of(text) else {
            return Err(InputKind::Malformed.because(about("is not a decimal number")));
        };
        let digits = || whole.bytes().chain(fraction.bytes());
        let count = whole.len() + fraction.len();
        let leading = digits().take_while(|&digit| digit == b'0').count();
        if leading == count {
            return Ok(Self::default());
        }
        let trailing = digits().rev().take_while(|&digit| digit == b'0').count();
        let length = count - leading - trailing;
        let places = fraction.len() as i64 - trailing as i64 - exponent;
        if places.max(length as i64 - places) > MAX_DIGITS {
            let cause = format!("has more than {MAX_DIGITS} digits on one side of its point");
            return Err(Error::Limit(about(&cause)));
        }
        let significant = digits().skip(leading).take(length).map(|digit| digit - b'0');
        let units = match length {
            ..=38 => significant.fold(0, |units, digit| units * 10 + u128::from(digit)).into(),
            _ => significant.fold(UBig::ZERO, |units, digit| units * 10_u8 + digit),
        };
        Ok(match usize::try_from(places) {
            Ok(places) => Self { negative, units, places },
            Err(_) => {
                Self { negative, units: units * UBig::from(10_u8).pow(-places as usize), places: 0 }
            }
        })
    }

    /// Whether [`Numeral::parse`] takes `text`, its limit aside.
    pub fn is_spelled_by(text: &str) -> bool {
        Parts::of(text).is_some()
    }

    /// The number times `10^places`, if that is whole and fits.
    pub fn scaled(&self, places: usize) -> Option<i128> {
        let shift = u32::try_from(places.checked_sub(self.places)?).ok()?;
        let size = i128::try_from(&self.units).ok()?.checked_mul(10_i128.checked_pow(shift)?)?;
        Some(if self.negative { -size } else { size })
    }
}

impl fmt::Display for Numeral {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = format!("{:0>1$}", self.units.to_string(), self.places + 1);
        if self.places > 0 {
            digits.insert(digits.len() - self.places, '.');
        }
        formatter.pad(&(if self.negative { "-" } else { "" }.to_owned() + &digits))
    }
}

struct Parts<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let split_digits =
            |text: &'a str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (number, percent) = text.strip_suffix('%').map_or((text, 0), |n| (n.trim_end(), 2));
        let (whole, rest) = split_digits(number.strip_prefix(['+', '-', '−']).unwrap_or(number));
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let exponent: i32 = match rest {
            "" => 0,
            _ => rest.strip_prefix(['e', 'E'])?.parse().ok()?,
        };
        let (negative, exponent) = (number.starts_with(['-', '−']), i64::from(exponent) - percent);
        (whole.len() + fraction.len() > 0).then_some(Self { negative, whole, fraction, exponent })
    }
}
