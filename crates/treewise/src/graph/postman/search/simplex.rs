//! A dual simplex method with bounded variables, steepest-edge pricing and an explicit inverse.
//!
//! The bases of network problems have sparse inverses, so a pivot touches few entries. Row `i` says
//! that its sum equals slack `i`, and the variables are the columns and then the slacks. It works in
//! floating point and proves nothing itself: see [`Simplex::certify`].

use crate::control::Stop;
use crate::graph::budget::Budget;

const FEASIBLE: f64 = 1e-6;
const SMALLEST_PIVOT: f64 = 1e-6;
const COST_NOISE: f64 = 1e-10;
const ROUNDING_NOISE: f64 = 1e-10;
const PIVOTS_PER_CHECK: usize = 500;
/// Keeps every sum of exact prices within an `i128`.
const MAX_PRICE: f64 = (1u128 << 104) as f64;
const NONBASIC: u32 = u32::MAX;

/// Indexes with their coefficients.
pub(super) type Entries = Vec<(u32, i32)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    /// No solution costs less than the cutoff.
    CutOff,
    /// The pivots ran out.
    Unfinished,
}

/// Prices in whole numbers. Any prices at all give a valid bound.
pub(super) struct Certificate {
    pub prices: Vec<i128>,
    pub reduced_costs: Vec<i128>,
    /// No solution costs less.
    pub bound: i128,
}

pub(super) struct Simplex {
    costs: Vec<f64>,
    columns: Vec<Entries>,
    rows: Vec<Entries>,
    /// An upper bound of this size stands for none, on a row.
    ceiling: i32,
    bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    /// That of a slack is the price of its row.
    reduced_costs: Vec<f64>,
    /// The variable at each position, and the position of each variable.
    basis: Vec<u32>,
    positions: Vec<u32>,
    /// By row, then by position.
    inverse: Vec<Vec<f64>>,
    /// The squared norm of the inverse at each position.
    norms: Vec<f64>,
    /// What to add to the prices to show that the rows cannot be met, if they cannot.
    ray: Vec<(u32, f64)>,
    unchecked_pivots: usize,
    /// The inverse at the leaving position, without its zeros.
    leaving_row: Vec<(u32, f64)>,
    /// Its product with each variable in `touched`; 0 for all others.
    rates: Vec<f64>,
    touched: Vec<u32>,
    /// The product of the inverse with the entering variable: whole, and without its zeros.
    effects: Vec<f64>,
    nonzero_effects: Vec<(u32, f64)>,
}

impl Simplex {
    /// Columns from 0 to their `uppers`, and no rows yet.
    pub fn new(costs: Vec<f64>, uppers: impl Iterator<Item = i32>, ceiling: i32) -> Self {
        let count = costs.len();
        let mut simplex = Self {
            reduced_costs: costs.clone(),
            costs,
            columns: vec![Vec::new(); count],
            rows: Vec::new(),
            ceiling,
            bounds: uppers.map(|upper| [0.0, upper.into()]).collect(),
            values: vec![0.0; count],
            basis: Vec::new(),
            positions: vec![NONBASIC; count],
            inverse: Vec::new(),
            norms: Vec::new(),
            ray: Vec::new(),
            unchecked_pivots: 0,
            leaving_row: Vec::new(),
            rates: vec![0.0; count],
            touched: Vec::new(),
            effects: Vec::new(),
            nonzero_effects: Vec::new(),
        };
        simplex.restart();
        simplex
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    fn slack(&self, row: usize) -> usize {
        self.costs.len() + row
    }

    /// Whether `row` has no say in the solution, and so can be replaced.
    pub fn is_loose(&self, row: usize) -> bool {
        self.positions[self.slack(row)] != NONBASIC
    }

    /// Puts a row in place of a loose one, or after the last. Returns the work done.
    pub fn set_row(&mut self, row: usize, entries: Entries, bounds: [i32; 2]) -> usize {
        let slack = self.slack(row);
        if row == self.rows.len() {
            self.inverse.iter_mut().for_each(|column| column.push(0.0));
            self.inverse.push(vec![0.0; row + 1]);
            self.rows.push(Vec::new());
            self.basis.push(slack as u32);
            self.positions.push(row as u32);
            self.bounds.push([0.0; 2]);
            for list in
                [&mut self.values, &mut self.reduced_costs, &mut self.rates, &mut self.norms]
            {
                list.push(0.0);
            }
        }
        for &(column, _) in &self.rows[row] {
            self.columns[column as usize].retain(|&(other, _)| other as usize != row);
        }
        let mut basics = Vec::new();
        for &(column, coefficient) in &entries {
            self.columns[column as usize].push((row as u32, coefficient));
            let position = self.positions[column as usize];
            basics.extend((position != NONBASIC).then_some((position, coefficient)));
        }
        let (position, mut norm) = (self.positions[slack] as usize, 1.0);
        for column in &mut self.inverse {
            column[position] = product(&basics, column);
            norm += column[position] * column[position];
        }
        (self.inverse[row][position], self.norms[position]) = (-1.0, norm);
        self.values[slack] = product(&entries, &self.values);
        (self.bounds[slack], self.rows[row]) = (bounds.map(f64::from), entries);
        self.rows.len() * (2 + basics.len())
    }

    pub fn set_bounds(&mut self, row: usize, bounds: [i32; 2]) {
        let slack = self.slack(row);
        self.bounds[slack] = bounds.map(f64::from);
        let change = self.cheaper_bound(slack) - self.values[slack];
        if !self.is_loose(row) && change != 0.0 {
            self.load_effects(slack);
            self.shift(slack, change);
        }
    }

    fn cheaper_bound(&self, variable: usize) -> f64 {
        self.bounds[variable][usize::from(self.reduced_costs[variable] < -10.0 * COST_NOISE)]
    }

    /// Goes back to the basis of slacks, which is free of rounding errors.
    fn restart(&mut self) {
        let count = self.costs.len();
        self.reduced_costs.fill(0.0);
        self.reduced_costs[..count].copy_from_slice(&self.costs);
        for column in 0..count {
            (self.values[column], self.positions[column]) = (self.cheaper_bound(column), NONBASIC);
        }
        for (row, entries) in self.rows.iter().enumerate() {
            self.values[count + row] = product(entries, &self.values);
            (self.basis[row], self.positions[count + row]) = ((count + row) as u32, row as u32);
            self.inverse[row].fill(0.0);
            (self.inverse[row][row], self.norms[row]) = (-1.0, 1.0);
        }
    }

    fn has_drifted(&self) -> bool {
        let sums = self.rows.iter().map(|entries| product(entries, &self.values));
        !sums
            .zip(&self.values[self.costs.len()..])
            .all(|(sum, slack)| (sum - slack).abs() < FEASIBLE)
    }

    /// Takes at most so many `pivots` from the last basis.
    pub fn solve(
        &mut self,
        cutoff: f64,
        pivots: usize,
        budget: &mut Budget,
    ) -> Result<Status, Stop> {
        if self.unchecked_pivots > PIVOTS_PER_CHECK {
            self.unchecked_pivots = 0;
            if self.has_drifted() {
                self.restart();
            }
        }
        self.ray.clear();
        budget.spend(self.costs.len())?;
        let mut objective: f64 =
            self.costs.iter().zip(&self.values).map(|(cost, x)| cost * x).sum();
        for _ in 0..pivots {
            if objective > cutoff {
                return Ok(Status::CutOff);
            }
            let Some((position, shortfall)) = self.most_violated() else {
                return Ok(Status::Optimal);
            };
            self.load_rates(position);
            let Some(entering) = self.cheapest_entering(shortfall.signum()) else {
                let step = -(2.0 * (cutoff - objective) + 1.0) / shortfall;
                self.ray.extend(self.leaving_row.iter().map(|&(row, rate)| (row, step * rate)));
                return Ok(Status::CutOff);
            };
            objective -= self.reduced_costs[entering] * shortfall / self.rates[entering];
            self.pivot(position, shortfall, entering);
            let updates = self.leaving_row.len() * self.nonzero_effects.len();
            budget.spend(200 + 6 * self.rows.len() + 12 * self.touched.len() + 2 * updates)?;
        }
        Ok(Status::Unfinished)
    }

    /// The position that is furthest outside its bounds, and how much it must rise.
    fn most_violated(&self) -> Option<(usize, f64)> {
        let (mut best, mut best_score) = (None, 0.0);
        for (position, (&variable, &norm)) in self.basis.iter().zip(&self.norms).enumerate() {
            let (value, [low, high]) =
                (self.values[variable as usize], self.bounds[variable as usize]);
            let excess = if low - value > value - high { low - value } else { value - high };
            if (excess > FEASIBLE) & (excess * excess > best_score * norm) {
                best_score = excess * excess / norm;
                best = Some((position, if value < low { excess } else { -excess }));
            }
        }
        best
    }

    fn load_rates(&mut self, position: usize) {
        self.touched.drain(..).for_each(|variable| self.rates[variable as usize] = 0.0);
        self.leaving_row.clear();
        let entries = (0..).zip(&self.inverse).map(|(row, column)| (row, column[position]));
        self.leaving_row.extend(entries.filter(|&(_, rate)| rate != 0.0));
        for &(row, rate) in &self.leaving_row {
            let slack = (self.costs.len() as u32 + row, -1);
            for &(variable, coefficient) in self.rows[row as usize].iter().chain([&slack]) {
                let sum = &mut self.rates[variable as usize];
                if *sum == 0.0 {
                    self.touched.push(variable);
                }
                // Never exactly 0 again, so that the variable is listed once.
                *sum = (*sum + rate * f64::from(coefficient)) + f64::MIN_POSITIVE.sqrt();
            }
        }
    }

    /// Harris's ratio test: of those that move the leaving value in `direction` at about the least
    /// cost, the one with the largest pivot.
    fn cheapest_entering(&self, direction: f64) -> Option<usize> {
        let (mut limit, mut close) = (f64::INFINITY, Vec::new());
        for variable in self.touched.iter().map(|&variable| variable as usize) {
            let [low, high] = self.bounds[variable];
            let free_way = if self.values[variable] == low { 1.0 } else { -1.0 };
            let gain = -self.rates[variable] * free_way * direction;
            let cost = (self.reduced_costs[variable] * free_way).max(0.0);
            let can_move = (low < high) & (self.positions[variable] == NONBASIC);
            if can_move & (gain > SMALLEST_PIVOT) & (cost <= limit * gain) {
                limit = limit.min((cost + COST_NOISE) / gain);
                close.push((variable, gain, cost));
            }
        }
        let within = close.into_iter().filter(|&(_, gain, cost)| cost <= limit * gain);
        within.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(variable, ..)| variable)
    }

    fn load_effects(&mut self, variable: usize) {
        self.effects.clear();
        self.effects.resize(self.rows.len(), 0.0);
        let of_slack = [(variable.wrapping_sub(self.costs.len()) as u32, -1)];
        for &(row, coefficient) in
            self.columns.get(variable).map_or(&of_slack[..], |entries| entries)
        {
            let pairs = self.effects.iter_mut().zip(&self.inverse[row as usize]);
            pairs.for_each(|(effect, entry)| *effect += f64::from(coefficient) * entry);
        }
        self.nonzero_effects.clear();
        let effects = (0..).zip(self.effects.iter().copied());
        self.nonzero_effects.extend(effects.filter(|(_, effect)| effect.abs() > ROUNDING_NOISE));
    }

    /// Changes the nonbasic `variable` whose effects are loaded, and the basic ones with it.
    fn shift(&mut self, variable: usize, change: f64) {
        self.values[variable] += change;
        for &(position, effect) in &self.nonzero_effects {
            self.values[self.basis[position as usize] as usize] -= change * effect;
        }
    }

    fn pivot(&mut self, position: usize, shortfall: f64, entering: usize) {
        let (leaving, pivot) = (self.basis[position] as usize, self.rates[entering]);
        let step = self.reduced_costs[entering] / pivot;
        for &variable in &self.touched {
            self.reduced_costs[variable as usize] -= step * self.rates[variable as usize];
        }
        self.load_effects(entering);
        self.shift(entering, -shortfall / pivot);
        self.values[leaving] = self.bounds[leaving][usize::from(shortfall < 0.0)];

        let mut norm = 0.0;
        for &(row, rate) in &self.leaving_row {
            let (column, factor) = (&mut self.inverse[row as usize], rate / pivot);
            for &(position, effect) in &self.nonzero_effects {
                let old = column[position as usize];
                let new = old - factor * effect;
                let new = if new.abs() < ROUNDING_NOISE { 0.0 } else { new };
                column[position as usize] = new;
                self.norms[position as usize] += new * new - old * old;
            }
            column[position] = factor;
            norm += factor * factor;
        }
        self.norms[position] = norm;
        self.basis[position] = entering as u32;
        (self.positions[entering], self.positions[leaving]) = (position as u32, NONBASIC);
        self.unchecked_pivots += 1;
    }

    /// The prices of this basis under the exact `costs`, which are about `scale` times its own, by
    /// iterative refinement.
    pub fn certify(
        &self,
        costs: &[i128],
        scale: f64,
        budget: &mut Budget,
    ) -> Result<Certificate, Stop> {
        let whole = |price: f64| price.clamp(-MAX_PRICE, MAX_PRICE) as i128;
        let reduced_cost = |variable: usize, prices: &[i128]| match self.columns.get(variable) {
            Some(entries) => entries.iter().fold(costs[variable], |cost, &(row, coefficient)| {
                cost - prices[row as usize] * i128::from(coefficient)
            }),
            None => prices[variable - costs.len()],
        };
        let rough = &self.reduced_costs[costs.len()..];
        let mut prices: Vec<i128> = rough.iter().map(|price| whole(price * scale)).collect();
        for _ in 0..2 {
            let error = |&variable: &u32| reduced_cost(variable as usize, &prices) as f64;
            let errors: Vec<f64> = self.basis.iter().map(error).collect();
            for (price, column) in prices.iter_mut().zip(&self.inverse) {
                *price += whole(dot(column, &errors));
            }
        }
        self.ray.iter().for_each(|&(row, step)| prices[row as usize] += whole(step * scale));
        for (price, bounds) in prices.iter_mut().zip(&self.bounds[costs.len()..]) {
            *price = if bounds[1] == f64::from(self.ceiling) { (*price).max(0) } else { *price };
        }
        let mut reduced_costs: Vec<_> =
            (0..self.bounds.len()).map(|x| reduced_cost(x, &prices)).collect();
        let bound =
            reduced_costs.iter().zip(&self.bounds).try_fold(0i128, |sum, (&cost, bounds)| {
                sum.checked_add(cost.checked_mul((bounds[usize::from(cost < 0)] as i32).into())?)
            });
        reduced_costs.truncate(costs.len());
        budget.spend(self.rows.len().pow(2) + 20 * self.bounds.len())?;
        Ok(Certificate { prices, reduced_costs, bound: bound.unwrap_or(0) })
    }
}

fn product(entries: &[(u32, i32)], values: &[f64]) -> f64 {
    entries
        .iter()
        .map(|&(index, coefficient)| f64::from(coefficient) * values[index as usize])
        .sum()
}

/// Summed in fixed lanes, which is fast and rounds alike on every CPU.
fn dot(first: &[f64], second: &[f64]) -> f64 {
    let mut lanes = [0.0; 8];
    for (first, second) in first.chunks(8).zip(second.chunks(8)) {
        lanes.iter_mut().zip(first.iter().zip(second)).for_each(|(lane, (a, b))| *lane += a * b);
    }
    lanes.iter().sum()
}
