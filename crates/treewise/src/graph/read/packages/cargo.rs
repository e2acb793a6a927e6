//! The output of `cargo metadata`.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Builder, Packages, parse};
use crate::Result;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    /// Null with `--no-deps`.
    resolve: Option<Resolve>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    #[serde(default)]
    manifest_path: String,
    #[serde(default)]
    dependencies: Vec<Declared>,
}

#[derive(Deserialize)]
struct Declared {
    kind: Option<String>,
    path: Option<String>,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<Resolved>,
}

#[derive(Deserialize)]
struct Resolved {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    pkg: String,
    #[serde(default)]
    dep_kinds: Vec<Declared>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let Metadata { packages, resolve } = parse(builder)?;
    let mut all = Packages::new(builder, &["normal", "build", "dev"])?;
    packages
        .iter()
        .try_for_each(|package| all.add(&package.id, &package.name, &package.version).map(drop))?;
    for ([from, to], kind) in resolve.as_ref().map_or_else(|| by_path(&packages), resolved) {
        let ends = [all.find(from)?, all.find(to)?];
        all.link(ends, kind.unwrap_or("normal"));
    }
    all.finish()
}

/// The IDs of a package and its dependency, and their kind.
type Link<'a> = ([&'a str; 2], Option<&'a str>);

fn resolved(resolve: &Resolve) -> Vec<Link<'_>> {
    let mut links = Vec::new();
    for node in &resolve.nodes {
        for Dependency { pkg, dep_kinds } in &node.deps {
            let kinds = dep_kinds.iter().map(|declared| declared.kind.as_deref());
            let kinds = kinds.chain(dep_kinds.is_empty().then_some(None));
            links.extend(kinds.map(|kind| ([node.id.as_str(), pkg], kind)));
        }
    }
    links
}

/// What the members of a workspace declare about each other.
fn by_path(packages: &[Package]) -> Vec<Link<'_>> {
    let folders = packages.iter().filter_map(|Package { id, manifest_path, .. }| {
        Some((manifest_path.rsplit_once(['/', '\\'])?.0, id.as_str()))
    });
    let folders: HashMap<_, _> = folders.collect();
    let mut links = Vec::new();
    for package in packages {
        links.extend(package.dependencies.iter().filter_map(|Declared { kind, path }| {
            Some(([package.id.as_str(), folders.get(path.as_deref()?)?], kind.as_deref()))
        }));
    }
    links
}
