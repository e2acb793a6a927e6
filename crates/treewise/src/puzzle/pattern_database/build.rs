//! Fills a pattern database by breadth-first search from the goal, a class of orders at a time.
//!
//! Moves lead from even classes to odd ones and back, so each level writes one half of the table
//! and only reads the other.

use super::database::{Pattern, bit_of};
use super::index::{Index, clear_words, unpack};
use super::orders::SetShifter;
use super::run_tasks;
use super::transpose::transpose;
use crate::memory::prefetch;
use crate::simd::{Simd, compiled_for};
use crate::{Control, Result};

/// The words that one task fills.
const TASK_WORDS: usize = 1 << 13;

/// How many orders of a class have been reached, and whether its last level added any.
#[derive(Clone, Copy, Default)]
struct Tally {
    reached: u16,
    grew: bool,
}

/// The search for the entries at one distance.
struct Level<'a> {
    index: &'a Index,
    shifter: &'a SetShifter,
    distance: usize,
    /// The half that is read: its first class, its reached entries and its tallies.
    first_source: usize,
    sources: &'a [u64],
    source_tallies: &'a [Tally],
}

impl Level<'_> {
    /// Adds this level to the classes from `first` on, and returns how many entries are new.
    #[inline(always)]
    fn advance(
        &self,
        first: usize,
        bits: &mut [u64],
        reached: &mut [u64],
        tallies: &mut [Tally],
    ) -> u64 {
        let Index { order_words: words, orders, .. } = *self.index;
        let (mut arrived, mut buffers, mut found) = (vec![0; words], self.shifter.buffers(), 0);
        let rows = bits.chunks_exact_mut(words).zip(reached.chunks_exact_mut(words));
        for (class, ((bits, reached), tally)) in (first as u32..).zip(rows.zip(tallies)) {
            tally.grew = false;
            if usize::from(tally.reached) == orders
                || !self.gather(class, &mut arrived, &mut buffers)
            {
                continue;
            }
            if bit_of(self.distance) {
                for ((bits, reached), arrived) in bits.iter_mut().zip(&*reached).zip(&arrived) {
                    *bits |= arrived & !reached;
                }
            }
            let mut count = 0;
            for (reached, arrived) in reached.iter_mut().zip(&mut arrived) {
                *reached |= std::mem::take(arrived);
                count += u64::from(reached.count_ones());
            }
            let new = count - u64::from(tally.reached);
            *tally = Tally { reached: count as u16, grew: new > 0 };
            found += new;
        }
        found
    }

    /// Marks in `arrived` the orders of `class` that are next to reached entries. Returns false if
    /// none of them can be new.
    #[inline(always)]
    fn gather(&self, class: u32, arrived: &mut [u64], buffers: &mut [Vec<u64>; 2]) -> bool {
        let (words, mut any) = (self.index.order_words, false);
        let grown = || {
            self.index.slides(class).map(unpack).filter_map(|(source, shift)| {
                let source = source as usize - self.first_source;
                self.source_tallies[source]
                    .grew
                    .then(|| (source * words..(source + 1) * words, shift))
            })
        };
        for (place, _) in grown() {
            self.sources[place].iter().step_by(8).for_each(|word| prefetch(word));
        }
        for (place, shift) in grown() {
            let shifted = self.shifter.shift(shift.reverse(), self.sources, place, buffers);
            arrived.iter_mut().zip(shifted).for_each(|(arrived, word)| *arrived |= word);
            any = true;
        }
        any
    }
}

/// The half of `all` to read and the half to write, where the odd classes start at `middle`.
fn halves<T>(all: &mut [T], middle: usize, writes_odd: bool) -> (&[T], &mut [T]) {
    let (even, odd) = all.split_at_mut(middle);
    if writes_odd { (even, odd) } else { (odd, even) }
}

/// The bits of the table for `pattern`. Takes twice their memory meanwhile.
pub fn build(index: &Index, pattern: Pattern, simd: Simd, control: &Control) -> Result<Vec<u64>> {
    let (words, even, shifter) =
        (index.order_words, index.classes.even, SetShifter::new(index.tiles));
    let room = 64 * index.class_words * words;
    let (mut bits, mut reached) = (clear_words(room), clear_words(room));
    let mut tallies = vec![Tally::default(); index.classes.all.len()];
    let goal = pattern.class(index) as usize;
    reached[goal * words] = 1;
    tallies[goal] = Tally { reached: 1, grew: true };

    let stage = format!("building a table of {} tiles", index.tiles);
    let (mut done, total) = (1, tallies.len() as u64 * index.orders as u64);
    let task_classes = TASK_WORDS / words;
    for distance in 1.. {
        let writes_odd = index.grid.is_odd(pattern.homes) == (distance % 2 == 0);
        let (first_source, first_target) = if writes_odd { (0, even) } else { (even, 0) };
        let (_, bits) = halves(&mut bits, even * words, writes_odd);
        let (sources, reached) = halves(&mut reached, even * words, writes_odd);
        let (source_tallies, tallies) = halves(&mut tallies, even, writes_odd);
        let level =
            Level { index, shifter: &shifter, distance, first_source, sources, source_tallies };
        let task_words = task_classes * words;
        let rows = bits.chunks_mut(task_words).zip(reached.chunks_mut(task_words));
        let tasks: Vec<_> = rows.zip(tallies.chunks_mut(task_classes)).enumerate().collect();
        let run = |(task, ((bits, reached), tallies))| {
            compiled_for(
                simd,
                #[inline(always)]
                || level.advance(first_target + task_classes * task, bits, reached, tallies),
            )
        };
        let found = run_tasks(tasks, run, control)?;
        if found == 0 {
            break;
        }
        done += found;
        control.report(&stage, done, Some(total));
    }
    reached.truncate(index.table_words());
    transpose(index, &bits, &mut reached, simd, control)?;
    Ok(reached)
}
