//! The output of `cargo metadata`.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::{Builder, json};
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
    builder.expect_only_kinds(&["normal", "build", "dev"])?;
    let Metadata { packages, resolve } = json::parse(builder.text, "the output of cargo metadata")?;
    let mut versions = HashMap::<&str, usize>::default();
    packages.iter().for_each(|package| *versions.entry(&package.name).or_default() += 1);
    for Package { id, name, version, .. } in &packages {
        let node = builder.node(id)?;
        let label =
            if versions[name.as_str()] == 1 { name.clone() } else { format!("{name}@{version}") };
        builder.labels.insert(node, label);
    }
    let links = resolve.as_ref().map_or_else(|| by_path(&packages), resolved);
    let mut seen = HashSet::default();
    for (ids, kind) in links {
        let ends = [builder.node(ids[0])?, builder.node(ids[1])?];
        if let Some(end) = ends.iter().position(|node| !builder.labels.contains_key(node)) {
            let place = builder.text.find(ids[end]).unwrap_or(0);
            return Err(super::error_at(
                builder.text,
                place,
                format!("{:?} is not among the packages", ids[end]),
            ));
        }
        let kind = kind.unwrap_or("normal");
        let wanted =
            (kind != "dev" || builder.options.dev_dependencies) && !builder.drops_kind(kind);
        if wanted && seen.insert(ends) {
            builder.ends.push(ends);
        }
    }
    Ok(())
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
