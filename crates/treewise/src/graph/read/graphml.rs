//! GraphML, as from networkx, igraph, osmnx, Gephi and yEd.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::direction::Way;
use super::table::{self, Layout, Records};
use super::{Builder, DotNames, error_at, place_in, unsupported_at};
use crate::graph::Node;
use crate::text::quoted;
use crate::{Error, Result};

/// An element that is open.
#[derive(Clone, Copy)]
enum Open {
    Graph {
        directed: bool,
    },
    Node(Node),
    /// By its number.
    Edge(usize),
    Other,
}

struct Parser<'a, 'b> {
    builder: &'b mut Builder<'a>,
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// Where the last event starts.
    place: usize,
    /// The name of each key.
    keys: HashMap<Cow<'a, str>, Rc<str>>,
    /// The last key's name, if it is for edges.
    edge_key: Option<Rc<str>>,
    open: Vec<Open>,
    has_graph: bool,
    edges: Records<'a>,
}

/// Nested graphs, and several in one file, become one.
pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let (text, edges) = (builder.text, Records::with_ends());
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (keys, edge_key, open, has_graph) = Default::default();
    let mut parser =
        Parser { builder, text, reader, place: 0, keys, edge_key, open, has_graph, edges };
    loop {
        match parser.next()? {
            Event::Start(tag) => parser.start(&tag)?,
            Event::End(_) => drop(parser.open.pop()),
            Event::Eof if !parser.open.is_empty() => {
                return Err(parser.error("the file ends early"));
            }
            Event::Eof if !parser.has_graph => return Err(parser.error("there is no <graph>")),
            Event::Eof => break,
            _ => {}
        }
    }
    let (layout, edges) = (Layout::of_edges(&parser.edges, true), parser.edges);
    table::read_among_declared(builder, &edges.into_sheet(text), &layout)
}

impl<'a> Parser<'a, '_> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        error_at(self.text, self.place, format!("not GraphML: {cause}"))
    }

    fn next(&mut self) -> Result<Event<'a>> {
        self.builder.meter.tick()?;
        self.place = (self.reader.buffer_position() as usize).min(self.text.len());
        self.reader.read_event().map_err(|cause| self.error(cause))
    }

    /// The values of the XML attributes with these `names`.
    fn values<const N: usize>(
        &self,
        tag: &BytesStart,
        names: [&str; N],
    ) -> Result<[Option<Cow<'a, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| self.error(cause))?;
            if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                let value = value.map_err(|cause| self.error(cause))?;
                values[index] = Some(match place_in(self.text, &value) {
                    Some(place) => self.text[place].into(),
                    None => value.into_owned().into(),
                });
            }
        }
        Ok(values)
    }

    fn start(&mut self, tag: &BytesStart) -> Result<()> {
        let opened = match (tag.local_name().into_inner(), self.open.last().copied()) {
            ("data", Some(parent)) => return self.data(tag, parent),
            ("default", Some(_)) => return self.default(),
            ("node", Some(Open::Graph { .. })) => {
                let [Some(id)] = self.values(tag, ["id"])? else {
                    return Err(self.error("a node has no id"));
                };
                let known = self.builder.interner.names().len();
                match self.builder.node(&id)? {
                    node if node as usize == known => Open::Node(node),
                    _ => return Err(self.error(format!("two nodes have the id {}", quoted(&id)))),
                }
            }
            ("edge", Some(Open::Graph { directed })) => {
                let [Some(source), Some(target), own] =
                    self.values(tag, ["source", "target", "directed"])?
                else {
                    return Err(self.error("an edge lacks its source or target"));
                };
                let directed = self.choice(own, [&["true", "1"], &["false", "0"]], directed)?;
                self.edges.start_edge(self.place, source, target);
                self.edges.direct(if directed { Way::Forward } else { Way::Both });
                Open::Edge(self.edges.len() - 1)
            }
            ("graph", Some(_)) => {
                let [default] = self.values(tag, ["edgedefault"])?;
                let directed = self.choice(default, [&["directed"], &["undirected"]], true)?;
                self.has_graph = true;
                Open::Graph { directed }
            }
            ("key", Some(_)) => self.key(tag)?,
            (name @ ("hyperedge" | "locator"), Some(_)) => {
                return Err(unsupported_at(
                    self.text,
                    self.place,
                    format!("a <{name}> is not read"),
                ));
            }
            (name @ ("node" | "edge"), _) => {
                return Err(self.error(format!("a <{name}> stands outside a <graph>")));
            }
            ("graphml", None) | (_, Some(_)) => Open::Other,
            (name, None) => return Err(self.error(format!("its root is {}", quoted(name)))),
        };
        self.open.push(opened);
        Ok(())
    }

    fn choice(&self, value: Option<Cow<str>>, [yes, no]: [&[&str]; 2], or: bool) -> Result<bool> {
        match value.as_deref() {
            None => Ok(or),
            Some(word) if yes.contains(&word) || no.contains(&word) => Ok(yes.contains(&word)),
            Some(word) => {
                Err(self.error(format!("{} is not {} or {}", quoted(word), yes[0], no[0])))
            }
        }
    }

    fn key(&mut self, tag: &BytesStart) -> Result<Open> {
        let [Some(id), name, domain, drawing] =
            self.values(tag, ["id", "attr.name", "for", "yfiles.type"])?
        else {
            return Err(self.error("a key has no id"));
        };
        // The first text in yEd's drawing of a node or edge is its label.
        let label = drawing.filter(|kind| kind.ends_with("graphics")).map(|_| "label");
        let name: Rc<str> = name.as_deref().or(label).unwrap_or(&id).into();
        let is_for_edges = matches!(domain.as_deref(), None | Some("edge" | "all"));
        self.edge_key = is_for_edges.then(|| name.clone());
        self.keys.insert(id, name);
        Ok(Open::Other)
    }

    fn default(&mut self) -> Result<()> {
        let value = self.content()?;
        self.edge_key.take().map_or(Ok(()), |name| self.edges.add_default(&name, value.into()))
    }

    fn data(&mut self, tag: &BytesStart, parent: Open) -> Result<()> {
        let [Some(key)] = self.values(tag, ["key"])? else {
            return Err(self.error("data has no key"));
        };
        let name = self.keys.get(&key).cloned().unwrap_or_else(|| key.into());
        let value = self.content()?;
        match parent {
            Open::Node(node) => self.describe(node, &name, &value),
            Open::Edge(edge) if edge + 1 == self.edges.len() => {
                self.edges.add(&name, value, true)?
            }
            Open::Edge(_) => {
                return Err(self.error("the data of an edge follows a graph inside it"));
            }
            Open::Graph { .. } if &*name == "crs" => self.builder.written.crs = Some(value.into()),
            _ => {}
        }
        Ok(())
    }

    fn describe(&mut self, node: Node, key: &str, value: &str) {
        self.builder.annotate(node, |wanted| wanted.eq_ignore_ascii_case(key).then_some(value));
        let takes_label = match self.builder.options.dot_names {
            // igraph and yEd number their nodes `n0`, `n1`, and inside a group `n1::n0`.
            DotNames::Auto => {
                let id = self.builder.interner.names().get(node);
                matches!(id, [b'n', b'0'..=b'9', ..])
                    && id.iter().all(|b| b"n:0123456789".contains(b))
            }
            names => names == DotNames::Label,
        };
        let is_label = key == "name" || key == "label" && !self.builder.labels.contains_key(&node);
        if let Some(line) = value.lines().next().filter(|_| takes_label && is_label) {
            self.builder.labels.insert(node, line.into());
        }
    }

    /// Reads to the end of the current element, and returns its first run of text, trimmed.
    fn content(&mut self) -> Result<Cow<'a, str>> {
        let (mut value, mut depth, mut complete) = (Cow::Borrowed(""), 0, false);
        loop {
            let piece = match self.next()? {
                Event::Text(text) => text.xml10_content(),
                Event::CData(text) => text.xml10_content(),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    let resolved = quick_xml::escape::unescape(&reference);
                    resolved.map_err(|cause| self.error(cause))?.into_owned().into()
                }
                Event::End(_) if depth == 0 => break,
                event @ (Event::Start(_) | Event::End(_)) => {
                    depth += if matches!(event, Event::Start(_)) { 1 } else { -1 };
                    complete = !value.is_empty();
                    continue;
                }
                Event::Eof => return Err(self.error("the file ends early")),
                _ => continue,
            };
            let is_indentation = value.is_empty() && piece.trim().is_empty();
            if !complete && !is_indentation {
                value += piece;
            }
        }
        Ok(match value {
            Cow::Borrowed(value) => value.trim().into(),
            Cow::Owned(value) => value.trim().to_owned().into(),
        })
    }
}
