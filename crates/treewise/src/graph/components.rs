//! Strongly connected components, by Gabow's path-based search.

use super::{Graph, Groups, Node};

/// The largest groups of nodes that all reach each other; in an undirected graph, its connected
/// parts. Every edge between two groups leads from a later group to an earlier one.
/// O(nodes + edges).
pub fn strong_components(graph: &Graph) -> Groups {
    const DONE: u32 = u32::MAX;
    let mut place = vec![0; graph.node_count()];
    let mut groups = Groups { members: Vec::new(), ends: Vec::new() };
    let (mut open, mut roots, mut path) = (Vec::<Node>::new(), Vec::new(), Vec::new());
    for start in graph.nodes() {
        let mut next = (place[start as usize] == 0).then_some(start);
        loop {
            if let Some(node) = next.take() {
                open.push(node);
                place[node as usize] = open.len() as u32;
                roots.push(open.len() as u32);
                path.push((node, graph.neighbors(node).iter()));
            }
            let Some((node, rest)) = path.last_mut() else { break };
            match rest.next() {
                Some(&to) if place[to as usize] == 0 => next = Some(to),
                Some(&to) => while roots.pop_if(|root| *root > place[to as usize]).is_some() {},
                None => {
                    if let Some(root) = roots.pop_if(|root| *root == place[*node as usize]) {
                        for member in open.drain(root as usize - 1..) {
                            place[member as usize] = DONE;
                            groups.members.push(member);
                        }
                        groups.ends.push(groups.members.len() as u32);
                    }
                    path.pop();
                }
            }
        }
    }
    groups
}
