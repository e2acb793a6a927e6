//! Splitting a job into independent shards, and adding up their results.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::text::{printable, quoted};
use crate::{Error, Result, UBig};

/// Part `I` of `N`, counted from 1 and written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "String", into = "String")
)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole job, `1/1`.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`.
    ///
    /// # Errors
    ///
    /// Unless `1 <= index <= count`.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if (1..=count).contains(&index) {
            Ok(Self { index, count })
        } else {
            Err(Error::invalid(format!(
                "there is no shard {index}/{count}: shards run from 1/N to N/N"
            )))
        }
    }

    /// Which part it is, from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Its consecutive share of `0..total`. Shares differ in length by at most one.
    pub fn range(self, total: &UBig) -> Range<UBig> {
        total * (self.index - 1) / self.count..total * self.index / self.count
    }

    /// Whether it gets task number `task`, when tasks are dealt out in turn from 0.
    pub(crate) fn is_dealt(self, task: u64) -> bool {
        task % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once('/')
            .map(|(index, count)| (index.trim().parse(), count.trim().parse()))
        {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => Err(Error::invalid(format!(
                "{} is not a shard: write I/N, such as 3/8",
                quoted(text)
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// What one shard counted, with enough about its job to refuse a wrong merge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ShardCount {
    /// The shard's share of the answer.
    #[cfg_attr(feature = "serde", serde(with = "decimal"))]
    pub count: UBig,
    /// Eighths to add to `count`. Only counts up to symmetry have any, where a class of eight
    /// images straddles shards.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_zero"))]
    pub eighths: u8,
    /// The job, such as `queens count 20`.
    pub problem: String,
    /// The version of the rule that divides this job. Shards of different rules overlap.
    pub split: u32,
    /// Which part this is.
    pub shard: Shard,
}

fn is_zero(eighths: &u8) -> bool {
    *eighths == 0
}

/// The exact share, such as `92` or `11.5`.
impl fmt::Display for ShardCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = (f64::from(self.eighths % 8) / 8.0).to_string();
        write!(f, "{}{}", &self.count + self.eighths / 8, &fraction[1..])
    }
}

/// Reads the JSON results in a file, one after another. O(n).
///
/// # Errors
///
/// If the file holds anything else.
#[cfg(feature = "readers")]
pub fn read_counts(bytes: &[u8]) -> Result<Vec<ShardCount>> {
    let text = crate::text::decode(bytes)?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().map_err(
        |cause| {
            crate::InputKind::Malformed.because(format!("not the JSON result of a shard: {cause}"))
        },
    )
}

/// Adds up shards `1/N` to `N/N` of one job, given in any order. O(n log n).
///
/// # Errors
///
/// On gaps, repeats, and shards of different jobs or splits.
pub fn merge(parts: &[ShardCount]) -> Result<ShardCount> {
    let refuse = |cause: String| Err(Error::invalid(cause));
    let Some(first) = parts.first() else {
        return refuse("there are no shard results to merge".into());
    };
    let count = first.shard.count;
    for part in parts {
        if part.problem != first.problem {
            let (one, other) = (printable(&first.problem), printable(&part.problem));
            return refuse(format!("the shards are of different problems: `{one}` and `{other}`"));
        }
        if part.split != first.split {
            return refuse(format!(
                "the shards use different split versions: {} and {}",
                first.split, part.split
            ));
        }
        if part.shard.count != count {
            return refuse(format!(
                "shards {} and {} are of different divisions",
                first.shard, part.shard
            ));
        }
    }
    let mut indices: Vec<u64> = parts.iter().map(|part| part.shard.index).collect();
    indices.sort_unstable();
    if let Some(pair) = indices.windows(2).find(|pair| pair[0] == pair[1]) {
        return refuse(format!("shard {}/{count} is repeated", pair[0]));
    }
    let missing = count - indices.len() as u64;
    if missing > 0 {
        let gap =
            (1..).zip(&indices).take_while(|(expected, found)| expected == *found).count() + 1;
        return refuse(format!(
            "shard {gap}/{count} is missing ({missing} of {count} missing in all)"
        ));
    }
    let eighths: u64 = parts.iter().map(|part| u64::from(part.eighths)).sum();
    if !eighths.is_multiple_of(8) {
        return refuse("the shards do not add up to a whole number, so one is damaged".into());
    }
    let total = parts.iter().map(|part| &part.count).sum::<UBig>() + eighths / 8;
    Ok(ShardCount { count: total, eighths: 0, shard: Shard::WHOLE, ..first.clone() })
}

/// Counts travel as decimal strings, because JSON readers round numbers past 2^53.
#[cfg(feature = "serde")]
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use crate::UBig;

    /// Far more than any search can count. Reading millions of digits would take minutes.
    const MAX_DIGITS: usize = 1000;

    pub fn serialize<S: Serializer>(value: &UBig, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<UBig, D::Error> {
        let digits = String::deserialize(deserializer)?;
        if digits.len() > MAX_DIGITS {
            return Err(D::Error::custom(format!("a count is limited to {MAX_DIGITS} digits")));
        }
        digits.parse().map_err(|_| D::Error::custom("the count is not a whole number"))
    }
}
