//! A solution, or why there is none.

/// The first solution, or the proof that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum Outcome {
    /// There is one.
    Solved {
        /// The numbers of its options, ascending.
        options: Vec<usize>,
    },
    /// There is none.
    Impossible(Obstacle),
}

/// Why there is no solution. [`Problem::describe`](super::Problem::describe) says it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "reason", rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Obstacle {
    /// No option covers a primary item.
    Uncovered {
        /// Its number.
        item: usize,
    },
    /// Each option of a primary item clashes with a forced option.
    Blocked {
        /// Its number.
        item: usize,
    },
    /// Two forced options cannot both be chosen.
    Clash {
        /// Their numbers.
        options: [usize; 2],
        /// An item that they share, and not in one colour.
        item: usize,
    },
    /// A complete search found nothing.
    Exhausted,
}

/// What sentences and pictures call the items and options with these numbers.
pub trait Names {
    /// The name of an item.
    fn item(&self, item: usize) -> String;

    /// The name of an option.
    fn option(&self, option: usize) -> String;

    /// The name of a colour.
    fn colour(&self, colour: usize) -> String;
}

impl Obstacle {
    /// As a sentence.
    #[doc(hidden)]
    pub fn worded(&self, names: &dyn Names) -> String {
        match *self {
            Self::Uncovered { item } => format!("no option covers item {}", names.item(item)),
            Self::Blocked { item } => {
                format!("every option of item {} clashes with a forced option", names.item(item))
            }
            Self::Clash { options, item } => {
                let ([one, other], item) = (options.map(|at| names.option(at)), names.item(item));
                format!("the forced options {one} and {other} clash over item {item}")
            }
            Self::Exhausted => "a complete search found no exact cover".into(),
        }
    }
}
