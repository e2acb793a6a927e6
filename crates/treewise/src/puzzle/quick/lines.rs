//! Solves a board as people do: an outer row or column at a time, tile by tile.

use crate::Control;
use crate::control::Stop;
use crate::puzzle::Size;
use crate::puzzle::board::Move;
use crate::puzzle::linear_conflict::{BLANK, Position, Spot, axis, beside, cell, distance, spot};
use crate::search::{self, Search};

/// Solving a line takes three more behind it.
pub const SMALLEST_SIDE: usize = 3;

/// Solves lines until at most `cells` cells are left, or no side is longer than [`SMALLEST_SIDE`].
/// Returns the moves, and shrinks `position` to what is left.
pub fn peel(position: &mut Position, cells: usize, control: &Control) -> Result<Vec<Move>, Stop> {
    let mut peeler = Peeler::new(position);
    while let window = peeler.window()
        && window.cells() > cells
        && window.rows.max(window.columns) > SMALLEST_SIDE
    {
        control.check()?;
        peeler.peel_line(usize::from(window.columns > window.rows));
    }
    *position = peeler.rest();
    Ok(peeler.moves)
}

/// A board whose outer lines are being solved, leaving a smaller window around the blank's home.
struct Peeler {
    board: Position,
    /// Where each tile is, by its home's cell.
    spots: Vec<Spot>,
    locked: Vec<bool>,
    /// The first and last spot of the window.
    first: Spot,
    last: Spot,
    moves: Vec<Move>,
}

impl Peeler {
    fn new(position: &Position) -> Self {
        let size = position.size;
        let mut spots = vec![BLANK; size.cells()];
        for (at, &home) in position.homes.iter().enumerate().filter(|&(_, &home)| home != BLANK) {
            spots[cell(size, home)] = spot(size, at);
        }
        Self {
            board: position.clone(),
            spots,
            locked: vec![false; size.cells()],
            first: [0, 0],
            last: spot(size, size.cells() - 1),
            moves: Vec::new(),
        }
    }

    fn window(&self) -> Size {
        let side = |axis: usize| usize::from(self.last[axis] - self.first[axis]) + 1;
        Size { rows: side(0), columns: side(1) }
    }

    /// The window as a puzzle of its own.
    fn rest(&self) -> Position {
        let (size, [top, left]) = (self.window(), self.first);
        let inward =
            |spot: Spot| if spot == BLANK { BLANK } else { [spot[0] - top, spot[1] - left] };
        let unlocked = self.board.homes.iter().zip(&self.locked).filter(|(_, locked)| !**locked);
        let homes = unlocked.map(|(&home, _)| inward(home)).collect();
        let (blank, blank_home) = (inward(self.board.blank), inward(self.board.blank_home));
        Position { size, homes, blank, blank_home }
    }

    /// Solves the outer row (`axis` 0) or column (1) that is farther from the blank's home.
    fn peel_line(&mut self, axis: usize) {
        let (first, last, home) = (self.first, self.last, self.board.blank_home[axis]);
        let takes_first = home - first[axis] >= last[axis] - home;
        let at = |depth: u8, along: u8| {
            let across = if takes_first { first[axis] + depth } else { last[axis] - depth };
            if axis == 0 { [across, along] } else { [along, across] }
        };
        let end = last[1 - axis];
        for along in first[1 - axis]..end {
            let home = at(0, along);
            self.carry(home, |spot| spot == home);
            self.lock(home, true);
        }
        // The last tile cannot enter while its neighbour stays put, so both are turned in together.
        let pair = [at(0, end - 1), at(0, end)];
        let nook: Vec<_> = (0..3).flat_map(|depth| [at(depth, end - 1), at(depth, end)]).collect();
        if self.spot_of(pair[1]) != pair[1] {
            self.carry(pair[1], |spot| nook.contains(&spot));
            self.detour(|spot| nook.contains(&spot), self.spot_of(pair[1]));
            self.turn_in(pair, &nook);
        }
        self.lock(pair[1], true);
        if takes_first { self.first[axis] += 1 } else { self.last[axis] -= 1 }
    }

    /// Moves the tile of `home` towards it, until it `has_arrived`.
    fn carry(&mut self, home: Spot, has_arrived: impl Fn(Spot) -> bool) {
        while let tile = self.spot_of(home)
            && !has_arrived(tile)
        {
            // Alternating between the axes takes three moves a step; going straight takes five.
            let effort = |&(step, ahead): &(Move, Spot)| {
                let left = tile[axis(step)].abs_diff(home[axis(step)]);
                let is_behind =
                    beside(self.board.size, tile, step.reverse()) == Some(self.board.blank);
                (distance(self.board.blank, ahead) + 2 * usize::from(is_behind), u8::MAX - left)
            };
            let (step, ahead) = self.towards(tile, home).min_by_key(effort).expect("one is free");
            self.lead(ahead, tile);
            self.play(step.reverse());
        }
    }

    /// Leads the blank to `target` without moving the tile at `avoided`.
    fn lead(&mut self, target: Spot, avoided: Spot) {
        while let blank = self.board.blank
            && blank != target
        {
            // Of two ways, take the one that happens to push a tile towards its home.
            let harm = |&(_, next): &(Move, Spot)| {
                let home = self.board.homes[cell(self.board.size, next)];
                distance(blank, home) > distance(next, home)
            };
            let open = self.towards(blank, target).filter(|&(_, next)| next != avoided);
            match open.min_by_key(harm) {
                Some((step, _)) => self.play(step),
                None => self.sidestep(target, avoided),
            }
        }
    }

    /// Gets the blank past the tile at `avoided`, which stands between it and `target`.
    fn sidestep(&mut self, target: Spot, avoided: Spot) {
        let blank = self.board.blank;
        let way_round = |side: Move| {
            let (ahead, _) = self.towards(blank, target).next()?;
            let way = [side, ahead, ahead, side.reverse()];
            let pass = |spot, step| self.free_beside(spot, step).filter(|&next| next != avoided);
            (way.into_iter().try_fold(blank, pass)? == target).then_some(way)
        };
        match Move::ALL.into_iter().find_map(way_round) {
            Some(way) => way.into_iter().for_each(|step| self.play(step)),
            None => self.detour(|spot| spot == target, avoided),
        }
    }

    /// Leads the blank by a shortest way around `avoided` to a spot where it `has_arrived`.
    fn detour(&mut self, has_arrived: impl Fn(Spot) -> bool, avoided: Spot) {
        let peeler = &*self;
        let steps = |&blank: &Spot| peeler.exits(blank).filter(move |&(_, next)| next != avoided);
        let way =
            shortest(&search::moves(steps).goal(|&blank| has_arrived(blank)), self.board.blank);
        way.into_iter().for_each(|step| self.play(step));
    }

    /// Takes the tiles of both `homes` there, moving only within the `nook` that holds them.
    fn turn_in(&mut self, homes: [Spot; 2], nook: &[Spot]) {
        self.lock(homes[0], false);
        let peeler = &*self;
        let steps = |&(blank, tiles): &(Spot, [Spot; 2])| {
            let inside = peeler.exits(blank).filter(|(_, next)| nook.contains(next));
            inside.map(move |(step, next)| {
                (step, (next, tiles.map(|tile| if tile == next { blank } else { tile })))
            })
        };
        let start = (self.board.blank, homes.map(|home| self.spot_of(home)));
        let way = shortest(&search::moves(steps).goal(|state| state.1 == homes), start);
        way.into_iter().for_each(|step| self.play(step));
        self.lock(homes[0], true);
    }

    fn free_beside(&self, spot: Spot, step: Move) -> Option<Spot> {
        let size = self.board.size;
        beside(size, spot, step).filter(|&next| !self.locked[cell(size, next)])
    }

    fn exits(&self, spot: Spot) -> impl Iterator<Item = (Move, Spot)> {
        Move::ALL.into_iter().filter_map(move |step| Some((step, self.free_beside(spot, step)?)))
    }

    /// The exits from `spot` that lead nearer to `target`.
    fn towards(&self, spot: Spot, target: Spot) -> impl Iterator<Item = (Move, Spot)> {
        let vertical = if spot[0] < target[0] { Move::Down } else { Move::Up };
        let horizontal = if spot[1] < target[1] { Move::Right } else { Move::Left };
        let needed = move |&step: &Move| spot[axis(step)] != target[axis(step)];
        let steps = [vertical, horizontal].into_iter().filter(needed);
        steps.filter_map(move |step| Some((step, self.free_beside(spot, step)?)))
    }

    fn spot_of(&self, home: Spot) -> Spot {
        self.spots[cell(self.board.size, home)]
    }

    fn lock(&mut self, spot: Spot, locked: bool) {
        self.locked[cell(self.board.size, spot)] = locked;
    }

    fn play(&mut self, step: Move) {
        let (blank, home) = (self.board.blank, self.board.play(step));
        self.spots[cell(self.board.size, home)] = blank;
        self.moves.push(step);
    }
}

fn shortest<P>(problem: &P, start: P::State) -> Vec<Move>
where
    P: search::Problem<State: std::hash::Hash, Move = Move>,
{
    let path = Search::new(problem, start).breadth_first().ok().and_then(|report| report.path);
    path.expect("a window two cells wide and four deep leaves a way").moves
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::puzzle::{Board, Puzzle};

    #[test]
    fn every_tile_outside_the_last_window_gets_home() {
        let mut random = Random::new(1);
        for _ in 0..3000 {
            let size = Size::new(2 + random.below(6), 2 + random.below(6)).unwrap();
            let goal = Puzzle::scramble(Board::ordered(size), &mut random).start;
            let mut whole = Position::new(&Puzzle::scramble(goal, &mut random));
            let mut rest = whole.clone();
            for step in peel(&mut rest, 0, &Control::new()).unwrap() {
                whole.play(step);
            }
            assert!(rest.size.cells() <= 9 && whole.estimate() == rest.estimate());
        }
    }
}
