//! `graph dfs`, `bfs` and `path`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use treewise::graph::{
    self, DepthFirst, Event, FileNodes, Graph, Merge, NamedGraph, Names, Node, Starts, explain,
};

use super::scope::{Scope, along};
use super::show;
use crate::explain::Explain;
use crate::input;
use crate::output::{self, Output};
use crate::session::{Exit, Session};

/// The largest list of changed files.
const MAX_LIST_BYTES: u64 = 64 << 20;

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
Examples, everything that depends on one crate, and on a change:
  cargo metadata --format-version 1 | treewise graph bfs --from libc --reverse
  git diff --name-only main | treewise graph bfs imports.json --from-file - --reverse

Without a start it visits everything.")]
    Bfs(Search),
    /// A shortest path, by weight where there are weights
    #[command(
        after_help = "Example:\n  treewise graph path roads.csv --undirected --from Ayr --to Wick"
    )]
    Path(PathArguments),
}

#[derive(clap::Args)]
pub struct Search {
    /// Start at this name or glob (can be repeated)
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    from: Vec<String>,
    /// Start at the files that F lists, as `git diff --name-only` does; `-` is standard input
    #[arg(long, value_name = "F")]
    from_file: Option<PathBuf>,
    #[command(flatten)]
    explain: Explain,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("start").args(["from", "from_file"]).required(true).multiple(true))]
pub struct PathArguments {
    /// End at this name or glob (can be repeated)
    #[arg(long, value_name = "B", allow_negative_numbers = true, required = true)]
    to: Vec<String>,
    /// List every shortest path, after their number
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    search: Search,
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
    /// The text of `--from-file`.
    fn read_list(&self, session: &Session) -> Result<Option<String>> {
        let Some(path) = self.from_file.as_deref() else { return Ok(None) };
        anyhow::ensure!(
            input::named(Some(path)).or(input::named(self.scope.source.file.as_deref())).is_some(),
            "the graph and the list of files cannot both come from standard input"
        );
        let decode = |bytes: &[u8]| Ok(Some(treewise::text::decode(bytes)?.into_owned()));
        session.strictly(|| input::parse(Some(path), MAX_LIST_BYTES, decode))
    }

    /// The nodes that `--from` and the `list` of files name.
    fn starts(&self, names: &Names, list: Option<&str>) -> treewise::Result<Vec<Node>> {
        let mut starts = names.select(&self.from)?;
        let Some(list) = list else { return Ok(starts) };
        let (members, label) = (self.scope.members(), input::label(self.from_file.as_deref()));
        let found = members.map_or(names, |members| &members.names).of_files(list);
        let FileNodes { nodes, unknown, roots, .. } =
            found.map_err(|error| error.in_file(&label))?;
        if nodes.is_empty() {
            output::note(format_args!("{label}: it lists no files"));
        }
        if let Some(file) = unknown.first() {
            let count = show::counted(unknown.len(), "file");
            output::note(format_args!(
                "{label}: left out {count} that the graph lacks, such as {file}"
            ));
        }
        if !roots.is_empty() {
            output::note(format_args!(
                "{label}: matched files without their leading {}",
                roots.join(" or ")
            ));
        }
        let package =
            |node: Node| members.map_or(node, |members| members.packages.package_of[node as usize]);
        starts.extend(nodes.into_iter().map(package));
        Ok(starts)
    }

    /// The graph, reversed if the search goes against the arrows, the starts, and what `work` finds.
    fn solve<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&Graph, Starts) -> treewise::Result<T>,
    ) -> Result<(NamedGraph, (Starts, T))> {
        let list = self.read_list(session)?;
        self.scope.solve(session, |file, _| {
            if self.scope.source.reverse {
                file.graph = file.graph.reversed();
            }
            let from = match self.from.is_empty() && list.is_none() {
                true => Starts::Everywhere,
                false => Starts::Nodes(self.starts(&file.names, list.as_deref())?),
            };
            Ok((from.clone(), work(&file.graph, from)?))
        })
    }
}

fn dfs(search: &Search, events: bool, session: &Session) -> Result<Exit> {
    let visit = |graph: &Graph, from| (!events).then(|| graph::dfs(graph, from)).transpose();
    let (NamedGraph { graph, names, .. }, (from, visits)) = search.solve(session, visit)?;
    search.explain.deliver_strictly(session, || explain::dfs(&graph, &names, from.clone()))?;
    if let Some(visits) = visits {
        let visits = visits.map(|node| &names[node]);
        show::answer(session, &visits, |output, visits| {
            writeln!(output, "preorder:  {}", show::row(&visits.preorder))?;
            writeln!(output, "postorder: {}", show::row(&visits.postorder))
        })?;
        return Ok(Exit::ANSWERED);
    }
    output::list(|output| {
        let control = session.control();
        let mut meter = control.meter();
        for event in DepthFirst::new(&graph, from)? {
            meter.tick().map_err(treewise::Error::GaveUp)?;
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
    let (NamedGraph { graph, names, .. }, (from, found)) = search.solve(session, graph::bfs)?;
    search.explain.deliver_strictly(session, || explain::bfs(&graph, &names, from))?;
    let found = found.map(|node| &names[node]);
    show::answer(session, &found, |output, found| show::rows(output, found.levels.iter()))?;
    Ok(Exit::ANSWERED)
}

fn path(arguments: &PathArguments, session: &Session) -> Result<Exit> {
    let search @ Search { scope, .. } = &arguments.search;
    let list = search.read_list(session)?;
    let (NamedGraph { graph, names, .. }, ([starts, goals], found, all)) = scope.solve_weighted(
        session,
        Merge::Lightest,
        |NamedGraph { graph, names, .. }, control| {
            let mut ends = [search.starts(names, list.as_deref())?, names.select(&arguments.to)?];
            // A way against the arrows is shown along them.
            if scope.source.reverse {
                ends.reverse();
            }
            let found = graph::path_between(graph, &ends[0], &ends[1], control)?;
            let all = arguments
                .all
                .then(|| graph::all_paths(graph, &ends[0], &ends[1], control))
                .transpose()?;
            Ok((ends, found, all))
        },
    )?;
    let explained = || explain::path_between(&graph, &names, &starts, &goals, &session.control());
    search.explain.deliver(session, explained)?;
    let Some((path, length)) = found.path.clone().zip(found.length) else {
        show::answer(session, &found.map(|node| &names[node]), |output, found| {
            let others = graph.node_count() - count_distinct(&starts);
            let reached = found.reachable.len() - count_distinct(&starts);
            let verb = if count_distinct(&starts) == 1 { "reaches" } else { "reach" };
            let (from, to) = (describe(&starts, &names), describe(&goals, &names));
            writeln!(
                output,
                "no path: {from} {verb} {reached} of the {others} other nodes, but not {to}"
            )
        })?;
        return Ok(Exit::PROVEN_NO);
    };
    let write_path = |output: &mut Output, path: &[Node]| -> io::Result<()> {
        writeln!(
            output,
            "{}",
            show::chain(&Vec::from_iter(path.iter().map(|&node| &names[node])))
        )?;
        scope.write_steps(output, along(path))
    };
    let Some(all) = all else {
        scope.answer(session, &found.map(|node| &names[node]), along(&path), |output, _| {
            write_path(output, &path)?;
            writeln!(output, "length: {length}")
        })?;
        return Ok(Exit::ANSWERED);
    };
    output::list(|output| {
        if session.json {
            writeln!(output, r#"{{"count":{},"length":{length}}}"#, all.total())
        } else {
            writeln!(output, "{} of length {length}", show::counted(all.total(), "shortest path"))
        }?;
        let control = session.control();
        let mut meter = control.meter();
        for path in all {
            meter.tick().map_err(treewise::Error::GaveUp)?;
            if session.json {
                let named = Vec::from_iter(path.iter().map(|&node| &names[node]));
                scope.write_json(output, &show::json_field("path", named), along(&path))
            } else {
                write_path(output, &path)
            }?;
        }
        Ok(Exit::ANSWERED)
    })
}

fn count_distinct(nodes: &[Node]) -> usize {
    std::collections::HashSet::<&Node>::from_iter(nodes).len()
}

/// `a`, or `a and 2 more`.
fn describe(nodes: &[Node], names: &Names) -> String {
    match count_distinct(nodes) {
        0 => "0 nodes".into(),
        1 => show::name(&names[nodes[0]]).into(),
        count => format!("{} and {} more", show::name(&names[nodes[0]]), count - 1),
    }
}
