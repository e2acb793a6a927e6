//! Hall's condition, which a search would take exponential time to see broken: any `k` rows, or
//! columns, must have open squares on `k` different lines of each other direction.

use super::open::{LineId, OpenSquares};
use crate::Control;
use crate::control::Stop;
use crate::queens::board::Line;
use crate::queens::check::Obstacle;

/// Rows or columns that break it, if there are any. O(rows × squares) at worst.
pub fn violation(open: &OpenSquares<'_>, control: &Control) -> Result<Option<Obstacle>, Stop> {
    for (line, first) in [(Line::Row, 0), (Line::Column, open.rows())] {
        for &across in &Line::ALL[line as usize + 1..] {
            let mut matching = Matching::new(open, across);
            for newcomer in first..first + open.rows() {
                control.check()?;
                if let Err(crowd) = matching.admit(newcomer) {
                    let mut numbers: Vec<u32> = crowd.iter().map(|&id| open.name(id).1).collect();
                    numbers.sort_unstable();
                    return Ok(Some(Obstacle::Crowded { line, numbers, across }));
                }
            }
        }
    }
    Ok(None)
}

/// Pairs rows, or columns, with the lines of one other direction.
struct Matching<'a> {
    open: &'a OpenSquares<'a>,
    across: Line,
    partner: Vec<Option<LineId>>,
    /// For a crossing line, the latest newcomer that reached it, and from where.
    reached: Vec<Option<(LineId, LineId)>>,
}

impl<'a> Matching<'a> {
    fn new(open: &'a OpenSquares<'a>, across: Line) -> Self {
        let lines = open.line_count();
        Self { open, across, partner: vec![None; lines], reached: vec![None; lines] }
    }

    /// Finds `newcomer` a partner along an augmenting path, or returns all that compete with it.
    fn admit(&mut self, newcomer: LineId) -> Result<(), Vec<LineId>> {
        let mut crowd = vec![newcomer];
        let mut next = 0;
        while let Some(&line) = crowd.get(next) {
            next += 1;
            for &square in self.open.on(line) {
                let crossing = self.open.lines(square)[self.across as usize];
                if self.reached[crossing].is_some_and(|(by, _)| by == newcomer) {
                    continue;
                }
                self.reached[crossing] = Some((newcomer, line));
                let Some(rival) = self.partner[crossing] else {
                    self.shift_partners(crossing);
                    return Ok(());
                };
                crowd.push(rival);
            }
        }
        Err(crowd)
    }

    fn shift_partners(&mut self, unpaired: LineId) {
        let mut freed = Some(unpaired);
        while let Some(crossing) = freed {
            let (_, line) = self.reached[crossing].expect("it lies on the path");
            self.partner[crossing] = Some(line);
            freed = self.partner[line].replace(crossing);
        }
    }
}
