//! Exact decimals as whole numbers of their last place.

use super::{Nearest, SubsetSum};
use crate::table::Numeral;
use crate::{Error, Result};

/// How many decimal places a unit of a [`SubsetSum`] stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale(pub usize);

impl SubsetSum {
    /// The problem for decimal amounts, in units of the last place that any number has.
    #[doc(hidden)]
    pub fn of_decimals(
        amounts: &[Numeral],
        total: &Numeral,
        within: &Numeral,
    ) -> Result<(Self, Scale)> {
        if within.negative {
            return Err(Error::invalid("the distance from the total cannot be negative"));
        }
        Self::check_count(amounts.len())?;
        let places = amounts.iter().chain([total, within]).map(|number| number.places).max();
        let places = places.unwrap_or(0);
        let too_long = || {
            let limit = "the numbers add up to more than the limit of 18 digits";
            Error::Limit(match places {
                0 => limit.into(),
                _ => format!("with {places} decimal places, {limit}; round them"),
            })
        };
        let whole = |number: &Numeral| {
            number.scaled(places).and_then(|units| i64::try_from(units).ok()).ok_or_else(too_long)
        };
        let amounts = amounts.iter().map(whole).collect::<Result<Vec<_>>>()?;
        let problem = Self::new(amounts, whole(total)?).map_err(|_| too_long())?;
        Ok((problem.within(whole(within)?.unsigned_abs()), Scale(places)))
    }

    /// Says that nothing matches, with the `nearest` sums if they are known.
    #[doc(hidden)]
    pub fn no_match(&self, nearest: Option<Nearest>, scale: Scale) -> String {
        let sums = nearest.iter().flat_map(|nearest| [nearest.below, nearest.above]).flatten();
        let nearest = match &Vec::from_iter(sums.map(|sum| scale.text(sum)))[..] {
            [below, above] => format!("; the nearest sums are {below} and {above}"),
            [only] => format!("; the nearest sum is {only}"),
            _ => String::new(),
        };
        format!("no subset{} adds up to {}{nearest}", self.sizes_text(), self.total_text(scale))
    }

    pub(super) fn total_text(&self, scale: Scale) -> String {
        match self.within {
            0 => scale.text(self.total),
            within => format!("{} ± {}", scale.text(self.total), scale.text(within)),
        }
    }

    pub(super) fn sizes_text(&self) -> String {
        match self.sizes {
            (0, usize::MAX) => String::new(),
            (fewest, usize::MAX) => format!(" of size {fewest} or more"),
            (fewest, most) if fewest == most => format!(" of size {most}"),
            (fewest, most) => format!(" of size {fewest} to {most}"),
        }
    }
}

impl Scale {
    /// So many `units` as a decimal.
    pub fn text(self, units: impl Into<i128>) -> String {
        let (units, places) = (units.into(), self.0);
        let mut digits = format!("{:01$}", units.unsigned_abs(), places + 1);
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        if units < 0 { format!("-{digits}") } else { digits }
    }
}
