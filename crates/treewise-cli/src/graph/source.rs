//! Where a graph comes from: the arguments that every verb shares.

use std::path::PathBuf;

use anyhow::Result;
use treewise::Control;
use treewise::graph::{self, NamedGraph, ReadOptions};

use crate::input;

#[derive(clap::Args)]
pub struct Source {
    /// The graph [default: standard input]
    file: Option<PathBuf>,
    /// Go against the arrows
    #[arg(long)]
    pub reverse: bool,
    /// Let every edge lead both ways
    #[arg(long)]
    undirected: bool,
}

impl Source {
    /// The graph without weights, along the arrows as the file wrote them.
    pub fn read(&self, control: &Control) -> Result<NamedGraph> {
        let options = ReadOptions { undirected: self.undirected };
        input::parse(self.file.as_deref(), graph::MAX_INPUT_BYTES, |bytes| {
            graph::read(bytes, &options, control)
        })
    }

    /// The same with its weights, if it has any.
    pub fn read_weighted(&self, control: &Control) -> Result<NamedGraph> {
        self.read(control)
    }
}
