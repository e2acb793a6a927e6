//! The Chinese postman problem, or route inspection: the shortest walk that covers every edge.
//!
//! [`walk`] is the classic problem. [`route`] also takes one-way and two-way edges together (the mixed
//! postman problem), optional edges (the rural postman problem) and open walks.

mod arcs;
mod blossom;
mod construct;
mod flow;
mod length;
mod network;
mod paths;
mod problem;
mod radix_heap;
mod reach;
mod reduce;
mod search;
mod shortcuts;
mod t_join;
mod tour;

use super::euler::{Obstacle, hierholzer};
use super::{Edge, Graph, Node, Units, Weight};
use crate::error::Setting;
use crate::{Control, Error, Result, Unobserved};
pub use network::{End, Network, Options, Way};
use problem::{Passes, Problem, Role};
use reach::Reach;
use tour::Step;

/// The most steps along edges already taken that a walk can have. A directed graph can need about
/// a quarter of the square of its edges.
pub const MAX_REPEATS: u64 = 100_000_000;
/// With more repeats, a directed walk ignores turns, which takes a sixth of the memory.
const MAX_ARRANGED: u64 = 1 << 22;

/// A walk, or the proof that there is none. In JSON it is its content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
#[allow(clippy::large_enum_variant, reason = "a call returns one, and callers match on it")]
pub enum Postman<N = Node> {
    /// There is one.
    Walk(Walk<N>),
    /// There is none.
    Impossible(Obstacle<N>),
}

/// A walk over every required edge.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Walk<N = Node> {
    /// The nodes along it, from its start to its end.
    pub walk: Vec<N>,
    /// Its length: the sum of the weights of its steps, or their number in a graph without weights.
    pub length: Weight,
    /// The edges along it, which tell parallel edges apart.
    pub edges: Vec<Edge>,
    /// The edges that it takes more often than covering them needs, in the order given.
    pub repeated: Vec<Repeat<N>>,
    /// The part of `length` that goes over edges already taken.
    pub repeated_length: Weight,
    /// Whether it is proven that no walk is shorter.
    pub optimal: bool,
    /// No walk is shorter than this. It equals `length` exactly if the walk is `optimal`.
    pub lower_bound: Weight,
    /// How often it goes straight back along the edge that it came by.
    pub u_turns: usize,
    /// The required edges that it does not cover, under [`Options::reachable`].
    pub left_out: Vec<Edge>,
    /// The sum of their weights.
    pub left_out_length: Weight,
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
    /// How often the walk takes it in all.
    pub times: u32,
}

impl<N> Walk<N> {
    /// The same with each node renamed. O(steps).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Walk<M> {
        let walk = self.walk.into_iter().map(&mut name).collect();
        let rename = |Repeat { edge, from, to, times }| Repeat {
            edge,
            from: name(from),
            to: name(to),
            times,
        };
        Walk {
            walk,
            length: self.length,
            edges: self.edges,
            repeated: self.repeated.into_iter().map(rename).collect(),
            repeated_length: self.repeated_length,
            optimal: self.optimal,
            lower_bound: self.lower_bound,
            u_turns: self.u_turns,
            left_out: self.left_out,
            left_out_length: self.left_out_length,
        }
    }
}

impl<N> Postman<N> {
    /// The same with each node renamed. O(steps).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Postman<M> {
        match self {
            Self::Walk(found) => Postman::Walk(found.map(name)),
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
///
/// # Errors
/// As [`route`].
#[doc(alias = "chinese_postman", alias = "route_inspection", alias = "eulerize")]
pub fn walk(graph: &Graph, start: Option<Node>, control: &Control) -> Result<Postman> {
    route(&Network::new(graph), &Options { start, ..Options::default() }, control)
}

/// The shortest walk over every required edge that the budget can find, with few U-turns.
///
/// It is exact, in polynomial time, if the required edges are connected and either all of them are
/// one-way or no edge is. Otherwise the problem is NP-hard. With a timeout or node budget in
/// `control`, the search then goes on until that runs out or the walk is proven shortest; without, it
/// stops after an amount of work that follows the size of the network, and gives the same answer on
/// every machine. A walk that is not proven has `optimal` false.
///
/// ```
/// use treewise::Control;
/// use treewise::graph::Graph;
/// use treewise::graph::postman::{self, Network, Options, Postman, Way};
///
/// let graph = Graph::directed(3, vec![[0, 1], [1, 2], [0, 2]])?;
/// let network = Network::new(&graph).with_ways(&[Way::Forward, Way::Both, Way::Both])?;
/// let found = postman::route(&network, &Options::default(), &Control::new())?;
/// let Postman::Walk(found) = found else { panic!() };
/// assert_eq!((found.walk, found.optimal), (vec![0, 1, 2, 0], true));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If `options` name a missing node, or an end without a start; if the walk would pass
/// [`MAX_REPEATS`]; and if `control` is cancelled, or stops the search before it has any walk.
#[doc(alias = "mixed_postman", alias = "rural_postman", alias = "arc_routing")]
pub fn route(network: &Network, options: &Options, control: &Control) -> Result<Postman> {
    let graph = network.graph;
    let end = if let End::At(end) = options.end { Some(end) } else { None };
    options.start.into_iter().chain(end).try_for_each(|node| graph.check_node(node))?;
    if options.start.is_none() && options.end != End::Start {
        let error = Error::invalid("a walk that has an end needs a start");
        return Err(error.remedy("to give one", "start", Setting::Any));
    }
    if graph.node_count() == 0 {
        return described(network, options, vec![], vec![], 0).map(Postman::Walk);
    }
    let reach = match Reach::new(network, options) {
        Ok(reach) => reach,
        Err(obstacle) => return Ok(Postman::Impossible(obstacle)),
    };
    let (problem, edges) = Problem::new(network, options, &reach);
    let (reduced, reduction) = reduce::reduce(&problem);
    let (passes, gap) = match construct::classic(&reduced, control)? {
        Some(passes) => (passes, 0),
        None => {
            let (passes, bound) = search::solve(&reduced, control)?;
            let gap = reduced.length(&passes) - bound;
            (passes, gap)
        }
    };
    let passes = reduction.expand(&passes);
    let bound = if gap == 0 { Units::MAX } else { (problem.length(&passes) - gap) as Units };
    let count: u64 = passes.as_flattened().iter().map(|&times| u64::from(times)).sum();
    let repeats = count.saturating_sub(passes.len() as u64);
    if repeats > MAX_REPEATS {
        return Err(Error::Limit(format!("the walk would repeat more than {MAX_REPEATS} steps")));
    }
    let (walk, edges) = if repeats > MAX_ARRANGED && graph.is_directed() && network.ways.is_empty()
    {
        let mut times = vec![0; graph.edge_count()];
        edges.iter().zip(&passes).for_each(|(&edge, passes)| times[edge as usize] = passes[0]);
        let trail = hierholzer::walk(graph, reach.start, times, control, &mut Unobserved)?;
        (trail.trail, trail.edges)
    } else {
        control.check_memory((count as usize).saturating_mul(tour::BYTES_PER_STEP))?;
        tour::arrange(network, &steps(&problem, &edges, &passes, reach.start), control)?
    };
    described(network, options, walk, edges, bound).map(Postman::Walk)
}

/// A step from the end to the `start`, and then one for each pass over an edge.
fn steps(problem: &Problem, edges: &[Edge], passes: &[Passes], start: Node) -> Vec<Step> {
    let taken = || problem.links.iter().zip(passes).filter(|(_, passes)| **passes != [0, 0]);
    let last = |role| taken().find(|(link, _)| link.role == role).map(|(link, _)| link.ends[0]);
    let end = last(Role::Exit).or_else(|| last(Role::Closing)).unwrap_or(start);
    let is_reversible = end == start || taken().all(|(link, _)| link.two_way || !link.is_real());
    let mut steps = Vec::with_capacity(2 * edges.len());
    steps.push(Step { edge: Edge::MAX, ends: [end, start], is_reversible });
    for ((link, passes), &edge) in problem.links.iter().zip(passes).zip(edges) {
        let ([from, to], is_reversible) = (link.ends, link.two_way);
        for (ends, &times) in [[from, to], [to, from]].into_iter().zip(passes) {
            steps.extend((0..times).map(|_| Step { edge, ends, is_reversible }));
        }
    }
    steps
}

/// A walk with its figures. None is shorter than `bound`, or than itself if that is less.
fn described(
    network: &Network,
    options: &Options,
    walk: Vec<Node>,
    edges: Vec<Edge>,
    bound: Units,
) -> Result<Walk> {
    let graph = network.graph;
    let mut taken = vec![0u32; graph.edge_count()];
    edges.iter().for_each(|&edge| taken[edge as usize] += 1);
    let (mut repeated, mut left_out) = (Vec::new(), Vec::new());
    let (mut length, mut repeated_length): (Units, Units) = (0, 0);
    for (edge, times) in (0..).zip(taken) {
        let (units, is_required) = (graph.units(edge), network.is_required(edge));
        let longer = units.checked_mul(times.into()).and_then(|units| units.checked_add(length));
        length = longer.ok_or_else(|| {
            Error::Limit("the length of the walk has more than 38 digits; round the weights".into())
        })?;
        let needed =
            1 + u32::from(options.both_ways && is_required && network.way(edge) == Way::Both);
        if times > needed {
            let [from, to] = network.ends(edge);
            repeated.push(Repeat { edge, from, to, times });
            repeated_length += units * Units::from(times - needed);
        } else if times == 0 && is_required {
            left_out.push(edge);
        }
    }
    let turns = edges.windows(2).zip(walk.windows(2));
    Ok(Walk {
        u_turns: turns.filter(|(edges, ends)| edges[0] == edges[1] && ends[0] != ends[1]).count(),
        walk,
        length: graph.weight(length),
        edges,
        repeated,
        repeated_length: graph.weight(repeated_length),
        optimal: length <= bound,
        lower_bound: graph.weight(length.min(bound)),
        left_out_length: graph.weight(left_out.iter().map(|&edge| graph.units(edge)).sum()),
        left_out,
    })
}
