//! What the columns of a street file mean, whatever its format.

use super::geometry::{self, Geometry, Position};
use super::{Streets, twins, wkt};
use crate::graph::postman::Way;
use crate::graph::read::Written;
use crate::graph::read::direction::{self, Question};
use crate::graph::{Edge, Graph, NamedGraph, Names, ReadOptions, Weight, Weights};
use crate::text::quoted;
use crate::{Error, InputKind, Result, Setting};

/// The attributes of edges that are read.
pub(super) const EDGE_KEYS: [&str; 11] = [
    "oneway", "junction", "highway", "required", "optional", "name", "street", "trail", "geometry",
    "wkt", "geom",
];
/// The attributes of nodes that are read.
pub(super) const NODE_KEYS: [&str; 6] = ["x", "y", "lon", "lat", "longitude", "latitude"];

/// Streets as an export lists them, with their attributes still as text.
pub(super) struct Listing {
    /// An edge for each row.
    pub graph: Graph,
    /// The name of each node.
    pub names: Names,
    /// Which way each edge leads, if not as `graph` says. A `oneway` value has no part in it.
    pub ways: Vec<Way>,
    /// For each of [`EDGE_KEYS`] that the export has, its value on each edge.
    pub edge_values: Vec<Option<Vec<String>>>,
    /// Likewise for [`NODE_KEYS`].
    pub node_values: Vec<Option<Vec<String>>>,
    /// Whether it names a coordinate reference system. If not, `x` and `y` may be a mere layout.
    pub has_crs: bool,
    /// The line of the file that each edge is on, or nothing.
    pub line_numbers: Vec<usize>,
    /// The line of each edge, if the export has those apart from its attributes.
    pub lines: Option<Vec<Vec<Position>>>,
}

impl From<direction::Way> for Way {
    fn from(way: direction::Way) -> Self {
        match way {
            direction::Way::Forward => Self::Forward,
            direction::Way::Backward => Self::Backward,
            direction::Way::Both => Self::Both,
        }
    }
}

/// Whether `cell` is how pandas or R write a missing value.
fn is_blank(cell: &str) -> bool {
    ["", "nan", "none", "na", "<na>", "null"].iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

impl Listing {
    pub fn of_file((named, written): (NamedGraph, Written)) -> Self {
        Self {
            graph: named.graph,
            names: named.names,
            ways: written.ways.into_iter().map(Way::from).collect(),
            edge_values: written.edge_values,
            node_values: written.node_values,
            has_crs: written.crs.is_some(),
            line_numbers: written.lines,
            lines: None,
        }
    }

    /// The values under the first of `keys` that the export has.
    fn column(&self, keys: &[&str]) -> Option<&[String]> {
        let all = || {
            EDGE_KEYS.iter().zip(&self.edge_values).chain(NODE_KEYS.iter().zip(&self.node_values))
        };
        keys.iter().find_map(|wanted| all().find(|(key, _)| *key == wanted)?.1.as_deref())
    }

    /// Says where an error about `edge` is.
    pub fn locate(&self, edge: usize, error: Error) -> Error {
        match self.line_numbers.get(edge) {
            Some(&line) => error.on_line(line),
            None => {
                let [from, to] = self.graph.ends()[edge].map(|node| quoted(&self.names[node]));
                error.in_file(format_args!("the edge from {from} to {to}"))
            }
        }
    }

    fn parsed<T>(
        &self,
        cells: &[String],
        parse: impl Fn(usize, &str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let cells = cells.iter().map(|cell| if is_blank(cell.trim()) { "" } else { cell.trim() });
        cells
            .enumerate()
            .map(|(edge, cell)| parse(edge, cell).map_err(|error| self.locate(edge, error)))
            .collect()
    }

    /// Applies the rules of the columns. Of `options`, it heeds `undirected` and `weights`.
    pub fn into_streets(mut self, options: &ReadOptions) -> Result<Streets> {
        let lines = match (self.lines.take(), self.column(&["geometry", "wkt", "geom"])) {
            (None, Some(cells)) => Some(self.parsed(cells, |_, cell| {
                if cell.is_empty() { Ok(vec![]) } else { wkt::line(cell) }
            })?),
            (lines, _) => lines,
        };
        let is_drawn: Vec<bool> = lines.iter().flatten().map(|line| !line.is_empty()).collect();
        let geometry = self.geometry(lines)?;
        let is_measured = options.weights == Weights::Usual && !self.graph.is_weighted();
        if is_measured && geometry.is_none() && is_drawn.contains(&true) {
            let error = InputKind::Malformed
                .because("this edge has neither a length nor a geometry, as others have");
            let edge = is_drawn.iter().position(|drawn| !drawn).unwrap_or(0);
            return Err(
                self.locate(edge, error.remedy("to count edges", "unweighted", Setting::On))
            );
        }
        let edges = 0..self.graph.edge_count() as Edge;
        if let Some(geometry) = geometry.as_ref().filter(|_| is_measured) {
            let measured =
                |edge| thousandths(geometry::length(geometry.line(edge), geometry.is_on_globe));
            self.graph = self.graph.with_weights(&Vec::from_iter(edges.clone().map(measured)))?;
        }

        let (mut ways, mut required) = (self.ways(options.undirected)?, self.required()?);
        if geometry.is_some() || self.column(&["oneway"]).is_some() {
            let line = |edge: usize| {
                Some(geometry.as_ref()?.line(edge as Edge))
                    .filter(|_| is_drawn.get(edge) == Some(&true))
            };
            for [first, second] in twins::find(&self, &ways, line)? {
                ways[second] = Way::Closed;
                if !required.is_empty() {
                    required[first] |= required[second];
                }
            }
        }
        let usual = if self.graph.is_directed() { Way::Forward } else { Way::Both };
        if ways.iter().all(|&way| way == usual) {
            ways.clear();
        }
        let names = self.column(&["name", "street", "trail"]).unwrap_or_default();
        Ok(Streets {
            street_names: self.parsed(names, |_, cell| Ok(street_name(cell)))?,
            bearings: geometry
                .iter()
                .flat_map(|geometry| edges.clone().map(|edge| geometry.bearings(edge)))
                .collect(),
            graph: self.graph,
            names: self.names,
            ways,
            required,
            geometry,
        })
    }

    fn ways(&self, undirected: bool) -> Result<Vec<Way>> {
        let usual = if self.graph.is_directed() { Way::Forward } else { Way::Both };
        let written = |edge: usize| {
            if undirected { Way::Both } else { *self.ways.get(edge).unwrap_or(&usual) }
        };
        let Some(cells) = self.column(&["oneway"]) else {
            return Ok((0..self.graph.edge_count()).map(written).collect());
        };
        let [junctions, highways] =
            ["junction", "highway"].map(|key| self.column(&[key]).unwrap_or_default());
        // As on OpenStreetMap.
        let is_implied = |edge: usize| {
            junctions.get(edge).is_some_and(|kind| kind == "roundabout" || kind == "circular")
                || highways.get(edge).is_some_and(|kind| kind == "motorway")
        };
        self.parsed(cells, |edge, cell| match (written(edge), &*cell.to_ascii_lowercase()) {
            (Way::Both, _) | (_, "alternating") => Ok(Way::Both),
            (_, "") if is_implied(edge) => Ok(Way::Forward),
            (_, "reversible") => Err(InputKind::Ambiguous
                .because("a reversible street leads one way or the other, by the time of day")
                .remedy("to leave those out", "drop", Setting::Text(format!("oneway={cell}")))),
            (written, _) => Ok(match Question::IsOneway.answer(cell)?.into() {
                Way::Forward => written,
                way => way,
            }),
        })
    }

    fn required(&self) -> Result<Vec<bool>> {
        let found =
            ["required", "optional"].into_iter().find_map(|key| Some((key, self.column(&[key])?)));
        let Some((key, cells)) = found else { return Ok(Vec::new()) };
        self.parsed(cells, |_, cell| match &*cell.to_ascii_lowercase() {
            "1" | "1.0" | "true" | "t" | "yes" | "y" => Ok(key == "required"),
            "0" | "0.0" | "false" | "f" | "no" | "n" => Ok(key != "required"),
            _ => Err(InputKind::Ambiguous
                .because(format!("{key} is {}; write yes or no, or 1 or 0", quoted(cell)))),
        })
    }

    fn geometry(&self, lines: Option<Vec<Vec<Position>>>) -> Result<Option<Geometry>> {
        let plain = self
            .column(&["x"])
            .zip(self.column(&["y"]))
            .filter(|_| self.has_crs || lines.is_some());
        let named = || self.column(&["lon", "longitude"]).zip(self.column(&["lat", "latitude"]));
        let mut known = vec![None; self.graph.node_count()];
        match plain.or_else(named) {
            None if lines.is_none() => return Ok(None),
            None => {}
            Some((xs, ys)) => {
                for (node, (x, y)) in
                    xs.iter().zip(ys).enumerate().filter(|(_, (x, _))| !is_blank(x))
                {
                    known[node] = Some(
                        wkt::coordinate(x)
                            .zip(wkt::coordinate(y))
                            .ok_or_else(|| {
                                let [name, x, y] = [&self.names[node as u32], x, y].map(quoted);
                                InputKind::Malformed.because(format!(
                                    "the node {name} is at {x}, {y}, which is no position"
                                ))
                            })?
                            .into(),
                    );
                }
            }
        }
        let lines = lines.unwrap_or_else(|| vec![Vec::new(); self.graph.edge_count()]);
        Ok(Geometry::new(self.graph.ends(), lines, &known))
    }
}

/// A measured length, to the millimetre.
fn thousandths(length: f64) -> Weight {
    Weight::new((length * 1000.0).round() as u128, 3)
}

/// osmnx writes the names of a street that it merged from several as a list: `['A', 'B']`.
fn street_name(cell: &str) -> String {
    let Some(list) = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
        return cell.into();
    };
    let names = list.split(',').map(|name| name.trim().trim_matches(['\'', '"']));
    names.collect::<Vec<_>>().join(" / ")
}
