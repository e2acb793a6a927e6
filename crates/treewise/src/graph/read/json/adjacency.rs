//! `{"name": ["dependency"]}`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::values::{Name, not};
use crate::graph::First;
use crate::graph::read::{Builder, Role, columns, doubt_at};
use crate::{Result, Setting};

/// Reads an object of names and their dependencies into a builder, and returns its first few keys.
struct Adjacency<'a, 'b>(&'b mut Builder<'a>);

impl<'de> Visitor<'de> for Adjacency<'_, '_> {
    type Value = Vec<Cow<'de, str>>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut keys = Vec::new();
        while let Some(Name(name)) = entries.next_key()? {
            self.0.queue(&name, Role::Source).map_err(de::Error::custom)?;
            entries.next_value_seed(Dependencies(self.0))?;
            keys.extend((keys.len() <= MOST_PARTS).then_some(name));
        }
        Ok(keys)
    }
}

/// Reads a list of names, or null, into a builder.
struct Dependencies<'a, 'b>(&'b mut Builder<'a>);

impl<'de> DeserializeSeed<'de> for Dependencies<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Dependencies<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of names")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = names.next_element()? {
            self.0.queue(&name, Role::Target).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    const FORMAT: &str = r#"JSON like {"name": ["dependency"]}, nor a list of edges"#;
    builder.expect_only_kinds(&[])?;
    builder.first = First::Target;
    let text = builder.text;
    let mut json = serde_json::Deserializer::from_str(text);
    let keys = json.deserialize_map(Adjacency(builder)).and_then(|keys| json.end().and(Ok(keys)));
    // Giving up came back as an error of the JSON.
    builder.control.check()?;
    if lists_parts(&keys.map_err(|error| not(FORMAT, &error, 1))?, builder) {
        let error = doubt_at(
            text,
            0,
            "these could be lists of nodes or edges, or nodes with their dependencies",
        );
        return Err(error.remedy("for columns of a table", "columns", Setting::Any));
    }
    Ok(())
}

/// The most keys of an object that lists the parts of a graph.
const MOST_PARTS: usize = 8;

/// Whether the `keys` are those of `{"nodes": […], "edges": […]}` or a table's, and not nodes.
fn lists_parts(keys: &[Cow<str>], builder: &mut Builder) -> bool {
    let is_key = |word: &[u8]| keys.iter().any(|key| key.as_bytes() == word);
    let has_parts =
        (is_key(b"nodes") || is_key(b"vertices")) && (is_key(b"edges") || is_key(b"links"));
    builder.flush();
    keys.len() <= MOST_PARTS
        && !builder.ends.is_empty()
        && (has_parts || columns::ends(keys.iter().map(|key| &**key)).is_some())
        && !builder.ends.iter().any(|&[_, to]| is_key(builder.interner.names().get(to)))
}
