//! Search over Python callables. These calls keep the GIL, which the callables need.

mod backtrack;
mod paths;

pub use backtrack::Backtrack;
pub use paths::search;
