//! `graph reduce`.

use std::io::Write;

use anyhow::Result;
use treewise::graph::{self, NamedGraph, Names, explain};

use super::scope::Scope;
use super::show;
use crate::explain::Explain;
use crate::output;
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// The transitive reduction: only the edges that no other path implies, as pairs
    #[command(after_help = "\
Example:
  cargo metadata --format-version 1 | treewise graph reduce --dot | dot -Tsvg > crates.svg")]
    Reduce {
        /// Print DOT, which also keeps the nodes that have no edges
        #[arg(long)]
        dot: bool,
        #[command(flatten)]
        explain: Explain,
        #[command(flatten)]
        scope: Scope,
    },
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let Self::Reduce { dot, explain, scope } = self;
        anyhow::ensure!(!(dot && session.json), "choose one of --dot and --json");
        let (NamedGraph { graph, names, .. }, found) =
            scope.solve(session, |file, control| graph::reduce(&file.graph, control))?;
        if !found.minimal {
            output::note("a tangle is too large to prove that each of its edges is needed");
        }
        explain.deliver(session, || explain::reduce(&graph, &names, &found, &session.control()))?;
        if dot {
            let dot = found.to_dot(&graph, &names)?;
            output::print(|output| {
                let mut lines = dot.split_terminator('\n');
                Ok(match *show::ON_TERMINAL {
                    true => lines.try_for_each(|line| writeln!(output, "{}", show::name(line))),
                    false => output.write_all(dot.as_bytes()),
                }?)
            })?;
        } else if session.json {
            let steps = found.edges.clone();
            scope.answer(session, &found.map(|node| &names[node]), steps, |_, _| Ok(()))?;
        } else {
            let words = Names::from_iter(names.iter().map(word));
            output::print(|output| {
                let mut pieces = found
                    .edges
                    .iter()
                    .flat_map(|&[from, to]| [&words[from], " ", &words[to], "\n"]);
                Ok(pieces.try_for_each(|piece| output.write_all(piece.as_bytes()))?)
            })?;
        }
        Ok(Exit::ANSWERED)
    }
}

/// A name among pairs, quoted as in JSON if it would read back as a comment, an arrow or a key.
fn word(name: &str) -> String {
    if name.starts_with('#') || name.ends_with(':') || !name.contains(char::is_alphanumeric) {
        return show::name(&serde_json::Value::from(name).to_string()).into_owned();
    }
    show::row(&[name])
}
