//! `graph reduce`.

use std::io::Write;

use anyhow::Result;
use treewise::graph::{self, NamedGraph, explain};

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
        let dot = dot.then(|| found.to_dot(&graph, &names)).transpose()?;
        let steps = found.edge_numbers.iter().map(|&edge| graph.ends()[edge as usize]);
        scope.answer(
            session,
            &found.clone().map(|node| &names[node]),
            steps,
            |output, found| match dot {
                Some(dot) => dot
                    .split_terminator('\n')
                    .try_for_each(|line| writeln!(output, "{}", show::name(line))),
                None => show::rows(output, found.edges.iter().map(|ends| &ends[..])),
            },
        )?;
        Ok(Exit::ANSWERED)
    }
}
