//! What every reader fills in.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::direction::Way;
use super::{Format, NamedGraph, ReadOptions, Weights, Written, place_in};
use crate::control::Meter;
use crate::graph::huge_pages::reserve;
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
    Target,
    /// It only declares a node.
    Bystander,
}

pub(super) struct Builder<'a> {
    pub text: &'a str,
    pub options: &'a ReadOptions,
    pub control: &'a Control,
    pub meter: Meter<'a>,
    pub interner: Interner,
    pub ends: Vec<[Node; 2]>,
    /// Up to the last edge that has a weight. Edges without one weigh 1.
    weights: Vec<Weight>,
    /// What to call nodes in place of their ID.
    pub labels: HashMap<Node, String>,
    /// Up to the last edge that does not lead forward.
    ways: Vec<Way>,
    /// Whether the format says that all edges lead both ways.
    pub undirected: bool,
    /// Whether a two-way edge may be listed once from each end, as osmnx lists streets.
    pub may_list_twice: bool,
    /// Whether a line of counts stood above the edges, so that their first line is surely one.
    pub counted: bool,
    pub first: First,
    pub format: Format,
    pub weights_from: Option<String>,
    pub durations: Option<Vec<Weight>>,
    pub dev_edges_left_out: usize,
    /// The keys of edges and of nodes whose values go into `written`, if it is wanted.
    pub keys: Option<[&'a [&'a str]; 2]>,
    pub written: Written,
    /// Words of the text that wait to be numbered in one batch.
    queued: Vec<Range<usize>>,
    roles: [Role; BATCH],
    queued_targets: usize,
    last_source: Node,
}

impl<'a> Builder<'a> {
    pub fn new(
        text: &'a str,
        format: Format,
        options: &'a ReadOptions,
        keys: Option<[&'a [&'a str]; 2]>,
        control: &'a Control,
    ) -> Self {
        let [edge_values, node_values] =
            keys.unwrap_or_default().map(|keys| vec![None; keys.len()]);
        Self {
            text,
            options,
            control,
            meter: control.meter(),
            interner: Interner::new(),
            ends: Vec::new(),
            weights: Vec::new(),
            labels: HashMap::default(),
            ways: Vec::new(),
            undirected: false,
            may_list_twice: false,
            counted: false,
            format,
            weights_from: None,
            durations: None,
            dev_edges_left_out: 0,
            keys,
            written: Written { edge_values, node_values, ..Written::default() },
            first: First::Source,
            queued: Vec::with_capacity(BATCH.min(text.len() / 2)),
            roles: [Role::Bystander; BATCH],
            queued_targets: 0,
            last_source: 0,
        }
    }

    pub fn node(&mut self, id: &str) -> Result<Node> {
        self.meter.tick()?;
        Ok(self.interner.number(id.as_bytes()))
    }

    /// Adds a node, and its edge if it is a target. Where `name` is a slice of the text, this is
    /// faster than [`Builder::node`], which may follow it only after [`Builder::flush`].
    #[inline(always)]
    pub fn queue(&mut self, name: &str, role: Role) -> Result<()> {
        if let Some(word) = place_in(self.text, name) {
            return self.queue_word(word, role);
        }
        self.flush();
        let node = self.node(name)?;
        self.roles[0] = role;
        self.link(&[node]);
        Ok(())
    }

    /// As [`Builder::queue`], by the name's place in the text.
    #[inline(always)]
    pub fn queue_word(&mut self, word: Range<usize>, role: Role) -> Result<()> {
        self.roles[self.queued.len()] = role;
        self.queued.push(word);
        self.queued_targets += usize::from(matches!(role, Role::Target));
        if self.queued.len() == BATCH {
            self.flush();
            self.control.check()?;
        }
        Ok(())
    }

    /// How many edges there are, queued ones included.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.ends.len() + self.queued_targets
    }

    /// The IDs of the nodes so far.
    pub fn names(&mut self) -> impl Iterator<Item = &str> {
        self.flush();
        let ids = self.interner.names();
        (0..ids.len() as Node).map(|node| str::from_utf8(ids.get(node)).expect("was text"))
    }

    pub fn flush(&mut self) {
        if !self.queued.is_empty() {
            let nodes = self.interner.numbers(self.text.as_bytes(), &self.queued);
            self.link(&nodes[..self.queued.len()]);
            self.queued.clear();
            self.queued_targets = 0;
        }
    }

    fn link(&mut self, nodes: &[Node]) {
        reserve(&mut self.ends, nodes.len());
        for (&node, role) in nodes.iter().zip(&self.roles) {
            match role {
                Role::Source => self.last_source = node,
                Role::Target => self.ends.push([self.last_source, node]),
                Role::Bystander => {}
            }
        }
    }

    /// Gives `edge`, which may be the next one, its weight.
    #[inline]
    pub fn weigh(&mut self, edge: usize, weight: Weight) {
        if edge != self.weights.len() {
            self.weights.resize(self.weights.len().max(edge + 1), Weight::from(1));
            self.weights[edge] = weight;
        } else {
            reserve(&mut self.weights, 1);
            self.weights.push(weight);
        }
    }

    /// Says which way the next edge leads.
    #[inline]
    pub fn direct(&mut self, way: Way) {
        if way != Way::Forward {
            self.ways.resize(self.edge_count(), Way::Forward);
            self.ways.push(way);
        }
    }

    /// Whether the reader was chosen by the caller, and not by the content.
    pub fn was_told(&self) -> bool {
        self.options.format.is_some()
    }

    /// Keeps the `value` that `node` has under each key that is wanted.
    pub fn annotate<'v>(&mut self, node: Node, value: impl Fn(&str) -> Option<&'v str>) {
        for (key, values) in
            self.keys.unwrap_or_default()[1].iter().zip(&mut self.written.node_values)
        {
            if let Some(value) = value(key) {
                let values = values.get_or_insert_default();
                values.resize(values.len().max(node as usize + 1), String::new());
                values[node as usize] = value.into();
            }
        }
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
                return Err(Error::invalid(format!(
                    "cannot drop {}={}: {known}",
                    rule.key, rule.value
                )));
            }
        }
        match &self.options.weights {
            Weights::Named(name) => Err(Error::invalid(format!("cannot weigh by {name}: {known}"))),
            _ => Ok(()),
        }
    }

    pub fn drops_kind(&self, kind: &str) -> bool {
        self.options.drop.iter().any(|rule| rule.matches(kind))
    }

    pub fn finish(mut self) -> Result<(NamedGraph, Written)> {
        self.control.check()?;
        let labels = std::mem::take(&mut self.labels);
        let names = if labels.is_empty() {
            self.flush();
            self.interner.names().to_names()
        } else {
            let ids = (0..).zip(self.names());
            let labelled = ids.map(|(node, id)| labels.get(&node).map_or(id, String::as_str));
            numbered_apart(&labelled.collect::<Vec<_>>())
        };
        let (edges, nodes) = (self.ends.len(), names.iter().len());
        if !self.weights.is_empty() {
            self.weights.resize(edges, Weight::from(1));
        }
        let mixed = self.apply_ways();
        self.written
            .node_values
            .iter_mut()
            .flatten()
            .for_each(|all| all.resize(nodes, String::new()));
        let undirected = self.undirected || self.options.undirected;
        let direction = if undirected { Direction::Undirected } else { Direction::Directed };
        let mut graph = Graph::new(direction, nodes, self.ends)?;
        if !self.weights.is_empty() {
            graph = graph.with_weights(&self.weights)?;
        }
        let Self { first, format, weights_from, durations, dev_edges_left_out, .. } = self;
        let named = NamedGraph {
            graph,
            names,
            first,
            format,
            weights_from,
            durations,
            mixed,
            dev_edges_left_out,
        };
        Ok((named, self.written))
    }

    /// Turns edges that lead backward, and gives two-way edges their way back. Returns whether
    /// it added any.
    fn apply_ways(&mut self) -> bool {
        let (mut ways, edges) = (std::mem::take(&mut self.ways), self.ends.len());
        if ways.is_empty() && self.keys.is_none() {
            return false;
        }
        ways.resize(edges, if self.undirected { Way::Both } else { Way::Forward });
        let all_two_way = edges > 0 && ways.iter().all(|&way| way == Way::Both);
        if self.keys.is_some() {
            (self.undirected, self.written.ways) = (all_two_way, ways);
            return false;
        }
        let backward = self.ends.iter_mut().zip(&ways).filter(|&(_, &way)| way == Way::Backward);
        backward.for_each(|(ends, _)| ends.reverse());
        let mut two_way: Vec<_> = (0..edges).filter(|&edge| ways[edge] == Way::Both).collect();
        if self.may_list_twice {
            let listed: HashSet<_> = two_way.iter().map(|&edge| self.ends[edge]).collect();
            // One pair of mirrored rows may as well be two parallel streets.
            if two_way
                .iter()
                .all(|&edge| listed.contains(&[self.ends[edge][1], self.ends[edge][0]]))
            {
                return false;
            }
        }
        self.undirected |= all_two_way;
        if self.undirected || self.options.undirected {
            return false;
        }
        two_way.retain(|&edge| self.ends[edge][0] != self.ends[edge][1]);
        for &edge in &two_way {
            self.ends.push([self.ends[edge][1], self.ends[edge][0]]);
            self.weights.extend(self.weights.get(edge).copied());
        }
        !two_way.is_empty()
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
