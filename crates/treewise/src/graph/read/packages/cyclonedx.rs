//! CycloneDX 1.2 and later, in JSON.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Builder, Name, Packages, parse, unknown_version};
use crate::{InputKind, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bom<'a> {
    #[serde(borrow)]
    spec_version: Name<'a>,
    metadata: Option<Metadata<'a>>,
    #[serde(default)]
    components: Vec<Component<'a>>,
    #[serde(default)]
    services: Vec<Component<'a>>,
    #[serde(default)]
    dependencies: Vec<Dependency<'a>>,
}

#[derive(Deserialize)]
struct Metadata<'a> {
    #[serde(borrow)]
    component: Option<Component<'a>>,
}

/// Or a service. Those nested in it are its parts, which is no dependency.
#[derive(Deserialize)]
struct Component<'a> {
    #[serde(borrow, rename = "bom-ref")]
    reference: Option<Name<'a>>,
    group: Option<Name<'a>>,
    name: Name<'a>,
    version: Option<Name<'a>>,
    scope: Option<Name<'a>>,
    #[serde(default)]
    properties: Vec<Property<'a>>,
    #[serde(default, alias = "services")]
    components: Vec<Component<'a>>,
}

#[derive(Deserialize)]
struct Property<'a> {
    #[serde(borrow)]
    name: Option<Name<'a>>,
    value: Option<Name<'a>>,
}

impl Component<'_> {
    /// The kind of an edge that leads to it. CycloneDX says nothing of single edges.
    fn kind(&self) -> &'static str {
        let is_dev = |Property { name, value }: &Property| {
            (name.as_deref(), value.as_deref())
                == (Some("cdx:npm:package:development"), Some("true"))
        };
        match self.scope.as_deref() {
            _ if self.properties.iter().any(is_dev) => "dev",
            Some("excluded") => "dev",
            Some("optional") => "optional",
            _ => "normal",
        }
    }
}

#[derive(Deserialize)]
struct Dependency<'a> {
    #[serde(borrow, rename = "ref")]
    reference: Name<'a>,
    #[serde(default, rename = "dependsOn")]
    depends_on: Vec<Name<'a>>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let bom: Bom = parse(builder)?;
    if !bom.spec_version.starts_with("1.") {
        return Err(unknown_version(builder, &*bom.spec_version));
    }
    let root = bom.metadata.iter().flat_map(|metadata| &metadata.component);
    let mut pending: Vec<_> = root.chain(&bom.components).chain(&bom.services).rev().collect();
    if bom.dependencies.is_empty() && pending.len() > 1 {
        let cause = "this bill of materials lists components, but not what depends on what";
        return Err(InputKind::Unsupported.because(cause).on_line(1));
    }
    let mut all = Packages::new(builder, &["normal", "optional", "dev"])?;
    let mut kinds = HashMap::default();
    while let Some(component) = pending.pop() {
        let name = match component.group.as_deref().filter(|group| !group.is_empty()) {
            Some(group) => format!("{group}/{}", &*component.name),
            None => component.name.to_string(),
        };
        let version = component.version.as_deref().unwrap_or_default();
        let node = match &component.reference {
            Some(reference) => all.add(reference, &name, version),
            None => all.add(&format!("\0{name}@{version}"), &name, version),
        }?;
        kinds.insert(node, component.kind());
        pending.extend(component.components.iter().rev());
    }
    for Dependency { reference, depends_on } in &bom.dependencies {
        let from = all.find(reference)?;
        for needed in depends_on {
            // A BOM-Link names a component of another document.
            let to = if needed.starts_with("urn:cdx:") {
                all.add(needed, needed, "")
            } else {
                all.find(needed)
            }?;
            // What a dev-dependency needs, it needs in the ordinary way.
            let kind = kinds.get(&to).filter(|&kind| kinds.get(&from) != Some(kind));
            all.link([from, to], kind.copied().unwrap_or("normal"));
        }
    }
    all.finish()
}
