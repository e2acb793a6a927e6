//! Solutions from a flow and a T-join: exact in the classic cases, and a first one otherwise.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::flow::{self, Flow};
use super::problem::{Link, Passes, Problem, Role};
use super::t_join;
use crate::graph::Node;
use crate::{Control, Result};

/// The optimum, if the problem is one of the two that take polynomial time: the required links are
/// connected, and either all of them are one-way or no real link is.
pub(super) fn classic(problem: &Problem, control: &Control) -> Result<Option<Vec<Passes>>> {
    let links = || problem.links.iter();
    let is_undirected = problem.is_undirected;
    let is_directed = links().all(|link| !(link.two_way && link.required));
    if !(is_undirected || is_directed) || !problem.is_connected() {
        return Ok(None);
    }
    if is_undirected {
        return Ok(Some(evened(problem, |link| link.length, control)?));
    }
    let passes = |(link, amount): (&Link, i32)| {
        [u32::from(link.required) + amount.max(0) as u32, (-amount).max(0) as u32]
    };
    Ok(Some(links().zip(relaxed_flow(problem, control)?.amounts).map(passes).collect()))
}

/// A solution, a lower bound, and the potentials that it rests on.
pub(super) struct First {
    pub passes: Vec<Passes>,
    pub bound: i128,
    pub potentials: Vec<i128>,
}

/// Potentials change the length of no closed walk. So the undirected optimum under reduced lengths is
/// a lower bound, and it also shows good parities for a solution.
pub(super) fn first(problem: &Problem, control: &Control) -> Result<First> {
    let relax = |problem: &Problem| -> Result<_> {
        let potentials = match problem.is_oriented() {
            true => relaxed_flow(problem, control)?.potentials,
            false => vec![0; problem.node_count()],
        };
        Ok((evened(problem, |link| link.reduced_length(&potentials), control)?, potentials))
    };
    let (mut passes, potentials) = relax(problem)?;
    let lengths = problem.links.iter().zip(&passes);
    let mut bound: i128 = lengths
        .map(|(link, [times, _])| link.reduced_length(&potentials) * i128::from(*times))
        .sum();
    let restricted = restricted(problem, &potentials);
    if let Some((restricted, spanning)) = &restricted {
        let required = problem.links.iter().filter(|link| link.required);
        bound = bound
            .max(spanning + required.map(|link| link.reduced_length(&potentials)).sum::<i128>());
        passes = relax(restricted)?.0;
    }
    if problem.is_oriented() {
        passes = balanced(
            restricted.as_ref().map_or(problem, |(restricted, _)| restricted),
            &passes,
            control,
        )?;
    }
    Ok(First { passes, bound, potentials })
}

/// The required links and a cheapest T-join, all forward.
fn evened(
    problem: &Problem,
    length: impl Fn(&Link) -> i128,
    control: &Control,
) -> Result<Vec<Passes>> {
    let added = t_join::cheapest(problem, length, control)?;
    let passes = |(link, added): (&Link, bool)| [u32::from(link.required) + u32::from(added), 0];
    Ok(problem.links.iter().zip(added).map(passes).collect())
}

/// What balances the required one-way links, if half a pass each way could cover a two-way link.
fn relaxed_flow(problem: &Problem, control: &Control) -> Result<Flow> {
    let links = || problem.links.iter();
    let free: Vec<_> = links().map(|link| [(link.two_way && link.required).into(); 2]).collect();
    let fixed = links().map(|link| (!link.two_way && link.required).into());
    flow::cheapest(problem, &free, &excesses(problem, fixed), control)
}

/// The cheapest balanced solution that takes each link `at_least` so often, with the same parity.
fn balanced(problem: &Problem, at_least: &[Passes], control: &Control) -> Result<Vec<Passes>> {
    // The unit of flow is two passes. Turning a pass round is one such unit, and free.
    let times = || at_least.iter().map(|[on, back]| on + back);
    let free = problem.links.iter().zip(times());
    let free: Vec<_> =
        free.map(|(link, times)| [0, if link.two_way { times as u8 } else { 0 }]).collect();
    let mut excesses = excesses(problem, times().map(|times| times as i32));
    excesses.iter_mut().for_each(|excess| *excess /= 2);
    let flow = flow::cheapest(problem, &free, &excesses, control)?;
    let passes = |(times, amount): (u32, i32)| {
        let net = times as i32 + 2 * amount;
        let total = net.abs().max(times as i32);
        [(total + net) as u32 / 2, (total - net) as u32 / 2]
    };
    Ok(times().zip(flow.amounts).map(passes).collect())
}

/// How much more enters each node than leaves it, with these `amounts` along the links.
fn excesses(problem: &Problem, amounts: impl Iterator<Item = i32>) -> Vec<i32> {
    let mut excesses = vec![0; problem.node_count()];
    for (link, amount) in problem.links.iter().zip(amounts) {
        excesses[link.ends[0] as usize] -= amount;
        excesses[link.ends[1] as usize] += amount;
    }
    excesses
}

/// The problem with its path through the condensation fixed and its required links connected, so
/// that any parities give a walk. `None` if it is so already. With it comes a reduced length
/// that the optional links of any walk have at least.
fn restricted(problem: &Problem, potentials: &[i128]) -> Option<(Problem, i128)> {
    let is_choice = |link: &Link| link.spare && matches!(link.role, Role::Crossing(_));
    let has_choices = problem.links.iter().any(is_choice);
    if problem.is_connected() && !has_choices {
        return None;
    }
    let mut restricted = problem.clone();
    for link in restricted.links.iter_mut().filter(|link| is_choice(link)) {
        (link.required, link.spare) = (link.role == Role::Crossing(true), false);
        link.ends.iter().for_each(|&node| restricted.terminals[node as usize] |= link.required);
    }
    let (tree, spanning) = steiner_tree(&restricted, |link| link.reduced_length(potentials));
    for link in tree {
        restricted.links[link as usize].required = true;
    }
    Some((restricted, if has_choices { 0 } else { spanning }))
}

/// Inner links that join the required components: Mehlhorn's spanning tree of Voronoi regions. Also
/// the length of that tree, whose paths may overlap.
fn steiner_tree(problem: &Problem, length: impl Fn(&Link) -> i128) -> (Vec<u32>, i128) {
    let graph = problem.graph();
    let is_inner = |link: &Link| link.role == Role::Inner;
    // For each node, its distance, its nearest terminal, and the link and node that lead there.
    let mut regions = vec![None; problem.node_count()];
    let terminals = graph.nodes().filter(|&node| problem.terminals[node as usize]);
    let mut queue: BinaryHeap<_> =
        terminals.map(|node| Reverse((0, None::<(u32, Node)>, node, node))).collect();
    let mut parents = vec![None; problem.node_count()];
    while let Some(Reverse((distance, parent, node, terminal))) = queue.pop() {
        if regions[node as usize].is_some() {
            continue;
        }
        (regions[node as usize], parents[node as usize]) = (Some((distance, terminal)), parent);
        for (index, to) in graph.arcs(node) {
            let link = &problem.links[index as usize];
            if is_inner(link) && regions[to as usize].is_none() && !problem.terminals[to as usize] {
                queue.push(Reverse((distance + length(link), Some((index, node)), to, terminal)));
            }
        }
    }
    let bridge = |(index, link): (u32, &Link)| {
        let [near, far] = link.ends.map(|node| regions[node as usize]);
        let ((before, from), (after, to)) = near.zip(far).filter(|_| is_inner(link))?;
        Some((before + length(link) + after, [from, to], index))
    };
    let mut bridges: Vec<_> = (0..).zip(&problem.links).filter_map(bridge).collect();
    bridges.sort_unstable();
    let (mut components, mut tree, mut total) = (problem.required_components(), Vec::new(), 0);
    for (length, _, index) in
        bridges.into_iter().filter(|&(_, ends, _)| components.union(ends).is_some())
    {
        tree.push(index);
        total += length;
        for mut node in problem.links[index as usize].ends {
            while let Some((link, parent)) = parents[node as usize].take() {
                tree.push(link);
                node = parent;
            }
        }
    }
    (tree, total)
}
