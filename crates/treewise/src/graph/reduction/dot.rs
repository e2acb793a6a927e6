//! A reduction as Graphviz input.

use std::borrow::Cow;
use std::fmt::Write;

use super::Reduction;
use crate::graph::{Graph, Names};
use crate::text::quoted;
use crate::{InputKind, Result};

impl Reduction {
    /// Every node of `graph`, which this is the reduction of, and the edges that stay, in DOT.
    /// Weights become labels. O(all names + edges).
    ///
    /// # Errors
    /// If the names are not one for each node, or if one has a backslash just before a quote, a
    /// line break or its end, which DOT cannot spell.
    pub fn to_dot(&self, graph: &Graph, names: &Names) -> Result<String> {
        names.check_for(graph)?;
        let ids = names.iter().map(escaped).collect::<Result<Names>>()?;
        let mut dot = String::from("digraph {\n");
        ids.iter().for_each(|id| dot.extend(["  \"", id, "\";\n"]));
        for (&edge, &[from, to]) in self.edge_numbers.iter().zip(&self.edges) {
            dot.extend(["  \"", &ids[from], "\" -> \"", &ids[to], "\""]);
            if graph.is_weighted() {
                let _ = write!(dot, " [label={0}, weight={0}]", graph.weight(graph.units(edge)));
            }
            dot += ";\n";
        }
        Ok(dot + "}\n")
    }
}

/// What stands for `name` between quotes. Only `\"` is an escape, and `\\` stays as it is.
fn escaped(name: &str) -> Result<Cow<'_, str>> {
    let ends_in_escape = |piece: &str| (piece.len() - piece.trim_end_matches('\\').len()) % 2 == 1;
    if name.contains('\\') && name.split(['"', '\n', '\r']).any(ends_in_escape) {
        return Err(
            InputKind::Unsupported.because(format!("DOT cannot spell the name {}", quoted(name)))
        );
    }
    Ok(if name.contains('"') { name.replace('"', "\\\"").into() } else { name.into() })
}
