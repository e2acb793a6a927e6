//! Turns one word into another, a letter at a time, by searching from both ends.

use treewise::search::{Search, moves};

const WORDS: &str =
    "bold bolt card care cold colt cord core corm wand ward ware warm word wore worm";

fn main() -> treewise::Result<()> {
    let one_letter_apart =
        |a: &str, b: &str| a.chars().zip(b.chars()).filter(|(x, y)| x != y).count() == 1;
    let ladder = moves(|&word: &&str| {
        WORDS.split(' ').filter(move |other| one_letter_apart(word, other)).map(|other| ((), other))
    });
    // Every change can be undone, so the ladder is its own backward problem.
    match Search::new(&ladder, "cold").bidirectional("warm", &ladder)?.path {
        Some(path) => println!("{}", path.states.join(" -> ")),
        None => println!("there is no ladder"),
    }
    Ok(())
}
