//! Steps and drawings.
