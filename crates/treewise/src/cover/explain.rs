//! The steps of a search: its matrix, its choices and its tree.

use std::fmt::Debug;

use super::engine::Sparse;
use super::problem::DebugNames;
use super::{Names, Obstacle, Problem, Search, Step};
use crate::control::Stop;
use crate::picture::{Explanation, Figure, Graph, Item, Mark, Scene, Table, limits};
use crate::{Control, Error, Result};

/// The choices that are drawn.
const DRAWN_CHOICES: u64 = 200;
/// The choices before the tally is broken off, which take about a second at most.
const MAX_CHOICES: u64 = 100_000;
/// A matrix with more options or items than this is not drawn.
const MAX_DRAWN: [usize; 2] = [64, 48];
/// The options that a caption names.
const NAMED_OPTIONS: usize = 8;

const PSEUDOCODE: [&str; 8] = [
    "search():",
    "  if every item is covered: a solution",
    "  pick an item with the fewest options",
    "  if it has none: a dead end",
    "  for each of its options:",
    "    choose it, and remove all that clash",
    "    search()",
    "    take it back",
];

/// What an explanation gives as the answer.
#[derive(Clone, Copy, Debug)]
pub enum Asked<'a> {
    /// The solutions, up to this limit.
    Solutions(Option<u64>),
    /// These lines, after the steps up to this limit.
    Given(Option<u64>, &'a [String]),
}

impl<I: Debug, L: Debug, C: Debug> Problem<I, L, C> {
    /// The steps of `search`, which is of this problem, up to `limit` solutions. It draws the start
    /// of a long search.
    ///
    /// # Errors
    /// If the budget runs out first.
    ///
    /// # Panics
    /// If `search` is of another problem.
    pub fn explain(
        &self,
        search: &Search,
        limit: Option<u64>,
        control: &Control,
    ) -> Result<Explanation> {
        search.explain(&DebugNames(self), Asked::Solutions(limit), control)
    }
}

impl Search {
    /// As [`Problem::explain`], with these `names`.
    ///
    /// # Errors
    /// As there.
    #[doc(hidden)]
    pub fn explain(
        &self,
        names: &dyn Names,
        asked: Asked,
        control: &Control,
    ) -> Result<Explanation> {
        let (Asked::Solutions(limit) | Asked::Given(limit, _)) = asked;
        let (mut steps, mut totals) = (Vec::new(), [0; 3]);
        let observer = &mut |step: Step| {
            match step {
                Step::Choose { .. } => totals[0] += 1,
                Step::DeadEnd { .. } => totals[1] += 1,
                Step::Solution => totals[2] += 1,
                Step::Branch { .. } => {}
            }
            if totals[0] <= DRAWN_CHOICES {
                steps.push(step);
            }
        };
        let finished = match self.observe(limit, observer, &control.capped(MAX_CHOICES)) {
            Err(Error::GaveUp(Stop::Nodes)) => false,
            outcome => outcome.map(|_| true)?,
        };

        let mut replay = Replay::new(self, names, &steps);
        steps.iter().for_each(|step| replay.show(step));
        let (is_drawn, mut explanation) = (replay.is_drawn, replay.finish());
        for (counter, total) in COUNTERS.into_iter().zip(totals) {
            explanation.set_count(counter, total);
        }
        let notes = [
            (totals[0] > DRAWN_CHOICES)
                .then(|| format!("The steps and the tree show the first {DRAWN_CHOICES} choices.")),
            (!is_drawn).then(|| "The matrix is too large to draw.".into()),
            (!finished).then(|| "The figures are those of a search that was broken off.".into()),
        ];
        explanation.notes.extend(notes.into_iter().flatten());
        let answer = self.answer(names, asked, control)?;
        let summary = match asked {
            Asked::Solutions(_) if answer.is_empty() && limit != Some(0) => {
                let obstacle = self.obstacle().unwrap_or(Obstacle::Exhausted);
                let sentence = format!("impossible: {}", obstacle.worded(names));
                explanation.add_answer([&sentence]);
                format!("It is {sentence}.")
            }
            _ if !finished => format!("Solutions found so far: {}", totals[2]),
            _ => format!("Solutions found: {}", totals[2]),
        };
        explanation.summary.push(summary);
        explanation.add_answer(answer);
        Ok(explanation)
    }

    /// The lines of the answer, up to a little more than an explanation holds.
    fn answer(&self, names: &dyn Names, asked: Asked, control: &Control) -> Result<Vec<String>> {
        let mut solutions = match asked {
            Asked::Given(_, lines) => return Ok(lines.into()),
            Asked::Solutions(Some(limit)) => self.solutions().limit(limit),
            Asked::Solutions(None) => self.solutions(),
        };
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while bytes <= limits::ANSWER_BYTES
            && let Some(options) = solutions.next_within(control)?
        {
            let line = Vec::from_iter(options.into_iter().map(|at| names.option(at))).join(" ");
            bytes += line.len() + 1;
            lines.push(line);
        }
        Ok(lines)
    }
}

const COUNTERS: [&str; 3] = ["options tried", "dead ends", "solutions"];

/// Goes through recorded steps, uncovering a tree that already has all of its nodes.
struct Replay<'a> {
    search: &'a Search,
    names: &'a dyn Names,
    is_drawn: bool,
    sparse: Sparse,
    explanation: Explanation,
    tree: Graph,
    /// The nodes from the root to the latest choice.
    path: Vec<usize>,
    uncovered: usize,
    first_solution: Option<Scene>,
}

/// What a step is about.
#[derive(Clone, Copy)]
enum Focus<'a> {
    Nothing,
    Item(usize, &'a [usize]),
    Latest,
    DeadEnd(usize),
}

impl<'a> Replay<'a> {
    fn new(search: &'a Search, names: &'a dyn Names, steps: &[Step]) -> Self {
        let (mut tree, matrix) = (Graph::forest(), &search.matrix);
        let mut path = vec![tree.add_node("start")];
        for step in steps {
            if let &Step::Choose { depth, option } = step {
                path.truncate(depth - search.forced.len() + 1);
                let node = Item::new(names.option(option)).mark(Mark::Hidden);
                path.push(tree.add_child(path[path.len() - 1], "", node));
            }
        }
        let mut explanation =
            Explanation::new("Exact cover by Algorithm X").with_pseudocode(&PSEUDOCODE);
        explanation.legend = [
            (Mark::Active, "this step"),
            (Mark::Waiting, "to try, or chosen for now"),
            (Mark::Chosen, "chosen"),
            (Mark::Done, "covered, or taken back"),
            (Mark::Unvisited, "removed: it clashes with a chosen option"),
            (Mark::Rejected, "dead end"),
        ]
        .map(|(mark, meaning)| (mark, meaning.into()))
        .into();
        COUNTERS.into_iter().for_each(|counter| _ = explanation.count(counter, 0));
        let is_drawn = matrix.options() <= MAX_DRAWN[0] && matrix.items() <= MAX_DRAWN[1];
        let mut sparse = Sparse::new(search.view());
        let _ = super::start::root(search.view(), &mut sparse, &search.forced);
        let mut replay = Self {
            search,
            names,
            is_drawn,
            sparse,
            explanation,
            tree,
            path: vec![0],
            uncovered: 0,
            first_solution: None,
        };
        let (primary, options) = (matrix.primary(), matrix.options());
        let mut caption =
            format!("Cover each primary item exactly once. Items: {primary}. Options: {options}.");
        if !search.forced.is_empty() {
            caption += &format!(
                " Forced: {}.",
                replay.listed(search.forced.iter().map(|&at| at as usize))
            );
        }
        replay.record(1, caption, Focus::Nothing);
        replay
    }

    fn show(&mut self, step: &Step) {
        let names = self.names;
        match *step {
            Step::Branch { item, ref options } => {
                let (name, listed) = (names.item(item), self.listed(options.iter().copied()));
                let caption = match options.len() {
                    1 => format!("Item {name} has only one option left: {listed}."),
                    count => format!("Item {name} has the fewest options, {count}: {listed}."),
                };
                self.record(3, caption, Focus::Item(item, options));
            }
            Step::Choose { depth, option } => {
                let view = self.search.view();
                if depth < self.sparse.chosen().len() {
                    let lifted = self
                        .listed(self.sparse.chosen()[depth..].iter().rev().map(|&at| at as usize));
                    self.sparse.undo_to(view, depth);
                    for node in self.path.split_off(depth - self.search.forced.len() + 1) {
                        self.mark(node, Mark::Done);
                    }
                    self.record(8, format!("Take back {lifted}."), Focus::Nothing);
                }
                let before = self.sparse.live_count();
                self.sparse.push(view, option as u32);
                let removed = before - self.sparse.live_count() - 1;
                self.mark(self.path[self.path.len() - 1], Mark::Waiting);
                self.uncovered += 1;
                self.path.push(self.uncovered);
                self.mark(self.uncovered, Mark::Active);
                self.explanation.count(COUNTERS[0], 1);
                let caption = format!(
                    "Choose {}. Options that clash with it: {removed}.",
                    names.option(option)
                );
                self.record(6, caption, Focus::Latest);
            }
            Step::DeadEnd { item } => {
                self.mark(self.uncovered, Mark::Rejected);
                self.explanation.count(COUNTERS[1], 1);
                let caption = format!("Item {} has no option left: a dead end.", names.item(item));
                self.record(4, caption, Focus::DeadEnd(item));
            }
            Step::Solution => {
                self.path.clone().into_iter().for_each(|node| self.mark(node, Mark::Chosen));
                self.explanation.count(COUNTERS[2], 1);
                self.record(2, "Every primary item is covered: a solution.".into(), Focus::Nothing);
                if self.first_solution.is_none() {
                    self.first_solution =
                        Some(Scene::new().with("First solution", self.state(Focus::Nothing)));
                }
            }
        }
    }

    fn finish(mut self) -> Explanation {
        self.path.clone().into_iter().for_each(|node| self.mark(node, Mark::Done));
        self.sparse.undo_to(self.search.view(), self.search.forced.len());
        let unsolved = || Scene::new().with("The problem", self.state(Focus::Nothing));
        let still = self.first_solution.clone().unwrap_or_else(unsolved);
        self.explanation.still = Some(still.below(TREE_TITLE, self.tree));
        self.explanation
    }

    /// Marks a node of the tree and the edge to it, unless its fate is known.
    fn mark(&mut self, node: usize, mark: Mark) {
        if node > 0 && !matches!(self.tree.nodes[node].mark, Mark::Chosen | Mark::Rejected) {
            (self.tree.nodes[node].mark, self.tree.edges[node - 1].mark) = (mark, mark);
        }
    }

    fn listed(&self, options: impl ExactSizeIterator<Item = usize>) -> String {
        let more = if options.len() > NAMED_OPTIONS { ", …" } else { "" };
        Vec::from_iter(options.take(NAMED_OPTIONS).map(|at| self.names.option(at))).join(", ")
            + more
    }

    fn record(&mut self, line: usize, caption: String, focus: Focus<'_>) {
        let title = if self.is_drawn { "Options and their items" } else { "Chosen options" };
        let scene = Scene::new().with(title, self.state(focus));
        self.explanation.line(line).record(caption, &scene.backdrop(TREE_TITLE, self.tree.clone()));
    }

    /// The matrix, or else the latest of the chosen options.
    fn state(&self, focus: Focus<'_>) -> Figure {
        let (matrix, names, chosen) = (&self.search.matrix, self.names, self.sparse.chosen());
        let mark = |option: usize| match focus {
            Focus::Latest if chosen.last() == Some(&(option as u32)) => Mark::Active,
            Focus::Item(_, options) if options.contains(&option) => Mark::Waiting,
            _ if self.sparse.is_live(option as u32) => Mark::Plain,
            _ if chosen.contains(&(option as u32)) => Mark::Chosen,
            _ => Mark::Unvisited,
        };
        if !self.is_drawn {
            let latest =
                chosen[chosen.len().saturating_sub(MAX_DRAWN[0])..].iter().map(|&at| at as usize);
            return Figure::sequence(latest.map(|at| Item::new(names.option(at)).mark(mark(at))));
        }
        let header = (0..matrix.items()).map(|item| names.item(item));
        let mut table = Table::new(std::iter::once("option".into()).chain(header));
        table.text_columns = (0..=matrix.items()).collect();
        for option in 0..matrix.options() {
            let mut cells = vec![Item::new("·").mark(mark(option)); matrix.items() + 1];
            cells[0] = Item::new(names.option(option)).mark(mark(option));
            for (item, colour) in matrix.option(option) {
                let text = colour.map_or("1".into(), |colour| names.colour(colour as usize));
                cells[item as usize + 1] = Item::new(text).mark(mark(option));
            }
            table.rows.push(cells);
        }
        let counts = (0..matrix.items()).map(|item| match (self.sparse.count(item), focus) {
            _ if item >= matrix.primary() => Item::new(""),
            (None, _) => Item::new("✓").mark(Mark::Done),
            (Some(count), Focus::Item(at, _)) if at == item => Item::new(count).mark(Mark::Active),
            (Some(count), Focus::DeadEnd(at)) if at == item => {
                Item::new(count).mark(Mark::Rejected)
            }
            (Some(count), _) => Item::new(count),
        });
        table.rows.push(std::iter::once(Item::new("left")).chain(counts).collect());
        table.into()
    }
}

const TREE_TITLE: &str = "Search tree: the options chosen";
