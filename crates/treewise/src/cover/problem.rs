//! A problem in the caller's own terms.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use hashbrown::{Equivalent, HashMap};

use super::{Matrix, Names, Obstacle, Search};
use crate::{Error, InputKind, Result};

/// An exact cover problem over items `I`, whose options have labels `L` and give colours `C`.
///
/// Items and options are numbered from 0 in the order given, primary items before secondary ones.
#[derive(Clone, Debug)]
pub struct Problem<I, L = (), C = ()> {
    items: Numbering<I>,
    colours: Numbering<C>,
    labels: Vec<L>,
    matrix: Arc<Matrix>,
}

#[derive(Clone, Debug)]
struct Numbering<T> {
    values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { values: Vec::new(), numbers: HashMap::new() }
    }

    fn find_or_insert(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

impl<I: Clone + Debug + Eq + Hash, L> Problem<I, L> {
    /// A problem without colours, and as yet without options. A solution covers each `primary`
    /// item exactly once, and each `secondary` item at most once.
    ///
    /// # Errors
    /// If an item is given twice, or there are more than [`MAX_ITEMS`](super::MAX_ITEMS).
    pub fn new(
        primary: impl IntoIterator<Item = I>,
        secondary: impl IntoIterator<Item = I>,
    ) -> Result<Self> {
        Self::with_colours(primary, secondary)
    }
}

impl<I: Clone + Debug + Eq + Hash, L, C: Clone + Eq + Hash> Problem<I, L, C> {
    /// As [`new`](Problem::new), where options may share a secondary item if they give it the same
    /// colour.
    ///
    /// # Errors
    /// As there.
    #[doc(alias = "with_colors")]
    pub fn with_colours(
        primary: impl IntoIterator<Item = I>,
        secondary: impl IntoIterator<Item = I>,
    ) -> Result<Self> {
        let mut items = Numbering::new();
        let mut declare = |item| {
            let next = items.values.len();
            Matrix::check_size(next + 1, 0, 0)?;
            match items.find_or_insert(item) as usize {
                number if number == next => Ok(()),
                old => Err(Error::invalid(format!("item {:?} is given twice", items.values[old]))),
            }
        };
        let primary = primary.into_iter().try_fold(0, |n, item| declare(item).map(|()| n + 1))?;
        secondary.into_iter().try_for_each(declare)?;
        let matrix = Arc::new(Matrix::new(primary, items.values.len() - primary)?);
        Ok(Self { items, colours: Numbering::new(), labels: Vec::new(), matrix })
    }

    /// Adds an option that covers `items`, and returns its number. An option without a primary
    /// item is in no solution, unless it is forced.
    ///
    /// # Errors
    /// If an item is unknown or repeated, or the problem grows past a limit.
    pub fn add_option(&mut self, label: L, items: impl IntoIterator<Item = I>) -> Result<usize> {
        self.add_coloured_option(label, items, [])
    }

    /// As [`add_option`](Self::add_option), for one that also gives secondary items `colours`.
    ///
    /// # Errors
    /// Also if a primary item is given a colour.
    #[doc(alias = "add_colored_option")]
    pub fn add_coloured_option(
        &mut self,
        label: L,
        items: impl IntoIterator<Item = I>,
        colours: impl IntoIterator<Item = (I, C)>,
    ) -> Result<usize> {
        let plain = items.into_iter().map(|item| (item, None));
        let mut entries = Vec::new();
        for (item, colour) in plain.chain(colours.into_iter().map(|(at, is)| (at, Some(is)))) {
            Matrix::check_size(0, 0, entries.len())?;
            let number = self.number_of(&item).ok_or_else(|| {
                InputKind::NotFound.because(format!("{item:?} is not one of the problem's items"))
            })?;
            entries.push((number, colour.map(|is| self.colour_number(is))));
        }
        self.push(label, &entries)
    }

    pub(super) fn number_of(&self, item: &(impl Equivalent<I> + Hash + ?Sized)) -> Option<u32> {
        self.items.numbers.get(item).copied()
    }

    pub(super) fn colour_number(&mut self, colour: C) -> u32 {
        self.colours.find_or_insert(colour)
    }

    pub(super) fn push(&mut self, label: L, entries: &[(u32, Option<u32>)]) -> Result<usize> {
        let name = |item: u32| format!("{:?}", self.items.values[item as usize]);
        let option = Arc::make_mut(&mut self.matrix).push(entries, name)?;
        self.labels.push(label);
        Ok(option)
    }
}

impl<I, L, C> Problem<I, L, C> {
    /// The search for its solutions. Later options do not change it.
    pub fn search(&self) -> Search {
        Search::new(self.matrix.clone())
    }

    /// The items, primary ones first.
    pub fn items(&self) -> &[I] {
        &self.items.values
    }

    /// How many of the items are primary.
    pub fn primary_count(&self) -> usize {
        self.matrix.primary()
    }

    /// How many options there are.
    pub fn option_count(&self) -> usize {
        self.labels.len()
    }

    /// The items of `option`, each with its colour if any.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option(&self, option: usize) -> impl Iterator<Item = (&I, Option<&C>)> {
        self.matrix.option(option).map(|(item, colour)| {
            (&self.items()[item as usize], colour.map(|is| &self.colours()[is as usize]))
        })
    }

    /// The label of `option`.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn label(&self, option: usize) -> &L {
        &self.labels[option]
    }

    /// The labels of the `options` of a solution.
    ///
    /// # Panics
    /// If one is not an option of this problem.
    pub fn labels(&self, options: &[usize]) -> impl Iterator<Item = &L> {
        options.iter().map(|&option| self.label(option))
    }

    /// The colours, in the order that options first gave them.
    pub fn colours(&self) -> &[C] {
        &self.colours.values
    }

    /// Its numbers.
    #[doc(hidden)]
    pub fn matrix(&self) -> &Arc<Matrix> {
        &self.matrix
    }
}

impl<I: Debug, L: Debug, C: Debug> Problem<I, L, C> {
    /// Why there is no solution, as a sentence that names items, and options by their labels.
    ///
    /// # Panics
    /// If `obstacle` is of another problem.
    pub fn describe(&self, obstacle: &Obstacle) -> String {
        obstacle.worded(&DebugNames(self))
    }
}

pub(super) struct DebugNames<'a, I, L, C>(pub &'a Problem<I, L, C>);

impl<I: Debug, L: Debug, C: Debug> Names for DebugNames<'_, I, L, C> {
    fn item(&self, item: usize) -> String {
        format!("{:?}", self.0.items()[item])
    }

    fn option(&self, option: usize) -> String {
        format!("{:?}", self.0.label(option))
    }

    fn colour(&self, colour: usize) -> String {
        format!("{:?}", self.0.colours()[colour])
    }
}
