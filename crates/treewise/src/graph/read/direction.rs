//! Columns that say which way an edge leads: Gephi's `Type`, a map's `oneway`.

use super::columns::stem;
use crate::text::quoted;
use crate::{InputKind, Result, Setting};

/// Which way an edge leads, seen from its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Way {
    #[default]
    Forward,
    Backward,
    Both,
}

/// What a column of directions asks of each edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// No answer means no, as on OpenStreetMap.
    IsOneway,
    IsDirected,
    IsTwoWay,
    WhichWay,
    /// Most kinds say nothing about direction.
    WhatKind,
}

impl Question {
    /// What the column called `name` asks, if it is about direction.
    pub fn of(name: &str) -> Option<Self> {
        let stem = stem(name);
        Some(match stem.strip_prefix("is").unwrap_or(&stem) {
            "oneway" => Self::IsOneway,
            "directed" | "directional" => Self::IsDirected,
            "undirected" | "twoway" | "bothways" | "bidirectional" | "bidirected" | "bidir"
            | "mutual" | "symmetric" => Self::IsTwoWay,
            "direction" | "dir" | "directionality" => Self::WhichWay,
            "type" | "edgetype" | "kind" => Self::WhatKind,
            _ => return None,
        })
    }

    /// What `cell` answers.
    ///
    /// # Errors
    /// If that is not certain: to R `T` is true, but in a shapefile it is against the arrow.
    pub fn answer(self, cell: &str) -> Result<Way> {
        let word = cell.to_ascii_lowercase().replace([' ', '_'], "-");
        Ok(match (self, word.as_str()) {
            (_, "undirected" | "mutual" | "bidirectional" | "both" | "two-way" | "twoway") => {
                Way::Both
            }
            (Self::WhatKind, _) => Way::Forward,
            (_, "directed" | "forward" | "one-way" | "oneway" | "ft" | "->") => Way::Forward,
            (_, "backward" | "back" | "reverse" | "reversed" | "tf" | "<-") => Way::Backward,
            (_, "<->") | (Self::IsOneway, "b" | "") => Way::Both,
            (Self::IsOneway, "-1" | "-1.0") => Way::Backward,
            (Self::IsOneway | Self::IsDirected, "yes" | "y" | "true" | "1" | "1.0")
            | (Self::IsTwoWay, "no" | "n" | "false" | "0" | "0.0" | "") => Way::Forward,
            (Self::IsOneway | Self::IsDirected, "no" | "n" | "false" | "0" | "0.0")
            | (Self::IsTwoWay, "yes" | "y" | "true" | "1" | "1.0") => Way::Both,
            _ => {
                let cause = format!(
                    "the direction {} is not clear; write forward, backward or both, or rename \
                     the column",
                    quoted(cell)
                );
                let error = InputKind::Ambiguous.because(cause);
                return Err(error.remedy(
                    "to let every edge lead both ways",
                    "undirected",
                    Setting::On,
                ));
            }
        })
    }
}
