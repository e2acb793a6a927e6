//! Where terminals are few, a smaller problem on them alone: shortest paths to the nearest ones take
//! the place of the optional links. Its solutions are solutions of the whole, but its bounds are not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::problem::{Link, Passes, Problem, Role};
use crate::graph::Node;
use crate::{Control, Result};

/// How many shortcuts leave each terminal.
const NEIGHBOURS: usize = 10;

/// For each link of the smaller problem, the links of the whole that it passes, and whether backward.
pub(super) struct Shortcuts(Vec<Vec<(u32, bool)>>);

impl Shortcuts {
    /// The smaller problem. It keeps the links of one `solution`, so that it has one too.
    pub fn new(
        problem: &Problem,
        solution: &[Passes],
        control: &Control,
    ) -> Result<(Problem, Self)> {
        let (mut links, mut paths) = (Vec::new(), Vec::new());
        for ((index, link), &passes) in (0..).zip(&problem.links).zip(solution) {
            if passes != [0, 0] || link.role == Role::Exit {
                links.push(*link);
                paths.push(vec![(index, false)]);
            }
        }
        let (graph, mut meter) = (problem.graph(), control.meter());
        // For each node, the last search that settled it, and the link by which.
        let mut settled = vec![(Node::MAX, 0); problem.node_count()];
        let (mut queue, mut joined) = (BinaryHeap::new(), hashbrown::HashSet::new());
        for source in graph.nodes().filter(|&node| problem.terminals[node as usize]) {
            queue.clear();
            queue.push(Reverse((0, source, 0)));
            let mut found = 0;
            while let Some(Reverse((length, node, by))) = queue.pop().filter(|_| found < NEIGHBOURS)
            {
                if settled[node as usize].0 == source {
                    continue;
                }
                meter.tick()?;
                settled[node as usize] = (source, by);
                if node == source || !problem.terminals[node as usize] {
                    for (index, to) in graph.arcs(node) {
                        let link = &problem.links[index as usize];
                        let is_open =
                            link.role == Role::Inner && (link.two_way || link.ends[0] == node);
                        if is_open && !link.required && settled[to as usize].0 != source {
                            queue.push(Reverse((length + link.length, to, index)));
                        }
                    }
                    continue;
                }
                found += 1;
                let (mut path, mut at, mut two_way) = (Vec::new(), node, true);
                while at != source {
                    let index = settled[at as usize].1;
                    let link = &problem.links[index as usize];
                    path.push((index, link.ends[0] == at));
                    (at, two_way) = (link.ends[0] ^ link.ends[1] ^ at, two_way && link.two_way);
                }
                if !joined.contains(&(node, source, length)) {
                    joined.extend(two_way.then_some((source, node, length)));
                    let (ends, role) = ([source, node], Role::Inner);
                    links.push(Link { length, ends, two_way, required: false, spare: true, role });
                    paths.push(path);
                }
            }
        }
        Ok((Problem { links, terminals: problem.terminals.clone(), ..*problem }, Self(paths)))
    }

    /// The solution of the whole `problem` that a solution of the smaller one stands for.
    pub fn expand(&self, problem: &Problem, passes: &[Passes]) -> Vec<Passes> {
        let mut whole = vec![[0; 2]; problem.links.len()];
        for (path, [on, back]) in self.0.iter().zip(passes) {
            for &(link, is_backward) in path {
                whole[link as usize][usize::from(is_backward)] += on;
                whole[link as usize][usize::from(!is_backward)] += back;
            }
        }
        whole
    }
}
