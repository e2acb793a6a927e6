//! The graph commands.

mod cut;
mod dependencies;
mod routes;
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
    Dependencies(dependencies::Verb),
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
                Verb::Dependencies(verb) => verb.run(session),
                Verb::Traversals(verb) => verb.run(session),
                Verb::Cut(verb) => verb.run(session),
                Verb::Routes(verb) => verb.run(session),
            },
            Self::Tsort(tsort) => tsort.run(session),
        }
    }
}
