//! Codes over any symbols.
