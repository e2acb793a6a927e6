//! `graph order`, `layers`, `critical` and `components`.

use std::io::{self, Write};

use anyhow::Result;
use treewise::graph::{
    self, Critical, First, Layers, NamedGraph, Names, Node, Order, Schedule, Task, explain,
};

use super::scope::{Scope, along, around};
use super::show;
use crate::explain::Explain;
use crate::output::Output;
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// A topological order, or a shortest cycle that blocks it
    #[command(after_help = "\
Examples:
  cargo metadata --format-version 1 | treewise graph order
  treewise graph order tasks.csv --smallest-first")]
    Order(OrderArguments),
    /// What can run side by side, a layer a line
    #[command(after_help = "Example:\n  treewise graph layers tasks.csv")]
    Layers(Explained),
    /// The longest path, and each task's earliest start and slack
    #[command(after_help = "\
Example:
  treewise graph critical tasks.csv --picture gantt.svg

Time is a task table's durations, or else the weights of edges, or else their number.")]
    Critical(Explained),
    /// The strongly connected components, a group a line, in an order that respects every edge
    #[command(after_help = "Example:\n  treewise graph components imports.dot")]
    Components(Scope),
}

#[derive(clap::Args)]
pub struct OrderArguments {
    /// Always take the smallest name that is ready (by value if all are whole numbers)
    #[arg(long)]
    smallest_first: bool,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
pub struct Explained {
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Order(arguments) => order(&arguments, session),
            Self::Layers(arguments) => layers(&arguments, session),
            Self::Critical(arguments) => critical(&arguments, session),
            Self::Components(scope) => components(&scope, session),
        }
    }
}

fn order(arguments: &OrderArguments, session: &Session) -> Result<Exit> {
    let scope = &arguments.scope;
    let (NamedGraph { graph, names, first, .. }, (found, ranks)) =
        scope.solve(session, |NamedGraph { graph, names, first, .. }, control| {
            let ranks = arguments.smallest_first.then(|| names.ranks());
            let found = match &ranks {
                Some(ranks) => {
                    graph::order_by_key(graph, *first, |node| ranks[node as usize], control)
                }
                None => graph::order(graph, *first, control),
            };
            Ok((found?, ranks))
        })?;
    let explained = || explain::order(&graph, &names, first, ranks.as_deref(), &session.control());
    arguments.explain.deliver(session, explained)?;
    match found {
        Order::Order(nodes) => {
            let nodes = Vec::from_iter(nodes.into_iter().map(|node| &names[node]));
            show::answer(session, &show::json_field("order", &nodes), |output, _| {
                show::column(output, &nodes)
            })?;
            Ok(Exit::ANSWERED)
        }
        Order::Cycle(cycle) => blocked_by(&cycle, &names, scope, session),
    }
}

fn layers(Explained { explain, scope }: &Explained, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, first, .. }, found) =
        scope.solve(session, |file, control| graph::layers(&file.graph, file.first, control))?;
    explain.deliver(session, || explain::layers(&graph, &names, first, &session.control()))?;
    match found {
        Layers::Layers(layers) => {
            let layers = layers.map(|node| &names[node]);
            show::answer(session, &show::json_field("layers", &layers), |output, _| {
                show::rows(output, layers.iter())
            })?;
            Ok(Exit::ANSWERED)
        }
        Layers::Cycle(cycle) => blocked_by(&cycle, &names, scope, session),
    }
}

/// Answers with the `cycle` that leaves no order.
fn blocked_by(cycle: &[Node], names: &Names, scope: &Scope, session: &Session) -> Result<Exit> {
    let named = Vec::from_iter(cycle.iter().map(|&node| &names[node]));
    scope.answer(session, &show::json_field("cycle", &named), around(cycle), |output, _| {
        writeln!(output, "cycle: {}", show::cycle(&named))?;
        scope.write_steps(output, around(cycle))
    })?;
    Ok(Exit::PROVEN_NO)
}

fn critical(Explained { explain, scope }: &Explained, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, first, durations, .. }, found) =
        scope.solve_timed(session, |file, control| {
            graph::critical(&file.graph, file.first, file.durations.as_deref(), control)
        })?;
    explain.deliver(session, || {
        explain::critical(&graph, &names, first, durations.as_deref(), &session.control())
    })?;
    let mut steps = match &found {
        Critical::Schedule(schedule) => Vec::from_iter(along(&schedule.path)),
        Critical::Cycle(cycle) => return blocked_by(cycle, &names, scope, session),
    };
    if first == First::Target {
        steps.iter_mut().for_each(|step| step.reverse());
    }
    scope.answer(
        session,
        &found.map(|node| &names[node]),
        steps.iter().copied(),
        |output, found| {
            let Critical::Schedule(Schedule { path, length, tasks, .. }) = found else {
                return Ok(());
            };
            writeln!(output, "{}", show::chain(path))?;
            scope.write_steps(output, steps.iter().copied())?;
            writeln!(output, "length: {length}\n")?;
            write_tasks(output, tasks)
        },
    )?;
    Ok(Exit::ANSWERED)
}

fn write_tasks(output: &mut Output, tasks: &[Task<&str>]) -> io::Result<()> {
    let times =
        |task: &Task<&str>| [task.start, task.finish, task.slack].map(|time| time.to_string());
    let width =
        tasks.iter().flat_map(times).map(|time| time.len()).fold("finish".len(), usize::max);
    writeln!(output, "{:>width$}  {:>width$}  {:>width$}  task", "start", "finish", "slack")?;
    tasks.iter().try_for_each(|task| {
        let ([start, finish, slack], name) = (times(task), show::row(&[task.task]));
        writeln!(output, "{start:>width$}  {finish:>width$}  {slack:>width$}  {name}")
    })
}

fn components(scope: &Scope, session: &Session) -> Result<Exit> {
    let (file, found) =
        scope.solve(session, |file, _| Ok(graph::components(&file.graph, file.first)))?;
    let found = found.map(|node| &file.names[node]);
    show::answer(session, &found, |output, found| show::rows(output, found.components.iter()))?;
    Ok(Exit::ANSWERED)
}
