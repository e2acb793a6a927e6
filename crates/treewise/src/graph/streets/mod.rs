//! Street networks as osmnx, pyrosm and GIS programs export them, and walks over them as GPX, GeoJSON
//! and a list of turns.
//!
//! ```
//! use treewise::Control;
//! use treewise::graph::postman::{self, Options, Postman};
//! use treewise::graph::{ReadOptions, streets};
//!
//! let file = "u,v,oneway,name,geometry
//! 1,2,no,High Street,\"LINESTRING (0 51, 0 51.001)\"";
//! let control = Control::new();
//! let streets = streets::read(file.as_bytes(), &ReadOptions::default(), &control)?;
//! let found = postman::route(&streets.network(), &Options::default(), &control)?;
//! let Postman::Walk(walk) = found else { panic!() };
//! assert_eq!(walk.length.to_string(), "222.39");
//! assert_eq!(streets.turns(&walk)[1].to_string(), "Turn back on High Street (111.195)");
//! assert!(streets.export(&walk, streets::RouteFormat::Gpx)?.contains("<trkpt"));
//! # Ok::<(), treewise::Error>(())
//! ```

mod export;
mod geojson;
mod geometry;
mod listing;
mod turns;
mod twins;
mod wkt;

use super::postman::{End, Network, Walk, Way};
use super::read::{as_written, unpacked};
use super::{Edge, Graph, Names, Node, ReadOptions, Weights};
use crate::{Control, Error, InputKind, Result};
pub use export::RouteFormat;
pub(super) use geometry::Geometry;
pub use geometry::Position;
use listing::{EDGE_KEYS, Listing, NODE_KEYS};
pub use turns::{Leg, Turn};

/// A position that is further than this from every junction is taken for a mistake, in metres.
const FARTHEST_START: f64 = 10_000.0;

/// A graph with what its file says of each street.
#[derive(Clone, Debug)]
pub struct Streets {
    /// An edge for each row of the file, or for each piece of a GeoJSON line between junctions.
    pub graph: Graph,
    /// The name of each node. A junction of GeoJSON lines is called `LAT,LON`.
    pub names: Names,
    /// Each of these is empty if the file does not say.
    ways: Vec<Way>,
    required: Vec<bool>,
    bearings: Vec<[u16; 2]>,
    street_names: Vec<String>,
    pub(super) geometry: Option<Geometry>,
}

/// Reads GeoJSON lines, or any format of [`graph::read`](super::read()) together with its `oneway`,
/// `required`, `name` and `geometry` columns. O(bytes).
///
/// # Errors
/// As `graph::read`, and for a value in those columns that is not understood.
#[doc(alias("osmnx", "geojson", "openstreetmap"))]
pub fn read(bytes: &[u8], options: &ReadOptions, control: &Control) -> Result<Streets> {
    let bytes = unpacked(bytes, control)?;
    if let Some(listing) = geojson::read(&bytes, options, control)? {
        return listing.into_streets(options);
    }
    let read = |reading: &ReadOptions| {
        Listing::of_file(as_written(&bytes, reading, &EDGE_KEYS, &NODE_KEYS, control)?)
            .into_streets(options)
    };
    read(options).or_else(|error| match &error {
        // Where lines can be measured, other numbers (lanes, speeds) are not taken for lengths.
        Error::Input(doubt)
            if doubt.kind() == InputKind::Ambiguous
                && doubt.remedies().iter().any(|remedy| remedy.option == "unweighted") =>
        {
            let measured = read(&ReadOptions { weights: Weights::Ignored, ..options.clone() });
            measured.ok().filter(|streets| streets.geometry.is_some()).ok_or(error)
        }
        _ => Err(error),
    })
}

impl Streets {
    /// Streets of which nothing more is known.
    pub fn new(graph: Graph, names: Names) -> Self {
        let (ways, required, bearings, street_names, geometry) = Default::default();
        Self { graph, names, ways, required, bearings, street_names, geometry }
    }

    /// What [`postman::route`](super::postman::route) takes. The second listing of a two-way street
    /// is closed.
    pub fn network(&self) -> Network<'_> {
        let Self { graph, ways, required, bearings, .. } = self;
        Network { graph, ways, required, bearings }
    }

    /// What was read, for people: `3 junctions, 4 streets (1 one-way, 0 optional), with coordinates`.
    pub fn summary(&self) -> String {
        let network = self.network();
        let count =
            |test: &dyn Fn(Edge) -> bool| network.edges().filter(|&edge| test(edge)).count();
        format!(
            "{} junctions, {} streets ({} one-way, {} optional){}{}",
            self.graph.node_count(),
            count(&|_| true),
            count(&|edge| network.way(edge) != Way::Both),
            count(&|edge| !network.is_required(edge)),
            if self.graph.is_weighted() { "" } else { ", without lengths" },
            if self.geometry.is_some() { ", with coordinates" } else { "" },
        )
    }

    /// Where a walk is to end: [`End::Anywhere`] for `any`, unless a node is called so, and otherwise as
    /// [`find`](Self::find) says.
    ///
    /// # Errors
    /// As `find`.
    pub fn find_end(&self, place: &str) -> Result<End> {
        match self.find(place) {
            _ if place.eq_ignore_ascii_case("any")
                && self.names.iter().all(|name| name != place) =>
            {
                Ok(End::Anywhere)
            }
            found => found.map(End::At),
        }
    }

    /// Whether `graph` alone says all that bears on a walk.
    pub fn is_plain(&self) -> bool {
        self.ways.is_empty() && self.required.is_empty() && self.geometry.is_none()
    }

    /// The name of the street that `edge` belongs to, or nothing.
    pub fn street_name(&self, edge: Edge) -> &str {
        self.street_names.get(edge as usize).map_or("", String::as_str)
    }

    /// The node called `place` or, if that is `LAT,LON`, the [`nearest`](Self::nearest). O(edges).
    ///
    /// # Errors
    /// If there is none.
    pub fn find(&self, place: &str) -> Result<Node> {
        self.names.find(place).or_else(|error| {
            let numbers = place.split_once(',').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
            match numbers {
                Some((Ok(latitude), Ok(longitude))) => self.nearest(latitude, longitude),
                _ => Err(error),
            }
        })
    }

    /// The end of an edge that is nearest to a position. O(edges).
    ///
    /// # Errors
    /// If the streets are not in degrees, or none is within 10 km.
    pub fn nearest(&self, latitude: f64, longitude: f64) -> Result<Node> {
        let geometry = self.on_globe("to find a position")?;
        let ends = (0..).zip(self.graph.ends()).flat_map(|(edge, &[from, to])| {
            let line = geometry.line(edge);
            [(from, line[0]), (to, line[line.len() - 1])]
        });
        let distances = ends.map(|(node, at)| (geometry.distance(at, [longitude, latitude]), node));
        let near = distances.filter(|&(distance, _)| distance <= FARTHEST_START);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node).ok_or_else(|| {
            let place = format!("latitude {latitude}, longitude {longitude}");
            InputKind::NotFound.because(format!("no street is within 10 km of {place}"))
        })
    }

    fn on_globe(&self, purpose: &str) -> Result<&Geometry> {
        let cause = match &self.geometry {
            Some(geometry) if geometry.is_on_globe => return Ok(geometry),
            Some(_) => "these are projected; export them in EPSG:4326",
            None => "give each a geometry, or each node x and y",
        };
        Err(InputKind::Unsupported
            .because(format!("{purpose}, streets need longitudes and latitudes: {cause}")))
    }

    /// Each position along a `walk` over these streets, if they have coordinates. O(positions).
    pub fn positions(&self, walk: &Walk) -> Option<Vec<Position>> {
        let geometry = self.geometry.as_ref()?;
        let mut positions = Vec::new();
        self.steps(walk)
            .for_each(|(edge, is_backward)| geometry.trace(edge, is_backward, &mut positions));
        Some(positions)
    }

    /// The edge of each step of `walk`, and whether it is taken from its second end to its first.
    pub(super) fn steps(&self, walk: &Walk) -> impl Iterator<Item = (Edge, bool)> {
        let mut is_looped = hashbrown::HashSet::new();
        walk.edges.iter().zip(&walk.walk).map(move |(&edge, &from)| {
            let [first, second] = self.graph.ends()[edge as usize];
            // A two-way loop that is taken again goes the other way, which covers both directions.
            let is_backward = match self.network().way(edge) {
                Way::Both if first == second => !is_looped.insert(edge),
                way => way == Way::Backward || from != first,
            };
            (edge, is_backward)
        })
    }
}
