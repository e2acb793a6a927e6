//! Where a graph comes from: the arguments that every verb shares.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use treewise::Control;
use treewise::graph::{self, DotNames, DropRule, Format, NamedGraph, ReadOptions, Weights};

use crate::session::Session;
use crate::{input, output};

#[derive(clap::Args)]
pub struct Source {
    /// The graph [default: standard input]
    pub file: Option<PathBuf>,
    /// pairs, tsort, adjacency, matrix, csv, dot, graphml, mermaid, json, make, go, cargo,
    /// cargo-lock, npm, uv, pipdeptree, depcruise, cyclonedx or spdx [default: by name or content]
    #[arg(long, value_name = "F", help_heading = INPUT)]
    format: Option<Format>,
    /// Leave out this many lines at the start, such as a title
    #[arg(long, value_name = "LINES", help_heading = INPUT)]
    skip: Option<usize>,
    /// Order the other way round, or walk against the arrows
    #[arg(long, help_heading = INPUT)]
    pub reverse: bool,
    /// Let every edge lead both ways
    #[arg(long, help_heading = INPUT)]
    undirected: bool,
    /// Leave out edges by attribute, column or kind: color=springgreen, optional
    #[arg(long, value_name = "KEY=VALUE", help_heading = INPUT)]
    drop: Vec<DropRule>,
    /// Keep the dev-dependencies of packages, which may form cycles legally
    #[arg(long, help_heading = INPUT)]
    dev: bool,
    /// The columns of the two ends, by name or (without a header) by number
    #[arg(long, value_name = "SOURCE,TARGET", value_parser = two_columns, help_heading = INPUT)]
    columns: Option<[String; 2]>,
    /// The column or attribute of weights [default: weight; except in DOT also cost, length…]
    #[arg(long, value_name = "NAME", help_heading = INPUT)]
    weight: Option<String>,
    /// Count every edge as 1
    #[arg(long, conflicts_with = "weight", help_heading = INPUT)]
    unweighted: bool,
    /// Call nodes by id or label; auto takes labels where IDs are serial numbers
    #[arg(long, value_name = "BY", default_value = "auto", help_heading = INPUT)]
    names: DotNames,
}

const INPUT: &str = "Reading the graph";

fn two_columns(text: &str) -> Result<[String; 2]> {
    let names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().map_err(|_| anyhow!("give two columns, separated by a comma"))
}

impl Source {
    /// Reads the graph without weights, along the arrows as the file wrote them, and does `work`
    /// on it, both within `--timeout`.
    pub fn solve<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        self.solve_with(self.options(Weights::Ignored), session, work)
    }

    /// The same with its weights, if it has any.
    pub fn solve_weighted<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        self.solve_with(self.options(self.weights()), session, work)
    }

    /// The same, but the numbers in a table of tasks are their durations.
    pub fn solve_timed<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        let options = ReadOptions { durations: true, ..self.options(self.weights()) };
        self.solve_with(options, session, work)
    }

    fn solve_with<T>(
        &self,
        options: ReadOptions,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        session.strictly(|| {
            let control = session.control();
            let read = |bytes: &[u8]| graph::read(bytes, &options, &control);
            let mut named = input::parse(self.file.as_deref(), graph::MAX_INPUT_BYTES, read)?;
            self.report(&named);
            if self.reverse {
                named.first = named.first.flipped();
            }
            let found = work(&mut named, &control)?;
            Ok((named, found))
        })
    }

    /// Where the arguments say that weights come from.
    pub fn weights(&self) -> Weights {
        let usual = if self.unweighted { Weights::Ignored } else { Weights::Usual };
        self.weight.clone().map_or(usual, Weights::Named)
    }

    /// How to read the file.
    pub fn options(&self, weights: Weights) -> ReadOptions {
        let options = ReadOptions {
            format: self.format,
            skip: self.skip.unwrap_or(0),
            undirected: self.undirected,
            weights,
            drop: self.drop.clone(),
            columns: self.columns.clone(),
            dot_names: self.names,
            dev_dependencies: self.dev,
            durations: false,
        };
        options.for_file(self.file.as_deref().unwrap_or(Path::new("")))
    }

    /// Says what was read: on a terminal always, and elsewhere what may surprise.
    pub fn report(&self, named: &NamedGraph) {
        let label = input::label(self.file.as_deref());
        if named.graph.node_count() == 0 {
            output::note(format_args!("{label}: the graph is empty"));
        } else if io::stderr().is_terminal() {
            output::note(format_args!("read {}", named.summary()));
        }
        if let Some(name) = named.tsort_declaration() {
            output::note(format_args!(
                "{label}: `{name} {name}` is a loop; if it only declares a node, say --format tsort"
            ));
        }
    }
}
