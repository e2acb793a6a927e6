//! One step of the dual simplex method.

use super::dense::{add_multiple, dot, dot_then_add};
use super::{Basic, COST_NOISE, FEASIBLE, NONE, Row, Simplex};
use crate::graph::Edge;
use crate::simd::Simd;

const SMALLEST_PIVOT: f64 = 1e-6;
const ROUNDING_NOISE: f64 = 1e-11;

/// What a pivot moves to a bound.
#[derive(Clone, Copy)]
pub(super) enum Leaving {
    Basic(usize),
    Loose(usize),
}

/// What a pivot moves off its bound.
#[derive(Clone, Copy)]
pub(super) enum Entering {
    Edge(Edge),
    Tight(usize),
}

impl Simplex {
    /// What is furthest outside its bounds, and how much it must rise.
    pub(super) fn most_violated(&self) -> Option<(Leaving, f64)> {
        let basics = self.basics.iter().enumerate().map(|(index, basic)| {
            let share = self.shares[basic.edge as usize];
            let [low, high] = self.bounds[basic.edge as usize].map(f64::from);
            (Leaving::Basic(index), share.max(low).min(high) - share, basic.steepness)
        });
        let rows = self.loose.iter().enumerate();
        let rows = rows
            .map(|(index, row)| (Leaving::Loose(index), (-row.surplus).max(0.0), row.steepness));
        let (mut best, mut best_score) = (None, 0.0);
        basics.chain(rows).for_each(|(leaving, shortfall, steepness)| {
            if shortfall * shortfall > best_score * steepness && shortfall.abs() > FEASIBLE {
                (best, best_score) =
                    (Some((leaving, shortfall)), shortfall * shortfall / steepness);
            }
        });
        best
    }

    /// Sets `by_row` for the sum of the shares of `edges`.
    pub(super) fn load_row_of(&mut self, edges: &[Edge]) {
        self.by_row.clear();
        self.by_row.resize(self.tight.len(), 0.0);
        for basic in
            edges.iter().filter_map(|&edge| self.basics.get(self.slots[edge as usize] as usize))
        {
            add_multiple(&mut self.by_row, 1.0, &basic.inverse);
        }
    }

    /// Sets `by_row` and `by_edge`.
    pub(super) fn load_leaving(&mut self, leaving: Leaving) {
        self.touched.drain(..).for_each(|edge| self.by_edge[edge as usize] = 0.0);
        let edges = match leaving {
            Leaving::Basic(index) => [self.basics[index].edge].into(),
            Leaving::Loose(index) => self.loose[index].edges.clone(),
        };
        self.load_row_of(&edges);
        let mut add = |edges: &[Edge], amount: f64| {
            for &edge in edges {
                let sum = &mut self.by_edge[edge as usize];
                if *sum == 0.0 {
                    self.touched.push(edge);
                }
                // Never exactly 0 again, so that the edge is listed once.
                *sum = (*sum + amount) + f64::MIN_POSITIVE.sqrt();
            }
        };
        add(&edges, 1.0);
        for (row, rate) in self.tight.iter().zip(&mut self.by_row) {
            if rate.abs() < ROUNDING_NOISE {
                *rate = 0.0;
            } else {
                add(&row.edges, -*rate);
            }
        }
        self.touched.retain(|&edge| {
            let sum = &mut self.by_edge[edge as usize];
            let counts = sum.abs() > ROUNDING_NOISE && self.slots[edge as usize] == NONE;
            *sum = if counts { *sum } else { 0.0 };
            counts
        });
    }

    /// Harris's ratio test: of those that move the leaving value in `direction` at about the least
    /// cost, the one with the largest pivot.
    pub(super) fn cheapest_entering(&self, direction: f64) -> Option<(Entering, f64)> {
        let rows = self.by_row.iter().zip(&self.prices).enumerate();
        let rows = rows.map(|(index, (&rate, &price))| (Entering::Tight(index), rate, price, 1.0));
        let edges = self.touched.iter().map(|&edge| {
            let (index, [low, high]) = (edge as usize, self.bounds[edge as usize]);
            let free_way = f64::from(high - low) * (1.0 - 2.0 * self.shares[index]);
            (Entering::Edge(edge), self.by_edge[index], self.reduced_costs[index], free_way)
        });
        let (mut limit, mut close) = (f64::INFINITY, Vec::new());
        rows.chain(edges).for_each(|(entering, rate, cost, way)| {
            let (gain, cost) = (rate * way * direction, (cost * way).max(0.0));
            if (gain > SMALLEST_PIVOT) & (cost <= limit * gain) {
                limit = limit.min((cost + COST_NOISE) / gain);
                close.push((entering, rate, cost));
            }
        });
        close.retain(|&(_, rate, cost)| cost <= limit * rate.abs());
        let best = close.into_iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        best.map(|(entering, rate, _)| (entering, rate))
    }

    /// Exchanges the two, and returns the work done.
    pub(super) fn pivot(
        &mut self,
        leaving: Leaving,
        shortfall: f64,
        entering: Entering,
        pivot: f64,
    ) -> usize {
        let cost = match entering {
            Entering::Edge(edge) => self.reduced_costs[edge as usize],
            Entering::Tight(index) => self.prices[index],
        };
        let price = (cost / pivot * shortfall.signum()).max(0.0) * shortfall.signum();
        self.objective += price * shortfall;
        add_multiple(&mut self.prices, -price, &self.by_row);
        for &edge in &self.touched {
            self.reduced_costs[edge as usize] -= price * self.by_edge[edge as usize];
        }
        let leaves_row = matches!(leaving, Leaving::Loose(_));
        let steepness = dot(&self.by_row, &self.by_row) + f64::from(leaves_row);
        let work = self.eliminate(entering, pivot, leaves_row);
        self.move_values(entering, pivot, shortfall, steepness);

        let steepness = steepness / (pivot * pivot);
        match leaving {
            Leaving::Basic(index) => {
                let edge = self.basics.swap_remove(index).edge as usize;
                if let Some(moved) = self.basics.get(index) {
                    self.slots[moved.edge as usize] = index as u32;
                }
                self.slots[edge] = NONE;
                self.shares[edge] = self.shares[edge].round();
                self.reduced_costs[edge] = price;
            }
            Leaving::Loose(index) => {
                self.tight.push(self.loose.swap_remove(index));
                self.prices.push(price);
                self.by_row.push(-1.0);
            }
        }
        match entering {
            Entering::Edge(edge) => {
                self.slots[edge as usize] = self.basics.len() as u32;
                let inverse = self.by_row.iter().map(|rate| -rate / pivot).collect();
                self.basics.push(Basic { edge, steepness, inverse });
            }
            Entering::Tight(index) => {
                self.prices.swap_remove(index);
                let row = self.tight.swap_remove(index);
                self.loose.push(Row { surplus: shortfall / pivot, steepness, idle: 0, ..row });
            }
        }
        work + 40 * self.tight.len() + 5 * self.touched.len() + 2 * self.loose_entries
    }

    /// Updates the inverse and notes the `effects`. Returns the work done.
    fn eliminate(&mut self, entering: Entering, pivot: f64, leaves_row: bool) -> usize {
        let (sign, columns) = match entering {
            Entering::Tight(index) => (1.0, vec![index]),
            Entering::Edge(edge) => {
                let mut columns = Vec::new();
                for (index, row) in self.tight.iter().enumerate() {
                    columns.extend(row.edges.iter().filter(|&&other| other == edge).map(|_| index));
                }
                (-1.0, columns)
            }
        };
        let rates = self.by_row.iter().copied().enumerate();
        let sparse: Vec<(usize, f64)> = rates.filter(|&(_, rate)| rate != 0.0).collect();
        let (is_sparse, simd) = (sparse.len() * 6 < self.by_row.len(), Simd::active());
        for Basic { edge, inverse, .. } in &mut self.basics {
            let effect = sign * columns.iter().map(|&column| inverse[column]).sum::<f64>();
            let effect = if effect.abs() < ROUNDING_NOISE { 0.0 } else { effect };
            let factor = effect / pivot;
            let product = if is_sparse {
                let update = |&(column, rate): &(usize, f64)| {
                    let entry = inverse[column];
                    inverse[column] -= factor * rate;
                    entry * rate
                };
                sparse.iter().map(update).sum()
            } else {
                dot_then_add(simd, inverse, -factor, &self.by_row)
            };
            self.effects[*edge as usize] = [effect, product];
            if leaves_row {
                inverse.push(factor);
            }
            if let Entering::Tight(index) = entering {
                inverse.swap_remove(index);
            }
        }
        self.basics.len() * if is_sparse { 2 * sparse.len() } else { self.by_row.len() / 2 }
    }

    /// Moves all shares and surpluses until the leaving value is at its bound.
    fn move_values(&mut self, entering: Entering, pivot: f64, shortfall: f64, steepness: f64) {
        let update = |value: &mut f64, own: &mut f64, [effect, product]: [f64; 2]| {
            let factor = effect / pivot;
            *value += factor * shortfall;
            *own = (*own + factor * (factor * steepness - 2.0 * product)).max(1e-4);
        };
        if let Entering::Edge(edge) = entering {
            self.effects[edge as usize] = [1.0, 0.0];
            self.shares[edge as usize] += shortfall / pivot;
        }
        for row in &mut self.loose {
            let effects = row.edges.iter().map(|&edge| self.effects[edge as usize]);
            let sum =
                effects.fold([0.0; 2], |sum, effect| [sum[0] + effect[0], sum[1] + effect[1]]);
            update(&mut row.surplus, &mut row.steepness, sum);
        }
        for basic in &mut self.basics {
            let effects = std::mem::take(&mut self.effects[basic.edge as usize]);
            update(&mut self.shares[basic.edge as usize], &mut basic.steepness, effects);
        }
        if let Entering::Edge(edge) = entering {
            self.effects[edge as usize] = [0.0; 2];
        }
    }
}
