//! The renderers, on figures of every kind.

mod browser;
mod drawing;
mod samples;
mod text;
