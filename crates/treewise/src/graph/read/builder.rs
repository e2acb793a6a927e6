//! What every reader fills in.

use foldhash::{HashMap, HashSet};

use super::{NamedGraph, ReadOptions, Weights};
use crate::control::Meter;
use crate::graph::interner::{BATCH, Interner};
use crate::graph::{Direction, First, Graph, Names, Node, Weight};
use crate::{Control, Error, Result};

/// A few bytes can ask for many edges, as in `{a b} -> {c d}`. A file may have this many more
/// edges than bytes.
const MAX_EXTRA_EDGES: usize = 1 << 22;

/// What a name is to the edges.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The targets that follow have an edge from it.
    Source,
    Target(Option<Weight>),
    /// It only declares a node.
    Bystander,
}

pub(super) struct Builder<'a> {
    pub text: &'a str,
    pub options: &'a ReadOptions,
    pub meter: Meter<'a>,
    pub interner: Interner,
    pub ends: Vec<[Node; 2]>,
    /// Up to the last edge that has a weight. Edges without one weigh 1.
    weights: Vec<Weight>,
    /// What to call nodes in place of their ID.
    pub labels: HashMap<Node, String>,
    pub undirected: bool,
    pub first: First,
    /// Names that wait to be numbered in one batch, and where each of them ends.
    queued_text: String,
    queued: Vec<(usize, Role)>,
    last_source: Node,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, options: &'a ReadOptions, control: &'a Control) -> Self {
        Self {
            text,
            options,
            meter: control.meter(),
            interner: Interner::new(),
            ends: Vec::new(),
            weights: Vec::new(),
            labels: HashMap::default(),
            undirected: options.undirected,
            first: First::Source,
            queued_text: String::new(),
            queued: Vec::new(),
            last_source: 0,
        }
    }

    pub fn node(&mut self, id: &str) -> Result<Node> {
        self.meter.tick()?;
        Ok(self.interner.number(id.as_bytes()))
    }

    /// Adds a node, and its edge if it is a target. In a large graph this is faster than
    /// [`Builder::node`], with which it must not be mixed.
    pub fn queue(&mut self, name: &str, role: Role) -> Result<()> {
        self.queued_text += name;
        self.queued.push((self.queued_text.len(), role));
        if self.queued.len() == BATCH {
            self.flush();
        }
        Ok(self.meter.tick()?)
    }

    /// The IDs of the nodes so far.
    pub fn names(&mut self) -> impl Iterator<Item = &str> {
        self.flush();
        let ids = self.interner.names();
        (0..ids.len() as Node).map(|node| str::from_utf8(ids.get(node)).expect("was text"))
    }

    fn flush(&mut self) {
        let (text, mut start, mut nodes) = (self.queued_text.as_bytes(), 0, Vec::new());
        let names =
            self.queued.iter().map(|&(end, _)| &text[std::mem::replace(&mut start, end)..end]);
        self.interner.numbers(&names.collect::<Vec<_>>(), &mut nodes);
        for (place, node) in nodes.into_iter().enumerate() {
            match self.queued[place].1 {
                Role::Source => self.last_source = node,
                Role::Target(weight) => {
                    weight.into_iter().for_each(|weight| self.weigh(self.ends.len(), weight));
                    self.ends.push([self.last_source, node]);
                }
                Role::Bystander => {}
            }
        }
        self.queued_text.clear();
        self.queued.clear();
    }

    /// Gives `edge`, which may be the next one, its weight.
    pub fn weigh(&mut self, edge: usize, weight: Weight) {
        self.weights.resize(self.weights.len().max(edge + 1), Weight::from(1));
        self.weights[edge] = weight;
    }

    /// Fails if the file has too many edges, with `asked` in all.
    pub fn check_edges(&self, asked: usize) -> Result<()> {
        if asked > self.text.len() + MAX_EXTRA_EDGES {
            return Err(Error::Limit(format!(
                "its lists of nodes multiply out to {asked} edges; the limit is one for each byte \
                 and {MAX_EXTRA_EDGES} more"
            )));
        }
        Ok(())
    }

    /// Removes the edges that are `dropped`.
    pub fn remove(&mut self, dropped: &[bool]) {
        let (mut for_ends, mut for_weights) = (dropped.iter(), dropped.iter());
        self.ends.retain(|_| for_ends.next() != Some(&true));
        self.weights.retain(|_| for_weights.next() != Some(&true));
    }

    /// For formats whose edges have no attribute but one of these `kinds`: fails if the options
    /// name another, since they would silently do nothing.
    pub fn expect_only_kinds(&self, kinds: &[&str]) -> Result<()> {
        let known = match kinds {
            [] => "the edges of this format have no attributes".to_owned(),
            _ => format!("the edges of this format only have a kind: {}", kinds.join(", ")),
        };
        for rule in &self.options.drop {
            if !rule.is_about("kind") || !kinds.iter().any(|kind| rule.matches(kind)) {
                return Err(Error::Input(format!(
                    "cannot drop {}={}: {known}",
                    rule.key, rule.value
                )));
            }
        }
        match &self.options.weights {
            Weights::Named(name) => Err(Error::Input(format!("cannot weigh by {name}: {known}"))),
            _ => Ok(()),
        }
    }

    pub fn drops_kind(&self, kind: &str) -> bool {
        self.options.drop.iter().any(|rule| rule.matches(kind))
    }

    pub fn finish(mut self) -> Result<NamedGraph> {
        let labels = std::mem::take(&mut self.labels);
        let names = if labels.is_empty() {
            self.names().collect()
        } else {
            let ids = (0..).zip(self.names());
            let labelled = ids.map(|(node, id)| labels.get(&node).map_or(id, String::as_str));
            numbered_apart(&labelled.collect::<Vec<_>>())
        };
        let direction = if self.undirected { Direction::Undirected } else { Direction::Directed };
        let mut graph = Graph::new(direction, names.iter().len(), self.ends)?;
        if !self.weights.is_empty() {
            self.weights.resize(graph.edge_count(), Weight::from(1));
            graph = graph.with_weights(&self.weights)?;
        }
        Ok(NamedGraph { graph, names, first: self.first })
    }
}

/// `labels`, with ` #2`, ` #3` and so on after those that came before.
fn numbered_apart(labels: &[&str]) -> Names {
    let taken: HashSet<&str> = labels.iter().copied().collect();
    let mut counts = HashMap::default();
    let unique = labels.iter().map(|&label| {
        let count = counts.entry(label).or_insert(0);
        loop {
            *count += 1;
            if *count == 1 {
                return label.to_owned();
            }
            let numbered = format!("{label} #{count}");
            if !taken.contains(numbered.as_str()) {
                return numbered;
            }
        }
    });
    unique.collect()
}
