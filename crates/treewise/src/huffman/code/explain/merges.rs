//! Huffman's merges, step by step.

use super::super::{Left, Node};
use super::drawing::Drawing;
use crate::picture::{Explanation, Figure, Item, Mark, Scene};

/// The first lines of the pseudocode of every code that starts with merges.
pub const PSEUDOCODE: [&str; 4] = [
    "queue a tree for each symbol",
    "while two or more trees are left:",
    "  take the two lightest",
    "  merge them, and queue the new tree",
];

/// `numbered` names inner nodes by their place in the node table, and shows that.
pub fn add_steps(drawing: &Drawing, rule: Left, numbered: bool, explanation: &mut Explanation) {
    let edges = drawing.graph.edges.chunks(2);
    let merges: Vec<_> = edges.map(|pair| drawing.numbers[pair[0].from]).collect();
    let Some(&first) = merges.first() else { return };
    let done = first - 1 - drawing.leaves;
    let start = match done {
        0 => "Start with one tree for each symbol.".into(),
        done => format!("After {done} of the merges, these trees are left."),
    };
    let side = if rule == Left::Lighter { "lighter one" } else { "one with the lower node number" };
    let caption = format!("{start} Of two that merge, the {side} goes left.");
    let scene = |last, taken: &[usize], new| forest(drawing, last, taken, new, numbered);
    explanation.line(1).count("merges", done as u64);
    explanation.step(|| (caption, scene(first - 1, &[], None)));
    let named = |number: usize| {
        let weight = &drawing.node(number).weight;
        match numbered || number <= drawing.leaves {
            true => format!("{} ({weight})", drawing.name(number)),
            false => format!("the tree of weight {weight}"),
        }
    };
    for number in merges {
        let Node { left, right, .. } = *drawing.node(number);
        let pair = format!("{} and {}", named(left), named(right));
        explanation.line(3).step(|| {
            (format!("The two lightest are {pair}."), scene(number - 1, &[left, right], None))
        });
        explanation.line(4).count("merges", 1).step(|| {
            (format!("Merge {pair} into {}.", named(number)), scene(number, &[], Some(number)))
        });
    }
}

/// The forest, queue and table once the nodes up to `last` exist.
fn forest(
    drawing: &Drawing,
    last: usize,
    taken: &[usize],
    new: Option<usize>,
    numbered: bool,
) -> Scene {
    let mark = |number: usize| match number {
        _ if number > last => Mark::Hidden,
        _ if taken.contains(&number) || new == Some(number) => Mark::Active,
        _ => Mark::Plain,
    };
    let mut graph = drawing.graph.clone();
    graph.nodes.iter_mut().zip(&drawing.numbers).for_each(|(node, &n)| node.mark = mark(n));
    let mut roots: Vec<_> = drawing.numbers.iter().copied().zip(&graph.nodes).collect();
    roots.retain(|&(number, _)| {
        number <= last && !(1..=last).contains(&drawing.node(number).parent)
    });
    roots.sort_by_key(|&(number, _)| &drawing.units[number - 1]);
    let queue: Vec<Item> = roots.into_iter().map(|(_, node)| node.clone()).collect();
    let scene = Scene::new().backdrop("Forest", graph);
    let scene = match numbered {
        true => scene.backdrop("Node table", drawing.node_table(last, mark)),
        false => scene,
    };
    scene.below("Queue, lightest first", Figure::Sequence(queue))
}
