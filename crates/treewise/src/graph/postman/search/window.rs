//! A neighbourhood of the problem, numbered anew, with what the rest of the problem asks of it.

use super::Map;
use crate::graph::postman::problem::Passes;
use crate::graph::union_find::UnionFind;
use crate::graph::{Direction, Graph, Node};

const NONE: u32 = u32::MAX;

pub(super) struct Window {
    /// Its nodes, by their numbers in the problem. In `graph`, one more stands for all others.
    pub nodes: Vec<Node>,
    /// Its links, likewise.
    pub links: Vec<u32>,
    pub graph: Graph,
    /// For each node, how much more the fixed passes bring in than they take out. Those are the
    /// required passes of its links, forward, and all passes of other links.
    pub excesses: Vec<i32>,
    /// For each node of `graph`, one that stands for all to which fixed passes join it.
    pub components: Vec<Node>,
    /// For each node of `graph`, whether the walk must visit it.
    pub terminals: Vec<bool>,
}

/// Cuts windows out of one problem.
pub(super) struct Windows<'a> {
    map: &'a Map<'a>,
    /// The number of each node in the last window.
    numbers: Vec<u32>,
    nodes: Vec<Node>,
}

impl<'a> Windows<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, numbers: vec![NONE; map.problem.node_count()], nodes: Vec::new() }
    }

    /// Whether `node` is in the last window.
    pub fn contains(&self, node: Node) -> bool {
        self.numbers[node as usize] != NONE
    }

    /// The number of `node` in the last window, or that of the outside.
    pub fn number(&self, node: Node) -> Node {
        self.numbers[node as usize].min(self.nodes.len() as Node)
    }

    fn add(&mut self, node: Node) {
        if !self.contains(node) {
            self.numbers[node as usize] = self.nodes.len() as u32;
            self.nodes.push(node);
        }
    }

    /// Chooses the `size` nodes that a breadth-first search from `seed` finds first, or all without
    /// a seed. The open end is next to everything, and so stays out of the search.
    pub fn choose(&mut self, seed: Option<Node>, size: usize) -> &[Node] {
        self.nodes.drain(..).for_each(|node| self.numbers[node as usize] = NONE);
        let Map { graph, open_end, .. } = self.map;
        seed.map_or(graph.nodes(), |seed| seed..seed + 1).for_each(|node| self.add(node));
        let mut next = 0;
        while let Some(&node) = self.nodes.get(next).filter(|_| self.nodes.len() < size) {
            let around = graph.neighbors(node).iter().filter(|&&to| Some(to) != *open_end);
            around.take(size).for_each(|&to| self.add(to));
            next += 1;
        }
        &self.nodes
    }

    /// The links between the chosen nodes, with all others taken as in `passes`. Its solutions are
    /// solutions of the problem.
    pub fn restriction(&mut self, passes: &[Passes]) -> Window {
        let Map { problem, graph, open_end, is_connected, components, optional, .. } = self.map;
        open_end.iter().for_each(|&end| self.add(end));
        let is_inside = |ends: [Node; 2]| ends.iter().all(|&node| self.contains(node));
        let mut window = self.window(is_inside, passes);
        if *is_connected {
            return window;
        }
        let mut joined = UnionFind::new(problem.node_count());
        let taken = optional.iter().filter(|&&link| passes[link as usize] != [0, 0]);
        for ends in taken.map(|&link| graph.ends()[link as usize]).filter(|&ends| !is_inside(ends))
        {
            joined.union(ends.map(|node| components[node as usize]));
        }
        let mut firsts = hashbrown::HashMap::new();
        for (number, &node) in self.nodes.iter().enumerate() {
            window.components[number] =
                *firsts.entry(joined.find(components[node as usize])).or_insert(number as Node);
            window.terminals[number] = problem.terminals[node as usize]
                || graph
                    .arcs(node)
                    .any(|(link, to)| !self.contains(to) && passes[link as usize] != [0, 0]);
        }
        window
    }

    /// The links at the chosen nodes, with no rule for other nodes. Every solution of the problem is
    /// one of its solutions.
    pub fn relaxation(&self) -> Window {
        let Map { problem, is_connected, terminal_count, .. } = self.map;
        let mut window = self.window(|_| true, &[]);
        if *is_connected {
            return window;
        }
        let mut joined = UnionFind::new(window.graph.node_count());
        for (&link, &ends) in window.links.iter().zip(window.graph.ends()) {
            if problem.links[link as usize].required {
                joined.union(ends);
            }
        }
        window.components = window.graph.nodes().map(|node| joined.find(node)).collect();
        window.terminals =
            self.nodes.iter().map(|&node| problem.terminals[node as usize]).collect();
        let inside = window.terminals.iter().filter(|&&is_terminal| is_terminal).count();
        window.terminals.push(inside < *terminal_count);
        window
    }

    /// A window without terminals, of the links at the chosen nodes that `is_free` accepts.
    fn window(&self, is_free: impl Fn([Node; 2]) -> bool, passes: &[Passes]) -> Window {
        let Map { problem, graph, .. } = self.map;
        let (mut links, mut ends, mut excesses) = (Vec::new(), Vec::new(), Vec::new());
        for &node in &self.nodes {
            let mut excess = 0;
            for (index, to) in graph.arcs(node) {
                let link = &problem.links[index as usize];
                let (is_free, leaves) = (is_free(link.ends), link.ends[0] == node);
                let [on, back] =
                    if is_free { [link.required.into(), 0] } else { passes[index as usize] };
                excess += (on as i32 - back as i32) * if leaves { -1 } else { 1 };
                if is_free && (leaves || !self.contains(to)) {
                    links.push(index);
                    ends.push(link.ends.map(|node| self.number(node)));
                }
            }
            excesses.push(excess);
        }
        let graph = Graph::build(Direction::Undirected, self.nodes.len() + 1, ends);
        let (components, terminals) = (graph.nodes().collect(), vec![false; graph.node_count()]);
        Window { nodes: self.nodes.clone(), links, graph, excesses, components, terminals }
    }
}
