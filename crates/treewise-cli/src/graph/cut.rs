//! `graph cut`.

use std::io::Write;

use anyhow::Result;
use treewise::graph::{Merge, NamedGraph, cut, explain};

use super::scope::Scope;
use super::show;
use crate::explain::Explain;
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// The cheapest edges to remove to end all cycles
    #[command(after_help = "\
Examples:
  madge --json src | treewise graph cut
  treewise graph cut imports.json --group 2
  treewise graph cut imports.csv --weight uses --timeout 60

The search stops after a fixed amount of work, or at --timeout if that is given. A cut that it has
not proven cheapest by then is marked so, with a lower bound.")]
    Cut(CutArguments),
}

#[derive(clap::Args)]
pub struct CutArguments {
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let Self::Cut(arguments) = self;
        cut(&arguments, session)
    }
}

fn cut(arguments: &CutArguments, session: &Session) -> Result<Exit> {
    let scope = &arguments.scope;
    // Running out of time still gives a cut, so only the reading is ended by force.
    let (NamedGraph { graph, names, .. }, ()) =
        scope.solve_weighted(session, Merge::Sum, |_, _| Ok(()))?;
    let found = cut::cheapest(&graph, &session.control())?;
    arguments.explain.deliver(session, || match scope.members() {
        Some(_) => explain::package_cut(&graph, &names, &found),
        None => explain::cut(&graph, &names, &found),
    })?;
    let steps = found.edges.clone();
    scope.answer(session, &found.map(|node| &names[node]), steps, |output, found| {
        for &edge in &found.edge_numbers {
            writeln!(output, "{}", show::edge(&graph, &names, edge))?;
            scope.write_behind(output, "  ", graph.ends()[edge as usize])?;
        }
        match (found.cost, found.lower_bound) {
            (cost, _) if found.edges.is_empty() => writeln!(output, "cost: {cost} (no cycles)"),
            (cost, _) if found.optimal => writeln!(output, "cost: {cost} (proven cheapest)"),
            (cost, bound) => {
                writeln!(output, "cost: {cost} (not proven; the cheapest is at least {bound})")
            }
        }
    })?;
    Ok(Exit::ANSWERED)
}
