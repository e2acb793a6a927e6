//! Explanations. Every space is a tree of decisions, and its order is that tree's depth-first order.
//! The trees drawn here are pieced together from what the cursor and the ranking really return.

mod digits;
mod tree;
mod walk;

use super::pool::{Multiplicities, expand};
use super::space::brief;
use super::{Family, Names, Notation, Space, SubsetOrder};
use crate::picture::Explanation;
use crate::{Control, Result, UBig};

impl Space {
    /// The recursion tree that lists this space, a step for each call. Of a large space it draws
    /// the first branches. A product takes `names` for each axis. Costs one [`iter`](Self::iter).
    pub fn explain_list(
        &self,
        names: &(impl AsRef<[Names]> + ?Sized),
        control: &Control,
    ) -> Result<Explanation> {
        tree::explain(&Subject::new(self, names.as_ref()), self, control)
    }

    /// How the rank of `arrangement` adds up, digit by digit; in a slice, its rank in the whole space.
    /// Of a long arrangement it shows the first digits. Costs a few [`rank`](Self::rank)s a digit.
    pub fn explain_rank(
        &self,
        arrangement: &[u32],
        names: &(impl AsRef<[Names]> + ?Sized),
        control: &Control,
    ) -> Result<Explanation> {
        let rank = self.rank_within(arrangement, control)?;
        let subject = Subject::new(self, names.as_ref());
        digits::explain(&subject, &self.rank_in_whole(&rank), digits::Way::Rank, control)
    }

    /// How `rank` leads to its arrangement, as [`explain_rank`](Self::explain_rank) in reverse.
    pub fn explain_unrank(
        &self,
        rank: &UBig,
        names: &(impl AsRef<[Names]> + ?Sized),
        control: &Control,
    ) -> Result<Explanation> {
        self.check_rank(rank)?;
        let subject = Subject::new(self, names.as_ref());
        digits::explain(&subject, &self.rank_in_whole(rank), digits::Way::Unrank, control)
    }
}

/// What the levels of the tree decide.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Levels {
    /// Which item stands in the next place.
    Places,
    /// How many copies of the next item are taken.
    Items,
    /// The same, from the last item to the first.
    ItemsBackwards,
}

/// A whole space, and how to speak of it.
struct Subject<'a> {
    space: Space,
    /// The places take their names from each of these in turn.
    axes: &'a [Names],
    levels: Levels,
    /// How many levels come before the first place: one where the size is decided first.
    lead: usize,
    /// Whether every name is one character, so that `123` can stand for three items.
    terse: bool,
}

impl<'a> Subject<'a> {
    fn new(space: &Space, axes: &'a [Names]) -> Self {
        let levels = match space.family() {
            Family::Subsets(SubsetOrder::BitVector) => Levels::Items,
            Family::Subsets(SubsetOrder::Binary | SubsetOrder::Gray) => Levels::ItemsBackwards,
            _ => Levels::Places,
        };
        let is_letter =
            |name: &str| name.chars().count() == 1 && name.chars().all(char::is_alphanumeric);
        let are_letters =
            |names: &Names| (0..names.kinds() as u32).all(|item| is_letter(&names.name(item)));
        let lead = usize::from(space.family().sizes(0).is_some());
        Self { space: space.whole(), axes, levels, lead, terse: axes.iter().all(are_letters) }
    }

    /// The decisions that lead to `arrangement`, from the root.
    fn path(&self, arrangement: &[u32]) -> Vec<u32> {
        match self.levels {
            Levels::Places => [&[arrangement.len() as u32][..self.lead], arrangement].concat(),
            Levels::Items => self.space.multiset().tally(arrangement),
            Levels::ItemsBackwards => {
                self.space.multiset().tally(arrangement).into_iter().rev().collect()
            }
        }
    }

    /// The items that the decisions `path` have taken.
    fn taken(&self, path: &[u32]) -> Vec<u32> {
        match self.levels {
            Levels::Places => path[self.lead.min(path.len())..].to_vec(),
            Levels::Items => expand(path.iter().copied()),
            Levels::ItemsBackwards => {
                let undecided = self.space.multiset().kinds() - path.len() as u32;
                expand(path.iter().rev().copied()).iter().map(|item| item + undecided).collect()
            }
        }
    }

    /// The item whose copies `level` decides on.
    fn item_at(&self, level: usize) -> u32 {
        match self.levels {
            Levels::ItemsBackwards => self.space.multiset().kinds() - 1 - level as u32,
            _ => level as u32,
        }
    }

    fn level_name(&self, level: usize) -> String {
        match self.levels {
            _ if level < self.lead => "the size".into(),
            Levels::Places => format!("place {}", level + 1 - self.lead),
            _ => format!("item {}", self.name(self.item_at(level))),
        }
    }

    /// What the decision `choice` at `level` does, as a command.
    fn decision(&self, level: usize, choice: u32) -> String {
        if level < self.lead {
            return format!("take size {choice}");
        } else if self.levels == Levels::Places {
            return format!("take {}", self.name_at(level, choice));
        }
        let item = self.item_at(level);
        match (choice, self.space.multiset().copies(item)) {
            (0, _) => format!("leave {}", self.name(item)),
            (_, 1) => format!("take {}", self.name(item)),
            _ => format!("take {choice} × {}", self.name(item)),
        }
    }

    fn name(&self, item: u32) -> String {
        self.name_at(0, item)
    }

    /// The name of `item` at `place`. It is repeated in every step, so a very long one is cut short.
    fn name_at(&self, place: usize, item: u32) -> String {
        const MOST_BYTES: usize = 256;
        let (whole, mut name) = (self.axes[place % self.axes.len()].name(item), String::new());
        let start = &whole[..whole.floor_char_boundary(MOST_BYTES)];
        Notation::Separated(" ".into()).spell(start, false, &mut name);
        name + if start.len() < whole.len() { "…" } else { "" }
    }

    /// `items` in a few words: the middle of more than `most` is left out.
    fn label(&self, items: &[u32], most: usize) -> String {
        let join = |places: std::ops::Range<usize>| {
            let names: Vec<_> = places.map(|place| self.name_at(place, items[place])).collect();
            names.join(if self.terse { "" } else { " " })
        };
        match items.len() {
            0 => "∅".into(),
            length if length <= most => join(0..length),
            length => {
                format!("{} … {}", join(0..most / 3), join(length + most / 3 - most..length))
            }
        }
    }

    /// `items` as the command lists them.
    fn whole_label(&self, items: &[u32]) -> String {
        let (notation, mut line) = (Notation::Separated(" ".into()), String::new());
        for (place, &item) in items.iter().enumerate() {
            line += if place == 0 { "" } else { " " };
            notation.spell(&self.axes[place % self.axes.len()].name(item), false, &mut line);
        }
        if items.is_empty() { "∅".into() } else { line }
    }

    /// Such as "permutations of a, b, c".
    fn description(&self) -> String {
        if let Some(axes) = self.space.axes() {
            let lengths = Vec::from_iter(axes.lengths().iter().take(9).map(brief)).join(" × ");
            let more = if axes.lengths().len() > 9 { " × …" } else { "" };
            return format!("tuples of a product of {lengths}{more} items");
        }
        let multiset = self.space.multiset();
        let items = match multiset.total() {
            0 => "no items".into(),
            total @ 1..=9 => {
                Vec::from_iter((0..total).map(|place| self.name(multiset.at(place)))).join(", ")
            }
            total => format!("{total} items"),
        };
        match self.space.family() {
            Family::Subsets(order) => {
                let order = order.name().replace("gray", "Gray");
                format!("subsets of {items} in {order} order")
            }
            Family::SubsetsOfSizes { fewest, most } => {
                format!("subsets of {fewest} to {} of {items}", most.min(multiset.total()))
            }
            Family::CombinationsWithReplacement(k) => {
                format!("{k}-combinations of {items}, with replacement")
            }
            Family::Product(k) => format!("{k}-tuples of {items}"),
            Family::Combinations(k) => format!("{k}-combinations of {items}"),
            Family::Permutations(k) if k == multiset.total() => format!("permutations of {items}"),
            Family::Permutations(k) => format!("{k}-permutations of {items}"),
        }
    }

    fn size(&self) -> String {
        brief(self.space.size())
    }
}
