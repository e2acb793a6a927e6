//! Architecture rules: which parts of a graph must not reach which others.

#[cfg(feature = "readers")]
mod min_cut;
#[cfg(feature = "readers")]
mod new_chains;
mod parts;

#[cfg(feature = "readers")]
pub(super) use new_chains::{chain_edges, new_chains};
use parts::{NO_PART, Parts};

use super::{Graph, Names, Node};
use crate::text::quoted;
use crate::{Control, InputKind, Result};

/// Chains of edges that must not exist.
///
/// Each name, which may be a glob, covers itself and what lies under it. A node that two names of
/// one rule cover belongs to the closer one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Layers, highest first. None may reach a higher one, and the names in one layer may not reach
    /// each other.
    Layers(Vec<Vec<String>>),
    /// The first name may not reach the second.
    Forbid(String, String),
}

impl Rule {
    /// [`Rule::Layers`] from the text of each layer, in which `|` separates names.
    pub fn layers(layers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = |layer: &str| layer.split('|').map(|name| name.trim().to_owned()).collect();
        Self::Layers(layers.into_iter().map(|layer| names(layer.as_ref())).collect())
    }

    /// [`Rule::Forbid`] from `FROM:TO`. Where names have colons too, `names` settles which one
    /// separates.
    ///
    /// # Errors
    /// If no colon can separate the two, or if several can.
    pub fn forbid(text: &str, names: &Names) -> Result<Self> {
        let halves = |(at, _): (usize, &str)| (text[..at].trim(), text[at + 1..].trim());
        let splits = text.match_indices(':').map(halves).filter(|(from, to)| {
            !(from.is_empty() || to.is_empty() || from.ends_with(':') || to.starts_with(':'))
        });
        let is_known = |name| !names.covered(name).is_empty();
        let mut fitting = splits.clone().filter(|&(from, to)| is_known(from) && is_known(to));
        let text = quoted(text);
        match (fitting.next().or_else(|| splits.clone().next()), fitting.next()) {
            (Some((from, to)), None) => Ok(Self::Forbid(from.into(), to.into())),
            (None, _) => {
                Err(InputKind::Malformed.because(format!("the rule {text} is not FROM:TO")))
            }
            _ => Err(InputKind::Ambiguous
                .because(format!("the rule {text} splits into FROM:TO at more than one colon"))),
        }
    }

    /// The same rule for a graph whose arrows point the other way.
    pub fn reversed(self) -> Self {
        match self {
            Self::Layers(layers) => Self::Layers(layers.into_iter().rev().collect()),
            Self::Forbid(from, to) => Self::Forbid(to, from),
        }
    }
}

/// The answer of [`check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Check<N = Node> {
    /// Each pair of names that breaks a rule, in the order of the rules. Empty if all hold.
    pub broken: Vec<Violation<N>>,
}

/// A name that reaches another which it must not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Violation<N = Node> {
    /// The place of the rule among those given, from 0.
    pub rule: usize,
    /// The name where the chain starts, as the rule spells it.
    pub from: String,
    /// The name where it ends.
    pub to: String,
    /// A shortest chain. Against a [`Baseline`](super::Baseline), one over a culprit.
    pub chain: Vec<N>,
    /// The edges straight from one to the other. Against a baseline, only the new ones.
    pub direct: Vec<[N; 2]>,
    /// Against a baseline, the fewest new edges whose removal leaves no new chain.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub culprits: Vec<[N; 2]>,
    /// For each culprit, the other new edges that would do in its place, since a baseline cannot
    /// tell which was added. They are sought for the first 16.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub alternatives: Vec<Vec<[N; 2]>>,
}

impl<N> Check<N> {
    /// The same answer with each node renamed. O(nodes listed).
    pub fn map<M>(self, mut name: impl FnMut(N) -> M) -> Check<M> {
        let broken = self.broken.into_iter().map(|broken| {
            let Violation { rule, from, to, chain, direct, culprits, alternatives } = broken;
            let chain = chain.into_iter().map(&mut name).collect();
            let mut renamed = |edges: Vec<[N; 2]>| {
                Vec::from_iter(edges.into_iter().map(|ends| ends.map(&mut name)))
            };
            let (direct, culprits) = (renamed(direct), renamed(culprits));
            let alternatives = alternatives.into_iter().map(renamed).collect();
            Violation { rule, from, to, chain, direct, culprits, alternatives }
        });
        Check { broken: broken.collect() }
    }
}

/// The `rules` that `graph` breaks along its arrows, directly or over other nodes. A chain that
/// passes a third name of the same rule is reported only in its forbidden pieces.
/// O(all names + edges) for each name in a rule.
///
/// ```
/// use treewise::graph::{Graph, Names, Rule, check};
/// let names = Names::from_iter(["ui.form", "db.rows", "util"]);
/// let graph = Graph::directed(3, vec![[0, 1], [1, 2], [2, 0]])?;
/// let found = check(&graph, &names, &[Rule::layers(["ui", "db"])], &treewise::Control::new())?;
/// assert_eq!(found.broken[0].chain, [1, 2, 0]);
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the graph is undirected, if a rule forbids nothing, if a name in it covers no node or shares
/// one equally with another, or if `control` stops it.
#[doc(alias("import-linter", "contract", "layered architecture"))]
pub fn check(graph: &Graph, names: &Names, rules: &[Rule], control: &Control) -> Result<Check> {
    let mut broken = Vec::new();
    for_each_breach(graph, names, rules, control, |breach| {
        let mut chain = Vec::from_iter(breach.ahead.way_back(breach.entries[0][0]));
        chain.reverse();
        chain.push(breach.entries[0][1]);
        broken.push(breach.violation(chain, |_| true));
        Ok(())
    })?;
    Ok(Check { broken })
}

/// One part of a rule that reaches another which it must not.
struct Breach<'a> {
    rule: usize,
    parts: &'a Parts<'a>,
    from: usize,
    to: usize,
    /// The search out of `from`.
    ahead: &'a Reach,
    /// The edges by which that enters `to`, nearest first.
    entries: &'a [[Node; 2]],
}

impl Breach<'_> {
    fn violation(&self, chain: Vec<Node>, counts: impl Fn([Node; 2]) -> bool) -> Violation {
        let is_direct = |&ends: &[Node; 2]| self.ahead.is_root(ends[0]) && counts(ends);
        let mut direct = Vec::from_iter(self.entries.iter().copied().filter(is_direct));
        direct.sort_unstable();
        direct.dedup();
        let [from, to] = [self.from, self.to].map(|part| self.parts.name(part).to_owned());
        Violation {
            rule: self.rule,
            from,
            to,
            chain,
            direct,
            culprits: Vec::new(),
            alternatives: Vec::new(),
        }
    }
}

fn for_each_breach(
    graph: &Graph,
    names: &Names,
    rules: &[Rule],
    control: &Control,
    mut visit: impl FnMut(Breach) -> Result<()>,
) -> Result<()> {
    graph.check_directed("layers or forbidden chains")?;
    names.check_for(graph)?;
    for (number, rule) in rules.iter().enumerate() {
        let parts = &Parts::of(rule, names)?;
        for from in
            (0..parts.count()).filter(|&from| (0..parts.count()).any(|to| parts.forbids(from, to)))
        {
            control.check()?;
            let mut entries = vec![Vec::new(); parts.count()];
            let ahead = &Reach::new(graph, parts.nodes(from), |ends @ [_, head]| {
                let part = parts.part_of[head as usize];
                if part != NO_PART && parts.forbids(from, part as usize) {
                    entries[part as usize].push(ends);
                }
                part == NO_PART
            });
            for (to, entries) in entries.iter().enumerate().filter(|(_, edges)| !edges.is_empty()) {
                visit(Breach { rule: number, parts, from, to, ahead, entries })?;
            }
        }
    }
    Ok(())
}

/// A breadth-first tree.
struct Reach {
    /// A root is its own parent, and a node that is not reached has `Node::MAX`.
    parents: Vec<Node>,
    /// The reached nodes, nearest first.
    nodes: Vec<Node>,
}

impl Reach {
    /// Searches from the `roots` over the edges that it `may_follow`.
    fn new(graph: &Graph, roots: Vec<Node>, mut may_follow: impl FnMut([Node; 2]) -> bool) -> Self {
        let (mut parents, mut nodes, mut head) = (vec![Node::MAX; graph.node_count()], roots, 0);
        nodes.iter().for_each(|&root| parents[root as usize] = root);
        while let Some(&from) = nodes.get(head) {
            head += 1;
            for &to in graph.neighbors(from) {
                if parents[to as usize] == Node::MAX && may_follow([from, to]) {
                    parents[to as usize] = from;
                    nodes.push(to);
                }
            }
        }
        Self { parents, nodes }
    }

    fn is_root(&self, node: Node) -> bool {
        self.parents[node as usize] == node
    }

    /// The nodes from `node`, which is reached, back to a root.
    fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| {
            (!self.is_root(node)).then(|| self.parents[node as usize])
        })
    }
}
