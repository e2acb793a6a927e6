//! Goes through the steps of the textbook search, uncovering a tree that already has its nodes.

use super::{Drawing, spelled};
use crate::picture::{Explanation, Graph, Item, Mark, Piece, Scene, limits};
use crate::queens::{Board, Square, Step};

/// Past this size, the pruned squares would swamp the tree.
const MAX_WITH_PRUNED: usize = 5;
/// The nodes of the still picture's tree: all of them for six queens.
const STILL_NODES: usize = 230;
const TREE_TITLE: &str = "Search tree: the column tried in each row";
const BOARD: usize = 0;
const TREE: usize = 1;

pub struct Replay<'a> {
    board: &'a Board,
    scene: Scene,
    uncovered: usize,
    /// The queens on the board, and the nodes from the root to the last of them.
    queens: Vec<Square>,
    path: Vec<usize>,
    /// The squares tried since a queen was last placed.
    skipped: usize,
    solutions: u64,
}

impl<'a> Replay<'a> {
    pub fn new(board: &'a Board, steps: impl Iterator<Item = Step>) -> Self {
        let mut tree = Graph::forest();
        let mut path = vec![tree.add_node("start")];
        for step in steps {
            let mut add = |square: Square| {
                let node = Item::new(square.column).mark(Mark::Hidden);
                tree.add_child(path[path.len() - 1], "", node)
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
        debug_assert!(tree.nodes.len() <= limits::TREE_NODES, "few tries place a queen");
        let rows = (1..=board.size).map(|row| format!("row {row}"));
        tree.row_names = [String::new()].into_iter().chain(rows).collect();
        let empty = Drawing::of(board, Mark::Plain).board;
        let scene = Scene::new().with("", empty).backdrop(TREE_TITLE, tree);
        Self { board, scene, uncovered: 0, queens: vec![], path: vec![0], skipped: 0, solutions: 0 }
    }

    /// `counts` is false for a solution that only mirrors or turns an earlier one.
    pub fn show(&mut self, step: Step, counts: bool, explanation: &mut Explanation) {
        explanation.count("squares tried", matches!(step, Step::Reject(_) | Step::Place(_)).into());
        explanation.count("queens placed", matches!(step, Step::Place(_)).into());
        let (line, caption, drawing) = match step {
            Step::Reject(square) => self.reject(square),
            Step::Place(queen) => self.place(queen),
            Step::Solution => self.solve(counts),
            Step::Lift(queen) => self.lift(queen),
        };
        self.scene.set(BOARD, drawing.board);
        let is_pruned = matches!(step, Step::Reject(_)) && self.board.size <= MAX_WITH_PRUNED;
        let current = if is_pruned { self.uncovered } else { self.path[self.path.len() - 1] };
        let lasting = self.scene.graph_mut(TREE).nodes[current].mark;
        self.set_mark(current, if step == Step::Solution { lasting } else { Mark::Active });
        explanation.line(line).record(caption, &self.scene);
        self.set_mark(current, lasting);
    }

    fn reject(&mut self, square: Square) -> (usize, String, Drawing) {
        if self.board.size <= MAX_WITH_PRUNED {
            self.uncover(Mark::Rejected);
        }
        self.skipped += 1;
        let attack = self.queens.iter().find_map(|&queen| Some((queen, queen.line_to(square)?)));
        let (attacker, line) = attack.expect("an empty board has no blocked square");
        let mut drawing = self.drawing();
        drawing.put(&[attacker], Piece::Queen, Mark::Rejected);
        drawing.put(&[square], Piece::Attacked, Mark::Active);
        (4, format!("Try {square}. The queen on {attacker} attacks it along a {line}."), drawing)
    }

    fn place(&mut self, queen: Square) -> (usize, String, Drawing) {
        let node = self.uncover(Mark::Waiting);
        self.path.push(node);
        self.queens.push(queen);
        self.skipped = 0;
        let mut drawing = self.drawing();
        drawing.put(&[queen], Piece::Queen, Mark::Active);
        (5, format!("Try {queen}. No queen attacks it, so place one there."), drawing)
    }

    fn solve(&mut self, counts: bool) -> (usize, String, Drawing) {
        self.solutions += u64::from(counts);
        (1..self.path.len()).for_each(|depth| self.set_mark(self.path[depth], Mark::Chosen));
        let columns = spelled(&Vec::from_iter(self.queens.iter().map(|queen| queen.column)));
        let caption = match counts {
            true => format!("Solution {}: {columns}.", self.solutions),
            false => format!("{columns} only turns or mirrors an earlier solution, so skip it."),
        };
        let mut drawing = Drawing::of(self.board, Mark::Plain);
        drawing.put(&self.queens, Piece::Queen, Mark::Chosen);
        (2, caption, drawing)
    }

    fn lift(&mut self, queen: Square) -> (usize, String, Drawing) {
        let node = self.path.pop().expect("a lifted queen was placed");
        self.queens.pop();
        if self.scene.graph_mut(TREE).nodes[node].mark != Mark::Chosen {
            self.set_mark(node, Mark::Done);
        }
        let (size, below) = (self.board.size, queen.row as usize + 1);
        let why = match std::mem::replace(&mut self.skipped, size + 1) {
            _ if below > size => "Look for more solutions.".into(),
            skipped if skipped == size => format!("Every square of row {below} is attacked."),
            _ => format!("Row {below} has no square left to try."),
        };
        let mut drawing = self.drawing();
        drawing.put(&[queen], Piece::Empty, Mark::Active);
        (7, format!("{why} Lift the queen from {queen}."), drawing)
    }

    /// Gives `explanation` its closing scene: `still`, and the tree.
    pub fn finish(mut self, still: Scene, explanation: &mut Explanation) {
        let mut tree = self.scene.graph_mut(TREE).clone();
        if tree.nodes.len() > STILL_NODES {
            tree.nodes.truncate(STILL_NODES);
            tree.edges.truncate(STILL_NODES - 1);
            explanation.notes.push(format!("The last tree has the first {STILL_NODES} nodes."));
        }
        if self.board.size > MAX_WITH_PRUNED {
            explanation.notes.push("The tree leaves out the attacked squares.".into());
        }
        explanation.still = Some(still.below(TREE_TITLE, tree));
    }

    fn uncover(&mut self, mark: Mark) -> usize {
        self.uncovered += 1;
        self.set_mark(self.uncovered, mark);
        self.uncovered
    }

    fn set_mark(&mut self, node: usize, mark: Mark) {
        let tree = self.scene.graph_mut(TREE);
        tree.nodes[node].mark = mark;
        if let Some(edge) = node.checked_sub(1) {
            tree.edges[edge].mark = mark;
        }
    }

    fn drawing(&self) -> Drawing {
        let mut drawing = Drawing::of(self.board, Mark::Plain);
        drawing.put(&self.queens, Piece::Queen, Mark::Waiting);
        drawing.shade(&self.queens);
        drawing
    }
}
