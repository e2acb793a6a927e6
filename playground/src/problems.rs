//! Queens and sliding puzzles.

use treewise::Random;
use treewise::picture::Explanation;
use treewise::puzzle::{self, Method, Puzzle, Visited};
use treewise::queens::{self, CountOptions};

use crate::form::{At, Facts, Form, Result};

pub fn queens(verb: &str, form: &Form) -> Result<Explanation> {
    let (n, unique, control) = (form.required_number("n")?, form.is_on("unique"), &form.control());
    match verb {
        "list" => queens::explain_list(n, unique, form.number("limit")?, control).at("n"),
        "count" => {
            let options = CountOptions { unique, ..CountOptions::default() };
            let counted = queens::count_with(n, &options, control).at("n")?;
            Ok(queens::explain_count(n, unique, &counted, control)?)
        }
        "solve" => {
            let (queens, blocked) = (form.list("place")?, form.list("block")?);
            let board = queens::Board { queens, blocked, ..queens::Board::new(n) };
            Ok(queens::explain_solve(&board, 0, control).at("place")?.1)
        }
        _ => Err(form.unknown_verb()),
    }
}

fn parse_puzzle(form: &Form) -> Result<Puzzle> {
    let start = form.text("start");
    let alone = Puzzle::parse(start, None, None);
    Puzzle::parse(start, form.given("goal"), None).at(if alone.is_ok() { "goal" } else { "start" })
}

pub fn tiles(form: &Form, facts: &mut Facts) -> Result<()> {
    let start = parse_puzzle(form)?.start().clone();
    facts.tiles = start.tiles().chunks(start.size().columns()).map(<[u16]>::to_vec).collect();
    Ok(())
}

/// A start that can reach the form's goal.
pub fn scramble(form: &Form) -> Result<String> {
    let mut random = Random::new(form.required_number("seed")?);
    Ok(Puzzle::scramble(parse_puzzle(form)?.goal().clone(), &mut random).start().to_string())
}

pub fn puzzle(form: &Form) -> Result<Explanation> {
    let method = match form.text("method") {
        "dense" => Method::BreadthFirst(Visited::Dense),
        "hashed" => Method::BreadthFirst(Visited::Hashed),
        "optimal" => Method::Optimal,
        "quick" => Method::Quick,
        _ => Method::Auto,
    };
    Ok(puzzle::explain(&parse_puzzle(form)?, method, &form.control()).at("method")?.1)
}
