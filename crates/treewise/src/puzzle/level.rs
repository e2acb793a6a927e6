//! What a search tells its observer.

/// One finished level of breadth-first search, or iteration of IDA*.
pub struct Level {
    /// The distance from the start, or the iteration's bound.
    pub moves: usize,
    pub boards: u64,
    /// The tiles of the largest pattern used, or 0.
    pub table_tiles: usize,
}
