//! The calls and returns of a recursion, uncovering a tree that already has its nodes.

use super::{Levels, Subject};
use crate::UBig;
use crate::combinatorics::space::brief;
use crate::picture::{Explanation, Figure, Graph, Item, Mark, Scene, limits};

/// The longest bit vector that is shown.
const MOST_BITS: usize = 32;
const TREE: usize = 0;
const LISTED: usize = 1;
const BITS: usize = 2;

pub struct Walk<'a> {
    subject: &'a Subject<'a>,
    explanation: &'a mut Explanation,
    scene: Scene,
    /// The decisions that the root stands for.
    trunk: usize,
    /// The decisions made, and the nodes from the root along them.
    path: Vec<u32>,
    route: Vec<usize>,
    is_listed: Vec<bool>,
    /// The length of the bit vector, where the method keeps one.
    bits: Option<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        tree: Graph,
        paths: &[Vec<u32>],
        trunk: usize,
        explanation: &'a mut Explanation,
    ) -> Self {
        let is_listed = vec![false; tree.nodes.len()];
        let mut scene =
            Scene::new().backdrop("", tree).backdrop("Listed", Figure::Sequence(vec![]));
        let bits = paths.first().map(Vec::len);
        let bits = bits.filter(|&bits| subject.levels != Levels::Places && bits <= MOST_BITS);
        if bits.is_some() {
            scene = scene.below("Taken", Figure::Sequence(vec![]));
        }
        let (path, route) =
            (paths.first().map_or(vec![], |first| first[..trunk].to_vec()), vec![0]);
        let mut walk = Self { subject, explanation, scene, trunk, path, route, is_listed, bits };
        if !paths.is_empty() {
            walk.explanation.count("calls", 1).count("listed", 0);
            let made = if trunk > 0 { format!("{trunk} decisions made") } else { "nothing".into() };
            walk.step(1, format!("Start with {made}."));
        }
        walk
    }

    /// Undoes and makes decisions, a step each, until it is at the end of `route` along `path`.
    pub fn go_to(&mut self, path: &[u32], route: &[usize]) {
        while !route.starts_with(&self.route) {
            let undone = self.last_decision();
            self.leave();
            self.step(5, format!("Go back, and undo “{undone}”."));
        }
        for (depth, &node) in route.iter().enumerate().skip(self.route.len()) {
            self.path.push(path[self.trunk + depth - 1]);
            self.route.push(node);
            self.explanation.count("calls", 1);
            let decision = self.last_decision();
            self.step(
                4,
                format!("For {}: {decision}.", self.subject.level_name(self.path.len() - 1)),
            );
        }
    }

    pub fn list(&mut self, path: &[u32], rank: &UBig) {
        let node = self.route[self.route.len() - 1];
        self.is_listed[node] = true;
        if *rank < UBig::from(100_000u32) {
            self.scene.graph_mut(TREE).nodes[node].note = format!("#{rank}");
        }
        let label = self.subject.label(&self.subject.taken(path), 24);
        let listed = self.scene.sequence_mut(LISTED);
        if listed.len() < limits::ITEMS {
            listed.push(Item::new(&label).mark(Mark::Active));
        }
        self.explanation.count("listed", 1);
        self.step(2, format!("Rank {} is {label}.", brief(rank)));
        self.scene
            .sequence_mut(LISTED)
            .last_mut()
            .into_iter()
            .for_each(|item| item.mark = Mark::Chosen);
    }

    /// The tree, with no call under way.
    pub fn finish(mut self) -> Graph {
        while !self.route.is_empty() {
            self.leave();
        }
        self.scene.graph_mut(TREE).clone()
    }

    fn last_decision(&self) -> String {
        self.subject.decision(self.path.len() - 1, self.path[self.path.len() - 1])
    }

    fn leave(&mut self) {
        self.path.pop();
        if let Some(node) = self.route.pop() {
            self.mark(
                node,
                if self.is_listed[node] { Mark::Chosen } else { Mark::Plain },
                Mark::Plain,
            );
        }
    }

    fn mark(&mut self, node: usize, mark: Mark, edge_mark: Mark) {
        let tree = self.scene.graph_mut(TREE);
        tree.nodes[node].mark = mark;
        if let Some(edge) = node.checked_sub(1) {
            tree.edges[edge].mark = edge_mark;
        }
    }

    fn step(&mut self, line: usize, caption: String) {
        if let Some(bits) = self.bits {
            let bit = |level: usize| {
                let item = Item::new(self.subject.name(self.subject.item_at(level)));
                match self.path.get(level) {
                    Some(copies) if level + 1 == self.path.len() => {
                        item.note(copies).mark(Mark::Active)
                    }
                    Some(copies) => item.note(copies),
                    None => item.note("?").mark(Mark::Unvisited),
                }
            };
            self.scene.set(BITS, Figure::sequence((0..bits).map(bit)));
        }
        let node = self.route[self.route.len() - 1];
        self.mark(node, Mark::Active, Mark::Active);
        self.explanation.line(line).record(caption, &self.scene);
        self.mark(node, Mark::Waiting, Mark::Waiting);
    }
}
