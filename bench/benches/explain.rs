//! What recording steps costs: an algorithm with its observer off, beside a loop that has none.

use treewise::Random;
use treewise::graph::{self, Graph, Names, Node};
use treewise_bench::{best, row};

fn plain_breadth_first(graph: &Graph) -> Vec<Node> {
    let (mut queue, mut seen) = (vec![0], vec![false; graph.node_count()]);
    seen[0] = true;
    let mut head = 0;
    while let Some(&node) = queue.get(head) {
        head += 1;
        for &next in graph.neighbors(node) {
            if !std::mem::replace(&mut seen[next as usize], true) {
                queue.push(next);
            }
        }
    }
    queue
}

fn main() {
    let (nodes, mut random) = (20_000, Random::new(8));
    let ends = (0..5 * nodes).map(|_| [(); 2].map(|()| random.below(nodes) as Node));
    let graph = Graph::directed(nodes, ends.collect()).unwrap();
    let names: Names = (0..nodes).map(|node| node.to_string()).collect();
    let (off, found) = best(|| graph::bfs(&graph, Some(0)).unwrap());
    let (plain, expected) = best(|| plain_breadth_first(&graph));
    let (on, explanation) = best(|| graph::explain::bfs(&graph, &names, Some(0)).unwrap());
    assert_eq!(found.levels.members(), expected);
    assert!(!explanation.steps.is_empty());
    row("breadth-first, recording off", off, "a loop with no observer", plain, Some(1.0));
    row("breadth-first, recording off", off, "recording on", on, None);
}
