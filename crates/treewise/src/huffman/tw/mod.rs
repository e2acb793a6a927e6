//! The `.tw` format.
