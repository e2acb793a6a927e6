//! The Chinese postman problem: the shortest closed walk that takes every edge.

mod arcs;
mod blossom;
mod flow;
mod junctions;
mod paths;
mod queue;

use super::euler::{Degrees, Obstacle, hierholzer, missed_part};
use super::{Edge, Graph, Node, Units, Weight, strong_components};
use crate::{Control, Error, Result, Unobserved};
use queue::Length;

/// The most steps along edges already taken that a walk can have. A directed graph can need about
/// a quarter of the square of its edges.
pub const MAX_REPEATS: u64 = 100_000_000;

/// A walk, or the proof that there is none. In JSON it is its content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
pub enum Postman<N = Node> {
    /// There is one.
    Walk(Walk<N>),
    /// There is none: [`Obstacle::Disconnected`] or [`Obstacle::IsolatedStart`].
    Impossible(Obstacle<N>),
}

/// A shortest closed walk over every edge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Walk<N = Node> {
    /// The nodes along it, with the start at both ends.
    pub walk: Vec<N>,
    /// Its length: the sum of the weights of its steps, or their number in a graph without weights.
    pub length: Weight,
    /// The edges along it, which tell parallel edges apart.
    pub edges: Vec<Edge>,
    /// The edges that it takes more than once, in the order given.
    pub repeated: Vec<Repeat<N>>,
    /// The part of `length` that goes over edges already taken.
    pub repeated_length: Weight,
}

/// An edge that a walk takes more than once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Repeat<N = Node> {
    /// Its number.
    pub edge: Edge,
    /// Its first end.
    pub from: N,
    /// Its second end.
    pub to: N,
    /// How often the walk takes it in all; always 2 in an undirected graph.
    pub times: u32,
}

impl<N> Postman<N> {
    /// The same with each node renamed. O(steps).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Postman<M> {
        match self {
            Self::Walk(Walk { walk, length, edges, repeated, repeated_length }) => {
                let walk = walk.into_iter().map(&mut name).collect();
                let rename = |Repeat { edge, from, to, times }| Repeat {
                    edge,
                    from: name(from),
                    to: name(to),
                    times,
                };
                let repeated = repeated.into_iter().map(rename).collect();
                Postman::Walk(Walk { walk, length, edges, repeated, repeated_length })
            }
            Self::Impossible(obstacle) => Postman::Impossible(obstacle.map(name)),
        }
    }
}

/// A shortest closed walk over every edge, from `start` or the first node that has an edge. The
/// length is exact. Polynomial, and close to linear on street maps.
///
/// ```
/// use treewise::Control;
/// use treewise::graph::Graph;
/// use treewise::graph::postman::{self, Postman};
///
/// let graph = Graph::undirected(4, vec![[0, 1], [0, 2], [2, 1], [0, 3], [3, 1]])?;
/// let graph = graph.with_weights(&[100, 1, 1, 1, 1].map(Into::into))?;
/// let Postman::Walk(found) = postman::walk(&graph, None, &Control::new())? else { panic!() };
/// assert_eq!((found.length, found.repeated.len()), (106.into(), 2));
/// # Ok::<(), treewise::Error>(())
/// ```
pub fn walk(graph: &Graph, start: Option<Node>, control: &Control) -> Result<Postman> {
    start.map(|start| graph.check_node(start)).transpose()?;
    let degrees = Degrees::of(graph);
    if let Some(obstacle) = obstacle(graph, &degrees, start) {
        return Ok(Postman::Impossible(obstacle));
    }
    let numbers = 0..graph.edge_count() as Edge;
    let once = graph.total_units();
    // Radii and potentials stay within a small multiple of the total.
    let mut times = if once < 1 << 56 {
        repeats::<i64>(graph, &degrees, control)?
    } else {
        repeats::<i128>(graph, &degrees, control)?
    };
    if times.iter().map(|&extra| u64::from(extra)).sum::<u64>() > MAX_REPEATS {
        return Err(Error::Limit(format!("the walk would repeat more than {MAX_REPEATS} steps")));
    }
    times.iter_mut().for_each(|times| *times += 1);

    let repeated: Vec<_> = (numbers.zip(graph.ends()).zip(&times))
        .filter(|&(_, &times)| times > 1)
        .map(|((edge, &[from, to]), &times)| Repeat { edge, from, to, times })
        .collect();
    let length = repeated.iter().try_fold(once, |sum, repeat| {
        sum.checked_add(graph.units(repeat.edge).checked_mul(Units::from(repeat.times - 1))?)
    });
    let length = length.ok_or_else(|| {
        Error::Limit("the length of the walk has more than 38 digits; round the weights".into())
    })?;
    let (walk, edges) = match start.or(degrees.first_with_edges()).or(graph.nodes().next()) {
        Some(start) => {
            let trail = hierholzer::walk(graph, start, times, control, &mut Unobserved)?;
            if let Some(obstacle) = missed_part(graph, &trail) {
                return Ok(Postman::Impossible(obstacle));
            }
            (trail.trail, trail.edges)
        }
        None => (vec![], vec![]),
    };
    let (length, repeated_length) = (graph.weight(length), graph.weight(length - once));
    Ok(Postman::Walk(Walk { walk, length, edges, repeated, repeated_length }))
}

/// What must be ruled out before looking for repeats. An undirected graph in several parts has
/// repeats all the same, and the walk then shows what it misses.
fn obstacle(graph: &Graph, degrees: &Degrees, start: Option<Node>) -> Option<Obstacle> {
    if let Some(start) = start.filter(|&start| graph.edge_count() > 0 && !degrees.has_edges(start))
    {
        return Some(Obstacle::IsolatedStart { start });
    }
    let components = graph.is_directed().then(|| strong_components(graph))?;
    let mut parts = components.iter().map(|part| part[0]).filter(|&node| degrees.has_edges(node));
    // No way leads from an earlier component to a later one.
    Some(Obstacle::Disconnected { from: parts.next()?, to: parts.next()? })
}

/// How many more times than once to take each edge, so that an Euler circuit exists.
fn repeats<L: Length>(graph: &Graph, degrees: &Degrees, control: &Control) -> Result<Vec<u32>> {
    if graph.is_directed() {
        flow::cheapest_balance::<L>(graph, degrees, control)
    } else {
        junctions::cheapest_join::<L>(graph, control)
    }
}
