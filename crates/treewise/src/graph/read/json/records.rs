//! Edges as JSON objects or arrays: lists of them, node-link data, and the layouts of pandas.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::values::not;
use super::{Entries, Name, Top, parse};
use crate::graph::read::table::{self, Layout, Records};
use crate::graph::read::{
    Builder, DotNames, Remedies, doubt_at, error_at, line_at, matrix, start_of,
};
use crate::table::{Separator, is_number};
use crate::text::quoted;
use crate::{Result, Setting};

const FORMAT: &str = "a list of edges";

/// Collects records. An array's values go by their position, from 1.
struct Collector<'a> {
    text: &'a str,
    records: Records<'a>,
    /// The names of the positions, if they have any.
    header: Vec<Name<'a>>,
    /// How many records are arrays, and the least length of one.
    arrays: (usize, usize),
}

impl<'a> Collector<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, records: Records::default(), header: vec![], arrays: (0, usize::MAX) }
    }

    fn add(&mut self, key: &str, value: &'a RawValue) -> Result<()> {
        let raw = value.get();
        let text: Cow<str> = match raw.as_bytes()[0] {
            b'"' if !raw.contains('\\') => raw[1..raw.len() - 1].into(),
            b'"' => parse::<Name>(self.text, raw, FORMAT)?.0,
            b'n' => "".into(),
            // A tuple may name a node, however it is indented.
            b'[' => parse::<serde_json::Value>(self.text, raw, FORMAT)?.to_string().into(),
            _ => raw.into(),
        };
        self.records.add(key, text, raw.starts_with('"'))
    }

    /// As [`Collector::add`], but an object of attributes adds each of them.
    fn add_or_spread(&mut self, key: &str, value: &'a RawValue) -> Result<()> {
        if !value.get().starts_with('{')
            || !["data", "attributes", "properties", "3"].contains(&key)
        {
            return self.add(key, value);
        }
        let inner: Top = parse(self.text, value.get(), FORMAT)?;
        inner.0.iter().try_for_each(|(key, value)| self.add(key, value))
    }

    /// Adds each element of the JSON `list`.
    fn add_all(&mut self, list: &'a str) -> Result<()> {
        let mut json = serde_json::Deserializer::from_str(list);
        let added = json.deserialize_seq(Elements(self)).and_then(|()| json.end());
        added.map_err(|error| not(FORMAT, &error, line_at(self.text, start_of(self.text, list))))
    }

    fn add_one(&mut self, record: &'a RawValue) -> Result<()> {
        let added =
            Element(self).deserialize(&mut serde_json::Deserializer::from_str(record.get()));
        added.map_err(|error| {
            not(FORMAT, &error, line_at(self.text, start_of(self.text, record.get())))
        })
    }

    /// Reads the records as edges. `declared` says whether the file gives their direction.
    fn read(self, builder: &mut Builder, declared: bool) -> Result<()> {
        let (text, chosen, count) =
            (self.text, builder.options.columns.as_ref(), self.records.len());
        let Some(place) = self.records.iter().next().map(|record| record.place()) else {
            return Ok(());
        };
        let (names, (arrays, width)) = (self.records.names.clone(), self.arrays);
        let has_nodes = builder.names().next().is_some();
        let is_numbered = arrays > 0 && self.header.is_empty();
        if is_numbered && (arrays < count || width < 2) {
            return Err(error_at(
                text,
                place,
                format!("not {FORMAT}: each needs a source and a target"),
            ));
        } else if is_numbered && chosen.is_none() && !has_nodes {
            self.check_arrays(place)?;
        }
        let sheet = self.records.into_sheet(text);
        let mut layout = match is_numbered {
            true if names.len() > width.max(3)
                || names.iter().any(|name| !is_number(name)) && chosen.is_none() =>
            {
                Ok(Layout::positional(names))
            }
            true => Layout::numbered(names.len(), chosen),
            false => Layout::named(&sheet, names, chosen),
        }
        .map_err(|error| error.on_line(line_at(text, place)))?;
        (layout.literal, layout.declares_direction) = (has_nodes && !layout.depends, declared);
        table::read_among_declared(builder, &sheet, &layout)
    }

    /// Refuses arrays that could be the rows of a matrix or of adjacency lists.
    fn check_arrays(&self, place: usize) -> Result<()> {
        let (records, side) = (&self.records, self.arrays.1);
        let positions = records.names.iter().take_while(|name| is_number(name)).count();
        let entries =
            records.iter().flat_map(|record| (0..side).map(move |column| (record, column)));
        let numbers = entries
            .map(|(record, at)| record.cell(at).parse().ok().filter(|_| !record.is_quoted(at)));
        let numbers: Option<Vec<f64>> =
            (records.len() == side).then(|| numbers.collect()).flatten();
        if numbers.is_some_and(|numbers| side > 3 || matrix::could_be_matrix(side, &numbers)) {
            let error =
                doubt_at(self.text, place, "this could be an adjacency matrix or a list of edges");
            return Err(error
                .or_format("for a matrix", "matrix")
                .or_edges("for edges", Separator::Ruled));
        }
        let is_weight = |record: table::Record| !record.is_quoted(2) && is_number(record.cell(2));
        if positions > 3 || positions == 3 && !records.iter().all(is_weight) {
            let error = doubt_at(
                self.text,
                place,
                "expected [source, target] or [source, target, weight] throughout",
            );
            return Err(error.remedy("to pick the ends by number", "columns", Setting::Any));
        }
        Ok(())
    }
}

struct Elements<'a, 'b>(&'b mut Collector<'a>);

impl<'a> Visitor<'a> for Elements<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut elements: A) -> Result<(), A::Error> {
        while elements.next_element_seed(Element(self.0))?.is_some() {}
        Ok(())
    }
}

struct Element<'a, 'b>(&'b mut Collector<'a>);

impl<'a> DeserializeSeed<'a> for Element<'a, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Element<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut is_first = true;
        while let Some((key, value)) = entries.next_entry::<Name, &RawValue>()? {
            if std::mem::take(&mut is_first) {
                self.0.records.start(start_of(self.0.text, value.get()));
            }
            self.0.add_or_spread(&key, value).map_err(de::Error::custom)?;
        }
        if is_first { Err(de::Error::custom("an object is empty")) } else { Ok(()) }
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut values: A) -> Result<(), A::Error> {
        let (collector, mut length, mut number) = (self.0, 0, itoa::Buffer::new());
        while let Some(value) = values.next_element::<&RawValue>()? {
            if length == 0 {
                collector.records.start(start_of(collector.text, value.get()));
            }
            length += 1;
            let added = match collector.header.get(length - 1).map(|name| name.0.clone()) {
                Some(name) => collector.add(&name, value),
                None => collector.add_or_spread(number.format(length), value),
            };
            added.map_err(de::Error::custom)?;
        }
        collector.arrays = (collector.arrays.0 + 1, collector.arrays.1.min(length));
        if length == 0 { Err(de::Error::custom("an array is empty")) } else { Ok(()) }
    }
}

pub(super) fn read_list<'a>(builder: &mut Builder<'a>, list: &'a str) -> Result<()> {
    let mut edges = Collector::new(builder.text);
    edges.add_all(list)?;
    edges.read(builder, false)
}

/// An object on each line.
pub(super) fn read_lines(builder: &mut Builder) -> Result<()> {
    let mut edges = Collector::new(builder.text);
    for record in serde_json::Deserializer::from_str(builder.text).into_iter() {
        builder.meter.tick()?;
        edges.add_one(record.map_err(|error| not("JSON", &error, 1))?)?;
    }
    edges.read(builder, false)
}

/// pandas' `index` layout: an object for each row.
pub(super) fn read_indexed<'a>(builder: &mut Builder<'a>, top: &Top<'a>) -> Result<()> {
    let mut edges = Collector::new(builder.text);
    top.0.iter().try_for_each(|(_, record)| edges.add_one(record))?;
    edges.read(builder, false)
}

/// pandas' `split` and `table` layouts.
pub(super) fn read_frame<'a>(builder: &mut Builder<'a>, top: &Top<'a>) -> Result<()> {
    let mut edges = Collector::new(builder.text);
    if let Some(header) = top.get("columns") {
        edges.header = parse(builder.text, header.get(), FORMAT)?;
    }
    edges.add_all(top.get("data").expect("the caller checked").get())?;
    edges.read(builder, false)
}

/// A list for each column or, in pandas' own layout, an object by row label.
pub(super) fn read_columns<'a>(builder: &mut Builder<'a>, top: &Top<'a>) -> Result<()> {
    let (text, mut columns) = (builder.text, Vec::<Vec<(Name, &RawValue)>>::new());
    for (_, column) in &top.0 {
        let cells = match column.get() {
            list if list.starts_with('[') => {
                let cells: Vec<_> = parse(text, list, FORMAT)?;
                cells.into_iter().map(|cell| (Name::default(), cell)).collect()
            }
            object => parse::<Entries<_>>(text, object, FORMAT)?.0,
        };
        let labels = |cells: &'_ [(Name<'a>, &'a RawValue)]| {
            cells.iter().map(|cell| cell.0.0.clone()).collect::<Vec<_>>()
        };
        if columns.first().is_some_and(|first| labels(first) != labels(&cells)) {
            return Err(error_at(
                text,
                start_of(text, column.get()),
                "the columns have different rows",
            ));
        }
        columns.push(cells);
    }
    let mut edges = Collector::new(text);
    for row in 0..columns.first().map_or(0, Vec::len) {
        edges.records.start(start_of(text, columns[0][row].1.get()));
        top.keys().zip(&columns).try_for_each(|(key, column)| edges.add(key, column[row].1))?;
    }
    edges.read(builder, false)
}

/// `{"nodes": […], "edges": […]}`, as from networkx, D3 and graphology. The nodes may be missing.
pub(super) fn read_node_link<'a>(
    builder: &mut Builder<'a>,
    top: &Top<'a>,
    key: &str,
) -> Result<()> {
    let text = builder.text;
    let mut edges = Collector::new(text);
    edges.add_all(top.get(key).expect("the caller checked").get())?;
    if let Some(nodes) = top.get("nodes").or(top.get("vertices")) {
        let ends =
            crate::graph::read::columns::ends(edges.records.names.iter().map(String::as_str));
        let source = ends.map_or(0, |ends| ends.columns[0]);
        let by_number = edges.records.iter().next().is_some_and(|edge| !edge.is_quoted(source));
        read_nodes(builder, nodes.get(), by_number)?;
    }
    let setting = |object: &str, key: &str| {
        let inner: Entries<serde_json::Value> =
            serde_json::from_str(top.get(object)?.get()).ok()?;
        Some(inner.get(key)?.as_str()?.to_owned())
    };
    let directed = top
        .get("directed")
        .map(|value| parse::<bool>(text, value.get(), "node-link JSON"))
        .transpose()?;
    builder.undirected = directed == Some(false)
        || setting("options", "type").is_some_and(|kind| kind == "undirected");
    builder.written.crs = setting("graph", "crs");
    edges.read(builder, directed.is_some())
}

/// With `by_number`, edges name their ends with numbers, which are positions if nodes have no ID.
fn read_nodes<'a>(builder: &mut Builder<'a>, list: &'a str, by_number: bool) -> Result<()> {
    let (text, mut nodes) = (builder.text, Collector::new(builder.text));
    if list[1..].trim_start().starts_with('{') || !list.starts_with('[') {
        nodes.add_all(list)?;
    } else {
        for id in parse::<Vec<&RawValue>>(text, list, "a list of nodes")? {
            nodes.records.start(start_of(text, id.get()));
            nodes.add("id", id)?;
        }
    }
    let names = &nodes.records.names;
    let column = |keys: &[&str]| {
        keys.iter().find_map(|key| names.iter().position(|name| name.eq_ignore_ascii_case(key)))
    };
    let (label, own_id) = (column(&["name", "label"]), column(&["id", "key"]));
    let id = own_id.or(label.filter(|_| !by_number));
    for (position, record) in nodes.records.iter().enumerate() {
        let name: Cow<str> =
            id.map_or_else(|| position.to_string().into(), |id| record.cell(id).into());
        let node = builder.node(&name)?;
        if name.is_empty() || node as usize != position {
            let cause = format!("the ID {} is empty, or that of an earlier node", quoted(&name));
            return Err(error_at(text, record.place(), cause));
        }
        let takes_label = match builder.options.dot_names {
            DotNames::Auto => id.is_none(),
            names => names == DotNames::Label,
        };
        if let Some(label) = label.and_then(|label| record.get(label)).filter(|_| takes_label) {
            builder.labels.insert(node, label.into());
        }
        builder.annotate(node, |key| record.get(column(&[key])?));
    }
    Ok(())
}
