//! Raw blocks.
