//! `graph euler` and `graph postman`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde::Serialize;
use treewise::Control;
use treewise::graph::euler::{self, Euler, Obstacle};
use treewise::graph::postman::{self, Options, Postman, Walk, Way};
use treewise::graph::streets::{self, Leg, RouteFormat, Streets};
use treewise::graph::{Edge, Graph, MAX_INPUT_BYTES, Merge, NamedGraph, explain};

use super::scope::{self, Scope};
use super::show;
use crate::explain::Explain;
use crate::input;
use crate::output::{self, Output};
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// A trail over every edge once, or why there is none
    #[command(
        after_help = "Example:\n  echo 'a b b c c a c d' | treewise graph euler --undirected"
    )]
    Euler(EulerArguments),
    /// The shortest walk over every street or edge, and the edges that it repeats
    #[command(after_help = "\
Examples:
  treewise graph postman town.graphml --reachable --from 37.808,-122.301 --route town.gpx
  treewise graph postman trails.geojson --undirected --reachable --turns --picture trails.html

It reads GeoJSON lines too, and obeys the columns `oneway` and `required`. Where one-way and two-way
streets mix, or some are optional, the search stops after a fixed amount of work, or at --timeout if
that is given. A walk that it has not proven shortest by then is marked so, with a lower bound.")]
    Postman(PostmanArguments),
}

#[derive(clap::Args)]
pub struct EulerArguments {
    /// Where it starts [default: the first node where it can]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    from: Option<String>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
pub struct PostmanArguments {
    /// Where it starts: a node, or LAT,LON [default: the first node with a required edge]
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    from: Option<String>,
    /// Where it ends: a node, LAT,LON, or `any` [default: where it starts]
    #[arg(long, value_name = "B", allow_hyphen_values = true, requires = "from")]
    to: Option<String>,
    /// Cover what can be reached from the start and back, and report the rest
    #[arg(long)]
    reachable: bool,
    /// Take each two-way street in both directions
    #[arg(long)]
    both_ways: bool,
    /// List the turns by street name, in place of the nodes
    #[arg(long)]
    turns: bool,
    /// Write the walk as OUT.gpx or OUT.geojson
    #[arg(long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(route_path))]
    route: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

fn route_path(path: PathBuf) -> treewise::Result<PathBuf> {
    RouteFormat::of(&path).map(|_| path)
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Euler(arguments) => euler(&arguments, session),
            Self::Postman(arguments) => postman(&arguments, session),
        }
    }
}

fn euler(arguments: &EulerArguments, session: &Session) -> Result<Exit> {
    let EulerArguments { from, explain, scope } = arguments;
    let (NamedGraph { graph, names, .. }, (start, reversed, found)) =
        scope.solve(session, |NamedGraph { graph, names, mixed, .. }, control| {
            if *mixed {
                return Err(euler::mixed_graph());
            }
            let start = from.as_deref().map(|name| names.find(name)).transpose()?;
            let reversed = (scope.source.reverse && graph.is_directed()).then(|| graph.reversed());
            let found = match &reversed {
                Some(reversed) => {
                    along_arrows(euler::trail(reversed, start, control)?, graph, control)
                }
                None => euler::trail(graph, start, control),
            };
            Ok((start, reversed, found?))
        })?;
    let trail = if let Euler::Trail(found) = &found { found.trail.clone() } else { Vec::new() };
    let found = found.map(|node| &names[node]);
    let line = || match &found {
        Euler::Trail(found) => show::chain(&found.trail),
        Euler::Impossible(obstacle @ Obstacle::WrongStart { .. }) if reversed.is_some() => {
            refusal("trail against the arrows", obstacle)
        }
        Euler::Impossible(obstacle) => refusal("trail", obstacle),
    };
    explain.deliver(session, || {
        let walked = reversed.as_ref().unwrap_or(&graph);
        let mut explanation = explain::euler(walked, &names, start, &session.control())?;
        if reversed.is_some() {
            explanation.answer.clear();
            explanation.add_answer([line().replace(" -> ", " → ")]);
        }
        Ok(explanation)
    })?;
    scope.answer(session, &found, scope::along(&trail), |output, _| {
        writeln!(output, "{}", line())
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

fn refusal(route: &str, obstacle: &Obstacle<&str>) -> String {
    format!("no {route}: {}", show::name(&obstacle.to_string()))
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    found: Postman<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<Vec<Leg<'a>>>,
}

fn postman(arguments: &PostmanArguments, session: &Session) -> Result<Exit> {
    let PostmanArguments { from, to, reachable, both_ways, turns, route, explain, scope } =
        arguments;
    // Running out of time still gives a walk, so only the reading is ended by force.
    let streets = session.strictly(|| read_streets(scope, &session.control()))?;
    route.as_ref().map(|_| streets.check_export()).transpose()?;
    let options = Options {
        start: from.as_deref().map(|place| streets.find(place)).transpose()?,
        end: to.as_deref().map(|place| streets.find_end(place)).transpose()?.unwrap_or_default(),
        both_ways: *both_ways,
        reachable: *reachable,
    };
    let found = postman::route(&streets.network(), &options, &session.control())?;
    let walk = if let Postman::Walk(walk) = &found { Some(walk) } else { None };
    if let Some((path, walk)) = route.as_ref().zip(walk) {
        output::save(path, streets.export(walk, RouteFormat::of(path)?)?.as_bytes())?;
    }
    explain.deliver(session, || explain::route(&streets, &options, &found, &Control::new()))?;

    let turns = walk.filter(|_| *turns).map(|walk| streets.turns(walk));
    let answer = Answer { found: found.clone().map(|node| &streets.names[node]), turns };
    let steps = walk.into_iter().flat_map(|walk| scope::along(&walk.walk));
    scope.answer(session, &answer, steps, |output, answer| match &answer.found {
        Postman::Walk(walk) => {
            write_walk(output, &streets, walk, answer.turns.as_deref(), route.is_some())
        }
        Postman::Impossible(obstacle) => {
            let hints = streets.network().remedies(&options, obstacle).into_iter();
            let hints: String =
                hints.map(|(purpose, option)| format!("; {purpose}, say --{option}")).collect();
            writeln!(output, "{}{hints}", refusal("walk", obstacle))
        }
    })?;
    Ok(if walk.is_some() { Exit::ANSWERED } else { Exit::PROVEN_NO })
}

fn read_streets(scope: &Scope, control: &Control) -> Result<Streets> {
    let (file, options) =
        (scope.source.file.as_deref(), scope.source.options(scope.source.weights()));
    let mut streets =
        input::parse(file, MAX_INPUT_BYTES, |bytes| streets::read(bytes, &options, control))?;
    if streets.graph.node_count() == 0 {
        output::note(format_args!("{}: the graph is empty", input::label(file)));
    } else if io::stderr().is_terminal() {
        output::note(format_args!("read {}", streets.summary()));
    }
    if scope.is_set() {
        ensure!(
            streets.is_plain(),
            "--only, --exclude and --group would lose the streets' directions, coordinates or \
             required marks; to leave streets out, say --drop"
        );
        scope.apply(Merge::Lightest, &mut streets.graph, &mut streets.names, &mut None)?;
        streets = Streets::new(streets.graph, streets.names);
    }
    Ok(streets)
}

/// A walk that `is_saved` gets only its figures, and any `turns`.
fn write_walk(
    output: &mut Output,
    streets: &Streets,
    walk: &Walk<&str>,
    turns: Option<&[Leg]>,
    is_saved: bool,
) -> io::Result<()> {
    if let Some(turns) = turns {
        turns.iter().try_for_each(|leg| writeln!(output, "{}", show::name(&leg.to_string())))?;
    } else if !is_saved {
        writeln!(output, "{}", show::chain(&walk.walk))?;
        for repeat in &walk.repeated {
            match (repeat.times, street(streets, repeat.edge)) {
                (2, edge) => writeln!(output, "twice: {edge}"),
                (times, edge) => writeln!(output, "{times} times: {edge}"),
            }?;
        }
        walk.left_out
            .iter()
            .try_for_each(|&edge| writeln!(output, "left out: {}", street(streets, edge)))?;
    }
    if let count @ 1.. = walk.left_out.len() {
        let edges = if count == 1 { "edge" } else { "edges" };
        writeln!(output, "out of reach: {count} {edges} of length {}", walk.left_out_length)?;
    }
    write!(output, "length: {} ({} repeated", walk.length, walk.repeated_length)?;
    match walk.optimal {
        true => writeln!(output, ")"),
        false => writeln!(output, "; not proven, the shortest is at least {})", walk.lower_bound),
    }
}

/// `a -> b`, `a -- b`, or with its weight and name `a -- b (2.5) High Street`.
fn street(streets: &Streets, edge: Edge) -> String {
    let Streets { graph, names, .. } = streets;
    let [first, second] = graph.ends()[edge as usize].map(|node| &names[node]);
    let mut text = match streets.network().way(edge) {
        Way::Forward => format!("{first} -> {second}"),
        Way::Backward => format!("{second} -> {first}"),
        Way::Both | Way::Closed => format!("{first} -- {second}"),
    };
    if graph.is_weighted() {
        text += &format!(" ({})", graph.weight(graph.units(edge)));
    }
    show::name(format!("{text} {}", streets.street_name(edge)).trim_end()).into_owned()
}
