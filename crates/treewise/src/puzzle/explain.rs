//! The boards along a solution, and the size of each level of the search that found it.

use super::board::Move;
use super::breadth_first::MAX_DENSE_CELLS;
use super::level::Level;
use super::{Board, Method, Outcome, Puzzle, Solution, Solver, Visited};
use crate::picture::{self, Bar, Explanation, Mark, Piece, Scene};
use crate::{Control, Result};

/// Of a larger board, this many rows and columns around the blank are drawn.
const WINDOW: usize = 10;

/// The still picture has boards of about this many cells in all, but no more than this many boards.
const STILL_CELLS: usize = 1000;
const STILL_BOARDS: usize = 64;

/// Solves `puzzle` and shows how. The moves and the complexity are those of [`Solver::solve`].
///
/// So that the counts are the same everywhere, it searches on one thread and without a cache, and
/// [`Method::Auto`] searches breadth-first up to 10 cells.
pub fn explain(
    puzzle: &Puzzle,
    method: Method,
    control: &Control,
) -> Result<(Outcome, Explanation)> {
    let size = puzzle.start.size;
    let method = match method {
        Method::Auto if size.cells() <= MAX_DENSE_CELLS => Method::BreadthFirst(Visited::Hashed),
        method => method,
    };
    let mut levels = Vec::new();
    let solver = Solver { is_parallel: false, ..Solver::new(None) };
    let outcome =
        solver.solve_observed(puzzle, method, control, &mut |level| levels.push(level))?;

    let mut explanation = Explanation::new(format!("Sliding puzzle, {size}"));
    explanation.legend = vec![
        (Mark::Active, "the tile that just slid".into()),
        (Mark::Chosen, "the level with the goal".into()),
    ];
    if size.rows.max(size.columns) > WINDOW {
        let note = format!("Only {WINDOW} rows and columns around the blank are shown.");
        explanation.notes.push(note);
    }
    let ends = Scene::new()
        .with("Start", draw(&puzzle.start, None))
        .with("Goal", draw(&puzzle.goal, None));
    let (mut still, solved_at) = match &outcome {
        Outcome::Solved(solution) => {
            explanation.step(|| ("The start and the goal.".into(), ends));
            let found = solution.optimal.then_some(solution.length);
            (follow(puzzle, solution, &mut explanation)?, found)
        }
        _ => (ends, None),
    };
    if !levels.is_empty() {
        let (title, conclusion) = describe(&levels, method);
        let bars = levels.iter().map(|level| bar(level, solved_at));
        still = still.below(title, bars.collect::<Vec<_>>());
        explanation.summary.push(conclusion);
    }
    explanation.summary.push(format!("Result: {outcome}."));
    explanation.still = Some(still);
    Ok((outcome, explanation))
}

/// A chart of what [`count_by_distance`](super::count_by_distance) found for `goal`. O(levels).
pub fn explain_distances(goal: &Board, counts: &[u64]) -> Explanation {
    let mut explanation = Explanation::new(format!("Distances in the {} puzzle", goal.size));
    let bars = counts.iter().enumerate().map(|(moves, &boards)| Bar::new(moves, boards));
    let scene = Scene::new().with("Goal", draw(goal, None));
    explanation.still =
        Some(scene.with("Boards by their moves from the goal", bars.collect::<Vec<_>>()));
    let (boards, farthest) = (counts.iter().sum::<u64>(), counts.len().saturating_sub(1));
    explanation
        .summary
        .push(format!("Boards that reach the goal: {boards}. Most moves needed: {farthest}."));
    explanation
}

/// Adds a step for each move, and returns the boards for the still picture.
fn follow(puzzle: &Puzzle, solution: &Solution, explanation: &mut Explanation) -> Result<Scene> {
    let size = puzzle.start.size;
    let shown = STILL_BOARDS.min(STILL_CELLS / (size.rows.min(WINDOW) * size.columns.min(WINDOW)));
    let mut still = Scene::new().with("Start", draw(&puzzle.start, None));
    let mut steps = (1..).zip(solution.moves.chars().filter_map(Move::from_letter));
    puzzle.replay(&solution.moves, |tile, board| {
        let Some((number, step)) = steps.next() else { return };
        explanation.step(|| {
            let (way, back, length) = (step.name(), step.reverse().name(), solution.length);
            let caption = format!(
                "Move {number} of {length}: the blank goes {way}, so {tile} slides {back}."
            );
            (caption, Scene::new().with("", draw(board, Some(tile))))
        });
        if number < shown - 1 || number == solution.length {
            let title = format!("{number}: {}", step.letter());
            still = std::mem::take(&mut still).with(title, draw(board, Some(tile)));
        }
    })?;
    if solution.length >= shown {
        let (first, last) = (shown - 1, solution.length - 1);
        explanation.notes.push(format!("The row of boards skips moves {first} to {last}."));
    }
    Ok(still)
}

/// The title of the chart of `levels`, and what they add up to.
fn describe(levels: &[Level], method: Method) -> (&'static str, String) {
    let boards: u64 = levels.iter().map(|level| level.boards).sum();
    match method {
        Method::BreadthFirst(_) => (
            "Boards found at each distance from the start",
            format!("Breadth-first search stops at the goal. Boards found by then: {boards}."),
        ),
        _ => (
            "Boards tried for each length",
            format!("IDA* tries every second length from its estimate up. Boards tried: {boards}."),
        ),
    }
}

fn bar(level: &Level, solved_at: Option<usize>) -> Bar {
    let label = match level.table_tiles {
        0 => level.moves.to_string(),
        tiles => format!("{} ({tiles}-tile tables)", level.moves),
    };
    let mark = if solved_at == Some(level.moves) { Mark::Chosen } else { Mark::Plain };
    Bar { label, value: level.boards, mark }
}

fn draw(board: &Board, slid: Option<u16>) -> picture::Board {
    let around = |middle: usize, side: usize| {
        let first = middle.saturating_sub(WINDOW / 2).min(side.saturating_sub(WINDOW));
        first..side.min(first + WINDOW)
    };
    let (size, blank) = (board.size, board.size.locate(board.blank));
    let (rows, columns) = (around(blank.0, size.rows), around(blank.1, size.columns));
    let mut drawn = picture::Board::new(rows.len(), columns.len());
    for (row, tiles) in
        board.tiles.chunks(size.columns).skip(rows.start).take(rows.len()).enumerate()
    {
        for (column, &tile) in
            tiles[columns.clone()].iter().enumerate().filter(|(_, tile)| **tile != 0)
        {
            let mark = if slid == Some(tile) { Mark::Active } else { Mark::Plain };
            drawn.put(row, column, Piece::Tile(tile.into()), mark);
        }
    }
    drawn
}
