//! Orders and positions the slots of each row of a layered drawing, for few crossings and bends.

use crate::Random;

/// A node, or a place where an edge passes through a row.
#[derive(Default)]
pub struct Slot {
    pub row: usize,
    /// The room that it needs to the left and to the right of its position.
    pub reach: (f64, f64),
    /// The slots that it is joined to, in the row above and in the row below.
    pub joined: [Vec<usize>; 2],
}

const ABOVE: usize = 0;
const BELOW: usize = 1;

/// The slots of each row, left to right.
pub struct Rows<'a> {
    slots: &'a [Slot],
    pub rows: Vec<Vec<usize>>,
    index: Vec<usize>,
}

impl<'a> Rows<'a> {
    /// The best order of several tries; the fewer the slots, the more tries.
    pub fn ordered(slots: &'a [Slot], row_count: usize) -> Self {
        let tries = (0..=(4000 / (slots.len() + 1)).min(20) as u64).map(|seed| {
            // The first try follows the caller's order, and wins ties.
            let mut random = (seed > 0).then(|| Random::new(seed));
            Self::swept(slots, row_count, |slots| random.iter_mut().for_each(|r| r.shuffle(slots)))
        });
        tries.min_by_key(|(crossings, _)| *crossings).expect("there is a first try").1
    }

    /// Starts from depth-first order, which draws a tree without crossings, and keeps the best
    /// of several barycentre sweeps. Also returns its crossings.
    fn swept(
        slots: &'a [Slot],
        row_count: usize,
        mut mix: impl FnMut(&mut [usize]),
    ) -> (usize, Self) {
        let mut this = Self { slots, rows: vec![vec![]; row_count], index: vec![0; slots.len()] };
        let mut seen = vec![false; slots.len()];
        let mut stack: Vec<_> = (0..slots.len()).rev().collect();
        mix(&mut stack);
        stack.sort_by_key(|&slot| std::cmp::Reverse(slots[slot].row));
        while let Some(slot) = stack.pop() {
            if !std::mem::replace(&mut seen[slot], true) {
                this.index[slot] = this.rows[slots[slot].row].len();
                this.rows[slots[slot].row].push(slot);
                let known = stack.len();
                stack.extend(slots[slot].joined.iter().flat_map(|side| side.iter().rev()));
                mix(&mut stack[known..]);
            }
        }
        let mut best = (this.crossings(), this.rows.clone());
        for sweep in 0..24 {
            if best.0 == 0 {
                break;
            }
            for step in 0..row_count {
                let side = sweep % 2;
                this.sort(if side == ABOVE { step } else { row_count - 1 - step }, side);
            }
            (0..row_count).for_each(|row| this.swap_neighbours(row, sweep % 4 >= 2));
            let crossings = this.crossings();
            if crossings < best.0 {
                best = (crossings, this.rows.clone());
            }
        }
        this.rows = best.1;
        (best.0, this)
    }

    /// Sorts a row by the mean place of each slot's partners on one side. Slots without any stay.
    fn sort(&mut self, row: usize, side: usize) {
        let partners = |slot: usize| &self.slots[slot].joined[side];
        let mean = |slot: usize| {
            let sum: usize = partners(slot).iter().map(|&partner| self.index[partner]).sum();
            sum as f64 / partners(slot).len() as f64
        };
        let mut moving = self.rows[row].clone();
        moving.retain(|&slot| !partners(slot).is_empty());
        let places: Vec<_> = moving.iter().map(|&slot| self.index[slot]).collect();
        moving.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
        for (place, slot) in places.into_iter().zip(moving) {
            (self.rows[row][place], self.index[slot]) = (slot, place);
        }
    }

    fn swap_neighbours(&mut self, row: usize, on_ties: bool) {
        for place in 1..self.rows[row].len() {
            let (a, b) = (self.rows[row][place - 1], self.rows[row][place]);
            let cost = |a, b| self.crossed(a, b, ABOVE) + self.crossed(a, b, BELOW);
            let (now, swapped) = (cost(a, b), cost(b, a));
            if swapped < now || (on_ties && swapped == now && now > 0) {
                self.rows[row].swap(place - 1, place);
                self.index.swap(a, b);
            }
        }
    }

    /// How many links of `left` cross links of `right` on one side.
    fn crossed(&self, left: usize, right: usize, side: usize) -> usize {
        let ends = |slot: usize| self.slots[slot].joined[side].iter().map(|&end| self.index[end]);
        ends(left).map(|end| ends(right).filter(|&other| other < end).count()).sum()
    }

    fn crossings(&self) -> usize {
        let mut total = 0;
        for row in &self.rows {
            let mut earlier_ends: Vec<usize> = vec![];
            for &slot in row {
                let ends = self.slots[slot].joined[BELOW].iter().map(|&end| self.index[end]);
                let after = |end| earlier_ends.len() - earlier_ends.partition_point(|&e| e <= end);
                total += ends.clone().map(after).sum::<usize>();
                for end in ends {
                    earlier_ends.insert(earlier_ends.partition_point(|&e| e <= end), end);
                }
            }
        }
        total
    }

    /// The x of each slot: near the mean of its partners, as far as its row leaves room.
    pub fn positions(&self) -> Vec<f64> {
        let mut x = vec![0.0; self.slots.len()];
        for _ in 0..120 {
            self.rows.iter().chain(self.rows.iter().rev()).for_each(|row| self.settle(row, &mut x));
        }
        x
    }

    /// Least squares under the row's order and spacing, by pooling adjacent violators.
    fn settle(&self, row: &[usize], x: &mut [f64]) {
        // Runs of slots that touch: their weighted sum of wishes, weight and length.
        let mut runs: Vec<(f64, f64, usize)> = vec![];
        let mut packed_width = 0.0;
        for &slot in row {
            let Slot { reach, joined, .. } = &self.slots[slot];
            let packed = packed_width + reach.0;
            packed_width = packed + reach.1;
            // A slight pull to the middle keeps separate components together.
            let weight = (joined[ABOVE].len() + joined[BELOW].len()) as f64 + 1e-4;
            let pull: f64 = joined.iter().flatten().map(|&partner| x[partner]).sum();
            let mut run = (pull - packed * weight, weight, 1);
            while let Some(last) = runs.pop_if(|last| last.0 / last.1 > run.0 / run.1) {
                run = (run.0 + last.0, run.1 + last.1, run.2 + last.2);
            }
            runs.push(run);
            x[slot] = packed;
        }
        let shifts = runs.iter().flat_map(|run| std::iter::repeat_n(run.0 / run.1, run.2));
        row.iter().zip(shifts).for_each(|(&slot, shift)| x[slot] += shift);
    }
}
