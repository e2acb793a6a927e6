//! GeoJSON lines (RFC 7946) as edges.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::geometry::{self, Position};
use super::listing::{EDGE_KEYS, Listing};
use super::wkt;
use crate::graph::read::columns;
use crate::graph::{Direction, Format, Graph, Names, Node, ReadOptions, Weight, Weights};
use crate::text::quoted;
use crate::{Control, Error, InputKind, Result};

const LINES: [&str; 2] = ["LineString", "MultiLineString"];

/// A feature, a geometry, or a collection of either.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(rename = "type", borrow)]
    kind: &'a RawValue,
    #[serde(default, alias = "geometries")]
    features: Vec<Object<'a>>,
    geometry: Option<Box<Object<'a>>>,
    coordinates: Option<&'a RawValue>,
    properties: Option<BTreeMap<Key<'a>, &'a RawValue>>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// A position, and whatever follows its first two numbers.
#[derive(Deserialize)]
#[serde(expecting = "a position")]
struct Point(f64, f64, #[serde(default)] IgnoredAny, #[serde(default)] IgnoredAny);

struct Feature<'a> {
    object: &'a Object<'a>,
    lines: Vec<Vec<Position>>,
    line_number: usize,
}

impl Object<'_> {
    fn kind(&self) -> &str {
        self.kind.get().trim_matches('"')
    }

    /// Adds its lines. Points and areas are not streets.
    fn collect_lines(&self, lines: &mut Vec<Vec<Position>>) -> Result<()> {
        let malformed =
            |cause: &str| InputKind::Malformed.because(format!("a {} {cause}", self.kind()));
        let coordinates = self.coordinates.map_or("", RawValue::get);
        let parts: serde_json::Result<Vec<Vec<Point>>> = match self.kind() {
            "LineString" => serde_json::from_str(coordinates).map(|line| vec![line]),
            "MultiLineString" => serde_json::from_str(coordinates),
            "Point" | "MultiPoint" | "Polygon" | "MultiPolygon" => return Ok(()),
            "Feature" | "GeometryCollection" => {
                let mut members = self.features.iter().chain(self.geometry.as_deref());
                return members.try_for_each(|member| member.collect_lines(lines));
            }
            other => {
                return Err(InputKind::Malformed
                    .because(format!("{} is no GeoJSON geometry", quoted(other))));
            }
        };
        for part in parts.map_err(|_| malformed("needs a list of positions as its coordinates"))? {
            let line: Vec<Position> =
                part.into_iter().map(|Point(x, y, ..)| [x + 0.0, y + 0.0]).collect();
            if line.len() == 1
                || !line.as_flattened().iter().all(|&number| wkt::is_coordinate(number))
            {
                return Err(malformed("needs two or more positions on the map"));
            }
            lines.extend((!line.is_empty()).then_some(line));
        }
        Ok(())
    }
}

impl Feature<'_> {
    /// A property as a cell of a table.
    fn value(&self, key: &str) -> String {
        let raw = self
            .object
            .properties
            .as_ref()
            .and_then(|all| all.get(&Key(key.into())).map(|raw| raw.get()));
        match raw {
            None | Some("null") => String::new(),
            Some(text) if text.starts_with('"') => serde_json::from_str(text).unwrap_or_default(),
            Some(text) => text.into(),
        }
    }
}

/// The lines of `bytes`, or `None` if that is not GeoJSON.
pub(super) fn read(
    bytes: &[u8],
    options: &ReadOptions,
    control: &Control,
) -> Result<Option<Listing>> {
    #[derive(Deserialize)]
    struct Head {
        #[serde(rename = "type")]
        kind: String,
    }
    let opening = bytes.iter().find(|byte| byte.is_ascii_graphic());
    if opening != Some(&b'{') || options.format.is_some_and(|format| format != Format::Json) {
        return Ok(None);
    }
    let text = crate::table::text_of(bytes)?;
    let kinds = ["FeatureCollection", "Feature", "GeometryCollection"];
    let is_geojson = |kind: &str| kinds.contains(&kind) || LINES.contains(&kind);
    // Several objects may follow each other, as in newline-delimited GeoJSON.
    let objects = match serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<Vec<Object>, _>>()
    {
        Ok(objects) if objects.first().is_some_and(|first| is_geojson(first.kind())) => objects,
        Err(error)
            if serde_json::from_str(&text).is_ok_and(|head: Head| is_geojson(&head.kind)) =>
        {
            return Err(InputKind::Malformed.because(format!("this is not valid GeoJSON: {error}")));
        }
        _ => return Ok(None),
    };

    let (mut features, mut counted, mut line_number) = (Vec::new(), 0, 1);
    let members = objects.iter().flat_map(|object| match object.kind() {
        "FeatureCollection" => &object.features[..],
        _ => std::slice::from_ref(object),
    });
    let mut keys = std::collections::BTreeSet::new();
    for object in members {
        control.check()?;
        let place = object.kind.get().as_ptr().addr() - text.as_ptr().addr();
        line_number += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..place]).count();
        counted = place;
        let mut feature = Feature { object, lines: Vec::new(), line_number };
        object.collect_lines(&mut feature.lines).map_err(|error| error.on_line(line_number))?;
        let own = || object.properties.iter().flatten().map(|(key, _)| &*key.0);
        let is_dropped = options
            .drop
            .iter()
            .any(|rule| own().any(|key| rule.is_about(key) && rule.matches(&feature.value(key))));
        if !feature.lines.is_empty() {
            keys.extend(own());
            features.extend((!is_dropped).then_some(feature));
        }
    }
    let keys = Vec::from_iter(keys);
    if let Some(rule) = options.drop.iter().find(|rule| !keys.iter().any(|key| rule.is_about(key)))
    {
        return Err(
            InputKind::NotFound.because(format!("no line has the property {}", quoted(&rule.key)))
        );
    }
    if features.is_empty() {
        return Err(Error::invalid("this GeoJSON has no LineString"));
    }
    listing(&features, &keys, options).map(Some)
}

/// A stretch of a feature between two junctions.
struct Piece {
    feature: usize,
    ends: [Node; 2],
    line: Vec<Position>,
}

fn listing(features: &[Feature], keys: &[&str], options: &ReadOptions) -> Result<Listing> {
    let (pieces, names) =
        by_names(features, keys, options).unwrap_or_else(|| by_shared_points(features));
    let ends = pieces.iter().map(|piece| piece.ends).collect();
    let mut graph = Graph::new(Direction::Directed, names.iter().len(), ends)?;
    // Names such as `maxspeed:distance` abound in maps, so only an exact one gives lengths.
    let usual = |name: &&str| keys.iter().find(|key| key.eq_ignore_ascii_case(name)).copied();
    let weight_key = match &options.weights {
        Weights::Usual => ["weight", "cost", "length"]
            .iter()
            .filter_map(usual)
            .find(|key| features.iter().all(|feature| !feature.value(key).is_empty())),
        weights => {
            columns::choose_weight(keys, weights, || Ok(Vec::new()))?.map(|index| keys[index])
        }
    };
    if let Some(key) = weight_key {
        graph = graph.with_weights(&shared_weights(features, &pieces, key)?)?;
    }
    let column = |wanted: &str| {
        let is_alike = |key: &&&str| key.replace(['_', '-', ' '], "").eq_ignore_ascii_case(wanted);
        let key = keys.iter().find(is_alike);
        // A line with no `oneway` is two-way, unless its other tags imply one.
        let value =
            |piece: &Piece| key.map_or(String::new(), |key| features[piece.feature].value(key));
        (key.is_some() || wanted == "oneway").then(|| pieces.iter().map(value).collect())
    };
    Ok(Listing {
        edge_values: EDGE_KEYS.map(column).into(),
        node_values: Vec::new(),
        ways: Vec::new(),
        has_crs: true,
        line_numbers: pieces.iter().map(|piece| features[piece.feature].line_number).collect(),
        lines: Some(pieces.into_iter().map(|piece| piece.line).collect()),
        graph,
        names,
    })
}

/// The weight of each feature, shared among its pieces by their lengths.
fn shared_weights(features: &[Feature], pieces: &[Piece], key: &str) -> Result<Vec<Weight>> {
    let is_on_globe = geometry::are_degrees(pieces.iter().flat_map(|piece| &piece.line));
    let mut weights = Vec::with_capacity(pieces.len());
    for pieces in pieces.chunk_by(|a, b| a.feature == b.feature) {
        let feature = &features[pieces[0].feature];
        let whole: Weight = feature
            .value(key)
            .parse()
            .map_err(|error: Error| error.on_line(feature.line_number))?;
        let lengths = pieces.iter().map(|piece| geometry::length(&piece.line, is_on_globe) + 1e-9);
        let scale = whole.to_f64() / lengths.clone().sum::<f64>();
        let share = |length: f64| Weight::new((length * scale * 1e6).round() as u128, 6);
        weights.extend(lengths.map(|length| if pieces.len() == 1 { whole } else { share(length) }));
    }
    Ok(weights)
}

fn bits(position: Position) -> [u64; 2] {
    position.map(f64::to_bits)
}

/// One edge for each feature, if its properties name both ends and each name keeps to one place.
fn by_names(
    features: &[Feature],
    keys: &[&str],
    options: &ReadOptions,
) -> Option<(Vec<Piece>, Names)> {
    let usual = || Some(columns::ends(keys.iter().copied())?.columns.map(|index| keys[index]));
    let keys = options.columns.as_ref().map(|[from, to]| [&**from, to]).or_else(usual)?;
    let (mut nodes, mut names, mut pieces) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, feature) in features.iter().enumerate() {
        let [line] = &feature.lines[..] else { return None };
        let tips = [line[0], line[line.len() - 1]];
        let [from, to] = [0, 1].map(|side| {
            let name = Some(feature.value(keys[side])).filter(|name| !name.is_empty())?;
            let (node, places) = nodes.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                (names.len() as Node - 1, tips.to_vec())
            });
            // Some exports draw a line against its edge.
            places.retain(|place| tips.contains(place));
            (!places.is_empty()).then_some(*node)
        });
        pieces.push(Piece { feature: index, ends: [from?, to?], line: line.clone() });
    }
    // Names that only label the two ends of each line would hide where lines meet.
    let places: hashbrown::HashSet<_> = pieces
        .iter()
        .flat_map(|piece| [piece.line[0], piece.line[piece.line.len() - 1]].map(bits))
        .collect();
    (10 * names.len() <= 11 * places.len()).then(|| (pieces, names.into_iter().collect()))
}

/// Cuts the lines at their ends, and wherever they meet or part.
fn by_shared_points(features: &[Feature]) -> (Vec<Piece>, Names) {
    let lines = || {
        (0..)
            .zip(features)
            .flat_map(|(index, feature)| feature.lines.iter().map(move |line| (index, line)))
    };
    // For each point, the two neighbours that every line through it has, or `None` at a junction.
    let mut through = HashMap::new();
    for (_, line) in lines() {
        for points in line.windows(3) {
            let [before, after] = [points[0], points[2]].map(bits);
            let neighbours = Some([before.min(after), before.max(after)]);
            let known = through.entry(bits(points[1])).or_insert(neighbours);
            *known = known.filter(|_| *known == neighbours);
        }
        through.extend([line[0], line[line.len() - 1]].map(|tip| (bits(tip), None)));
    }
    let (mut nodes, mut names, mut pieces) = (HashMap::new(), Vec::new(), Vec::new());
    for (feature, line) in lines() {
        let mut begin = 0;
        for end in (1..line.len()).filter(|&end| through[&bits(line[end])].is_none()) {
            let piece = &line[std::mem::replace(&mut begin, end)..=end];
            let ends = [piece[0], line[end]].map(|tip @ [x, y]| {
                *nodes.entry(bits(tip)).or_insert_with(|| {
                    names.push(format!("{y},{x}"));
                    names.len() as Node - 1
                })
            });
            if piece.iter().any(|&point| point != piece[0]) {
                pieces.push(Piece { feature, ends, line: piece.to_vec() });
            }
        }
    }
    (pieces, names.into_iter().collect())
}
