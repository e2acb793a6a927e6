//! Breadth-first search board by board: its queue, its visited set, and how a board finds its slot.

use std::collections::VecDeque;

use super::board::draw;
use crate::Control;
use crate::picture::{Explanation, Figure, Item, Mark, Scene, Table};
use crate::puzzle::breadth_first::{dense_slot, pack, rank, solve, unpack, unrank};
use crate::puzzle::{Board, Puzzle, Size, Visited};
use crate::search::Hashed;
use crate::search::step::{Arrival, Step, StepObserver};

/// They follow one line on parity.
pub const PSEUDOCODE: [&str; 7] = [
    "queue = [start], and mark it visited",
    "until the goal is visited:",
    "  take the board at the front of the queue",
    "  for each move, find the new board's slot",
    "    if it is visited, skip it",
    "    else mark it, and add it to the queue",
    "follow the parents back from the goal",
];
const START: usize = 2;
const TAKE: usize = 4;
const SKIP: usize = 6;
pub const ADD: usize = 7;

/// So many boards are expanded in the steps, which leaves steps for the moves.
const SHOWN_EXPANSIONS: u64 = 1000;
/// So many members of the queue, and of the visited set, are listed.
const LISTED: usize = 8;

/// The name of the cost counter.
pub const BOARDS: &str = "boards";

enum Event {
    Expand,
    Reach { board: Board, is_new: bool, slots: usize },
}

struct Recorder {
    size: Size,
    events: Vec<Event>,
}

impl Recorder {
    fn record<S: Copy>(&mut self, step: Step<'_, S, u32>, decode: fn(Size, S) -> Board) {
        self.events.push(match step {
            Step::Reach { state, arrival, slots, .. } => Event::Reach {
                board: decode(self.size, *state),
                is_new: arrival == Arrival::New,
                slots,
            },
            _ => Event::Expand,
        });
    }
}

impl StepObserver<u32, u32> for Recorder {
    fn observe(&mut self, step: Step<'_, u32, u32>) {
        self.record(step, unrank);
    }
}

impl StepObserver<u64, u32> for Recorder {
    fn observe(&mut self, step: Step<'_, u64, u32>) {
        self.record(step, unpack);
    }
}

/// The search's data, as its events tell them.
struct Replay {
    kind: Visited,
    slots: usize,
    /// With each board's distance from the start.
    queue: VecDeque<(Board, usize)>,
    /// With each board's slot, in the order of those.
    visited: Vec<(usize, Board)>,
    current: (Board, usize),
}

/// Adds the first steps of the search for `puzzle`, which must be solvable.
pub fn show(puzzle: &Puzzle, kind: Visited, explanation: &mut Explanation) {
    let (start, size) = (&puzzle.start, puzzle.start.size);
    let mut recorder = Recorder { size, events: Vec::new() };
    if solve(puzzle, kind, &mut recorder, &Control::new().max_nodes(SHOWN_EXPANSIONS)).is_err() {
        let note = format!("The steps skip the search after its first {SHOWN_EXPANSIONS} boards.");
        explanation.notes.push(note);
    }
    let slots =
        |event: &Event| if let &Event::Reach { slots, .. } = event { Some(slots) } else { None };
    let Some(slots) = recorder.events.iter().find_map(slots) else { return };
    let current = (start.clone(), 0);
    let mut replay =
        Replay { kind, slots, queue: [current.clone()].into(), visited: vec![], current };
    replay.visit(start);
    let caption =
        format!("The start joins the queue, and the visited set at slot {}.", replay.slot(start));
    explanation.line(START).count(BOARDS, 1).record(caption, &replay.scene(None));

    for event in recorder.events {
        let Event::Reach { board, is_new, slots } = event else {
            replay.current = replay.queue.pop_front().expect("each board expanded was queued");
            let (board, distance) = &replay.current;
            let caption = format!("Take {}, at distance {distance}, from the queue.", name(board));
            explanation.line(TAKE).record(caption, &replay.scene(None));
            continue;
        };
        let mut caption = String::new();
        if std::mem::replace(&mut replay.slots, slots) != slots {
            caption = format!("The hash table grows to {slots} slots. ");
            std::mem::take(&mut replay.visited).iter().for_each(|(_, board)| replay.visit(board));
        }
        if is_new {
            replay.visit(&board);
            replay.queue.push_back((board.clone(), replay.current.1 + 1));
        }
        let verdict = match is_new {
            true if board == puzzle.goal => "is the goal",
            true => "is new, and joins the queue",
            false => "is visited, so it is skipped",
        };
        let (tile, slot) = (replay.current.0.tiles[board.blank], replay.slot(&board));
        caption += &format!("Slide {tile}. The board {}, at slot {slot}, {verdict}.", name(&board));
        explanation.line(if is_new { ADD } else { SKIP }).count(BOARDS, is_new.into());
        explanation.record(caption, &replay.scene(Some(&board)));
    }
}

/// A board in few characters: a hexadecimal digit a tile.
fn name(board: &Board) -> String {
    let digit = |&tile: &u16| char::from_digit(tile.into(), 16).filter(|_| tile > 0).unwrap_or('_');
    let rows =
        board.tiles.chunks(board.size.columns).map(|row| String::from_iter(row.iter().map(digit)));
    Vec::from_iter(rows).join("/")
}

impl Replay {
    fn slot(&self, board: &Board) -> usize {
        match self.kind {
            Visited::Dense => dense_slot(board.size.cells(), rank(board)),
            Visited::Hashed => Hashed::first_slot(&pack(board), self.slots),
        }
    }

    fn visit(&mut self, board: &Board) {
        let slot = self.slot(board);
        let place = self.visited.partition_point(|&(other, _)| other <= slot);
        self.visited.insert(place, (slot, board.clone()));
    }

    fn scene(&self, successor: Option<&Board>) -> Scene {
        let current = &self.current.0;
        let mut next =
            draw(successor.unwrap_or(current), successor.map(|next| current.tiles[next.blank]));
        if successor.is_none() {
            next.rows.iter_mut().flatten().for_each(|square| square.mark = Mark::Unvisited);
        }
        let subject = successor.unwrap_or(current);
        let mark = |board: &Board| if board == subject { Mark::Active } else { Mark::Plain };

        let item = |(board, distance): &(Board, usize)| {
            Item::new(name(board)).note(distance).mark(mark(board))
        };
        let mut queue = Vec::from_iter(self.queue.iter().take(LISTED).map(item));
        if let Some(skipped @ 1..) = self.queue.len().checked_sub(LISTED) {
            queue[LISTED - 2] = Item::new(format!("{} more", skipped + 1));
            queue[LISTED - 1] = item(&self.queue[self.queue.len() - 1]);
        }

        let (slot_name, set_name) = match self.kind {
            Visited::Dense => ("Slot", "array"),
            Visited::Hashed => ("First slot", "hash table"),
        };
        let mut visited = Table::new([slot_name, "Board"]);
        let (slot, count) = (self.slot(subject), self.visited.len());
        let place = self.visited.partition_point(|&(other, _)| other < slot);
        let first = place.saturating_sub(LISTED / 2).min(count.saturating_sub(LISTED));
        for (slot, board) in self.visited[first..].iter().take(LISTED) {
            visited.add_row(mark(board), [slot.to_string(), name(board)]);
        }
        Scene::new()
            .with("Expanding", draw(current, None))
            .with("Successor", next)
            .with("Its slot", self.derivation(subject))
            .with(format!("Visited: {count} in the {set_name}'s {} slots", self.slots), visited)
            .with("Queue, front first, with distances", Figure::Sequence(queue))
    }

    /// How `board` comes to its slot.
    fn derivation(&self, board: &Board) -> Table {
        let (cells, slot) = (board.size.cells(), self.slot(board));
        let mut table = Table::new(["Step", "Value"]);
        table.text_columns.push(1);
        let mut row = |step: &str, value: String| table.add_row(Mark::Plain, [step, &value]);
        if self.kind == Visited::Dense {
            let tiles = Vec::from_iter(board.tiles.iter().filter(|&&tile| tile != 0));
            let smaller = |at: usize| tiles[at..].iter().filter(|&&tile| tile < tiles[at]).count();
            let spaced = |value: &dyn Fn(usize) -> usize| {
                Vec::from_iter((0..tiles.len()).map(|at| value(at).to_string())).join(" ")
            };
            let (order, blank) = (rank(board) / 16, board.blank);
            row("Tiles in order", spaced(&|at| (*tiles[at]).into()));
            row("Smaller ones after each", spaced(&smaller));
            row("Rank, in the factorial base", order.to_string());
            row("Slot", format!("⌊{order}/2⌋ × {cells} + blank's cell {blank} = {slot}"));
        } else {
            row("Key: 4 bits a tile, last first", format!("0x{:01$x}", pack(board), cells));
            row("Top bits of its hash", format!("{slot:00$b}", self.slots.ilog2() as usize));
            row("First slot to probe", slot.to_string());
        }
        table
    }
}
