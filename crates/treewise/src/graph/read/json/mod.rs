//! JSON: which of its many shapes a file has.

mod adjacency;
mod records;
mod values;

use memchr::memmem;
use serde_json::value::RawValue;
pub(super) use values::{Entries, Name, parse};

use super::{Builder, Format, columns, foreign};
use crate::Result;

type Top<'a> = Entries<'a, &'a RawValue>;

/// [`Format::Json`], or the tool whose output `text` is. A key alone proves nothing, since it could
/// name a node: the type of its value must fit too.
pub(super) fn format(text: &str) -> Result<Format> {
    let (text, starts) =
        (text.trim_start(), |value: &str, with: fn(char) -> bool| value.starts_with(with));
    let has = |key: &str, first: fn(char) -> bool| {
        let key = format!("\"{key}\"");
        memmem::find_iter(text.as_bytes(), key.as_bytes()).any(|place| {
            let value = text[place + key.len()..].trim_start().strip_prefix(':');
            value.is_some_and(|value| starts(value.trim_start(), first))
        })
    };
    let (string, object, list) = (|c| c == '"', |c| c == '{', |c| c == '[');
    Ok(match () {
        _ if text.starts_with('[') => {
            let is_tree =
                has("dependencies", list) && (has("package_name", string) || has("key", string));
            if is_tree || has("package", object) { Format::Pipdeptree } else { Format::Json }
        }
        _ if has("bomFormat", string) => Format::CycloneDx,
        _ if has("spdxVersion", string) => Format::Spdx,
        _ if has("lockfileVersion", |c| c.is_ascii_digit()) => Format::Npm,
        _ if has("workspace_root", string) && has("workspace_members", list) => Format::Cargo,
        _ if has("modules", list) && has("summary", object) => Format::DependencyCruiser,
        _ if has("features", list) && has("geometry", object) => {
            let cause = "this looks like GeoJSON, which is only read as a network of streets";
            return Err(super::unsupported_at(text, 0, cause));
        }
        _ if has("@graph", list) => {
            return Err(foreign::refusal(text, 0, "JSON-LD, such as SPDX 3"));
        }
        _ => Format::Json,
    })
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let text = builder.text;
    if text.trim_start().starts_with('[') {
        return records::read_list(builder, text);
    }
    // Most files of `{"name": ["dependency"]}` show it at once, and are then parsed only once.
    if is_lists_of_names(text) && builder.options.columns.is_none() {
        return adjacency::read(builder);
    }
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Top>();
    let Some(Ok(top)) = documents.next() else { return adjacency::read(builder) };
    let is_all = |first: char| top.0.iter().all(|(_, value)| value.get().starts_with(first));
    let starts =
        |key: &str, first: char| top.get(key).is_some_and(|value| value.get().starts_with(first));
    let is_table = builder.options.columns.is_some() || columns::ends(top.keys()).is_some();
    let is_plain = top.0.iter().all(|(_, value)| is_list_of_names(value.get()));
    let edges = ["edges", "links"].into_iter().find(|key| starts(key, '['));
    if documents.next().is_some()
        || is_table && top.0.iter().any(|(_, value)| !value.get().starts_with(['[', '{', 'n']))
    {
        records::read_lines(builder)
    } else if is_table
        && (is_all('{') || builder.options.columns.is_some() && is_all('[') && edges.is_none())
    {
        records::read_columns(builder, &top)
    } else if let Some(edges) = edges.filter(|_| !is_plain) {
        records::read_node_link(builder, &top, edges)
    } else if starts("data", '[') && (starts("schema", '{') || starts("columns", '[') && !is_plain)
    {
        records::read_frame(builder, &top)
    } else if starts("adjacency", '[') && !is_plain {
        Err(foreign::refusal(text, 0, "networkx's adjacency data"))
    } else if starts("elements", '{') || starts("elements", '[') && !is_plain {
        Err(foreign::refusal(text, 0, "Cytoscape's JSON"))
    } else if starts("graph", '{') && top.0.len() == 1 {
        Err(foreign::refusal(text, 0, "the JSON Graph Format"))
    } else if is_all('{') && !top.0.is_empty() && top.keys().all(|key| key.parse::<u64>().is_ok()) {
        records::read_indexed(builder, &top)
    } else {
        adjacency::read(builder)
    }
}

/// Whether `value` is `null` or starts like a list of names.
fn is_list_of_names(value: &str) -> bool {
    let first = value.strip_prefix('[').map(str::trim_start);
    value == "null" || first.is_some_and(|first| !first.starts_with(['[', '{']))
}

/// Whether the start of `text` has many lists that hold no list or object, and no other values.
fn is_lists_of_names(text: &str) -> bool {
    let inside = text.trim_start().get(1..).unwrap_or_default();
    let start = &inside[..inside.floor_char_boundary(1 << 14)];
    let mut entries = super::literals::split(start, b",");
    let is_list =
        |entry: &str| super::literals::split(entry, b":").nth(1).is_some_and(is_list_of_names);
    (0..12).all(|_| entries.next().is_some_and(is_list))
}
