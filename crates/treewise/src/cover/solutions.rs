//! Listing the solutions.

use super::Search;
use super::schedule::{Agenda, Worker};
use crate::{Control, Result};

/// The solutions of a [`Search`] in their fixed order, each as the numbers of its options,
/// ascending. They are found on all threads, a few megabytes ahead at most.
#[derive(Debug)]
pub struct Solutions {
    search: Search,
    running: Option<(Agenda, Vec<Worker>)>,
    /// From `place` on, solutions not yet given out: each one's length, then its options.
    found: Vec<u32>,
    place: usize,
    given: u64,
    limit: Option<u64>,
}

impl Solutions {
    pub(super) fn new(search: Search) -> Self {
        Self { search, running: None, found: Vec::new(), place: 0, given: 0, limit: None }
    }

    /// Ends after `limit` solutions in all. Unlike `take`, this tells the search how far to look.
    pub fn limit(mut self, limit: u64) -> Self {
        self.limit = Some(limit);
        self
    }

    /// As [`Iterator::next`], within a budget.
    ///
    /// # Errors
    /// If the budget runs out first. It can then go on with a new one.
    pub fn next_within(&mut self, control: &Control) -> Result<Option<Vec<usize>>> {
        self.find_more(control)?;
        Ok(self.next_found().map(|options| options.iter().map(|&at| at as usize).collect()))
    }

    /// Searches until a solution is waiting, and says whether one is.
    ///
    /// # Errors
    /// If the budget runs out first.
    #[doc(hidden)]
    pub fn find_more(&mut self, control: &Control) -> Result<bool> {
        if self.limit == Some(self.given) {
            return Ok(false);
        }
        if self.is_waiting() {
            return Ok(true);
        }
        let (agenda, workers) = match &mut self.running {
            Some(running) => running,
            None => {
                let mut workers = self.search.workers(control)?;
                let agenda = self.search.agenda(&mut workers[0], control)?.unwrap_or_default();
                self.running.insert((agenda, workers))
            }
        };
        // Without a limit, it looks as far ahead as it has come.
        let wanted = self.limit.map_or(self.given.max(1), |limit| limit - self.given);
        agenda.advance(self.search.view(), workers, wanted, self.search.is_shared, control)?;
        Ok(self.is_waiting())
    }

    /// The next solution, if it has been found already.
    #[doc(hidden)]
    pub fn next_found(&mut self) -> Option<&[u32]> {
        if self.limit == Some(self.given) || !self.is_waiting() {
            return None;
        }
        let start = self.place + 1;
        self.place = start + self.found[self.place] as usize;
        self.given += 1;
        Some(&self.found[start..self.place])
    }

    /// Whether the next solution has been found already.
    #[doc(hidden)]
    pub fn is_waiting(&mut self) -> bool {
        if self.place == self.found.len()
            && let Some(found) = self.running.as_mut().and_then(|(agenda, _)| agenda.take_found())
        {
            (self.found, self.place) = (found, 0);
        }
        self.place < self.found.len()
    }
}

/// Adds a line with the numbers of `options`, counted from 1, as a JSON array or between spaces.
pub fn write_numbers(text: &mut Vec<u8>, options: impl Iterator<Item = usize>, json: bool) {
    let (separator, mut digits) = (if json { b',' } else { b' ' }, itoa::Buffer::new());
    text.extend(json.then_some(b'['));
    for (place, option) in options.enumerate() {
        text.extend((place > 0).then_some(separator));
        digits.format(option + 1).bytes().for_each(|digit| text.push(digit));
    }
    text.extend(json.then_some(b']'));
    text.push(b'\n');
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        self.next_within(&Control::new()).expect("there is no budget to run out")
    }
}
