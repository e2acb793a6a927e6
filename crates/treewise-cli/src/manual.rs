//! Shell completions and manual pages, made from the definition that parses the command line.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::session::Exit;
use crate::{Arguments, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  treewise completions bash > ~/.local/share/bash-completion/completions/treewise"
    )]
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command into a folder
    #[command(after_help = "Example:\n  treewise manual ~/.local/share/man/man1")]
    Manual {
        /// The folder, which is made if it is missing
        folder: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Completions { shell } => {
                // The generator panics on a failed write, so it gets a buffer.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "treewise", &mut script);
                output::print(|output| Ok(output.write_all(&script)?))?;
            }
            Self::Manual { folder } => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
                .with_context(|| folder.display().to_string())?,
        }
        Ok(Exit::ANSWERED)
    }
}
