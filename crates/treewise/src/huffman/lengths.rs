//! Code lengths.
