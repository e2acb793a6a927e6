//! `Cargo.lock`, versions 1 to 4. It does not say which dependencies are for development.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Builder, Packages, parse_toml, unknown_version};
use crate::Result;

#[derive(Deserialize)]
struct Lock {
    #[serde(default)]
    version: u32,
    root: Option<Package>,
    package: Vec<Package>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    name: String,
    version: String,
    source: Option<String>,
    #[serde(default)]
    dependencies: Vec<String>,
    /// What `[replace]` puts in its place.
    replace: Option<String>,
    #[serde(rename = "checksum")]
    _checksum: Option<String>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let Lock { version, root, package } = parse_toml(builder)?;
    if version > 4 {
        return Err(unknown_version(builder, version));
    }
    let packages: Vec<_> = root.into_iter().chain(package).collect();
    let (mut all, mut nodes) = (Packages::new(builder, &[])?, vec![]);
    // A dependency is `name`, `name version` or `name version (source)`: as little as is unique.
    let mut meanings = HashMap::default();
    for Package { name, version, source, .. } in &packages {
        let id = format!("{name} {version} {source:?}");
        let node = all.add(&id, name, version)?;
        nodes.push(node);
        meanings.entry(name.clone()).and_modify(|only| *only = None).or_insert(Some(node));
        let versioned = format!("{name} {version}");
        let Some(source) = source else {
            // A package of the workspace has no source to be told apart by.
            meanings.insert(versioned, Some(node));
            continue;
        };
        for source in [source, source.split('#').next().unwrap_or_default()] {
            meanings.insert(format!("{versioned} ({source})"), Some(node));
        }
        meanings.entry(versioned).or_insert(Some(node));
    }
    for (package, from) in packages.iter().zip(nodes) {
        for needed in package.dependencies.iter().chain(&package.replace) {
            let to = meanings.get(needed).copied().flatten().ok_or_else(|| all.missing(needed))?;
            all.link([from, to], "normal");
        }
    }
    all.finish()
}
