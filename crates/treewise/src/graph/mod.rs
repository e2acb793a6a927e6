//! Graphs.

pub mod cut;
pub mod euler;
pub mod postman;
