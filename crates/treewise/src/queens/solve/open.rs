//! The open squares of each line, as sparse sets: closing a square and reopening it are O(1).

use hashbrown::HashMap;

use super::Rest;
use crate::control::Stop;
use crate::queens::board::{Line, Square};
use crate::{Control, Random};

/// More would take over 500 MB.
const MAX_SQUARES: usize = 4_000_000;

/// An index into the lines: the open rows, the open columns, then the diagonals in use.
pub type LineId = usize;
/// An index into the squares that were open at the start.
pub type SquareId = u32;

#[derive(Clone, Copy)]
struct Entry {
    lines: [u32; 4],
    /// Where it stands in `members`, for each of its lines.
    places: [u32; 4],
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    /// The members before this are open, and those after it closed, latest first.
    end: u32,
}

#[derive(Clone)]
pub struct OpenSquares<'a> {
    rest: &'a Rest,
    entries: Vec<Entry>,
    spans: Vec<Span>,
    members: Vec<SquareId>,
    /// The closed squares, in order.
    trail: Vec<SquareId>,
    /// Rows and columns that have come down to one square or none.
    urgent: Vec<LineId>,
    /// For each row and column, whether it has its queen.
    is_filled: Vec<bool>,
}

impl<'a> OpenSquares<'a> {
    /// The open squares of `rest`, unless they are too many.
    pub fn new(rest: &'a Rest, control: &Control) -> Result<Option<Self>, Stop> {
        let rows = rest.rows.len() as u32;
        let mut diagonals = HashMap::new();
        let mut entries = Vec::new();
        for (row_id, &row) in (0..).zip(&rest.rows) {
            control.check()?;
            control.check_memory(entries.len() * 128)?;
            if entries.len() > MAX_SQUARES {
                return Ok(None);
            }
            for (column_id, &column) in (rows..).zip(&rest.columns) {
                let square = Square { row, column };
                if rest.allows(&rest.taken, square) {
                    let [_, _, falling, rising] = square.lines(rest.size);
                    let [falling, rising] = [2 * falling, 2 * rising + 1].map(|diagonal| {
                        let next = 2 * rows + diagonals.len() as u32;
                        *diagonals.entry(diagonal).or_insert(next)
                    });
                    entries.push(Entry {
                        lines: [row_id, column_id, falling, rising],
                        places: [0; 4],
                    });
                }
            }
        }
        let mut spans = vec![Span::default(); 2 * rest.rows.len() + diagonals.len()];
        entries.iter().flat_map(|entry| entry.lines).for_each(|line| spans[line as usize].end += 1);
        let mut start = 0;
        for span in &mut spans {
            (*span, start) = (Span { start, end: start }, start + span.end);
        }
        let mut members = vec![0; start as usize];
        for (square, entry) in (0..).zip(&mut entries) {
            if square % (1 << 16) == 0 {
                control.check()?;
            }
            for (line, place) in entry.lines.into_iter().zip(&mut entry.places) {
                *place = spans[line as usize].end;
                members[*place as usize] = square;
                spans[line as usize].end += 1;
            }
        }
        let is_filled = vec![false; 2 * rest.rows.len()];
        let urgent =
            (0..is_filled.len()).filter(|&at| spans[at].end - spans[at].start <= 1).collect();
        Ok(Some(Self { rest, entries, spans, members, trail: vec![], urgent, is_filled }))
    }

    /// The number of open rows. They, and as many columns after them, each need a queen.
    pub fn rows(&self) -> usize {
        self.rest.rows.len()
    }

    pub fn line_count(&self) -> usize {
        self.spans.len()
    }

    /// The number of squares that were open at the start.
    pub fn square_count(&self) -> usize {
        self.entries.len()
    }

    /// The rows and columns without a queen.
    pub fn unfilled_lines(&self) -> impl Iterator<Item = LineId> {
        (0..self.is_filled.len()).filter(|&line| !self.is_filled[line])
    }

    /// A row or column without a queen that has one open square or none, if there is any.
    pub fn urgent_line(&mut self) -> Option<LineId> {
        std::iter::from_fn(|| self.urgent.pop()).find(|&line| !self.is_filled[line])
    }

    /// Makes `squares` the list of all open squares.
    pub fn list_into(&self, squares: &mut Vec<SquareId>) {
        squares.clear();
        (0..self.rows()).for_each(|row| squares.extend_from_slice(self.on(row)));
    }

    pub fn any_on(&self, line: LineId, random: &mut Random) -> SquareId {
        self.on(line)[random.below(self.on(line).len())]
    }

    /// The open squares of `line`.
    #[inline]
    pub fn on(&self, line: LineId) -> &[SquareId] {
        let Span { start, end } = self.spans[line];
        &self.members[start as usize..end as usize]
    }

    #[inline]
    pub fn count_on(&self, line: LineId) -> u32 {
        self.spans[line].end - self.spans[line].start
    }

    /// The lines of `square`, in the order of [`Line::ALL`].
    #[inline]
    pub fn lines(&self, square: SquareId) -> [LineId; 4] {
        self.entries[square as usize].lines.map(|line| line as usize)
    }

    pub fn position(&self, square: SquareId) -> Square {
        let [row, column, ..] = self.lines(square);
        Square::new(self.name(row).1, self.name(column).1)
    }

    /// A row or column as the board numbers it.
    pub fn name(&self, line: LineId) -> (Line, u32) {
        match line.checked_sub(self.rows()) {
            None => (Line::Row, self.rest.rows[line]),
            Some(column) => (Line::Column, self.rest.columns[column]),
        }
    }

    #[inline]
    pub fn close(&mut self, square: SquareId) {
        let Entry { lines, places } = self.entries[square as usize];
        for direction in 0..4 {
            let (line, place) = (lines[direction] as usize, places[direction]);
            let span = &mut self.spans[line];
            span.end -= 1;
            let last = std::mem::replace(&mut self.members[span.end as usize], square);
            self.members[place as usize] = last;
            self.entries[last as usize].places[direction] = place;
            self.entries[square as usize].places[direction] = span.end;
            if direction < 2 && span.end - span.start == 1 {
                self.urgent.push(line);
            }
        }
        self.trail.push(square);
    }

    /// Puts a queen on `square`, which closes it and every square that it attacks.
    pub fn place(&mut self, square: SquareId) {
        self.set_filled(square, true);
        for line in self.lines(square) {
            while let Some(&attacked) = self.on(line).last() {
                self.close(attacked);
            }
        }
    }

    fn set_filled(&mut self, square: SquareId, filled: bool) {
        let [row, column, ..] = self.lines(square);
        (self.is_filled[row], self.is_filled[column]) = (filled, filled);
    }

    /// The number of closed squares, which names a moment to come back to.
    pub fn now(&self) -> usize {
        self.trail.len()
    }

    /// Goes back to a `moment` when no line was urgent, lifting the `queens` placed since.
    pub fn take_back(&mut self, queens: &[SquareId], moment: usize) {
        queens.iter().for_each(|&queen| self.set_filled(queen, false));
        for square in self.trail.drain(moment..) {
            for line in self.entries[square as usize].lines {
                self.spans[line as usize].end += 1;
            }
        }
        self.urgent.clear();
    }
}
