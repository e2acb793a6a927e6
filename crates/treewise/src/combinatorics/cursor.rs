//! Walking through a space.

use std::convert::Infallible;
use std::iter::FusedIterator;

use super::pool::{DistinctItems, Multiplicities};
use super::step::{Frame, Step};
use super::{Space, masks, unlimited};
use crate::{Control, Error, Result, UBig};

/// A slice that skips more than this unranks each arrangement instead of stepping to it.
const MAX_STEPPED_STRIDE: u8 = 64;

const ANY_LENGTH: usize = 0;

/// A place in a [`Space`], from [`Space::iter`]. It borrows nothing.
///
/// As an [`Iterator`] it gives each arrangement as a new vector. [`advance`](Self::advance) and, faster
/// still, [`visit`](Self::visit) lend it instead, and never allocate. A step takes amortised O(1) with
/// distinct items, and at most about the arrangement's length otherwise. In a slice that runs
/// backwards or skips far, each step is an [`unrank`](Space::unrank).
///
/// `nth`, `skip`, `last` and `count` go by rank, however far. Each step of `rev` is an unrank.
///
/// # Panics
///
/// `len` and `count` panic if the answer does not fit a `usize`.
#[derive(Clone, Debug)]
pub struct Cursor {
    pub(super) space: Space,
    step: Step,
    /// Steps from one arrangement to the next, unless each is unranked.
    stride: Option<u8>,
    slots: Vec<u32>,
    frame: Frame,
    unchanged: usize,
    /// How many arrangements of `space` it has given, and will give. No walk gets past `u64::MAX`,
    /// which stands for any larger count.
    given: u64,
    count: u64,
    /// How many it has given from the end of `space`.
    given_back: u64,
    /// How many it had passed when a jump made `space` a slice of what was left.
    passed: u64,
}

impl Cursor {
    pub(super) fn new(space: &Space, control: &Control) -> Result<Self> {
        let step = Step::of(space.family(), space.multiset());
        // An axis of several cells has no step.
        let radices = space.axes().map_or(Some(&[][..]), |axes| axes.radices());
        let stride = u8::try_from(space.stride()).ok();
        let stride = stride.filter(|&by| by <= MAX_STEPPED_STRIDE && radices.is_some());
        let count = space.word_size().unwrap_or(u64::MAX);
        let (slots, frame) = match count {
            0 => Default::default(),
            _ => {
                let (first, radices) = (first(space, control)?, radices.unwrap_or_default());
                step.prepare(space.multiset(), space.longest(), radices, first)
            }
        };
        let (space, unchanged, [given, given_back, passed]) = (space.clone(), 0, [0; 3]);
        Ok(Self { space, step, stride, slots, frame, unchanged, given, count, given_back, passed })
    }

    /// Leaves out the next `front` and the last `back` of the arrangements that are left.
    fn jump(&mut self, front: usize, back: usize) {
        let passed = self.given().saturating_add(front as u64);
        let dropped = (UBig::from(self.given_back) + back).min(self.space.size().clone());
        let left = self.space.slice(UBig::from(self.given) + front..self.space.size() - dropped);
        *self = Self {
            passed,
            ..Self::new(&left, unlimited()).expect("there is no budget to run out of")
        };
    }

    /// The next arrangement, lent until the next call.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&[u32]> {
        if self.given == self.count {
            return None;
        }
        if self.given > 0 {
            let quick = match self.stride {
                Some(1) => self.step.quick(self.space.multiset(), &mut self.slots, &mut self.frame),
                _ => None,
            };
            self.unchanged = quick.unwrap_or_else(|| self.leap());
        }
        self.given += 1;
        Some(self.latest())
    }

    /// The arrangement that [`advance`](Self::advance) last gave, or will give first. O(1).
    #[doc(hidden)]
    #[inline]
    pub fn latest(&self) -> &[u32] {
        &self.slots[self.frame.start..self.frame.end]
    }

    /// The way to the next arrangement, where one quick step does not lead there.
    #[inline(never)]
    fn leap(&mut self) -> usize {
        let multiset = self.space.multiset();
        if self.stride == Some(1) {
            return self.step.carry(multiset, &mut self.slots, &mut self.frame);
        } else if let Some(stride) = self.stride {
            let steps =
                (0..stride).map(|_| self.step.take(multiset, &mut self.slots, &mut self.frame));
            return steps.min().unwrap_or(0);
        }
        self.slots = self.space.unrank(self.given).expect("the rank is below the size");
        (self.frame.start, self.frame.end) = (0, self.slots.len());
        0
    }

    /// How many leading places of the arrangement that [`advance`](Self::advance) last gave are sure to
    /// be the same as in the one before; 0 for the first.
    #[inline]
    pub fn unchanged(&self) -> usize {
        self.unchanged
    }

    /// How many arrangements it has given or skipped so far: the rank of the next.
    #[inline]
    pub fn given(&self) -> u64 {
        self.passed.saturating_add(self.given)
    }

    /// Lends each remaining arrangement to `visitor`, in order.
    ///
    /// ```
    /// let mut even_sums = 0;
    /// treewise::combinatorics::Space::combinations(20, 5)?.iter().visit(|hand| {
    ///     even_sums += u32::from(hand.iter().sum::<u32>() % 2 == 0);
    /// });
    /// assert_eq!(even_sums, 7752);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    #[inline]
    pub fn visit(&mut self, mut visitor: impl FnMut(&[u32])) {
        let Ok(()) = self.try_visit::<Infallible>(
            #[inline(always)]
            move |arrangement| {
                visitor(arrangement);
                Ok(())
            },
        );
    }

    /// The same, until `visitor` fails. The cursor then goes on after that arrangement.
    #[inline]
    pub fn try_visit<E>(&mut self, visitor: impl FnMut(&[u32]) -> Result<(), E>) -> Result<(), E> {
        self.drive::<ANY_LENGTH, E>(u64::MAX, visitor)
    }

    /// [`visit`](Self::visit) for arrangements of `K` items. The visitor's own loops then unroll, so this
    /// is faster where it reads every item.
    ///
    /// # Errors
    ///
    /// Unless every arrangement has that length.
    #[inline]
    pub fn visit_arrays<const K: usize>(
        &mut self,
        mut visitor: impl FnMut(&[u32; K]),
    ) -> Result<()> {
        if self.space.family().length() != Some(K) {
            return Err(Error::invalid(format!("not every arrangement here has {K} items")));
        }
        let Ok(()) = self.drive::<K, Infallible>(
            u64::MAX,
            #[inline(always)]
            move |arrangement| {
                visitor(arrangement.try_into().expect("the length was checked"));
                Ok(())
            },
        );
        Ok(())
    }

    /// Writes the next arrangements into `table` as rows of [`Space::width`] cells, each cell through
    /// `convert`, and returns how many rows: all that fit, unless the space ends first. A subset's row
    /// tells how many copies of each item it holds; any other row is the item indices.
    pub fn fill<T: Copy>(&mut self, table: &mut [T], convert: impl Fn(u32) -> T) -> usize {
        let width = self.space.width();
        if width == 0 {
            return self.by_ref().map(drop).count();
        }
        let before = self.given;
        macro_rules! unrolled_for {
            ($($k:literal)*) => {
                match self.space.family().length() {
                    $(Some($k) => self.fill_rows::<$k, T>(table, convert),)*
                    Some(_) => self.fill_rows::<ANY_LENGTH, T>(table, convert),
                    None => self.fill_tallies(table, convert),
                }
            };
        }
        unrolled_for!(2 3 4 5 6 7 8 9 10 11 12);
        (self.given - before) as usize
    }

    fn fill_rows<const K: usize, T>(&mut self, table: &mut [T], convert: impl Fn(u32) -> T) {
        let mut rows = table.chunks_exact_mut(if K == ANY_LENGTH { self.space.width() } else { K });
        let Ok(()) = self.drive::<K, Infallible>(
            rows.len() as u64,
            #[inline(always)]
            move |arrangement| {
                let row = rows.next().expect("one for each arrangement");
                let row = &mut row[..arrangement.len()];
                row.iter_mut().zip(arrangement).for_each(|(cell, &item)| *cell = convert(item));
                Ok(())
            },
        );
    }

    fn fill_tallies<T: Copy>(&mut self, table: &mut [T], convert: impl Fn(u32) -> T) {
        /// Masks write past their rows, and so leave the last few.
        const LAST_ROWS: usize = 8;
        let (width, multiset) = (self.space.width(), self.space.multiset());
        let rows = ((table.len() / width) as u64).min(self.count - self.given) as usize;
        let has_masks = multiset.is_distinct() && width <= masks::MAX_ITEMS;
        if !has_masks || self.stride != Some(1) || rows < 100 {
            return self.tally_each(table, &convert);
        }
        let ((first, rest), count) = (table.split_at_mut(width), rows - 1 - LAST_ROWS);
        self.tally_each(first, &convert);
        let last = masks::fill(self.step, width, self.latest(), count, rest, [0, 1].map(&convert));
        let (multiset, longest) = (self.space.multiset(), self.space.longest());
        (self.slots, self.frame) = self.step.prepare(multiset, longest, &[], last);
        self.given += count as u64;
        self.tally_each(&mut rest[count * width..], &convert);
    }

    fn tally_each<T>(&mut self, table: &mut [T], convert: impl Fn(u32) -> T) {
        let mut rows = table.chunks_exact_mut(self.space.width());
        let Ok(()) = self.drive::<ANY_LENGTH, Infallible>(rows.len() as u64, |arrangement| {
            write_tally(arrangement, rows.next().expect("one for each arrangement"), &convert);
            Ok(())
        });
    }

    /// Visits up to `most` arrangements. The common steps
    /// get a loop of their own, with nothing left to decide inside it. `K` is the length of every
    /// arrangement, or [`ANY_LENGTH`].
    #[inline]
    fn drive<const K: usize, E>(
        &mut self,
        most: u64,
        mut visitor: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let until = self.count.min(self.given.saturating_add(most));
        let ignores_copies = self.step == Step::ByTail;
        let plain =
            self.stride == Some(1) && (ignores_copies || self.space.multiset().is_distinct());
        while self.given < until {
            macro_rules! run_if {
                ($($step:expr),*) => {$(
                    if self.step == $step {
                        return self.run::<K, E>(|| $step, until, visitor);
                    }
                )*};
            }
            if plain && self.given > 0 {
                // Read in vectors straight after its items were written one by one, an arrangement
                // stalls the CPU. With its length known, the visitor gets them from registers.
                macro_rules! run_unrolled_for {
                    ($($k:literal)*) => {$(
                        if K == ANY_LENGTH && self.step == Step::ByTail && self.slots.len() == $k {
                            return self.run::<$k, E>(|| Step::ByTail, until, visitor);
                        }
                    )*};
                }
                run_unrolled_for!(8 9 10 11 12);
                run_if!(Step::ByTail, Step::Combination, Step::Partial);
                run_if!(Step::WithReplacement, Step::Product);
                if K == ANY_LENGTH {
                    run_if!(Step::Lexicographic, Step::BitVector, Step::BySize);
                    run_if!(Step::Binary, Step::Gray);
                }
            }
            self.advance();
            visitor(&self.slots[self.frame.start..self.frame.end])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn run<const K: usize, E>(
        &mut self,
        step: impl Fn() -> Step,
        until: u64,
        visitor: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (multiset, count) = (DistinctItems(self.space.multiset().kinds()), until - self.given);
        let (left, outcome) =
            walk::<K, E>(step, multiset, &mut self.slots, &mut self.frame, count, visitor);
        self.given = until - left;
        outcome
    }
}

/// Writes how many copies of each item `subset` holds into `row`.
#[inline(always)]
pub(super) fn write_tally<T>(subset: &[u32], row: &mut [T], convert: impl Fn(u32) -> T) {
    row.fill_with(|| convert(0));
    let (mut previous, mut copies) = (0, 0);
    for &item in subset {
        (previous, copies) = (item, if item == previous { copies + 1 } else { 1 });
        row[item as usize] = convert(copies);
    }
}

/// The first arrangement of a space that has one. At the very start, it needs no arithmetic.
fn first(space: &Space, control: &Control) -> Result<Vec<u32>> {
    let (family, multiset) = (space.family(), space.multiset());
    let shortest = family.sizes(multiset.total()).map(|sizes| *sizes.start()).or(family.length());
    match shortest.filter(|_| space.rank_in_whole(&UBig::ZERO).is_zero()) {
        Some(k) if family.replaces() => Ok(vec![0; k]),
        Some(k) => Ok((0..k).map(|place| multiset.at(place)).collect()),
        None => space.unrank_within(UBig::ZERO, control),
    }
}

/// Takes up to `left` steps, at least one, and returns how many are left. `step` is a closure so that
/// each step gets a copy of this loop. As a function of its own it tells the compiler that the visitor
/// cannot touch `slots`.
#[inline(never)]
fn walk<const K: usize, E>(
    step: impl Fn() -> Step,
    multiset: DistinctItems,
    mut slots: &mut [u32],
    saved: &mut Frame,
    mut left: u64,
    mut visitor: impl FnMut(&[u32]) -> Result<(), E>,
) -> (u64, Result<(), E>) {
    let (step, mut frame) = (step(), *saved);
    if K != ANY_LENGTH {
        frame.end = K;
        if !matches!(step, Step::Partial | Step::Product) {
            slots = &mut slots[..K];
        }
    }
    let outcome = 'all: loop {
        step.take(&multiset, slots, &mut frame);
        loop {
            left -= 1;
            let outcome = visitor(step.arrangement(slots, &frame));
            if left == 0 || outcome.is_err() {
                break 'all outcome;
            } else if step.quick(&multiset, slots, &mut frame).is_none() {
                break;
            }
        }
    };
    *saved = frame;
    (left, outcome)
}

impl Iterator for Cursor {
    type Item = Vec<u32>;

    #[inline]
    fn next(&mut self) -> Option<Vec<u32>> {
        self.advance().map(<[u32]>::to_vec)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = usize::try_from(self.count - self.given).ok().filter(|_| self.count < u64::MAX);
        (left.unwrap_or(usize::MAX), left)
    }

    fn nth(&mut self, skipped: usize) -> Option<Vec<u32>> {
        if skipped <= MAX_STEPPED_STRIDE.into() && self.stride.is_some() {
            (0..skipped).for_each(|_| _ = self.advance());
        } else if skipped > 0 {
            self.jump(skipped, 0);
        }
        self.next()
    }

    fn count(self) -> usize {
        self.len()
    }

    fn last(mut self) -> Option<Vec<u32>> {
        self.next_back()
    }
}

impl DoubleEndedIterator for Cursor {
    fn next_back(&mut self) -> Option<Vec<u32>> {
        if self.given == self.count {
            return None;
        }
        self.count -= u64::from(self.count < u64::MAX);
        self.given_back += 1;
        self.space.unrank(self.space.size() - self.given_back).ok()
    }

    fn nth_back(&mut self, skipped: usize) -> Option<Vec<u32>> {
        if skipped > 0 {
            self.jump(0, skipped);
        }
        self.next_back()
    }
}

impl ExactSizeIterator for Cursor {
    fn len(&self) -> usize {
        self.size_hint().1.expect("more arrangements are left than a usize can count")
    }
}

impl FusedIterator for Cursor {}
