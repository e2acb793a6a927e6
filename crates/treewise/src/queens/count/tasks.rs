//! Dividing a count into tasks, and the tasks between shards.

use super::rows::Rows;
use crate::Random;
use crate::shard::Shard;

/// The version of this division. Raise it when a task changes its share, shard or place in line.
pub const SPLIT: u32 = 1;

/// Up to this size, a board is one task.
const MAX_SMALL: usize = 8;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// The whole of a small board.
    Board,
    /// The solutions with these rows in the east.
    Halves(Rows),
    /// The solutions that a rotation leaves unchanged, with their first queen in this column.
    Rotations(u32),
}

/// The tasks of `shard`. They are dealt out from the dearest down, back and forth so that shards
/// come out even, and then shuffled so that progress is steady.
pub fn of_shard(n: usize, unique: bool, shard: Shard) -> Vec<Task> {
    let mut tasks = vec![];
    if n <= MAX_SMALL {
        tasks.push(Task::Board);
    } else {
        let half = n as u32 / 2;
        let mut needed: Vec<Rows> = Rows::of_tasks(half, n % 2 == 1).collect();
        if shard != Shard::WHOLE {
            needed.sort_by_cached_key(|rows| rows.crowding(half));
        }
        tasks.extend(needed.into_iter().map(Task::Halves));
        tasks.extend((0..half).filter(|_| unique).map(Task::Rotations));
    }
    let shards = shard.count();
    let mut turns = (0u64..).map(|at| match (at / shards % 2, at % shards) {
        (0, seat) => seat,
        (_, seat) => shards - 1 - seat,
    });
    tasks.retain(|_| turns.next().is_some_and(|seat| shard.is_dealt(seat)));
    Random::new(0).shuffle(&mut tasks);
    tasks
}
