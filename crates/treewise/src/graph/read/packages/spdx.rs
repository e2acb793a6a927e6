//! SPDX 2, in JSON.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Builder, Name, Packages, parse, unknown_version};
use crate::{InputKind, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    #[serde(borrow)]
    spdx_version: Name<'a>,
    #[serde(default)]
    packages: Vec<Element<'a>>,
    #[serde(default)]
    files: Vec<Element<'a>>,
    #[serde(default)]
    relationships: Vec<Relationship<'a>>,
}

#[derive(Deserialize)]
struct Element<'a> {
    #[serde(borrow, rename = "SPDXID")]
    id: Name<'a>,
    #[serde(alias = "fileName")]
    name: Name<'a>,
    #[serde(rename = "versionInfo")]
    version: Option<Name<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Relationship<'a> {
    #[serde(borrow)]
    spdx_element_id: Name<'a>,
    relationship_type: Name<'a>,
    related_spdx_element: Name<'a>,
}

/// The kind of dependency that a relationship states, and whether it names the dependent first.
fn dependency(relationship: &str) -> Option<(&'static str, bool)> {
    Some(match relationship {
        "DEPENDS_ON" | "HAS_PREREQUISITE" | "STATIC_LINK" | "DYNAMIC_LINK" => ("normal", true),
        "DEPENDENCY_OF" | "RUNTIME_DEPENDENCY_OF" | "PREREQUISITE_FOR" => ("normal", false),
        "BUILD_DEPENDENCY_OF" | "BUILD_TOOL_OF" => ("build", false),
        "DEV_DEPENDENCY_OF" | "DEV_TOOL_OF" | "TEST_DEPENDENCY_OF" | "TEST_TOOL_OF" => {
            ("dev", false)
        }
        "OPTIONAL_DEPENDENCY_OF" => ("optional", false),
        "PROVIDED_DEPENDENCY_OF" => ("provided", false),
        _ => return None,
    })
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let document: Document = parse(builder)?;
    if !document.spdx_version.starts_with("SPDX-2.") {
        return Err(unknown_version(builder, &*document.spdx_version));
    }
    let mut all = Packages::new(builder, &["normal", "build", "optional", "provided", "dev"])?;
    for Element { id, name, version } in &document.packages {
        all.add(id, name, version.as_deref().unwrap_or_default())?;
    }
    // A file is a node only if it has an edge.
    let files: HashMap<&str, &str> =
        document.files.iter().map(|file| (&*file.id, &*file.name)).collect();
    let mut is_stated = document.packages.len() < 2;
    for relationship in &document.relationships {
        let Some((kind, in_order)) = dependency(&relationship.relationship_type) else { continue };
        let mut ids = [&*relationship.spdx_element_id, &*relationship.related_spdx_element];
        is_stated |= ids[1] != "NOASSERTION";
        if ids.iter().any(|id| ["NONE", "NOASSERTION"].contains(id)) {
            continue;
        } else if !in_order {
            ids.reverse();
        }
        let [from, to] = ids.map(|id| match files.get(id) {
            Some(name) => all.add(id, name, ""),
            None if id.starts_with("DocumentRef-") || id == "SPDXRef-DOCUMENT" => {
                all.add(id, id, "")
            }
            None => all.find(id),
        });
        all.link([from?, to?], kind);
    }
    if !is_stated {
        let cause = "this document lists packages, but not what depends on what";
        return Err(InputKind::Unsupported.because(cause).on_line(1));
    }
    all.finish()
}
