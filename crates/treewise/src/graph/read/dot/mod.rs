//! Graphviz's DOT language, by its grammar.

mod attributes;
mod dialects;
mod lexer;

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::columns::may_be_weights;
use super::{Builder, Weights, doubt_at, error_at, line_at, quoted};
use crate::graph::Node;
use crate::graph::interner::UNKNOWN;
use crate::{Error, Result};
pub(super) use attributes::takes_label;
use attributes::{Defaults, EdgeAttributes, first_line, like_weight, shared};
use dialects::Dialect;
use lexer::{Id, Keyword, Lexer, Placed, Token};

/// How deep subgraphs may nest. It bounds the parser's recursion.
const MAX_DEPTH: usize = 100;

/// Whether `text` starts like a DOT file and not like names that happen to be keywords.
pub(super) fn starts_graph(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let mut next = || lexer.next().unwrap_or(Token::End);
    let mut token = next();
    if token == Token::Keyword(Keyword::Strict) {
        token = next();
    }
    matches!(token, Token::Keyword(Keyword::Graph | Keyword::Digraph))
        && [next(), next()].contains(&Token::Sign(b'{'))
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let dialect = Dialect::of(builder.text);
    let (lexer, state) = (Lexer::new(builder.text), State { dialect, ..State::default() });
    let mut parser =
        Parser { lexer, batch: Vec::new(), taken: 0, next: Placed::END, builder, state };
    parser.advance()?;
    parser.graph()?;
    while parser.next.token != Token::End {
        parser.graph()?;
    }
    let State { dropped, weighted, other_weights, of_any_edge, .. } = parser.state;
    of_any_edge.check_rules(builder.options)?;
    match (&builder.options.weights, other_weights) {
        (Weights::Named(name), _) if weighted => builder.weights_from = Some(name.clone()),
        _ if weighted => builder.weights_from = Some("weight".into()),
        (Weights::Named(name), _) => {
            return Err(Error::invalid(format!("no edge has the attribute {name:?}")));
        }
        (Weights::Usual, Some((name, place))) => {
            return Err(may_be_weights(name).on_line(line_at(builder.text, place)));
        }
        _ => {}
    }
    builder.remove(&dropped);
    Ok(())
}

/// The graph itself or a subgraph, which may be opened again under its name.
#[derive(Default)]
struct Scope {
    defaults: Defaults,
    /// Its nodes, apart from those in the `unread` parts of [`State::mentions`].
    members: Vec<Node>,
    is_member: HashSet<Node>,
    unread: Vec<Range<usize>>,
}

/// One side of an edge statement.
enum Operand {
    Nodes(Range<usize>),
    Subgraph(usize),
}

type Key<'a> = Option<Cow<'a, str>>;

#[derive(Default)]
struct State<'a> {
    dialect: Dialect,
    /// How many nodes the graphs before this one have.
    earlier_nodes: usize,
    directed: bool,
    strict: bool,
    weighted: bool,
    /// The first attribute of an edge that looks like a weight but is not `weight`, and its place.
    other_weights: Option<(&'static str, usize)>,
    scopes: Vec<Scope>,
    /// Subgraphs by their parent and name.
    named: HashMap<(usize, Cow<'a, str>), usize>,
    scope: usize,
    depth: usize,
    defaults: Defaults,
    /// Every node of every statement, in order.
    mentions: Vec<Node>,
    /// Edges that a later statement can mean again: all in a strict graph, else those with a key.
    unique: HashMap<([Node; 2], Key<'a>), (usize, EdgeAttributes)>,
    dropped: Vec<bool>,
    /// Every attribute that some edge has.
    of_any_edge: EdgeAttributes,
    edges_asked: usize,
    in_legend: bool,
    /// An empty list, which saves each statement an allocation.
    spare_operands: Vec<Operand>,
}

struct Parser<'a, 'b> {
    lexer: Lexer<'a>,
    batch: Vec<Placed>,
    /// How many of the batch have been `next`.
    taken: usize,
    next: Placed,
    builder: &'b mut Builder<'a>,
    state: State<'a>,
}

impl<'a> Parser<'a, '_> {
    #[inline(always)]
    fn advance(&mut self) -> Result<()> {
        if self.taken == self.batch.len() {
            self.builder.control.check()?;
            self.lexer.batch(&mut self.batch, &mut self.builder.interner)?;
            self.taken = 0;
        }
        self.next = self.batch[self.taken];
        self.taken += 1;
        Ok(())
    }

    #[inline(always)]
    fn eat(&mut self, token: Token) -> Result<bool> {
        Ok(self.next.token == token && self.advance().map(|()| true)?)
    }

    fn expected(&self, what: &str) -> Error {
        let (text, found) = (self.builder.text, self.next.place());
        match self.next.token {
            Token::End => {
                error_at(text, text.trim_end().len(), format!("expected {what}, but the file ends"))
            }
            _ => error_at(
                text,
                found.start,
                format!("expected {what}, but found {}", quoted(&text[found])),
            ),
        }
    }

    #[inline(always)]
    fn expect(&mut self, sign: u8) -> Result<()> {
        let found = self.eat(Token::Sign(sign))?;
        if found { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(sign)))) }
    }

    #[inline(always)]
    fn optional_id(&mut self) -> Result<Option<Placed>> {
        let id = Some(self.next).filter(|next| matches!(next.token, Token::Id(_)));
        id.map(|id| self.advance().map(|()| id)).transpose()
    }

    #[inline(always)]
    fn id(&mut self, what: &str) -> Result<Placed> {
        self.optional_id()?.ok_or_else(|| self.expected(what))
    }

    /// Several graphs in one file become one, in which a name means the same node throughout.
    fn graph(&mut self) -> Result<()> {
        let (place, is_first) = (self.next.place().start, self.state.scopes.is_empty());
        self.state.strict = self.eat(Token::Keyword(Keyword::Strict))?;
        let directed = self.eat(Token::Keyword(Keyword::Digraph))?;
        if !directed && !self.eat(Token::Keyword(Keyword::Graph))? {
            return Err(self.expected(if is_first {
                "`digraph` or `graph`"
            } else {
                "another graph or nothing"
            }));
        } else if !is_first && directed != self.state.directed {
            return Err(doubt_at(
                self.builder.text,
                place,
                "this file has a graph and a digraph; split it",
            ));
        }
        let state = &mut self.state;
        (state.directed, self.builder.undirected) = (directed, !directed);
        (state.scope, state.defaults, state.unique) =
            (state.scopes.len(), Defaults::default(), HashMap::default());
        state.earlier_nodes = self.builder.interner.names().len();
        state.scopes.push(Scope::default());
        self.optional_id()?;
        self.body()?;
        self.eat(Token::Sign(b';')).map(drop)
    }

    fn body(&mut self) -> Result<()> {
        self.expect(b'{')?;
        while !self.eat(Token::Sign(b'}'))? {
            match self.next.token {
                Token::Keyword(kind @ (Keyword::Graph | Keyword::Node | Keyword::Edge)) => {
                    self.advance()?;
                    self.set_defaults(kind)?;
                }
                Token::Id(_) | Token::Keyword(Keyword::Subgraph) | Token::Sign(b'{') => {
                    self.statement()?
                }
                _ => return Err(self.expected("a statement or `}`")),
            }
            self.eat(Token::Sign(b';'))?;
        }
        Ok(())
    }

    /// Reads any number of `[key=value, …]`, and calls `set` with each.
    fn attributes(&mut self, mut set: impl FnMut(&str, Id<'a>) -> Result<()>) -> Result<()> {
        while self.eat(Token::Sign(b'['))? {
            while !self.eat(Token::Sign(b']'))? {
                let start = self.next.place().start;
                let key = self.id("an attribute or `]`")?.id(self.builder.text)?;
                self.expect(b'=')?;
                let value = self.id("a value")?.id(self.builder.text)?;
                set(&key.text, value)
                    .map_err(|error| error.on_line(line_at(self.builder.text, start)))?;
                let _ = self.eat(Token::Sign(b','))? || self.eat(Token::Sign(b';'))?;
            }
        }
        Ok(())
    }

    fn set_defaults(&mut self, kind: Keyword) -> Result<()> {
        if self.next.token != Token::Sign(b'[') {
            return Err(self.expected("`[`"));
        }
        let (mut new, options) = (Defaults::default(), self.builder.options);
        self.attributes(|key, value| match kind {
            Keyword::Edge => new.edge.set(key, &value.text, options),
            Keyword::Node if key == "label" => {
                new.label = Some(shared(&first_line(&value)).into());
                Ok(())
            }
            _ => Ok(()),
        })?;
        self.state.defaults.update(&new);
        self.state.scopes[self.state.scope].defaults.update(&new);
        Ok(())
    }

    /// `key=value`, or nodes and subgraphs that edges may join.
    fn statement(&mut self) -> Result<()> {
        let first = self.optional_id()?;
        if first.is_some() && self.eat(Token::Sign(b'='))? {
            return self.id("a value").map(drop);
        }
        let first = self.operand(first)?;
        let mut others = std::mem::take(&mut self.state.spare_operands);
        while let Token::Link(directed) = self.next.token {
            if directed != self.state.directed {
                return Err(self.expected(if directed {
                    "`--` in a graph"
                } else {
                    "`->` in a digraph"
                }));
            }
            self.advance()?;
            let id = self.optional_id()?;
            others.push(self.operand(id)?);
        }
        if others.is_empty() {
            self.state.spare_operands = others;
            return self.node_attributes(&first);
        }
        let (mut own, mut edge_key, options) =
            (EdgeAttributes::default(), None, self.builder.options);
        let (mut other_weights, place) = (self.state.other_weights, self.next.place().start);
        self.attributes(|key, value| {
            own.set(key, &value.text, options)?;
            other_weights = other_weights.or_else(|| Some((like_weight(key, &value.text)?, place)));
            if key == "key" {
                edge_key = Some(value.text);
            }
            Ok(())
        })?;
        self.state.other_weights = other_weights;
        let tails = [&first].into_iter().chain(&others);
        tails
            .zip(&others)
            .try_for_each(|(tail, head)| self.connect([tail, head], &own, &edge_key))?;
        others.clear();
        self.state.spare_operands = others;
        Ok(())
    }

    fn node_attributes(&mut self, operand: &Operand) -> Result<()> {
        let (mut label, place) = (None, self.next.place().start);
        let has_names = self.state.dialect == Dialect::Igraph;
        self.attributes(|key, value| {
            if key == "label" || key == "name" && has_names && label.is_none() {
                label = Some(first_line(&value));
            }
            Ok(())
        })?;
        if let (Some(label), Operand::Nodes(mentions)) = (label, operand) {
            let label = if mentions.len() > 1 { shared(&label) } else { &label };
            for node in mentions.clone().map(|at| self.state.mentions[at]).collect::<Vec<_>>() {
                let earlier = self
                    .builder
                    .labels
                    .get(&node)
                    .filter(|_| (node as usize) < self.state.earlier_nodes);
                if earlier.is_some_and(|earlier| earlier != label) {
                    let cause = "an earlier graph has another node with this ID; split the file";
                    return Err(doubt_at(self.builder.text, place, cause));
                }
                self.label(node, label);
            }
        }
        Ok(())
    }

    fn label(&mut self, node: Node, label: &str) {
        let id = String::from_utf8_lossy(self.builder.interner.names().get(node));
        if label.is_empty() {
            self.builder.labels.remove(&node);
        } else if takes_label(&id, self.builder.options.dot_names) {
            self.builder.labels.insert(node, label.to_owned());
        }
    }

    /// A list of nodes that starts with `first` or, without it, a subgraph.
    fn operand(&mut self, first: Option<Placed>) -> Result<Operand> {
        let Some(mut id) = first else { return self.subgraph() };
        let start = self.state.mentions.len();
        loop {
            self.mention(id)?;
            for _port_and_compass in 0..2 {
                if self.eat(Token::Sign(b':'))? {
                    self.id("a port")?;
                }
            }
            if !self.eat(Token::Sign(b','))? {
                return Ok(Operand::Nodes(start..self.state.mentions.len()));
            }
            id = self.id("a node")?;
        }
    }

    #[inline(always)]
    fn mention(&mut self, id: Placed) -> Result<()> {
        let name = id.id(self.builder.text)?.text;
        // CMake draws a key to its shapes, which is no part of the project.
        if self.state.in_legend && name.starts_with("legendNode") {
            return Ok(());
        }
        match self.state.dialect {
            Dialect::Bazel => {
                let targets = dialects::bazel_targets(&name);
                let mut targets = targets
                    .map_err(|cause| error_at(self.builder.text, id.place().start, cause))?;
                targets.try_for_each(|target| self.mention_node(target, UNKNOWN))
            }
            Dialect::MavenModules => self.mention_node(dialects::without_scope(&name), UNKNOWN),
            _ => self.mention_node(&name, id.node),
        }
    }

    /// `known` is the node's number, if that was looked up.
    #[inline(always)]
    fn mention_node(&mut self, name: &str, known: Node) -> Result<()> {
        let next = self.builder.interner.names().len() as Node;
        let node = if known == UNKNOWN { self.builder.node(name)? } else { known };
        if node == next
            && let Some(label) = self.state.defaults.label.clone()
        {
            self.label(node, &label);
        }
        self.state.mentions.push(node);
        Ok(())
    }

    fn subgraph(&mut self) -> Result<Operand> {
        let name = match self.eat(Token::Keyword(Keyword::Subgraph))? {
            true => self
                .optional_id()?
                .map(|id| id.id(self.builder.text))
                .transpose()?
                .map(|id| id.text),
            false if self.next.token == Token::Sign(b'{') => None,
            false => return Err(self.expected("a node or subgraph")),
        };
        if self.state.depth == MAX_DEPTH {
            let cause = format!("subgraphs nest deeper than the limit of {MAX_DEPTH}");
            return Err(Error::Limit(
                error_at(self.builder.text, self.next.place().start, cause).to_string(),
            ));
        }
        let state = &mut self.state;
        let outer = (state.scope, state.depth, state.in_legend, state.defaults.clone());
        state.in_legend |= name.as_deref() == Some("clusterLegend");
        let (new, start) = (state.scopes.len(), state.mentions.len());
        let scope = name.map_or(new, |name| *state.named.entry((state.scope, name)).or_insert(new));
        if scope == new {
            state.scopes.push(Scope::default());
        }
        state.defaults.update(&state.scopes[scope].defaults);
        (state.scope, state.depth) = (scope, state.depth + 1);
        self.body()?;
        let state = &mut self.state;
        (state.scope, state.depth, state.in_legend, state.defaults) = outer;
        state.scopes[scope].unread.push(start..state.mentions.len());
        Ok(Operand::Subgraph(scope))
    }

    /// Adds an edge from each node of one operand to each of the next.
    fn connect(
        &mut self,
        operands: [&Operand; 2],
        own: &EdgeAttributes,
        key: &Key<'a>,
    ) -> Result<()> {
        let (state, builder) = (&mut self.state, &mut *self.builder);
        for operand in operands {
            let Operand::Subgraph(scope) = *operand else { continue };
            let Scope { members, is_member, unread, .. } = &mut state.scopes[scope];
            let mentioned = unread.drain(..).flat_map(|part| &state.mentions[part]);
            members.extend(mentioned.filter(|&&node| is_member.insert(node)));
        }
        let [tails, heads] = operands.map(|operand| match operand {
            Operand::Nodes(part) => &state.mentions[part.clone()],
            Operand::Subgraph(scope) => &state.scopes[*scope].members[..],
        });
        state.edges_asked =
            state.edges_asked.saturating_add(tails.len().saturating_mul(heads.len()));
        builder.check_edges(state.edges_asked)?;
        let mut fresh = state.defaults.edge.clone();
        fresh.update(own);
        state.of_any_edge.update(&fresh);
        let tails = if heads.is_empty() { &[] } else { tails };
        for (&from, &to) in tails.iter().flat_map(|from| heads.iter().map(move |to| (from, to))) {
            builder.meter.tick()?;
            let (mut edge, mut attributes) = (builder.ends.len(), &fresh);
            if state.strict || key.is_some() {
                let ends = if state.directed { [from, to] } else { [from.min(to), from.max(to)] };
                let identity = (ends, if state.strict { None } else { key.clone() });
                let known = state.unique.entry(identity).or_insert_with(|| (edge, fresh.clone()));
                known.1.update(own);
                (edge, attributes) = (known.0, &known.1);
            }
            if edge == builder.ends.len() {
                builder.ends.push([from, to]);
                state.dropped.push(false);
            }
            state.dropped[edge] = attributes.is_dropped();
            if let Some(weight) = attributes.weight {
                builder.weigh(edge, weight);
                state.weighted = true;
            }
        }
        Ok(())
    }
}
