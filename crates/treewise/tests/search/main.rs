//! Search over the caller's own problems.

mod backtracking;
mod explanations;
mod paths;
