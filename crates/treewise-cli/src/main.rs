//! The `treewise` command.

#![forbid(unsafe_code)]

mod combinatorics;
mod compress;
mod cover;
mod explain;
mod failure;
mod graph;
mod huffman;
mod input;
mod manual;
mod merge;
mod output;
mod progress;
mod puzzle;
mod queens;
mod session;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use treewise::simd::Simd;

use session::{Exit, Session};

/// Fast, exact tree and search algorithms that can explain their answers
#[derive(Parser)]
#[command(name = "treewise", bin_name = "treewise", version = version(), after_help = "\
Examples:
  treewise compress model.safetensors
  cargo metadata --format-version 1 | treewise graph order
  treewise queens count 16

Exit status: 0 answered, 1 a proven no, 2 bad input, usage or I/O, 3 gave up within the budget.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    session: Session,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Compress(compress::Command),
    #[command(flatten)]
    Huffman(huffman::Command),
    #[command(flatten)]
    Graph(graph::Command),
    #[command(flatten)]
    Combinatorics(combinatorics::Command),
    #[command(flatten)]
    Cover(cover::Command),
    #[command(flatten)]
    Queens(queens::Command),
    #[command(flatten)]
    Puzzle(puzzle::Command),
    Merge(merge::Merge),
    #[command(flatten)]
    Manual(manual::Command),
}

fn version() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), Simd::active().level().name())
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if arguments.first().and_then(|program| Path::new(program).file_stem())
        == Some("tsort".as_ref())
    {
        arguments.insert(1, "tsort".into());
    }
    let exit = match Arguments::try_parse_from(&arguments) {
        Ok(parsed) => dispatch(parsed).unwrap_or_else(|error| failure::report(&error)),
        Err(usage) => {
            let _ = usage.print();
            match usage.use_stderr() {
                false => Exit::ANSWERED,
                // tsort has one status for every failure.
                true if arguments.get(1).is_some_and(|verb| verb == "tsort") => Exit(1),
                true => Exit::BAD_INPUT,
            }
        }
    };
    exit.0.into()
}

fn dispatch(Arguments { command, session }: Arguments) -> Result<Exit> {
    session.start()?;
    match command {
        Command::Compress(command) => command.run(&session),
        Command::Huffman(command) => command.run(&session),
        Command::Graph(command) => command.run(&session),
        Command::Combinatorics(command) => command.run(&session),
        Command::Cover(command) => command.run(&session),
        Command::Queens(command) => command.run(&session),
        Command::Puzzle(command) => command.run(&session),
        Command::Merge(command) => command.run(&session),
        Command::Manual(command) => command.run(),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn assert_examples(command: &clap::Command) {
        if command.has_subcommands() {
            command
                .get_subcommands()
                .filter(|inner| inner.get_name() != "help")
                .for_each(assert_examples);
        } else {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(command.get_about().is_some(), "`{}` has no summary", command.get_name());
            assert!(help.contains("treewise "), "`{}` has no example", command.get_name());
        }
    }

    #[test]
    fn the_definition_is_consistent_and_every_command_has_an_example() {
        super::Arguments::command().debug_assert();
        let mut command = super::Arguments::command();
        command.build();
        assert_examples(&command);
    }
}
