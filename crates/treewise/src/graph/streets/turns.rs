//! A walk as directions: where to turn, and onto which street.

use std::fmt;

use serde::Serialize;

use super::Streets;
use crate::graph::postman::Walk;
use crate::graph::{Edge, Weight};

/// How a leg of a walk begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Turn {
    /// It is the first.
    Start,
    /// Within 20 degrees of straight on.
    Straight,
    /// By less than 50 degrees.
    BearLeft,
    /// By less than 50 degrees.
    BearRight,
    /// By more.
    Left,
    /// By more.
    Right,
    /// Back along the same edge.
    Back,
    /// Which way is not known, for want of coordinates.
    Onto,
}

/// The steps from one turn to the next. It displays as a direction: `Turn left onto Mill Lane (120)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Leg<'a> {
    /// How it begins.
    pub turn: Turn,
    /// The name of its street, or nothing.
    pub street: &'a str,
    /// The sum of its weights.
    pub length: Weight,
    /// Its first step, as an index into the walk's nodes and edges.
    pub step: usize,
}

impl fmt::Display for Leg<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.turn {
            Turn::Start => "Start on",
            Turn::Straight => "Go straight onto",
            Turn::BearLeft => "Bear left onto",
            Turn::BearRight => "Bear right onto",
            Turn::Left => "Turn left onto",
            Turn::Right => "Turn right onto",
            Turn::Back => "Turn back on",
            Turn::Onto => "Go onto",
        };
        let street = if self.street.is_empty() { "an unnamed way" } else { self.street };
        write!(out, "{verb} {street} ({})", (self.length.to_f64() * 1000.0).round() / 1000.0)
    }
}

impl Streets {
    /// The legs of a `walk` over these streets. One begins where the name changes, and where the walk
    /// turns back or leaves the straightest way on. O(edges + steps).
    pub fn turns(&self, walk: &Walk) -> Vec<Leg<'_>> {
        let network = self.network();
        let mut exits = vec![Vec::new(); self.graph.node_count()];
        for edge in network.edges().filter(|_| !self.bearings.is_empty()) {
            let ends =
                self.graph.ends()[edge as usize].into_iter().zip(self.bearings[edge as usize]);
            ends.for_each(|(node, bearing)| exits[node as usize].push(bearing));
        }
        let bearing =
            |edge: Edge, side: bool| Some(self.bearings.get(edge as usize)?[usize::from(side)]);
        // Positive to the right.
        let angle =
            |behind: u16, ahead: u16| (i32::from(ahead) - i32::from(behind)).rem_euclid(360) - 180;

        let (mut legs, mut units, mut last) = (Vec::<Leg>::new(), 0, None);
        for (step, (edge, is_backward)) in self.steps(walk).enumerate() {
            let street = self.street_name(edge);
            let turn = match last.replace((edge, is_backward)) {
                None => Some(Turn::Start),
                Some(before) if before == (edge, !is_backward) => Some(Turn::Back),
                Some((before, was_backward)) => {
                    let is_renamed = street != self.street_name(before);
                    match bearing(before, !was_backward).zip(bearing(edge, is_backward)) {
                        None => is_renamed.then_some(Turn::Onto),
                        Some((behind, ahead)) => {
                            let (taken, exits) =
                                (angle(behind, ahead), &exits[walk.walk[step] as usize]);
                            let rivals = exits
                                .iter()
                                .take(16)
                                .filter(|&&exit| angle(behind, exit).abs() < taken.abs() + 15);
                            let is_plain =
                                exits.len() <= 2 || (rivals.count() <= 1 && taken.abs() < 50);
                            (is_renamed || !is_plain).then_some(match taken {
                                ..=-50 => Turn::Left,
                                -49..=-21 => Turn::BearLeft,
                                -20..=20 => Turn::Straight,
                                21..=49 => Turn::BearRight,
                                50.. => Turn::Right,
                            })
                        }
                    }
                }
            };
            if let Some(turn) = turn {
                legs.push(Leg { turn, street, length: 0.into(), step });
                units = 0;
            }
            units += self.graph.units(edge);
            legs.last_mut().expect("the first step begins a leg").length = self.graph.weight(units);
        }
        legs
    }
}
