//! How a board's tiles are split into patterns, and what the tables of a split cost.

use std::path::Path;

use super::database::Pattern;
use super::grid::{Cells, Grid, MAX_CELLS, Symmetry};
use super::orders::factorial;
use crate::puzzle::{Board, Size};

/// The most splits whose estimates are compared, and the most patterns in all of them together.
pub const MAX_SPLITS: usize = 2;
pub const MAX_PATTERNS: usize = 8;

/// Smaller tables are built faster than anyone would notice, so they are never stored.
const MIN_CACHED_BYTES: u64 = 512 << 10;

/// All the goals that share tables: tiles can be renamed, and the board rotated or reflected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// At least as tall as wide.
    pub size: Size,
    pub blank: usize,
}

impl Family {
    /// The family of `goal` and the symmetry that leads there, if such boards have tables.
    pub fn of(goal: &Board) -> Option<(Self, Symmetry)> {
        let Size { rows, columns } = goal.size;
        if goal.size.is_line() || goal.size.cells() > MAX_CELLS {
            return None;
        }
        let size = Size { rows: rows.max(columns), columns: rows.min(columns) };
        let symmetry = Symmetry::lowering(goal.size, size, goal.blank)?;
        Some((Self { size, blank: symmetry.cell(goal.blank) }, symmetry))
    }

    /// Two ways to split the cells into groups of at most `tiles`.
    fn splits(self, tiles: usize) -> [Vec<Cells>; 2] {
        let Size { rows, columns } = self.size;
        let drawing = match (rows, columns, tiles) {
            (4, 4, 4) => ".aaa bbcc bbcc dddd",
            (4, 4, 5) => ".abb aabb aacb cccc",
            (4, 4, 6) => ".abb aabb aabb accc",
            (4, 4, 7) => ".aaa aaaa bbbb cbbb",
            (4, 4, 8) => ".aaa aaaa bbbb bbbb",
            // Korf and Felner's split, once the blank is in a corner.
            (5, 5, 6) => "aaabb aaabb cc.bb ccddd ccddd",
            _ => return [false, true].map(|other| self.cut(tiles, other)),
        };
        [false, true].map(|transposed| self.drawn(drawing, transposed))
    }

    /// The groups that `drawing` shows as letters. Its dot takes the letter of the blank's cell.
    fn drawn(self, drawing: &str, transposed: bool) -> Vec<Cells> {
        let letters: Vec<u8> = drawing.bytes().filter(|&letter| letter != b' ').collect();
        let letter = |cell| match self.size.locate(cell) {
            (row, column) if transposed => letters[column * self.size.columns + row],
            _ => letters[cell],
        };
        let mut groups = vec![0; MAX_PATTERNS];
        for cell in (0..letters.len()).filter(|&cell| cell != self.blank) {
            let shown = if letter(cell) == b'.' { letter(self.blank) } else { letter(cell) };
            groups[usize::from(shown - b'a')] |= 1 << cell;
        }
        groups.retain(|&group| group != 0);
        groups
    }

    /// Cuts a path that snakes through the board in bands, so that each piece is compact.
    fn cut(self, tiles: usize, other: bool) -> Vec<Cells> {
        let mut path: Vec<usize> = (0..self.size.cells()).filter(|&c| c != self.blank).collect();
        path.sort_by_key(|&cell| {
            let (row, column) = self.size.locate(cell);
            let (along, across) = (row as isize, column as isize);
            let snake =
                |band: isize, along: isize| (band, if band % 2 == 0 { along } else { -along });
            match (self.size.columns, other) {
                (..=3, false) => (0, along),
                (..=3, true) => (0, -along),
                (4, false) => snake(across / 2, along),
                (_, false) => snake(across / 3, along),
                (_, true) => snake(along / 2, across),
            }
        });
        path.chunks(tiles).map(|piece| piece.iter().map(|cell| 1 << cell).sum()).collect()
    }
}

/// One group of tiles, and the symmetry of the board that makes it a table's pattern.
#[derive(Clone)]
pub struct Group {
    pub homes: Cells,
    pub symmetry: Symmetry,
    pub pattern: Pattern,
}

/// The groups of one family for tables of at most `tiles` tiles.
#[derive(Clone)]
pub struct Plan {
    pub grid: Grid,
    pub tiles: usize,
    pub splits: Vec<Vec<Group>>,
}

impl Plan {
    /// `None` if patterns of so few `tiles` would be too many.
    pub fn new(family: Family, tiles: usize) -> Option<Self> {
        let grid = Grid::new(family.size);
        let symmetries: Vec<_> = Symmetry::all(family.size, family.size).collect();
        let group = |homes: Cells| {
            let region = grid.region(homes, family.blank);
            let mapped = symmetries.iter().map(|&symmetry| {
                let pattern =
                    Pattern { homes: symmetry.cells(homes), region: symmetry.cells(region) };
                Group { homes, symmetry, pattern }
            });
            mapped.min_by_key(|group| group.pattern).expect("there is always the identity")
        };
        let mut splits = family.splits(tiles).to_vec();
        splits.iter_mut().for_each(|split| split.sort_unstable());
        splits.dedup();
        splits.truncate(MAX_PATTERNS / splits[0].len());
        let splits: Vec<Vec<_>> =
            splits.into_iter().map(|split| split.into_iter().map(group).collect()).collect();
        (!splits.is_empty()).then_some(Self { grid, tiles, splits })
    }

    /// Its distinct patterns, the largest first, which keeps the peak of memory low.
    pub fn patterns(&self) -> Vec<Pattern> {
        let mut patterns: Vec<_> =
            self.splits.iter().flatten().map(|group| group.pattern).collect();
        patterns.sort_by_key(|&pattern| (std::cmp::Reverse(pattern.tiles()), pattern));
        patterns.dedup();
        patterns
    }

    /// About how many classes the table of `pattern` has.
    fn classes(&self, pattern: Pattern) -> u64 {
        let (cells, tiles) = (self.grid.size.cells(), pattern.tiles());
        let sets = (0..tiles).fold(1, |sets, taken| sets * (cells - taken) / (taken + 1));
        // Crowded and narrow boards fall into more regions.
        let crowding = (tiles * (tiles - 1)) as f64 / cells as f64;
        let narrowness = if self.grid.size.columns == 2 { 1.5 } else { 1.0 };
        let regions = (1.0 + 0.55 * crowding * narrowness).min((cells - tiles) as f64);
        (sets as f64 * regions) as u64
    }

    fn bytes(&self, pattern: Pattern) -> u64 {
        self.classes(pattern) * factorial(pattern.tiles()) as u64 / 8
    }

    /// About the most memory in use while its tables are built.
    pub fn peak_bytes(&self) -> u64 {
        let patterns = self.patterns();
        // The index of the largest patterns: a slide for each class and border, and a few words.
        let index = self.classes(patterns[0]) * (7 * self.grid.size.cells() as u64 + 32);
        let sizes = patterns.into_iter().map(|pattern| self.bytes(pattern));
        index
            + sizes.fold((0, 0), |(peak, held), bytes| (peak.max(held + 2 * bytes), held + bytes)).0
    }

    /// Whether the table of `pattern` belongs in the cache.
    pub fn is_worth_storing(&self, pattern: Pattern) -> bool {
        cfg!(feature = "files") && self.bytes(pattern) >= MIN_CACHED_BYTES
    }

    /// The length of the move sequences to prune: finding them takes a fraction of the tables' time.
    pub fn pruning_depth(&self) -> usize {
        match self.peak_bytes() {
            ..1_000_000 => 6,
            1_000_000..4_000_000 => 8,
            4_000_000..100_000_000 => 10,
            _ => 12,
        }
    }

    /// About how many nodes could be searched in the time that it takes to get its tables.
    pub fn price(&self, cache: Option<&Path>) -> u64 {
        let price = |pattern: Pattern| {
            let (bytes, orders) = (self.bytes(pattern), factorial(pattern.tiles()) as u64);
            let classes = self.classes(pattern);
            let building = bytes / 2 + 20 * classes;
            let filling = match cache.filter(|_| self.is_worth_storing(pattern)) {
                #[cfg(feature = "files")]
                Some(folder)
                    if super::cache::Entry::new(folder, self.grid.size, pattern).exists() =>
                {
                    bytes / 64
                }
                // Later runs gain from it too, so they bear half.
                Some(_) => building / 2,
                None => building,
            };
            3 * (classes + orders) + filling
        };
        let pruner = 3_u64.pow(self.pruning_depth() as u32 + 1);
        pruner + self.patterns().into_iter().map(price).sum::<u64>()
    }
}
