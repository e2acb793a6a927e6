//! Tidy trees, after Reingold and Tilford: subtrees are pushed together until their outlines touch.

use super::{Curve, Placement, Rect, Room, Route, point};
use crate::picture::Graph;

const SIBLING_GAP: f64 = 12.0;
const TREE_GAP: f64 = 24.0;
/// How far down an edge its label stands. Siblings' edges are further apart past the middle.
const LABEL_SHARE: f64 = 0.55;

/// The shape of a forest.
pub struct Trees {
    /// For each node, the edge from its parent.
    pub parent_edge: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Every node, parents before their children.
    order: Vec<usize>,
}

impl Trees {
    /// `None` if a node has two parents or is its own ancestor.
    pub fn of(graph: &Graph) -> Option<Self> {
        let count = graph.nodes.len();
        let (mut parent_edge, mut children) = (vec![None; count], vec![vec![]; count]);
        for (index, edge) in graph.edges.iter().enumerate() {
            if parent_edge[edge.to].replace(index).is_some() {
                return None;
            }
            children[edge.from].push(edge.to);
        }
        let mut order: Vec<_> = (0..count).filter(|&node| parent_edge[node].is_none()).collect();
        for next in 0..count {
            order.extend(&children[*order.get(next)?]);
        }
        Some(Self { parent_edge, children, order })
    }
}

/// The left and right ends of a subtree in each of its rows, measured from its root.
type Outline = Vec<(f64, f64)>;

/// Positions for `outlines` side by side, centred on 0.
fn side_by_side(outlines: &[Outline], gap: f64) -> Vec<f64> {
    let mirror = |outline: &Outline| outline.iter().map(|&(left, right)| (-right, -left)).collect();
    let mirrored: Vec<Outline> = outlines.iter().rev().map(mirror).collect();
    // Packing from both sides and averaging keeps a small subtree midway between large ones.
    let (from_left, from_right) = (pack(outlines, gap), pack(&mirrored, gap));
    from_left
        .iter()
        .zip(from_right.iter().rev())
        .map(|(left, right)| (left - right) / 2.0)
        .collect()
}

fn pack(outlines: &[Outline], gap: f64) -> Vec<f64> {
    let mut packed = Outline::new();
    let mut positions = vec![];
    for outline in outlines {
        let needs = packed.iter().zip(outline).map(|(taken, row)| taken.1 + gap - row.0);
        let position = needs.fold(0.0, f64::max);
        absorb(&mut packed, outline, position);
        positions.push(position);
    }
    let middle = positions.last().map_or(0.0, |last| last / 2.0);
    positions.iter().map(|position| position - middle).collect()
}

/// Adds `outline`, standing at `position`, to the right of `whole`.
fn absorb(whole: &mut Outline, outline: &Outline, position: f64) {
    for (depth, &(left, right)) in outline.iter().enumerate() {
        match whole.get_mut(depth) {
            Some(row) => row.1 = position + right,
            None => whole.push((position + left, position + right)),
        }
    }
}

/// How far right of its parent each node stands; for a root, of the forest's middle.
fn offsets(trees: &Trees, room: &Room) -> Vec<f64> {
    let mut offsets = vec![0.0; trees.order.len()];
    let mut outlines = vec![Outline::new(); trees.order.len()];
    let mut join = |nodes: &[usize], outlines: &mut [Outline], gap| {
        let parts: Vec<_> = nodes.iter().map(|&node| std::mem::take(&mut outlines[node])).collect();
        let mut whole = Outline::new();
        for ((&node, part), position) in nodes.iter().zip(&parts).zip(side_by_side(&parts, gap)) {
            offsets[node] = position;
            absorb(&mut whole, part, position);
        }
        whole
    };
    for &node in trees.order.iter().rev() {
        let label = trees.parent_edge[node].map_or(0.0, |edge| room.labels[edge].x);
        let half = room.nodes[node].x.max(label / LABEL_SHARE - SIBLING_GAP) / 2.0;
        let below = join(&trees.children[node], &mut outlines, SIBLING_GAP);
        outlines[node] = [(-half, half)].into_iter().chain(below).collect();
    }
    let roots = trees.order.partition_point(|&node| trees.parent_edge[node].is_none());
    join(&trees.order[..roots], &mut outlines, TREE_GAP);
    offsets
}

pub fn place(graph: &Graph, trees: &Trees, room: &Room) -> Placement {
    let offsets = offsets(trees, room);
    let (mut x, mut depth) = (offsets.clone(), vec![0; offsets.len()]);
    // For each row, its height and the gap above it.
    let mut bands: Vec<(f64, f64)> = vec![];
    for &node in &trees.order {
        let mut gap = 0.0;
        if let Some(edge) = trees.parent_edge[node] {
            let parent = graph.edges[edge].from;
            (x[node], depth[node]) = (x[node] + x[parent], depth[parent] + 1);
            let fan = if trees.children[parent].len() > 2 { 0.16 } else { 0.06 };
            gap = 24.0 + room.labels[edge].y * 0.6 + (offsets[node].abs() * fan).min(70.0);
        }
        bands.resize(depth[node] + 1, (0.0, 0.0));
        let band = &mut bands[depth[node]];
        *band = (band.0.max(room.nodes[node].y), band.1.max(gap));
    }
    let mut bottom = 0.0;
    let middle = |&(height, gap): &(f64, f64)| {
        bottom += gap + height;
        bottom - height / 2.0
    };
    let rows: Vec<_> = bands.iter().map(middle).collect();
    let rect = |node: usize| Rect::at(point(x[node], rows[depth[node]]), room.nodes[node]);
    let route = |edge: &crate::picture::Edge| {
        let (parent, child) = (rect(edge.from), rect(edge.to));
        let start = parent.port(child.centre).0;
        let shallow = (start.x - child.centre.x).abs() > 2.0 * (child.centre.y - start.y);
        // A shallow edge ends on top of its child, so as not to graze the child's neighbour.
        let top = point(child.centre.x, child.start().y);
        let end =
            if shallow && trees.children[edge.from].len() > 2 { top } else { child.port(start).0 };
        Route {
            from: edge.from,
            curve: Curve::line(start, end),
            label: start.towards(end, LABEL_SHARE),
        }
    };
    let (nodes, routes) =
        ((0..x.len()).map(rect).collect(), graph.edges.iter().map(route).collect());
    Placement { nodes, routes, rows }
}
