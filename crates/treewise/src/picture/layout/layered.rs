//! Layered drawing, after Sugiyama, Tagawa and Toda. Nodes stand in the even rows. An edge takes a
//! slot in each row that it passes, and its label stands in one of the odd rows.

use super::ordering::{Rows, Slot};
use super::{Curve, Placement, Point, Rect, Room, Route, point, self_loop, twins};
use crate::picture::Graph;

const RIGHT: Point = point(1.0, 0.0);

/// A level for each node, such that only edges that close a cycle point up.
pub fn levels(graph: &Graph) -> Vec<usize> {
    let count = graph.nodes.len();
    let mut successors = vec![vec![]; count];
    graph.edges.iter().for_each(|edge| successors[edge.from].push(edge.to));
    let is_source = |node: &usize| graph.edges.iter().all(|edge| edge.to != *node);
    let (mut seen, mut finished) = (vec![false; count], vec![]);
    for root in (0..count).filter(is_source).chain(0..count) {
        let mut stack = vec![];
        stack.extend((!std::mem::replace(&mut seen[root], true)).then_some(root));
        while let Some(&node) = stack.last() {
            match successors[node].iter().find(|&&next| !seen[next]) {
                Some(&next) => {
                    seen[next] = true;
                    stack.push(next);
                }
                None => finished.extend(stack.pop()),
            }
        }
    }
    // Every edge, turned so that it follows the reverse of the finishing order.
    let (mut above, mut below) = (vec![vec![]; count], vec![vec![]; count]);
    for edge in graph.edges.iter().filter(|edge| edge.from != edge.to) {
        let mut ends = [edge.from, edge.to];
        ends.sort_by_key(|end| finished.iter().position(|node| node == end));
        above[ends[0]].push(ends[1]);
        below[ends[1]].push(ends[0]);
    }
    let mut level = vec![0; count];
    for &node in finished.iter().rev() {
        level[node] = above[node].iter().map(|&upper| level[upper] + 1).max().unwrap_or(0);
    }
    // Moving such a node down shortens more edges than it lengthens.
    for &node in finished.iter().filter(|&&node| below[node].len() > above[node].len()) {
        level[node] = below[node].iter().map(|&lower| level[lower] - 1).min().unwrap_or(0);
    }
    level
}

/// The slots of an edge from its upper end down, or for ends in one row through the row below.
struct Chain {
    slots: Vec<usize>,
    label: usize,
    has_twin: bool,
}

fn node_slots(graph: &Graph, levels: &[usize], room: &Room) -> Vec<Slot> {
    let slot = |(level, size): (&usize, &Point)| {
        let half = size.x / 2.0 + 15.0;
        Slot { row: 2 * level, reach: (half, half), ..Slot::default() }
    };
    let mut slots: Vec<_> = levels.iter().zip(&room.nodes).map(slot).collect();
    for (index, edge) in graph.edges.iter().enumerate().filter(|(_, edge)| edge.from == edge.to) {
        let node = Rect::at(Point::default(), room.nodes[edge.from]);
        let apex = self_loop(graph, room, index, node, RIGHT).label;
        slots[edge.from].reach.1 = apex.x + room.labels[index].x / 2.0 + 8.0;
    }
    slots
}

fn add_chain(slots: &mut Vec<Slot>, mut ends: [usize; 2], label: Point, has_twin: bool) -> Chain {
    ends.sort_by_key(|&end| slots[end].row);
    let (top, bottom) = (slots[ends[0]].row, slots[ends[1]].row);
    let label_row = (top + bottom.saturating_sub(top + 1) / 2) | 1;
    let mut chain = Chain { slots: vec![ends[0]], label: 0, has_twin };
    for row in top + 1..bottom.max(top + 2) {
        let mut half = if has_twin {
            13.0
        } else if row % 2 == 0 {
            8.0
        } else {
            3.0
        };
        if row == label_row {
            (chain.label, half) = (slots.len(), f64::max(half, label.x / 2.0 + 5.0));
        }
        chain.slots.push(slots.len());
        slots.push(Slot { row, reach: (half, half), ..Slot::default() });
    }
    chain.slots.push(ends[1]);
    for pair in chain.slots.windows(2) {
        let mut link = [pair[0], pair[1]];
        link.sort_by_key(|&slot| slots[slot].row);
        slots[link[0]].joined[1].push(link[1]);
        slots[link[1]].joined[0].push(link[0]);
    }
    chain
}

pub fn place(graph: &Graph, levels: &[usize], room: &Room) -> Placement {
    let mut slots = node_slots(graph, levels, room);
    let mut heights = vec![0.0_f64; levels.iter().max().map_or(0, |last| 2 * last + 2)];
    for (slot, size) in slots.iter().zip(&room.nodes) {
        heights[slot.row] = heights[slot.row].max(size.y);
    }
    let mut chains = vec![];
    for (index, (edge, &label)) in graph.edges.iter().zip(&room.labels).enumerate() {
        chains.push((edge.from != edge.to).then(|| {
            let has_twin = twins(graph, index).len() > 1;
            let chain = add_chain(&mut slots, [edge.from, edge.to], label, has_twin);
            let height = &mut heights[slots[chain.label].row];
            *height = height.max(label.y);
            chain
        }));
    }
    let rows = Rows::ordered(&slots, heights.len());
    let x = rows.positions();
    let (mut y, mut top) = (vec![], 0.0);
    for (row, height) in rows.rows.iter().zip(&heights) {
        let travel = |&slot: &usize| {
            slots[slot].joined[1].iter().map(|&end| (x[end] - x[slot]).abs()).fold(0.0, f64::max)
        };
        y.push(top + height / 2.0);
        top += height + (row.iter().map(travel).fold(0.0, f64::max) * 0.25).clamp(21.0, 60.0);
    }
    let at = |slot: usize| point(x[slot], y[slots[slot].row]);
    let nodes: Vec<_> = (0..levels.len()).map(|n| Rect::at(at(n), room.nodes[n])).collect();

    let route = |(index, chain): (usize, &Option<Chain>)| {
        let Some(chain) = chain else {
            return self_loop(graph, room, index, nodes[graph.edges[index].from], RIGHT);
        };
        let (from, to) = (chain.slots[0], chain.slots[chain.slots.len() - 1]);
        if slots[from].row == slots[to].row {
            let row = &rows.rows[slots[from].row];
            let free = !chain.has_twin
                && row.windows(2).any(|pair| pair == [from, to] || pair == [to, from])
                && [from, to].iter().all(|&end| slots[end].reach.0 == slots[end].reach.1);
            let straight = free.then_some(room.labels[index].x);
            let mut low = at(chain.label);
            if room.labels[index].x == 0.0 {
                // Longer edges and later twins hang lower, so that they nest.
                let earlier = twins(graph, index).partition_point(|&twin| twin < index) as f64;
                let sag = (x[from] - x[to]).abs() * 0.04 + 9.0 * earlier - 6.0;
                low = point((x[from] + x[to]) / 2.0, low.y + sag.min(15.0));
            }
            let curve = within_row(nodes[from], low, nodes[to], straight);
            return Route { from, label: curve.at(0.5), curve };
        }
        // An odd row without labels has nothing to steer around.
        let passed = chain.slots[1..chain.slots.len() - 1].iter();
        let passed = passed.filter(|&&slot| chain.has_twin || heights[slots[slot].row] > 0.0);
        let stops: Vec<_> =
            passed.map(|&slot| (at(slot), slots[slot].row.is_multiple_of(2))).collect();
        let curve = downwards(nodes[from], &stops, nodes[to]);
        let label = if room.labels[index].x > 0.0 { at(chain.label) } else { curve.at(0.5) };
        Route { from, curve, label }
    };
    let routes = chains.iter().enumerate().map(route).collect();
    Placement { nodes, routes, rows: y.into_iter().step_by(2).collect() }
}

/// An edge between nodes of one row: straight if there is room for a label `straight` wide, else
/// hanging through `low`.
fn within_row(from: Rect, low: Point, to: Rect, straight: Option<f64>) -> Curve {
    let way = to.centre - from.centre;
    let (start, end) = (from.exit(from.centre, way), to.exit(to.centre, way * -1.0));
    if straight.is_some_and(|label| (end - start).length() > label + 24.0) {
        return Curve::line(start, end);
    }
    let (start, end) = (from.port(low).0, to.port(low).0);
    let controls = |end: Point| {
        let corner = point(end.x + (low.x - end.x) * 0.2, end.y + (low.y - end.y) * 0.6);
        (corner, point((end.x + low.x) / 2.0, low.y))
    };
    let (first, second) = (controls(start), controls(end));
    Curve(vec![start, first.0, first.1, low, second.1, second.0, end])
}

/// A smooth edge through `stops`, each with whether it lies between nodes. Its x is a monotone
/// cubic of y from stop to stop, so it does not swing into a neighbour.
fn downwards(from: Rect, stops: &[(Point, bool)], to: Rect) -> Curve {
    let start = from.port(stops.first().map_or(to.centre, |stop| stop.0));
    let end = to.port(stops.last().map_or(from.centre, |stop| stop.0));
    let points: Vec<_> =
        [start.0].into_iter().chain(stops.iter().map(|s| s.0)).chain([end.0]).collect();
    let slope = |a: Point, b: Point| (b.x - a.x) / (b.y - a.y);
    let inner_slopes = points.windows(3).zip(stops).map(|(near, &(_, between_nodes))| {
        let (before, after) = (slope(near[0], near[1]), slope(near[1], near[2]));
        let mean = if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 };
        if between_nodes { mean.clamp(-0.45, 0.45) } else { mean }
    });
    let mut slopes: Vec<_> = [start.1].into_iter().chain(inner_slopes).chain([end.1]).collect();
    if stops.is_empty() && slope(start.0, end.0).abs() < 2.0 {
        slopes.fill(slope(start.0, end.0));
    }
    let mut curve = vec![start.0];
    for (ends, slopes) in points.windows(2).zip(slopes.windows(2)) {
        let handle = |slope: f64| point(slope, 1.0) * ((ends[1].y - ends[0].y) / 3.0);
        curve.extend([ends[0] + handle(slopes[0]), ends[1] - handle(slopes[1]), ends[1]]);
    }
    Curve(curve)
}
