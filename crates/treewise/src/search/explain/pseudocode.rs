//! Each search in a few lines.

use super::Algorithm;

/// The lines of every pseudocode below, counted from 1.
pub const START: usize = 1;
pub const TAKE: usize = 3;
pub const SKIP: usize = 5;
pub const ADD: usize = 6;
pub const FOUND: usize = 7;
pub const NO_PATH: usize = 8;

/// The title, the name of the frontier and the pseudocode.
pub fn describe(
    algorithm: Algorithm,
    roots: usize,
) -> (&'static str, &'static str, [&'static str; 8]) {
    let best_first = |take| {
        [
            "frontier = {start}, at cost 0",
            "while the frontier is not empty:",
            take,
            "  unless it is a goal, for each successor:",
            "    if it is known at no more cost, skip it",
            "    else put it in the frontier at this cost",
            "  if it is a goal, return its path",
            "there is no path",
        ]
    };
    match algorithm {
        Algorithm::BreadthFirst if roots == 2 => (
            "Bidirectional search",
            "Queues, front first",
            [
                "one queue holds the start, one the goal",
                "while neither is empty, for the shorter:",
                "  take each state of its next level",
                "  for each successor, or predecessor:",
                "    if this end has seen it, skip it",
                "    if neither has, add it to the queue",
                "    if the other end has, join the paths",
                "there is no path",
            ],
        ),
        Algorithm::BreadthFirst => (
            "Breadth-first search",
            "Queue, front first",
            [
                "queue = [start]",
                "while the queue is not empty:",
                "  take the state at its front",
                "  for each successor:",
                "    if it was seen before, skip it",
                "    else add it to the back of the queue",
                "      if it is a goal, return its path",
                "there is no path",
            ],
        ),
        Algorithm::Dijkstra => (
            "Dijkstra's algorithm",
            "Frontier, by cost",
            best_first("  take the state of least cost"),
        ),
        Algorithm::AStar => (
            "A* search",
            "Frontier, by cost + estimate",
            best_first("  take the state of least cost + estimate"),
        ),
        Algorithm::IdaStar => (
            "IDA* search",
            "Stack, top first",
            [
                "for each higher bound, stack = [start]",
                "  while the stack is not empty:",
                "    take its top state",
                "    unless it is a goal, for each successor:",
                "      skip it if on the path or past bound",
                "      else push it",
                "    if it is a goal, return the path",
                "there is no path",
            ],
        ),
    }
}
