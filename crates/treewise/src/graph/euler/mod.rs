//! Euler trails.
