//! The search that solves a puzzle, and the boards along its solution.

mod board;
mod breadth_first;

use self::board::{WINDOW, draw};
use self::breadth_first::BOARDS;
use super::board::Move;
use super::breadth_first::MAX_DENSE_CELLS;
use super::level::Level;
use super::{Board, Method, Outcome, Puzzle, Solution, Solver, Visited};
use crate::picture::{Bar, Explanation, Mark, Scene};
use crate::{Control, Result};

/// Each pseudocode starts and ends with these.
const PARITY: &str = "if no moves can reach the goal, say why";
const PLAY: &str = "play the moves";

/// The still picture has boards of about this many cells in all, but no more than this many boards.
const STILL_CELLS: usize = 1000;
const STILL_BOARDS: usize = 64;

/// Solves `puzzle` and shows how. The moves and the complexity are those of [`Solver::solve`].
///
/// [`Method::BreadthFirst`] shows the queue and the visited set at each board; other methods show a
/// level or an iteration at a step. So that the counts are the same everywhere, it searches on one
/// thread and without a cache, and [`Method::Auto`] searches breadth-first up to 10 cells.
///
/// # Errors
/// As for [`Solver::solve`].
pub fn explain(
    puzzle: &Puzzle,
    asked: Method,
    control: &Control,
) -> Result<(Outcome, Explanation)> {
    let size = puzzle.start.size;
    let method = match asked {
        Method::Auto if size.cells() <= MAX_DENSE_CELLS => Method::BreadthFirst(Visited::Hashed),
        Method::Auto if !asked.proves(size) => Method::Quick,
        method => method,
    };
    let mut levels = Vec::new();
    let solver = Solver { is_parallel: false, ..Solver::new(None) };
    let outcome =
        solver.solve_observed(puzzle, method, control, &mut |level| levels.push(level))?;

    let (lines, level_line) = pseudocode(method);
    let mut explanation = Explanation::new(format!("Sliding puzzle, {size}"))
        .with_pseudocode(&[&[PARITY], lines, &[PLAY]].concat());
    explanation.legend = vec![
        (Mark::Active, "what this step is about".into()),
        (Mark::Chosen, "the level with the goal".into()),
    ];
    if size.rows.max(size.columns) > WINDOW {
        let note = format!("Only {WINDOW} rows and columns around the blank are shown.");
        explanation.notes.push(note);
    }
    let ends = Scene::new()
        .with("Start", draw(&puzzle.start, None))
        .with("Goal", draw(&puzzle.goal, None));
    let caption = match &outcome {
        Outcome::Unsolvable(proof) => format!("The goal cannot be reached: {proof}."),
        _ => "The goal can be reached from the start.".into(),
    };
    explanation.line(1).count(BOARDS, 0).record(caption, &ends);

    let solution = if let Outcome::Solved(solution) = &outcome { Some(solution) } else { None };
    let solved_at = solution.filter(|found| found.optimal).map(|found| found.length);
    let (title, conclusion) = describe(&levels, method);
    let bars = Vec::from_iter(levels.iter().map(|level| bar(level, solved_at)));
    match asked {
        Method::BreadthFirst(visited) if !matches!(outcome, Outcome::Unsolvable(_)) => {
            breadth_first::show(puzzle, visited, &mut explanation);
        }
        _ => {
            for (done, level) in (1..).zip(&levels) {
                explanation.line(level_line).count(BOARDS, level.boards).step(|| {
                    let scene = ends.clone().with(title, bars[..done].to_vec());
                    (level_caption(level, method, solved_at), scene)
                });
            }
        }
    }
    explanation.set_count(BOARDS, levels.iter().map(|level| level.boards).sum());
    explanation.line(lines.len() + 2);
    let mut still = solution.map_or(Ok(ends), |found| follow(puzzle, found, &mut explanation))?;
    if !levels.is_empty() {
        still = still.below(title, bars);
        explanation.summary.push(conclusion);
    }
    explanation.summary.push(format!("Result: {outcome}."));
    explanation.add_answer([&outcome]);
    explanation.add_answer(solution.map(|found| &found.moves));
    explanation.still = Some(still);
    Ok((outcome, explanation))
}

/// The lines between [`PARITY`] and [`PLAY`], and the number of the one that a level lights.
fn pseudocode(method: Method) -> (&'static [&'static str], usize) {
    match method {
        Method::BreadthFirst(_) => (&breadth_first::PSEUDOCODE, breadth_first::ADD),
        Method::Quick => (
            &[
                "try IDA* briefly, for a lower bound",
                "sweep the tiles near their homes",
                "solve the outer rows and columns",
                "finish by beam search",
            ],
            2,
        ),
        _ => (
            &[
                "bound = estimate(start)",
                "until the goal is reached:",
                "  search depth-first, and turn back where",
                "      moves + estimate > bound",
                "  raise the bound by 2",
            ],
            4,
        ),
    }
}

fn level_caption(
    &Level { moves, boards, .. }: &Level,
    method: Method,
    solved_at: Option<usize>,
) -> String {
    let verdict = if solved_at == Some(moves) { "One is the goal" } else { "None is the goal" };
    match method {
        Method::BreadthFirst(_) => {
            format!("Boards found at distance {moves}: {boards}. {verdict}.")
        }
        _ => format!("Boards tried with the bound {moves}: {boards}. {verdict}."),
    }
}

/// A chart of what [`count_by_distance`](super::count_by_distance) found for `goal`, a level at a
/// step. O(levels²).
pub fn explain_distances(goal: &Board, counts: &[u64]) -> Explanation {
    let pseudocode = [
        "level = {goal}",
        "while the level is not empty:",
        "  count its boards",
        "  level = their neighbours, less the last",
    ];
    let mut explanation = Explanation::new(format!("Distances in the {} puzzle", goal.size))
        .with_pseudocode(&pseudocode);
    let (scene, mut bars) = (Scene::new().with("Goal", draw(goal, None)), Vec::new());
    for (moves, &boards) in counts.iter().enumerate() {
        bars.push(Bar::new(moves, boards));
        explanation.line(3).count(BOARDS, boards).step(|| {
            let chart = scene.clone().with("Boards by their moves from the goal", bars.clone());
            (format!("Boards at distance {moves}: {boards}."), chart)
        });
    }
    let (boards, farthest) = (counts.iter().sum::<u64>(), counts.len().saturating_sub(1));
    explanation
        .summary
        .push(format!("Boards that reach the goal: {boards}. Most moves needed: {farthest}."));
    explanation
        .add_answer(counts.iter().enumerate().map(|(moves, boards)| format!("{moves} {boards}")));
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
        explanation.count("moves played", 1).step(|| {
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
