//! `graph dfs`, `bfs` and `path`.

use std::io::Write;

use anyhow::Result;
use treewise::graph::{self, DepthFirst, Event, NamedGraph, Node, explain};

use super::show;
use super::source::Source;
use crate::explain::Explain;
use crate::output;
use crate::session::{Exit, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Depth-first search: the nodes as they are discovered and as they are finished
    #[command(after_help = "Example:\n  echo '0 1 0 2 1 3 2 3' | treewise graph dfs --explain")]
    Dfs {
        /// Print each event instead: discover, finish, and tree, back, forward or cross edge
        #[arg(long)]
        events: bool,
        #[command(flatten)]
        search: Search,
    },
    /// Breadth-first search, a level a line
    #[command(after_help = "\
Example, everything that depends on one crate:
  cargo metadata --format-version 1 | treewise graph bfs --from libc --reverse")]
    Bfs(Search),
    /// A shortest path, by weight where there are weights
    #[command(
        after_help = "Example:\n  treewise graph path roads.csv --undirected --from Ayr --to Wick"
    )]
    Path(PathArguments),
}

#[derive(clap::Args)]
pub struct Search {
    /// Visit only what this node reaches [default: visit everything]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    from: Option<String>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Args)]
pub struct PathArguments {
    /// Where it starts
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    from: String,
    /// Where it ends
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    to: String,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    source: Source,
}

impl Verb {
    pub fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Dfs { events, search } => dfs(&search, events, session),
            Self::Bfs(search) => bfs(&search, session),
            Self::Path(arguments) => path(&arguments, session),
        }
    }
}

impl Search {
    /// The graph, turned if the search goes against the arrows, and the start.
    fn read(&self, session: &Session) -> Result<(NamedGraph, Option<Node>)> {
        let mut named = self.source.read(&session.control())?;
        if self.source.reverse {
            named.graph = named.graph.reversed();
        }
        let from = self.from.as_deref().map(|name| named.names.find(name)).transpose()?;
        Ok((named, from))
    }
}

fn dfs(search: &Search, events: bool, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, .. }, from) = search.read(session)?;
    search.explain.deliver(session, || explain::dfs(&graph, &names, from))?;
    if !events {
        let visits = graph::dfs(&graph, from)?.map(|node| &names[node]);
        show::answer(session, &visits, |output, visits| {
            writeln!(output, "preorder:  {}", show::row(&visits.preorder))?;
            writeln!(output, "postorder: {}", show::row(&visits.postorder))
        })?;
        return Ok(Exit::ANSWERED);
    }
    output::print(|output| {
        for event in DepthFirst::new(&graph, from)? {
            match event.map(|node| &names[node]) {
                event if session.json => output::json_line(output, &event),
                Event::Discover { node } => writeln!(output, "discover {}", show::row(&[node])),
                Event::Finish { node } => writeln!(output, "finish {}", show::row(&[node])),
                Event::Edge { from, to, kind, .. } => {
                    writeln!(output, "{} {}", kind.name(), show::row(&[from, to]))
                }
            }?;
        }
        Ok(Exit::ANSWERED)
    })
}

fn bfs(search: &Search, session: &Session) -> Result<Exit> {
    let (NamedGraph { graph, names, .. }, from) = search.read(session)?;
    search.explain.deliver(session, || explain::bfs(&graph, &names, from))?;
    let found = graph::bfs(&graph, from)?.map(|node| &names[node]);
    show::answer(session, &found, |output, found| show::rows(output, found.levels.iter()))?;
    Ok(Exit::ANSWERED)
}

fn path(arguments: &PathArguments, session: &Session) -> Result<Exit> {
    let control = session.control();
    let NamedGraph { graph, names, .. } = arguments.source.read_weighted(&control)?;
    let mut ends = [names.find(&arguments.from)?, names.find(&arguments.to)?];
    // A way against the arrows is shown along them.
    if arguments.source.reverse {
        ends.reverse();
    }
    let found = graph::path(&graph, ends[0], ends[1], &control)?.map(|node| &names[node]);
    let explained = || explain::path(&graph, &names, ends[0], ends[1], &control);
    arguments.explain.deliver(session, explained)?;
    drop(control);
    show::answer(session, &found, |output, found| match (&found.path, found.length) {
        (Some(path), Some(length)) => writeln!(output, "{}\nlength: {length}", show::chain(path)),
        _ => {
            let [from, to] = ends.map(|node| show::name(&names[node]));
            let (reached, others) = (found.reachable.len() - 1, graph.node_count() - 1);
            writeln!(
                output,
                "no path: {from} reaches {reached} of the {others} other nodes, but not {to}"
            )
        }
    })?;
    Ok(if found.path.is_some() { Exit::ANSWERED } else { Exit::PROVEN_NO })
}
