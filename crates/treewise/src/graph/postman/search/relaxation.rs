//! The linear relaxation of a window.
//!
//! Each link has three columns: its spare passes forward, those backward, and whether its required
//! pass is turned round. The first rows balance the nodes, and the others are cuts or branches. Where
//! directions do not matter there is only the first column, and no row for balance.

use super::Map;
use super::separate::{Cut, violated_cuts};
use super::simplex::{Certificate, Entries, Simplex, Status};
use super::window::Window;
use crate::Random;
use crate::control::Stop;
use crate::graph::Node;
use crate::graph::budget::Budget;
use crate::graph::postman::problem::Passes;

/// The most rows. The inverse then takes 128 MiB.
pub(super) const MAX_ROWS: usize = 4096;
/// How much each of a link's columns carries along it.
const FLOWS: [i32; 3] = [1, -1, -2];
/// Costs are perturbed by this share, so that ties do not stall the simplex method.
const PERTURBATION: f64 = 1e-7;
/// After so many rounds of separation that do not need it, a row can be replaced.
const PATIENCE: u8 = 3;

/// What a row stands for.
pub(super) enum Row {
    Balance,
    Cut(Cut),
    /// The number of spare passes of a link or, numbered after the links, at a node.
    Count(usize),
}

pub(super) struct Relaxation<'a> {
    map: &'a Map<'a>,
    pub window: Window,
    /// The exact cost of each column.
    costs: Vec<i128>,
    simplex: Simplex,
    /// Each with the number of rounds that have not needed it.
    pub rows: Vec<(Row, u8)>,
    /// The row of each [`Row::Count`], if it has one, and its bounds if it has any.
    counts: Vec<(Option<usize>, Option<[i32; 2]>)>,
    replaceable: Vec<usize>,
    /// The spare passes of each link in the last solution.
    pub passes: Vec<f64>,
}

impl<'a> Relaxation<'a> {
    /// `costs` gives those of a link's columns. The simplex method starts from the directions of `near`.
    pub fn new(
        map: &'a Map,
        window: Window,
        costs: impl Fn(usize) -> [i128; 3],
        near: &[Passes],
    ) -> Self {
        let (width, mut random) = (map.columns_per_link(), Random::new(window.links.len() as u64));
        let (mut exact, mut rough, mut uppers) = (Vec::new(), Vec::new(), Vec::new());
        for link in window.links.iter().map(|&link| link as usize) {
            for (column, cost) in costs(link).into_iter().enumerate().take(width) {
                let noise =
                    PERTURBATION * (1.0 + random.below(1 << 20) as f64 / f64::from(1 << 20));
                let cost_now = cost as f64 / map.scale;
                rough.push(match column {
                    2 => cost_now + if near[link][0] == 0 { -noise } else { noise },
                    _ => cost_now.max(0.0) + noise,
                });
                exact.push(cost);
                uppers.push(map.uppers(link)[column]);
            }
        }
        let mut relaxation = Self {
            map,
            costs: exact,
            simplex: Simplex::new(rough, uppers.into_iter(), map.ceiling),
            rows: Vec::new(),
            counts: vec![(None, None); window.links.len() + window.nodes.len()],
            replaceable: Vec::new(),
            passes: vec![0.0; window.links.len()],
            window,
        };
        for node in (0..relaxation.window.nodes.len()).filter(|_| map.is_oriented) {
            let (graph, excess) = (&relaxation.window.graph, relaxation.window.excesses[node]);
            let entries = graph.arcs(node as Node).flat_map(|(link, _)| {
                let sign = if graph.ends()[link as usize][0] == node as Node { 1 } else { -1 };
                relaxation.entries(link, FLOWS.map(|flow| sign * flow))
            });
            relaxation.add_row(Row::Balance, entries.collect(), [excess; 2]);
        }
        for node in 0..relaxation.window.nodes.len() {
            if relaxation.window.excesses[node] % 2 != 0 {
                relaxation.add_cut(Cut { nodes: vec![node as Node], demand: 1 });
            }
        }
        relaxation
    }

    /// The columns of `link` that can be used, with their `coefficients`.
    fn entries(
        &self,
        link: u32,
        coefficients: [i32; 3],
    ) -> impl Iterator<Item = (u32, i32)> + use<> {
        let uppers = self.map.uppers(self.window.links[link as usize] as usize);
        let columns = (link * self.map.columns_per_link() as u32..).zip(coefficients).zip(uppers);
        columns
            .filter(|&((_, coefficient), upper)| coefficient != 0 && upper > 0)
            .map(|(entry, _)| entry)
    }

    /// The spare passes across the border of `nodes`.
    fn border(&self, nodes: &[Node]) -> Entries {
        let mut is_inside = vec![false; self.window.graph.node_count()];
        nodes.iter().for_each(|&node| is_inside[node as usize] = true);
        let arcs = nodes.iter().flat_map(|&node| self.window.graph.arcs(node));
        let leaving = arcs.filter(|&(_, to)| !is_inside[to as usize]);
        leaving.flat_map(|(link, _)| self.entries(link, [1, 1, 0])).collect()
    }

    /// Returns the row, and the work done.
    fn add_row(&mut self, kind: Row, entries: Entries, bounds: [i32; 2]) -> (usize, usize) {
        let row = self.replaceable.pop().unwrap_or(self.rows.len());
        if row == self.rows.len() {
            self.rows.push((kind, 0));
        } else if let (Row::Count(count), _) = std::mem::replace(&mut self.rows[row], (kind, 0)) {
            self.counts[count].0 = None;
        }
        (row, self.simplex.set_row(row, entries, bounds))
    }

    /// Returns the work done.
    pub fn add_cut(&mut self, cut: Cut) -> usize {
        let (entries, bounds) = (self.border(&cut.nodes), [cut.demand, self.map.ceiling]);
        self.add_row(Row::Cut(cut), entries, bounds).1
    }

    fn find_replaceable(&mut self) {
        self.replaceable.clear();
        for (row, (kind, idle)) in self.rows.iter_mut().enumerate() {
            let is_needed = match kind {
                Row::Balance => true,
                Row::Cut(_) => false,
                Row::Count(count) => self.counts[*count].1.is_some(),
            };
            *idle =
                if is_needed || !self.simplex.is_loose(row) { 0 } else { idle.saturating_add(1) };
            self.replaceable.extend((*idle > PATIENCE).then_some(row));
        }
    }

    /// Bounds a [`Row::Count`], or frees it.
    pub fn bound(&mut self, count: usize, bounds: Option<[i32; 2]>) {
        let (row, _) = self.counts[count];
        let limits = bounds.unwrap_or([0, self.map.ceiling]);
        let row = row.unwrap_or_else(|| {
            let entries = match count.checked_sub(self.window.links.len()) {
                Some(node) => self.border(&[node as Node]),
                None => self.entries(count as u32, [1, 1, 0]).collect(),
            };
            self.add_row(Row::Count(count), entries, limits).0
        });
        self.replaceable.retain(|&other| other != row);
        self.simplex.set_bounds(row, limits);
        self.counts[count] = (Some(row), bounds);
    }

    /// Pivots for a while. It stops early if no solution costs less than `cutoff`.
    pub fn solve(&mut self, cutoff: i128, budget: &mut Budget) -> Result<Status, Stop> {
        self.replaceable.clear();
        budget.control.check_memory(size_of::<f64>() * self.simplex.row_count().pow(2))?;
        let margin = 8.0 * PERTURBATION * self.costs.len() as f64;
        let status = self.simplex.solve(cutoff as f64 / self.map.scale + margin, 256, budget)?;
        let columns = self.simplex.values.chunks(self.map.columns_per_link());
        for (passes, columns) in self.passes.iter_mut().zip(columns) {
            *passes = columns.iter().take(2).sum();
        }
        Ok(status)
    }

    /// Adds cuts that the last solution violates, as far as there is room. Returns how many it found.
    pub fn separate(&mut self, budget: &mut Budget) -> Result<usize, Stop> {
        self.find_replaceable();
        let (cuts, work) = violated_cuts(&self.window, &self.passes);
        budget.spend(work)?;
        let (found, room) =
            (cuts.len(), self.replaceable.len() + MAX_ROWS.saturating_sub(self.rows.len()));
        cuts.into_iter().take(room).try_for_each(|cut| budget.spend(self.add_cut(cut)))?;
        Ok(found)
    }

    /// About what the last solution costs.
    pub fn objective(&self) -> i128 {
        let lengths = self.window.links.iter().map(|&link| self.map.lengths[link as usize]);
        (lengths.zip(&self.passes).map(|(length, passes)| length * passes).sum::<f64>()
            * self.map.scale) as i128
    }

    pub fn certify(&self, budget: &mut Budget) -> Result<Certificate, Stop> {
        self.simplex.certify(&self.costs, self.map.scale, budget)
    }

    /// The last solution, rounded, if that gives each node the balance or parity that it needs.
    pub fn rounded(&self) -> Option<Vec<Passes>> {
        let (mut excesses, mut passes) = (self.window.excesses.clone(), Vec::new());
        let columns = self.simplex.values.chunks(self.map.columns_per_link());
        for ((&link, ends), columns) in
            self.window.links.iter().zip(self.window.graph.ends()).zip(columns)
        {
            let [on, back, turned] =
                [0, 1, 2].map(|x| columns.get(x).map_or(0, |x| x.round() as i32));
            excesses[ends[0] as usize] -= on - back - 2 * turned;
            excesses[ends[1] as usize] += on - back - 2 * turned;
            let required = i32::from(self.map.problem.links[link as usize].required);
            passes.push([(required - turned + on) as u32, (turned + back) as u32]);
        }
        let is_even =
            |excess: &i32| if self.map.is_oriented { *excess == 0 } else { excess % 2 == 0 };
        excesses.iter().all(is_even).then_some(passes)
    }
}
