//! Dependency graphs and routes.
//!
//! A [`Graph`] holds only structure: nodes are numbers from 0, and [`Names`] are kept apart. Every
//! answer is in node numbers, and has a `map` that turns them into names or your own objects.

pub mod cut;
pub mod euler;
pub mod postman;

mod compact;
mod components;
mod groups;
mod names;
mod read;
mod weight;

pub use compact::{Direction, Edge, Graph, MAX_EDGES, MAX_NODES, Node};
pub use components::strong_components;
pub use groups::Groups;
pub use names::Names;
pub use read::{MAX_INPUT_BYTES, NamedGraph, ReadOptions, read};
pub use weight::{Units, Weight};
