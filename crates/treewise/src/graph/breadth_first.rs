//! Breadth-first levels.

use std::iter::repeat_n;

use super::queue::{Queue, QueueStep};
use super::{Graph, Groups, Node, Starts};
use crate::{Observer, Result, Unobserved};

/// The answer of [`bfs`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Levels<N = Node> {
    /// The starts, the nodes one edge away, and so on, each level in the order of its visits.
    pub levels: Groups<N>,
}

impl<N> Levels<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, name: impl FnMut(N) -> M) -> Levels<M> {
        Levels { levels: self.levels.map(name) }
    }
}

/// Searches breadth-first `from` some nodes, taking edges in the order given. O(nodes + edges).
///
/// Without a start it visits everything: first from all nodes that no edge leads to, which gives a
/// tree's level order, and then from each node still not reached, which joins level 0.
///
/// # Errors
/// If a start is not a node.
#[doc(alias("breadth_first_search", "descendants", "reachable"))]
pub fn bfs(graph: &Graph, from: impl Into<Starts>) -> Result<Levels> {
    observed(graph, from, &mut Unobserved)
}

pub(super) fn observed(
    graph: &Graph,
    from: impl Into<Starts>,
    observer: &mut impl Observer<QueueStep>,
) -> Result<Levels> {
    let mut unseen = vec![true; graph.node_count()];
    let unseen = &mut unseen[..];
    let mut discover = move |node: Node| std::mem::take(&mut unseen[node as usize]);
    let mut queue = Queue::new(graph);
    if let Starts::Nodes(starts) = from.into() {
        graph.check_nodes(&starts)?;
        queue.seed(starts, &mut discover, observer);
        queue.run(discover, observer);
        return Ok(Levels { levels: queue.into_waves() });
    }
    if graph.is_directed() {
        let entering = graph.in_degrees();
        queue.seed(graph.nodes(), |node| entering[node as usize] == 0 && discover(node), observer);
    }
    // The level of each wave: every search starts again at 0.
    let (mut depths, mut starts) = (Vec::new(), graph.nodes());
    loop {
        queue.run(&mut discover, observer);
        depths.extend(0..queue.wave_count() - depths.len());
        let Some(start) = starts.find(|&node| discover(node)) else { break };
        queue.seed([start], |_| true, observer);
    }
    let waves = queue.into_waves();
    let labels =
        waves.iter().zip(depths).flat_map(|(wave, depth)| repeat_n(depth as u32, wave.len()));
    let labels: Vec<_> = labels.collect();
    Ok(Levels { levels: Groups::by_label(waves.members.into_iter(), &labels) })
}
