//! Uniform samples without repeats. What a seed gives here is a promise: change nothing that draws.

use std::hash::BuildHasher;

use dashu_int::ops::BitTest;
use foldhash::quality::FixedState;
use hashbrown::{HashMap, HashSet};

use super::pool::{Multiplicities, expand};
use super::{Family, Space, unlimited};
use crate::{Control, Error, Random, Result, UBig};

/// The largest sample. It remembers each arrangement that it gave, in up to 40 bytes.
const MAX_SAMPLE: usize = 50_000_000;

/// The arrangements of [`Space::sample`], drawn as they are asked for. Each costs at most one
/// [`unrank`](Space::unrank).
#[derive(Clone, Debug)]
pub struct Sample {
    space: Space,
    random: Random,
    left: usize,
    given: Given,
}

#[derive(Clone, Debug)]
enum Given {
    /// Ranks that fit a word are dealt like cards.
    Dealt(Deck),
    /// In a larger space repeats are rare, so they are drawn again. These are 128-bit fingerprints.
    Seen(HashSet<[u64; 2]>),
}

impl Sample {
    pub(super) fn new(space: &Space, count: usize, seed: u64) -> Result<Self> {
        let size = space.word_size();
        if let Some(size) = size.filter(|&size| count as u64 > size) {
            return Err(Error::invalid(format!(
                "cannot sample {count} without repeats: the size of the space is {size}"
            )));
        } else if count > MAX_SAMPLE {
            return Err(Error::Limit(format!(
                "a sample of {count} is past the limit of {MAX_SAMPLE}"
            )));
        }
        let given = match size {
            Some(size) => Given::Dealt(Deck::new(size, count)),
            None => Given::Seen(HashSet::with_capacity(count.min(1 << 20))),
        };
        Ok(Self { space: space.clone(), random: Random::new(seed), left: count, given })
    }

    /// [`next`](Iterator::next) under a budget. After a failure the sample is no longer the seed's.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    #[inline]
    pub fn next_within(&mut self, control: &Control) -> Result<Option<Vec<u32>>> {
        if self.left == 0 {
            return Ok(None);
        }
        control.check()?;
        self.left -= 1;
        let (space, random) = (&self.space, &mut self.random);
        match &mut self.given {
            Given::Dealt(deck) => match (space.short(), deck.deal(random)) {
                (Some(short), rank) => Ok(Some(short.unrank(rank))),
                (None, rank) => space.unrank_within(rank, control).map(Some),
            },
            Given::Seen(seen) => loop {
                let drawn = draw(space, random, control)?;
                let is_only = self.left == 0 && seen.is_empty();
                if is_only || seen.insert(fingerprint(&drawn)) {
                    return Ok(Some(drawn));
                }
            },
        }
    }
}

impl Iterator for Sample {
    type Item = Vec<u32>;

    fn next(&mut self) -> Option<Vec<u32>> {
        self.next_within(unlimited()).expect("there is no budget to run out of")
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Sample {}

fn fingerprint(arrangement: &[u32]) -> [u64; 2] {
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344]
        .map(|seed| FixedState::with_seed(seed).hash_one(arrangement))
}

/// One uniform arrangement: item by item where that is uniform, which needs no big numbers.
fn draw(space: &Space, random: &mut Random, control: &Control) -> Result<Vec<u32>> {
    let multiset = space.multiset();
    let mut deal = |k| {
        let mut dealt = Deck::new(multiset.total() as u64, k).deal_many(k, random);
        if !multiset.is_distinct() {
            dealt.iter_mut().for_each(|place| *place = multiset.at(*place as usize));
        }
        dealt
    };
    Ok(match Some(space.family()).filter(|_| space.is_whole()) {
        Some(Family::Permutations(k)) if multiset.is_distinct() || k == multiset.total() => deal(k),
        Some(Family::Combinations(k)) if multiset.is_distinct() => {
            let mut chosen = deal(k);
            chosen.sort_unstable();
            chosen
        }
        Some(Family::Subsets(_)) => {
            expand(multiset.counts().map(|copies| random.below(copies as usize + 1) as u32))
        }
        _ => space.unrank_within(big_below(space.size_within(control)?, random), control)?,
    })
}

fn big_below(bound: &UBig, random: &mut Random) -> UBig {
    let bits = bound.bit_len();
    loop {
        let words = (0..bits.div_ceil(64)).flat_map(|_| random.bits().to_le_bytes());
        let mut number = UBig::from_le_bytes(&words.collect::<Vec<_>>());
        number.clear_high_bits(bits);
        if number < *bound {
            return number;
        }
    }
}

/// The numbers below `size`, dealt by a Fisher–Yates shuffle.
#[derive(Clone, Debug)]
struct Deck {
    size: u64,
    cards: Cards,
}

/// Both forms deal the same cards.
#[derive(Clone, Debug)]
enum Cards {
    All(Vec<u32>),
    /// Only those that are out of their place.
    Moved(HashMap<u64, u64>),
}

impl Deck {
    /// A deck from which `deals` cards will be dealt.
    fn new(size: u64, deals: usize) -> Self {
        let cards = match u32::try_from(size) {
            Ok(size) if size as usize / 8 <= deals => Cards::All((0..size).collect()),
            _ => Cards::Moved(HashMap::with_capacity(deals.min(1 << 20))),
        };
        Self { size, cards }
    }

    /// The next `count` cards of a deck that has fewer than 2^32.
    fn deal_many(mut self, count: usize, random: &mut Random) -> Vec<u32> {
        let Cards::All(mut cards) = self.cards else {
            return (0..count).map(|_| self.deal(random) as u32).collect();
        };
        // The dealt cards gather at the end, last first.
        let kept = cards.len() - count;
        (kept..cards.len()).rev().for_each(|last| cards.swap(last, random.below(last + 1)));
        cards.reverse();
        cards.truncate(count);
        cards.shrink_to_fit();
        cards
    }

    /// Takes any card, and moves the last one into its place.
    fn deal(&mut self, random: &mut Random) -> u64 {
        let place = match u32::try_from(self.size) {
            Ok(size) => random.below(size as usize) as u64,
            Err(_) => loop {
                let place = random.bits() >> self.size.leading_zeros();
                if place < self.size {
                    break place;
                }
            },
        };
        self.size -= 1;
        match &mut self.cards {
            Cards::All(cards) => cards.swap_remove(place as usize).into(),
            Cards::Moved(moved) => {
                let last = moved.get(&self.size).copied().unwrap_or(self.size);
                moved.insert(place, last).unwrap_or(place)
            }
        }
    }
}
