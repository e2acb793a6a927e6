//! Where streets run: polylines on the globe or in a plane.

use crate::graph::{Edge, Node};

/// Longitude and latitude in degrees, or x and y.
pub type Position = [f64; 2];

/// The mean radius, in metres.
const EARTH_RADIUS: f64 = 6_371_008.8;

/// A line of at least two positions for each edge, from its first end to its second.
#[derive(Clone, Debug)]
pub struct Geometry {
    lines: Vec<Vec<Position>>,
    /// Whether every position can be a longitude and a latitude.
    pub is_on_globe: bool,
}

impl Geometry {
    /// Turns the `lines` that run against their edges, and draws the missing ones straight. `known` has
    /// the positions of nodes, as far as the file gives them. `None` if an end has no position.
    pub fn new(
        ends: &[[Node; 2]],
        mut lines: Vec<Vec<Position>>,
        known: &[Option<Position>],
    ) -> Option<Self> {
        // A node is at whichever end of its first line more of its lines share.
        let mut votes: Vec<Option<[(Position, u32); 2]>> = vec![None; known.len()];
        for (ends, line) in ends.iter().zip(&lines).filter(|(_, line)| !line.is_empty()) {
            let tips = [line[0], line[line.len() - 1]];
            for (side, &node) in ends.iter().enumerate() {
                let candidates =
                    votes[node as usize].get_or_insert([(tips[side], 0), (tips[1 - side], 0)]);
                candidates
                    .iter_mut()
                    .for_each(|(at, count)| *count += u32::from(tips.contains(at)));
            }
        }
        let position = |node: Node| {
            let elected = votes[node as usize]
                .map(|[own, other]| if other.1 > own.1 { other.0 } else { own.0 });
            known[node as usize].or(elected)
        };
        let gap = |a: Position, b: Position| (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
        for (&[from, to], line) in ends.iter().zip(&mut lines) {
            let (from, to) = (position(from)?, position(to)?);
            match line[..] {
                [first, .., last]
                    if gap(first, to) + gap(last, from) < gap(first, from) + gap(last, to) =>
                {
                    line.reverse()
                }
                [] => *line = vec![from, to],
                _ => {}
            }
        }
        let is_on_globe = are_degrees(lines.iter().flatten());
        Some(Self { lines, is_on_globe })
    }

    pub fn line(&self, edge: Edge) -> &[Position] {
        &self.lines[edge as usize]
    }

    /// Continues `positions` along `edge`.
    pub fn trace(&self, edge: Edge, is_backward: bool, positions: &mut Vec<Position>) {
        let line = self.line(edge);
        for index in 0..line.len() {
            let position = line[if is_backward { line.len() - 1 - index } else { index }];
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }

    pub fn distance(&self, from: Position, to: Position) -> f64 {
        length(&[from, to], self.is_on_globe)
    }

    /// How far east and north `to` lies from a nearby `from`, in one unit.
    pub fn offset(&self, from: Position, to: Position) -> [f64; 2] {
        let [east, north] = [to[0] - from[0], to[1] - from[1]];
        match self.is_on_globe {
            true => {
                [((east + 180.0).rem_euclid(360.0) - 180.0) * from[1].to_radians().cos(), north]
            }
            false => [east, north],
        }
    }

    /// The compass bearing on which `edge` leaves each of its ends.
    pub fn bearings(&self, edge: Edge) -> [u16; 2] {
        let line = self.line(edge);
        let (first, last) = (line[0], line[line.len() - 1]);
        let onward = [line.iter().find(|&&at| at != first), line.iter().rfind(|&&at| at != last)];
        [(first, onward[0]), (last, onward[1])].map(|(from, to)| {
            let [east, north] = self.offset(from, *to.unwrap_or(&from));
            east.atan2(north).to_degrees().round().rem_euclid(360.0) as u16
        })
    }
}

pub(super) fn are_degrees<'a>(mut positions: impl Iterator<Item = &'a Position>) -> bool {
    positions.all(|[x, y]| x.abs() <= 180.0 && y.abs() <= 90.0)
}

/// In metres along great circles, by the haversine formula, or else in the unit of the positions.
pub(super) fn length(line: &[Position], is_on_globe: bool) -> f64 {
    let piece = |ends: &[Position]| {
        let [[x0, y0], [x1, y1]] = [ends[0], ends[1]];
        if !is_on_globe {
            return (x1 - x0).hypot(y1 - y0);
        }
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let sum =
            haversine(y1 - y0) + y0.to_radians().cos() * y1.to_radians().cos() * haversine(x1 - x0);
        2.0 * EARTH_RADIUS * sum.sqrt().clamp(0.0, 1.0).asin()
    };
    line.windows(2).map(piece).sum()
}
