//! The graph commands.

mod routes;
mod source;

use anyhow::Result;

use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Order, cycles, paths and routes in a graph
    #[command(subcommand)]
    Graph(Verb),
}

#[derive(clap::Subcommand)]
pub enum Verb {
    #[command(flatten)]
    Routes(routes::Verb),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Graph(Verb::Routes(verb)) => verb.run(session),
        }
    }
}
