//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Builder, Entries, Name, Packages, json, parse, unknown_version};
use crate::graph::Node;
use crate::{Error, Result};

type Needs<'a> = Entries<'a, IgnoredAny>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lock<'a> {
    #[serde(borrow)]
    name: Option<Name<'a>>,
    lockfile_version: u32,
    /// By the folder that each is installed in.
    packages: Option<Entries<'a, Package<'a>>>,
    /// The tree of version 1. Version 2 has it too, for older readers.
    dependencies: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Package<'a> {
    /// Where it differs from the folder's.
    #[serde(borrow)]
    name: Option<Name<'a>>,
    version: Name<'a>,
    /// Whether this folder is a link to the one in `resolved`.
    link: bool,
    resolved: Option<&'a RawValue>,
    dependencies: Needs<'a>,
    optional_dependencies: Needs<'a>,
    peer_dependencies: Needs<'a>,
    dev_dependencies: Needs<'a>,
    workspaces: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Nested<'a> {
    #[serde(borrow, default)]
    version: Name<'a>,
    #[serde(default)]
    requires: Needs<'a>,
    #[serde(default)]
    dependencies: Entries<'a, Nested<'a>>,
}

const MODULES: &str = "node_modules/";
const MAX_PATH: usize = 4096;
const FORMAT: &str = "package-lock.json";

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let (text, lock) = (builder.text, parse::<Lock>(builder)?);
    let packages = match (lock.lockfile_version, lock.packages, lock.dependencies) {
        (2 | 3, Some(packages), _) => packages.0,
        (1, _, Some(tree)) => flattened(json::parse(text, tree.get(), FORMAT)?),
        (1..=3, None, None) => vec![],
        (version, ..) => return Err(unknown_version(builder, version)),
    };
    if packages.iter().any(|(folder, _)| folder.len() > MAX_PATH) {
        return Err(Error::Limit(format!("a package's folder can have at most {MAX_PATH} bytes")));
    }
    let mut all = Packages::new(builder, &["normal", "optional", "peer", "dev"])?;
    // Copies of one version in several folders are one package.
    let mut installed = HashMap::<&str, Node>::default();
    for (folder, package) in packages.iter().filter(|(_, package)| !package.link) {
        let by_folder = folder
            .rsplit_once(MODULES)
            .or(folder.rsplit_once('/'))
            .map_or(&**folder, |parts| parts.1);
        let root = lock.name.as_deref().or(Some(".")).filter(|_| folder.is_empty());
        let (name, version) =
            (package.name.as_deref().or(root).unwrap_or(by_folder), &*package.version);
        let id = if folder.contains(MODULES) {
            format!("{name}@{version}")
        } else {
            format!("./{}", &**folder)
        };
        installed.insert(folder, all.add(&id, name, version)?);
    }
    let mut members = vec![];
    for (folder, package) in packages.iter().filter(|(_, package)| package.link) {
        let target: Name =
            json::parse(text, package.resolved.map_or("\"\"", RawValue::get), FORMAT)?;
        let node = *installed.get(&*target).ok_or_else(|| all.missing(&target))?;
        installed.insert(folder, node);
        members.extend((!target.starts_with("..") && !target.contains(MODULES)).then_some(node));
    }
    for (folder, package) in packages.iter().filter(|(_, package)| !package.link) {
        let from = installed[&**folder];
        let kinds = [
            ("optional", &package.optional_dependencies),
            ("normal", &package.dependencies),
            ("peer", &package.peer_dependencies),
            ("dev", &package.dev_dependencies),
        ];
        for (kind, name) in
            kinds.into_iter().flat_map(|(kind, needs)| needs.keys().map(move |name| (kind, name)))
        {
            // npm installs nothing for a package outside the project.
            let is_required =
                kind == "normal" && !folder.starts_with("..") && lock.lockfile_version > 1;
            match resolve(&installed, folder, name) {
                Some(to) => all.link([from, to], kind),
                None if is_required && package.optional_dependencies.get(name).is_none() => {
                    return Err(all.missing(name));
                }
                None => {}
            }
        }
        if folder.is_empty() && package.workspaces.is_some() {
            members.iter().for_each(|&member| all.link([from, member], "normal"));
        }
    }
    all.finish()
}

/// What Node finds for `name`, looking in `node_modules` of `folder` and of each folder above it.
fn resolve(installed: &HashMap<&str, Node>, mut folder: &str, name: &str) -> Option<Node> {
    let mut path = String::new();
    loop {
        path.clear();
        path.extend([folder, if folder.is_empty() { "" } else { "/" }, MODULES, name]);
        if let Some(&node) = installed.get(path.as_str()) {
            return Some(node);
        } else if folder.is_empty() || folder.ends_with("..") {
            return None;
        }
        folder = folder.rsplit_once('/').map_or("", |(above, _)| above);
    }
}

/// The tree of version 1, by folder. It does not record what the project itself needs.
fn flattened<'a>(tree: Entries<'a, Nested<'a>>) -> Vec<(Name<'a>, Package<'a>)> {
    let (mut packages, mut pending) = (vec![], vec![(String::new(), tree)]);
    while let Some((above, tree)) = pending.pop() {
        for (name, Nested { version, requires, dependencies }) in tree.0 {
            let folder = format!("{above}{MODULES}{}", &*name);
            pending.push((format!("{folder}/"), dependencies));
            // An alias has the version `npm:name@version`.
            let alias = version.strip_prefix("npm:").and_then(|real| real.rsplit_once('@'));
            let owned = |text: &str| Name(text.to_owned().into());
            let (name, version) =
                alias.map_or((None, owned(&version)), |(n, v)| (Some(owned(n)), owned(v)));
            packages.push((
                Name(folder.into()),
                Package { name, version, dependencies: requires, ..Package::default() },
            ));
        }
    }
    packages
}
