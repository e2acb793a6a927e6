//! `treewise merge`.

use std::path::PathBuf;

use anyhow::Result;
use treewise::shard;

use crate::session::{Exit, Session};
use crate::{input, output};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// Add up the --json results of shards 1/N to N/N
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  parallel treewise queens count 18 --shard {}/8 --json ::: $(seq 8) | treewise merge")]
pub struct Merge {
    /// Files of one or more results each
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
}

impl Merge {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let mut parts = Vec::new();
        for file in &self.files {
            parts.extend(input::parse(Some(file), MAX_FILE_BYTES, shard::read_counts)?);
        }
        let whole = shard::merge(&parts)?;
        output::answer(session.json, &whole, &whole.count)?;
        Ok(Exit::ANSWERED)
    }
}
