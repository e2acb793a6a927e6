//! Exact cover, against brute force and a plain Algorithm X.

mod explain;
mod read;
mod sample;
mod search;
