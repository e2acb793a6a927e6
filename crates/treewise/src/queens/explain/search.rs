//! The textbook search, with its tree.

use super::{Drawing, legend};
use crate::picture::{Explanation, Graph, Item, Mark, Piece, Scene};
use crate::queens::{Board, Effort, MAX_LISTED, Square, Step, backtrack};
use crate::{Control, Error, Result};

/// The queens that the tree holds: enough to reach the first solution for eight.
const DRAWN_QUEENS: u64 = 113;
/// Past this size, the pruned squares would swamp the tree.
const MAX_WITH_PRUNED: usize = 4;
/// The squares tried before the tally is broken off: enough for the whole search for twelve.
const MAX_SQUARES: u64 = 11_000_000;

/// The steps of [`backtrack`] on an empty board of `n` rows, at most [`MAX_LISTED`], up to `limit`
/// solutions: each board with its attacked squares, the search tree, and the work done.
///
/// It draws the start of a long search and breaks off a very long one, so it takes under a second.
pub fn explain_search(n: usize, limit: Option<u64>) -> Result<Explanation> {
    if n > MAX_LISTED {
        return Err(Error::Limit(format!("the search is drawn for at most {MAX_LISTED} queens")));
    }
    let board = Board::new(n);
    let mut record = Record::default();
    let budget = Control::new().max_nodes(MAX_SQUARES);
    let finished = backtrack(&board, limit, &mut |step| record.add(step), &budget).is_ok();

    let mut explanation = Explanation::new(format!("Backtracking for {n} queens"));
    explanation.legend = legend(&[
        (Mark::Active, "just placed"),
        (Mark::Waiting, "on the board"),
        (Mark::Chosen, "part of a solution"),
        (Mark::Done, "lifted again: no solution below"),
        (Mark::Rejected, "attacked, so pruned"),
    ]);
    let mut replay = Replay::new(&board, &record.steps);
    record.steps.iter().for_each(|&step| replay.show(step, &mut explanation));
    let mut still = Scene::new();
    if let Some(dead_end) = replay.first_dead_end.take() {
        still = still.with("First dead end", dead_end.board);
    }
    if let Some(solution) = &record.first_solution {
        let solved = Board { queens: solution.clone(), ..Board::new(n) };
        still = still.with("First solution", Drawing::of(&solved, Mark::Chosen).board);
    }
    explanation.still = Some(still.below(TREE_TITLE, replay.tree));

    let Effort { solutions, squares_tried, queens_placed } = record.effort;
    explanation.summary = vec![
        format!("Squares tried: {squares_tried}"),
        format!("Queens placed: {queens_placed}"),
        format!("Solutions: {solutions}"),
    ];
    let notes = [
        (queens_placed > DRAWN_QUEENS).then(|| {
            format!("The steps and the tree show the first {DRAWN_QUEENS} queens placed.")
        }),
        (n > MAX_WITH_PRUNED).then(|| "The tree leaves out the attacked squares.".into()),
        (!finished).then(|| "The figures are those of a search that was broken off.".into()),
    ];
    explanation.notes.extend(notes.into_iter().flatten());
    Ok(explanation)
}

const TREE_TITLE: &str = "Search tree: the column tried in each row";

/// The start of a search, and the tally of all of it.
#[derive(Default)]
struct Record {
    steps: Vec<Step>,
    effort: Effort,
    queens: Vec<Square>,
    first_solution: Option<Vec<Square>>,
}

impl Record {
    fn add(&mut self, step: Step) {
        let placed = self.effort.queens_placed;
        if placed < DRAWN_QUEENS || placed == DRAWN_QUEENS && step == Step::Solution {
            self.steps.push(step);
        }
        match step {
            Step::Reject(_) => self.effort.squares_tried += 1,
            Step::Place(queen) => {
                self.effort.squares_tried += 1;
                self.effort.queens_placed += 1;
                self.queens.push(queen);
            }
            Step::Solution => {
                self.effort.solutions += 1;
                self.first_solution.get_or_insert_with(|| self.queens.clone());
            }
            Step::Lift(_) => _ = self.queens.pop(),
        }
    }
}

/// Goes through recorded steps, uncovering a tree that already has all of its nodes.
struct Replay<'a> {
    board: &'a Board,
    tree: Graph,
    uncovered: usize,
    /// The queens on the board, with their nodes.
    path: Vec<(Square, usize)>,
    /// The squares passed over since the latest queen was placed or lifted.
    rejected: Vec<Square>,
    /// The queens lifted since the latest was placed.
    lifted: Vec<Square>,
    solutions: u64,
    first_dead_end: Option<Drawing>,
}

impl<'a> Replay<'a> {
    fn new(board: &'a Board, steps: &[Step]) -> Self {
        let mut tree = Graph::forest();
        let mut path = vec![tree.add_node("start")];
        for &step in steps {
            let mut add = |square: Square| {
                tree.add_child(
                    path[path.len() - 1],
                    "",
                    Item::new(square.column).mark(Mark::Hidden),
                )
            };
            match step {
                Step::Reject(square) if board.size <= MAX_WITH_PRUNED => _ = add(square),
                Step::Place(square) => {
                    let node = add(square);
                    path.push(node);
                }
                Step::Lift(_) => _ = path.pop(),
                Step::Reject(_) | Step::Solution => {}
            }
        }
        let rows = (1..=board.size).map(|row| format!("row {row}"));
        tree.row_names = [String::new()].into_iter().chain(rows).collect();
        let (path, rejected, lifted) = Default::default();
        Self {
            board,
            tree,
            uncovered: 0,
            path,
            rejected,
            lifted,
            solutions: 0,
            first_dead_end: None,
        }
    }

    fn show(&mut self, step: Step, explanation: &mut Explanation) {
        match step {
            Step::Reject(square) => {
                if self.board.size <= MAX_WITH_PRUNED {
                    self.uncover(Mark::Rejected);
                }
                self.rejected.push(square);
            }
            Step::Place(queen) => {
                let node = self.uncover(Mark::Active);
                self.path.push((queen, node));
                let caption = self.placing_caption(queen);
                explanation.step(|| (caption, self.scene()));
                self.set_mark(node, Mark::Waiting);
                self.rejected.clear();
                self.lifted.clear();
            }
            Step::Solution => {
                self.solutions += 1;
                self.path
                    .clone()
                    .into_iter()
                    .for_each(|(_, node)| self.set_mark(node, Mark::Chosen));
                let columns = self.path.iter().map(|(queen, _)| format!(" {}", queen.column));
                let caption =
                    format!("Solution {}:{}.", self.solutions, columns.collect::<String>());
                explanation.step(|| (caption, self.scene()));
            }
            Step::Lift(queen) => {
                if self.rejected.len() == self.board.size {
                    let caption = format!("Every square of row {} is attacked.", queen.row + 1);
                    explanation.step(|| (caption, self.scene()));
                    if self.first_dead_end.is_none() {
                        self.first_dead_end = Some(self.drawing());
                    }
                }
                let (_, node) = self.path.pop().expect("a lifted queen was placed");
                if self.tree.nodes[node].mark != Mark::Chosen {
                    self.set_mark(node, Mark::Done);
                }
                self.rejected.clear();
                self.lifted.push(queen);
            }
        }
    }

    fn placing_caption(&self, queen: Square) -> String {
        let list = |items: Vec<String>| items.join(", ");
        let mut caption = String::new();
        if !self.lifted.is_empty() {
            let queens = list(self.lifted.iter().map(Square::to_string).collect());
            caption += &format!("Backtrack: lift {queens}. ");
        }
        if !self.rejected.is_empty() {
            let squares = list(self.rejected.iter().map(Square::to_string).collect());
            caption += &format!("Skip {squares}: attacked. ");
        }
        caption + &format!("Place a queen on {queen}.")
    }

    fn uncover(&mut self, mark: Mark) -> usize {
        self.uncovered += 1;
        self.set_mark(self.uncovered, mark);
        self.uncovered
    }

    fn set_mark(&mut self, node: usize, mark: Mark) {
        (self.tree.nodes[node].mark, self.tree.edges[node - 1].mark) = (mark, mark);
    }

    fn drawing(&self) -> Drawing {
        let mut drawing = Drawing::of(self.board, Mark::Plain);
        let queens: Vec<Square> = self.path.iter().map(|&(queen, _)| queen).collect();
        let is_solved = self.path.last().is_some_and(|&(queen, node)| {
            queen.row as usize == self.board.size && self.tree.nodes[node].mark == Mark::Chosen
        });
        drawing.put(&queens, Piece::Queen, if is_solved { Mark::Chosen } else { Mark::Plain });
        if !is_solved {
            drawing.shade(&queens);
            drawing.put(&self.rejected, Piece::Attacked, Mark::Rejected);
        }
        if let Some(&(queen, node)) = self.path.last()
            && self.tree.nodes[node].mark == Mark::Active
        {
            drawing.put(&[queen], Piece::Queen, Mark::Active);
        }
        drawing
    }

    fn scene(&self) -> Scene {
        Scene::new().with("", self.drawing().board).backdrop(TREE_TITLE, self.tree.clone())
    }
}
