//! `graph cut`, `graph euler` and `graph postman`.

use anyhow::Result;

use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Verb {}

impl Verb {
    pub fn run(self, _: &Session) -> Result<Exit> {
        match self {}
    }
}
