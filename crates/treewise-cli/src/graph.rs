//! The graph commands.

use anyhow::Result;

use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Session) -> Result<Exit> {
        match self {}
    }
}
