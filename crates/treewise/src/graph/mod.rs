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
#[cfg(feature = "readers")]
pub mod streets;

mod all_paths;
#[cfg(feature = "readers")]
mod baseline;
mod breadth_first;
mod budget;
mod components;
mod critical;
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
mod packages;
mod path;
mod queue;
#[cfg(feature = "readers")]
mod read;
mod reduction;
mod rules;
mod starts;
mod tarjan;
#[cfg(feature = "readers")]
mod tsort;
mod union_find;
mod weight;
#[cfg(feature = "readers")]
mod words;

pub use all_paths::{AllPaths, all_paths};
#[cfg(feature = "readers")]
pub use baseline::Baseline;
pub use breadth_first::{Levels, bfs};
pub use components::{Components, components, strong_components};
pub use critical::{Critical, Schedule, Task, critical};
pub use csr::{Direction, Edge, Graph, MAX_EDGES, MAX_NODES, Node};
pub use cycles::{Culprits, Cycles, Tangle, cycles, shortest_cycle};
pub use depth_first::{Color, DepthFirst, EdgeKind, Event, Visits, dfs};
pub use groups::Groups;
pub use names::{FileNodes, Names};
pub use order::{First, Layers, Order, layers, order, order_by_key};
pub use packages::{Merge, Packages, Subgraph, filter, group};
pub use path::{Path, path, path_between};
#[cfg(feature = "readers")]
pub use read::{
    DotNames, DropRule, Format, MAX_INPUT_BYTES, NamedGraph, ReadOptions, Weights, read,
};
#[cfg(feature = "readers")]
#[doc(hidden)]
pub use read::{columns, matrix};
pub use reduction::{Reduction, reduce};
pub use rules::{Check, Rule, Violation, check};
pub use starts::Starts;
#[cfg(feature = "readers")]
pub use tsort::{Sorted, tsort, tsort_file};
pub use weight::{Units, Weight};
