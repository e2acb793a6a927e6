//! Dependency graphs and routes.
//!
//! A [`Graph`] holds only structure: nodes are numbers from 0, and [`Names`] are kept apart. Every
//! answer is in node numbers, and has a `map` that turns them into names or your own objects.
//! [`read()`] makes both from a file. Searches that are one linear pass take no
//! [`Control`](crate::Control).

pub mod cut;
pub mod euler;
pub mod explain;
pub mod postman;

mod breadth_first;
mod components;
mod csr;
mod cycles;
mod depth_first;
mod drawing;
mod groups;
mod heap;
mod interner;
mod names;
mod order;
mod path;
mod queue;
mod read;
mod tarjan;
mod tsort;
mod weight;
mod words;

pub use breadth_first::{Levels, bfs};
pub use components::{Components, components, strong_components};
pub use csr::{Direction, Edge, Graph, MAX_EDGES, MAX_NODES, Node};
pub use cycles::{Baseline, Cycles, Tangle, cycles, shortest_cycle};
pub use depth_first::{Color, DepthFirst, EdgeKind, Event, Visits, dfs};
pub use groups::Groups;
pub use names::Names;
pub use order::{First, Layers, Order, layers, order, order_by_key};
pub use path::{Path, path};
pub use read::{
    DotNames, DropRule, Format, MAX_INPUT_BYTES, NamedGraph, ReadOptions, Weights, read,
};
pub use tsort::{Sorted, tsort, tsort_file};
pub use weight::{Units, Weight};
