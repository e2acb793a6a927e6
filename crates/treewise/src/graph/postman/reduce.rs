//! Settles dead ends and loops, and contracts each chain of nodes of degree two to one link.

use super::problem::{Link, Passes, Problem, Role};
use crate::graph::Node;

const NONE: u32 = u32::MAX;

/// The way back from a reduced problem.
pub(super) struct Reduction {
    /// The passes that are settled, for each link of the original.
    settled: Vec<Passes>,
    /// The links of each chain in turn, with whether they point backward along it.
    members: Vec<(u32, bool)>,
    /// Where each chain ends in `members`.
    chain_ends: Vec<u32>,
}

impl Reduction {
    /// The solution of the original that a solution of the reduced problem stands for.
    pub fn expand(mut self, passes: &[Passes]) -> Vec<Passes> {
        let mut begin = 0;
        for (&end, &[on, back]) in self.chain_ends.iter().zip(passes) {
            for &(link, is_backward) in &self.members[begin..end as usize] {
                self.settled[link as usize] = if is_backward { [back, on] } else { [on, back] };
            }
            begin = end as usize;
        }
        self.settled
    }
}

/// The links that are still open at a node. Of one or two, these tell which.
#[derive(Clone, Copy, Default)]
struct Incidence {
    degree: u32,
    xor: u32,
    any: u32,
}

/// A problem without loops whose solutions differ from those of `problem` by a fixed length.
pub(super) fn reduce(problem: &Problem) -> (Problem, Reduction) {
    let (links, mut terminals) = (&problem.links, problem.terminals.clone());
    let mut settled = vec![[0; 2]; links.len()];
    let mut open = vec![true; links.len()];
    let mut at = vec![Incidence::default(); problem.node_count()];
    for (index, link) in links.iter().enumerate() {
        if link.ends[0] == link.ends[1] {
            (settled[index], open[index]) = ([link.required.into(), 0], false);
            continue;
        }
        for node in link.ends {
            at[node as usize].degree += 1;
            at[node as usize].xor ^= index as u32;
        }
    }
    let other_end =
        |link: usize, node: usize| (links[link].ends[0] ^ links[link].ends[1]) as usize ^ node;

    let mut terminal_count = problem.terminal_count();
    for mut leaf in 0..at.len() {
        while at[leaf].degree == 1 && !(terminals[leaf] && terminal_count == 1) {
            let link = at[leaf].xor as usize;
            let stem = other_end(link, leaf);
            if std::mem::take(&mut terminals[leaf]) {
                settled[link] = [1, 1];
                terminal_count -= usize::from(std::mem::replace(&mut terminals[stem], true));
            }
            (open[link], at[leaf].degree) = (false, 0);
            at[stem].degree -= 1;
            at[stem].xor ^= link as u32;
            leaf = stem;
        }
    }

    for (index, link) in links.iter().enumerate().filter(|&(index, _)| open[index]) {
        link.ends.iter().for_each(|&node| at[node as usize].any = index as u32);
    }
    // What enters such a node by one link leaves by the other.
    let is_on_chain = |node: usize| {
        let Incidence { degree, xor, any } = at[node];
        let is_alike = |link: u32| {
            let link = &links[link as usize];
            link.role == Role::Inner && link.required == terminals[node]
        };
        degree == 2 && is_alike(any) && is_alike(any ^ xor)
    };
    let mut passed: Vec<bool> = (0..at.len()).map(is_on_chain).collect();

    let mut reduced =
        Problem { links: Vec::with_capacity(links.len()), terminals: Vec::new(), ..*problem };
    let (mut members, mut chain_ends) = (Vec::with_capacity(links.len()), Vec::new());
    let mut numbers = vec![NONE; at.len()];
    // Chains begin at junctions. Any link left after those is on a ring, which begins anywhere.
    for (first, on_ring) in
        [false, true].into_iter().flat_map(|ring| (0..links.len()).map(move |link| (link, ring)))
    {
        if !open[first] {
            continue;
        }
        let ends = links[first].ends.map(|node| node as usize);
        passed[ends[0]] &= !on_ring;
        let Some(from) = ends.into_iter().find(|&node| !passed[node]) else { continue };
        let (mut link, mut to, begin) = (first, from, members.len());
        let (mut chain, mut leads_back) = (Link { length: 0, ..links[first] }, false);
        loop {
            let is_backward = links[link].ends[0] as usize != to;
            members.push((link as u32, is_backward));
            chain.length += links[link].length;
            chain.two_way &= links[link].two_way;
            leads_back |= is_backward && !links[link].two_way;
            (open[link], to) = (false, other_end(link, to));
            if !passed[to] {
                break;
            }
            link ^= at[to].xor as usize;
        }
        if leads_back {
            members[begin..].iter_mut().for_each(|(_, is_backward)| *is_backward ^= true);
        }
        let mut number = |node: usize| {
            if numbers[node] == NONE {
                numbers[node] = reduced.terminals.len() as Node;
                reduced.terminals.push(terminals[node]);
            }
            numbers[node]
        };
        chain.ends = if leads_back { [to, from] } else { [from, to] }.map(&mut number);
        if from == to {
            for (link, is_backward) in members.drain(begin..) {
                settled[link as usize][usize::from(is_backward)] = chain.required.into();
            }
        } else {
            reduced.links.push(chain);
            chain_ends.push(members.len() as u32);
        }
    }
    (reduced, Reduction { settled, members, chain_ends })
}
