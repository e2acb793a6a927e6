//! The steps of the exact cover search, in the terms of the board.

use super::{Completions, Item, as_cover, is_empty};
use crate::cover::{Asked, Names, Problem};
use crate::picture::{Explanation, limits};
use crate::queens::{Board, LineFormat, Square, explain_count, explain_list};
use crate::shard::ShardCount;
use crate::{Control, Result};

struct BoardNames(Problem<Item, Square>);

impl Names for BoardNames {
    fn item(&self, item: usize) -> String {
        let (line, number) = self.0.items()[item];
        format!("{}{number}", ["row ", "column ", "\\", "/"][line])
    }

    fn option(&self, option: usize) -> String {
        self.0.label(option).to_string()
    }

    fn colour(&self, _: usize) -> String {
        String::new()
    }
}

/// The steps of counting the completions of `board`, with the result that was `counted`.
#[doc(hidden)]
pub fn explain_completion_count(
    board: &Board,
    unique: bool,
    counted: &ShardCount,
    control: &Control,
) -> Result<Explanation> {
    if is_empty(board) {
        return explain_count(board.size, unique, counted, control);
    }
    let names = BoardNames(as_cover(board)?);
    names.0.search().explain(&names, Asked::Given(None, &[counted.to_string()]), control)
}

/// The steps of listing the completions of `board`, up to `limit`.
#[doc(hidden)]
pub fn explain_completions(
    board: &Board,
    unique: bool,
    limit: Option<u64>,
    control: &Control,
) -> Result<Explanation> {
    if is_empty(board) {
        return explain_list(board.size, unique, limit, control);
    }
    let (names, mut text) = (BoardNames(as_cover(board)?), Vec::new());
    // Each line takes two bytes a row at least.
    let held = (limits::ANSWER_BYTES / (2 * board.size) + 1) as u64;
    let shown = Some(limit.map_or(held, |limit| limit.min(held)));
    Completions::new(board, unique)?.write(&mut text, LineFormat::Text, shown, control)?;
    let lines = Vec::from_iter(String::from_utf8_lossy(&text).lines().map(String::from));
    names.0.search().explain(&names, Asked::Given(limit, &lines), control)
}
