//! Dependency graphs and routes.
//!
//! A [`Graph`] holds only structure: nodes are numbers from 0, and [`Names`] are kept apart. Every
//! answer is in node numbers, and has a `map` that turns them into names or your own objects.
//! [`read()`] makes both from a file. Searches that are one linear pass take no
//! [`Control`](crate::Control).

pub mod cut;
pub mod euler;
#[cfg(feature = "pictures")]
pub mod explain;
pub mod postman;

mod breadth_first;
mod components;
mod csr;
mod cycles;
mod depth_first;
#[cfg(feature = "pictures")]
mod drawing;
mod groups;
mod heap;
mod huge_pages;
#[cfg(feature = "readers")]
mod interner;
mod names;
mod order;
mod path;
mod queue;
#[cfg(feature = "readers")]
mod read;
mod tarjan;
#[cfg(feature = "readers")]
mod tsort;
mod weight;
#[cfg(feature = "readers")]
mod words;

pub use breadth_first::{Levels, bfs};
pub use components::{Components, components, strong_components};
pub use csr::{Direction, Edge, Graph, MAX_EDGES, MAX_NODES, Node};
#[cfg(feature = "readers")]
pub use cycles::Baseline;
pub use cycles::{Cycles, Tangle, cycles, shortest_cycle};
pub use depth_first::{Color, DepthFirst, EdgeKind, Event, Visits, dfs};
pub use groups::Groups;
pub use names::Names;
pub use order::{First, Layers, Order, layers, order, order_by_key};
pub use path::{Path, path};
#[cfg(feature = "readers")]
pub use read::{
    DotNames, DropRule, Format, MAX_INPUT_BYTES, NamedGraph, ReadOptions, Weights, read,
};
#[cfg(feature = "readers")]
pub use tsort::{Sorted, tsort, tsort_file};
pub use weight::{Units, Weight};
