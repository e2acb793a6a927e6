//! `graph euler` and `graph postman`.

use std::io::Write;

use anyhow::Result;
use treewise::Control;
use treewise::graph::euler::{self, Euler, Obstacle};
use treewise::graph::postman::{self, Postman};
use treewise::graph::{Graph, NamedGraph, Names, Node, explain};

use super::show;
use super::source::Source;
use crate::explain::Explain;
use crate::output;
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// A trail over every edge once, or why there is none
    #[command(
        after_help = "Example:\n  echo 'a b b c c a c d' | treewise graph euler --undirected"
    )]
    Euler(RouteArguments),
    /// The shortest closed walk over every edge, and the edges that it repeats
    #[command(
        after_help = "Example:\n  treewise graph postman streets.csv --undirected --from depot"
    )]
    Postman(RouteArguments),
}

#[derive(clap::Args)]
pub struct RouteArguments {
    /// Where it starts [default: the first node where it can]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    from: Option<String>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    source: Source,
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Euler(arguments) => euler(&arguments, session),
            Self::Postman(arguments) => postman(&arguments, session),
        }
    }
}

impl RouteArguments {
    fn start(&self, names: &Names) -> treewise::Result<Option<Node>> {
        self.from.as_deref().map(|name| names.find(name)).transpose()
    }
}

fn euler(arguments: &RouteArguments, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, .. }, (start, turned, found)) =
        arguments.source.solve(session, |NamedGraph { graph, names, .. }, control| {
            let start = arguments.start(names)?;
            let turned =
                (arguments.source.reverse && graph.is_directed()).then(|| graph.reversed());
            let found = match &turned {
                Some(turned) => along_arrows(euler::trail(turned, start, control)?, graph, control),
                None => euler::trail(graph, start, control),
            };
            Ok((start, turned, found?))
        })?;
    let walked = turned.as_ref().unwrap_or(&graph);
    arguments
        .explain
        .deliver(session, || explain::euler(walked, &names, start, &session.control()))?;
    let found = found.map(|node| &names[node]);
    show::answer(session, &found, |output, found| match found {
        Euler::Trail(found) => writeln!(output, "{}", show::chain(&found.trail)),
        Euler::Impossible(obstacle @ Obstacle::WrongStart { .. }) if turned.is_some() => {
            write_obstacle(output, "trail against the arrows", obstacle)
        }
        Euler::Impossible(obstacle) => write_obstacle(output, "trail", obstacle),
    })?;
    Ok(if matches!(found, Euler::Trail(_)) { Exit::ANSWERED } else { Exit::PROVEN_NO })
}

/// Like a path, a trail against the arrows is shown along them, and so is a proof that there is none.
fn along_arrows(found: Euler, graph: &Graph, control: &Control) -> treewise::Result<Euler> {
    Ok(match found {
        Euler::Trail(mut found) => {
            found.trail.reverse();
            found.edges.reverse();
            Euler::Trail(found)
        }
        Euler::Impossible(Obstacle::Unbalanced { .. } | Obstacle::Disconnected { .. }) => {
            euler::trail(graph, None, control)?
        }
        wrong_start => wrong_start,
    })
}

fn postman(arguments: &RouteArguments, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, .. }, (start, found)) =
        arguments.source.solve_weighted(session, |file, control| {
            let start = arguments.start(&file.names)?;
            Ok((start, postman::walk(&file.graph, start, control)?))
        })?;
    arguments
        .explain
        .deliver(session, || explain::postman(&graph, &names, start, &session.control()))?;
    let found = found.map(|node| &names[node]);
    show::answer(session, &found, |output, found| match found {
        Postman::Walk(found) => {
            writeln!(output, "{}", show::chain(&found.walk))?;
            for repeat in &found.repeated {
                match (repeat.times, show::edge(&graph, &names, repeat.edge)) {
                    (2, edge) => writeln!(output, "twice: {edge}"),
                    (times, edge) => writeln!(output, "{times} times: {edge}"),
                }?;
            }
            writeln!(output, "length: {} ({} repeated)", found.length, found.repeated_length)
        }
        Postman::Impossible(obstacle) => write_obstacle(output, "walk", obstacle),
    })?;
    Ok(if matches!(found, Postman::Walk(_)) { Exit::ANSWERED } else { Exit::PROVEN_NO })
}

fn write_obstacle(
    output: &mut output::Output,
    route: &str,
    obstacle: &Obstacle<&str>,
) -> std::io::Result<()> {
    writeln!(output, "no {route}: {}", show::name(&obstacle.to_string()))
}
