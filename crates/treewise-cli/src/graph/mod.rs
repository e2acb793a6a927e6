//! The graph commands.

mod checks;
mod cut;
mod orders;
mod reduce;
mod routes;
mod scope;
mod show;
mod source;
mod traversals;
mod tsort;

use anyhow::Result;

use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Order, cycles, paths and routes in a graph
    Graph {
        #[command(subcommand)]
        verb: Box<Verb>,
    },
    /// Sort pairs of names, as POSIX and GNU tsort do
    Tsort(tsort::Tsort),
}

#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(flatten)]
    Orders(orders::Verb),
    #[command(flatten)]
    Checks(checks::Verb),
    #[command(flatten)]
    Reduce(reduce::Verb),
    #[command(flatten)]
    Traversals(traversals::Verb),
    #[command(flatten)]
    Cut(cut::Verb),
    #[command(flatten)]
    Routes(routes::Verb),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Graph { verb } => match *verb {
                Verb::Orders(verb) => verb.run(session),
                Verb::Checks(verb) => verb.run(session),
                Verb::Reduce(verb) => verb.run(session),
                Verb::Traversals(verb) => verb.run(session),
                Verb::Cut(verb) => verb.run(session),
                Verb::Routes(verb) => verb.run(session),
            },
            Self::Tsort(tsort) => tsort.run(session),
        }
    }
}
