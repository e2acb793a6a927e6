//! `--only`, `--exclude` and `--group`: the part of the graph that a verb sees, and how closely.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::mem::replace;

use anyhow::Result;
use serde::Serialize;
use treewise::Control;
use treewise::graph::{self, Graph, Merge, NamedGraph, Names, Node, Packages, Weight};

use super::show;
use super::source::Source;
use crate::output::{self, Output};
use crate::session::Session;

const HEADING: &str = "Choosing nodes";
/// How many of the edges behind one step of an answer are listed as text.
const LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Scope {
    #[command(flatten)]
    pub source: Source,
    /// Keep only this name or glob, and what lies under it (can be repeated)
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    only: Vec<String>,
    /// Leave out this name or glob, and what lies under it (can be repeated)
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    exclude: Vec<String>,
    /// Merge names by their first DEPTH parts, which end at `.`, `/` or `::`
    #[arg(long, value_name = "DEPTH", help_heading = HEADING)]
    group: Option<usize>,
    #[arg(skip)]
    members: OnceCell<Members>,
}

/// The graph before it was grouped.
pub struct Members {
    graph: Graph,
    pub names: Names,
    pub packages: Packages,
}

/// An answer about packages, with the edges behind each of its steps.
#[derive(Serialize)]
struct Grouped<'a, T> {
    #[serde(flatten)]
    answer: &'a T,
    behind: Vec<Behind<'a>>,
}

#[derive(Serialize)]
struct Behind<'a> {
    from: &'a str,
    to: &'a str,
    edges: Vec<[&'a str; 2]>,
}

impl Scope {
    /// As [`Source::solve`], on the graph that these options make.
    pub fn solve<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        self.source.solve(session, self.applied(Merge::Sum, work))
    }

    /// As [`Source::solve_weighted`], on the graph that these options make.
    pub fn solve_weighted<T>(
        &self,
        session: &Session,
        merge: Merge,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        self.source.solve_weighted(session, self.applied(merge, work))
    }

    /// As [`Source::solve_timed`], on the graph that these options make.
    pub fn solve_timed<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, T)> {
        self.source.solve_timed(session, self.applied(Merge::Heaviest, work))
    }

    /// `work`, after the file is filtered and grouped.
    fn applied<T>(
        &self,
        merge: Merge,
        work: impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T>,
    ) -> impl FnOnce(&mut NamedGraph, &Control) -> treewise::Result<T> {
        move |file, control| {
            self.apply(merge, &mut file.graph, &mut file.names, &mut file.durations)?;
            work(file, control)
        }
    }

    /// Whether any of these options is given.
    pub fn is_set(&self) -> bool {
        !(self.only.is_empty() && self.exclude.is_empty() && self.group.is_none())
    }

    /// Filters and groups a graph.
    pub fn apply(
        &self,
        merge: Merge,
        graph: &mut Graph,
        names: &mut Names,
        durations: &mut Option<Vec<Weight>>,
    ) -> treewise::Result<()> {
        if !(self.only.is_empty() && self.exclude.is_empty()) {
            let kept = graph::filter(graph, names, &self.only, &self.exclude)?;
            (*graph, *names) = (kept.graph, kept.names);
            *durations = durations
                .take()
                .map(|all| kept.nodes.iter().map(|&node| all[node as usize]).collect());
        }
        if let Some(depth) = self.group {
            let packages = graph::group(graph, names, depth, merge)?;
            *durations = durations.take().map(|all| packages.durations(&all)).transpose()?;
            let graph = replace(graph, packages.graph.clone());
            let names = replace(names, packages.names.clone());
            self.members.get_or_init(|| Members { graph, names, packages });
        }
        Ok(())
    }

    /// With `--group`, what was merged.
    pub fn members(&self) -> Option<&Members> {
        self.members.get()
    }

    /// As [`show::answer`]. With `--group`, JSON also lists the edges behind each of the `steps`.
    pub fn answer<T: Serialize>(
        &self,
        session: &Session,
        answer: &T,
        steps: impl IntoIterator<Item = [Node; 2]>,
        text: impl FnOnce(&mut Output, &T) -> io::Result<()>,
    ) -> Result<()> {
        output::print(|output| {
            Ok(if session.json {
                self.write_json(output, answer, steps)
            } else {
                text(output, answer)
            }?)
        })
    }

    /// `answer` as a line of JSON, and with `--group` the edges behind each of the `steps`.
    pub fn write_json(
        &self,
        output: &mut Output,
        answer: &impl Serialize,
        steps: impl IntoIterator<Item = [Node; 2]>,
    ) -> io::Result<()> {
        let Some(members) = self.members() else { return output::json_line(output, answer) };
        let mut listed = std::collections::HashSet::new();
        let behind =
            steps.into_iter().filter(|&step| listed.insert(step)).map(|step| members.behind(step));
        output::json_line(output, &Grouped { answer, behind: behind.collect() })
    }

    /// With `--group`, the first edges behind each of the `steps`, indented.
    pub fn write_steps(
        &self,
        output: &mut Output,
        steps: impl IntoIterator<Item = [Node; 2]>,
    ) -> io::Result<()> {
        let Some(members) = self.members() else { return Ok(()) };
        steps.into_iter().try_for_each(|step| {
            let Behind { from, to, edges } = members.behind(step);
            writeln!(output, "  {} ({})", show::chain(&[from, to]), edges.len())?;
            show::edge_lines(output, "    ", &edges, LISTED)
        })
    }

    /// With `--group`, every edge behind one `step`, after `indent`.
    pub fn write_behind(
        &self,
        output: &mut Output,
        indent: &str,
        step: [Node; 2],
    ) -> io::Result<()> {
        self.members().map_or(Ok(()), |members| {
            show::edge_lines(output, indent, &members.behind(step).edges, usize::MAX)
        })
    }
}

impl Members {
    fn behind(&self, step: [Node; 2]) -> Behind<'_> {
        let [from, to] = step.map(|package| &self.packages.names[package]);
        let named = |&edge: &u32| self.graph.ends()[edge as usize].map(|node| &self.names[node]);
        Behind { from, to, edges: self.packages.behind(step).iter().map(named).collect() }
    }
}

/// The steps of a path.
pub fn along(path: &[Node]) -> impl Iterator<Item = [Node; 2]> {
    path.windows(2).map(|step| [step[0], step[1]])
}

/// The steps of a cycle.
pub fn around(cycle: &[Node]) -> impl Iterator<Item = [Node; 2]> {
    along(cycle).chain(cycle.last().map(|&last| [last, cycle[0]]))
}
