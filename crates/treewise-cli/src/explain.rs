//! `--explain` and `--picture`.
