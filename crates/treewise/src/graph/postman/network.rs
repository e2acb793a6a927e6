//! What a postman is asked: the edges with their rules, and where to start and end.

use crate::graph::euler::Obstacle;
use crate::graph::{Edge, Graph, Node};
use crate::{Error, Result};

/// Which ways an edge can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// From its first end to its second.
    Forward,
    /// From its second end to its first.
    Backward,
    /// Either way, and one pass covers it.
    Both,
    /// Not at all: it is as if the edge were missing.
    Closed,
}

/// A graph with rules for each edge: a mixed graph, of which a part may be optional.
#[doc(alias = "mixed graph")]
#[derive(Clone, Debug)]
pub struct Network<'a> {
    pub(in crate::graph) graph: &'a Graph,
    /// Each of these has an entry for each edge, or none at all.
    pub(in crate::graph) ways: &'a [Way],
    pub(in crate::graph) required: &'a [bool],
    pub(in crate::graph) bearings: &'a [[u16; 2]],
}

impl<'a> Network<'a> {
    /// Every edge of `graph` is required, and leads one way if the graph is directed.
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, ways: &[], required: &[], bearings: &[] }
    }

    /// Says which ways each edge leads, whether or not the graph is directed.
    ///
    /// # Errors
    /// If there is not one entry for each edge.
    pub fn with_ways(self, ways: &'a [Way]) -> Result<Self> {
        Ok(Self { ways: self.one_each(ways, "ways")?, ..self })
    }

    /// Says which edges must be covered. The others only connect them.
    ///
    /// # Errors
    /// If there is not one entry for each edge.
    pub fn with_required(self, required: &'a [bool]) -> Result<Self> {
        Ok(Self { required: self.one_each(required, "required flags")?, ..self })
    }

    /// Gives the compass bearing, in degrees, on which each edge leaves its first end and its
    /// second. The walk then goes straight on where it can.
    ///
    /// # Errors
    /// If there is not one entry for each edge.
    pub fn with_bearings(self, bearings: &'a [[u16; 2]]) -> Result<Self> {
        Ok(Self { bearings: self.one_each(bearings, "bearings")?, ..self })
    }

    fn one_each<T>(&self, values: &'a [T], what: &str) -> Result<&'a [T]> {
        match (values.len(), self.graph.edge_count()) {
            (given, edges) if given == edges => Ok(values),
            (given, edges) => {
                Err(Error::invalid(format!("there are {given} {what} for {edges} edges")))
            }
        }
    }

    /// Which ways `edge` leads.
    pub fn way(&self, edge: Edge) -> Way {
        let usual = if self.graph.is_directed() { Way::Forward } else { Way::Both };
        self.ways.get(edge as usize).copied().unwrap_or(usual)
    }

    /// Whether `edge` must be covered. A closed one never is.
    pub fn is_required(&self, edge: Edge) -> bool {
        self.required.get(edge as usize) != Some(&false) && self.way(edge) != Way::Closed
    }

    /// What may get round an `obstacle`: each a purpose, and the option to switch on.
    #[doc(hidden)]
    pub fn remedies<N>(
        &self,
        options: &Options,
        obstacle: &Obstacle<N>,
    ) -> Vec<(&'static str, &'static str)> {
        let is_apart =
            matches!(obstacle, Obstacle::Disconnected { .. } | Obstacle::Exclusive { .. });
        let all_one_way = self.graph.is_directed() && self.ways.is_empty();
        let remedies = [
            all_one_way.then_some(("if edges lead both ways", "undirected")),
            (!options.reachable).then_some(("to cover what can be reached", "reachable")),
        ];
        remedies.into_iter().flatten().filter(|_| is_apart).collect()
    }

    /// The ends of `edge`, in an order in which it can be taken.
    pub(in crate::graph) fn ends(&self, edge: Edge) -> [Node; 2] {
        let [first, second] = self.graph.ends()[edge as usize];
        if self.way(edge) == Way::Backward { [second, first] } else { [first, second] }
    }

    /// The edges that are not closed.
    pub(in crate::graph) fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        (0..self.graph.edge_count() as Edge).filter(|&edge| self.way(edge) != Way::Closed)
    }
}

/// Where a walk ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// Where it starts.
    #[default]
    Start,
    /// At this node.
    At(Node),
    /// Wherever makes it shortest.
    Anywhere,
}

/// What kind of walk is wanted. The default is a closed walk over every required edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Where it starts. A closed walk can do without, and starts at the first node that has a
    /// required edge.
    pub start: Option<Node>,
    /// Where it ends.
    pub end: End,
    /// Whether each required two-way edge must be taken in both directions.
    pub both_ways: bool,
    /// Whether to leave out what the walk cannot cover, instead of finding that there is none.
    /// Without a `start`, it covers the strong component with the most required length.
    pub reachable: bool,
}
