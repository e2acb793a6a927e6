//! The output of `depcruise --output-type json`.

use serde::Deserialize;

use super::{Builder, Name, Packages, parse};
use crate::Result;

#[derive(Deserialize)]
struct Cruise<'a> {
    #[serde(borrow)]
    modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
struct Module<'a> {
    #[serde(borrow)]
    source: Name<'a>,
    dependencies: Vec<Import<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Import<'a> {
    #[serde(borrow)]
    resolved: Name<'a>,
    #[serde(default)]
    dynamic: bool,
    #[serde(default)]
    dependency_types: Vec<Name<'a>>,
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let Cruise { modules } = parse(builder)?;
    let mut all = Packages::new(builder, &["normal", "dynamic", "type-only"])?;
    for Module { source, dependencies } in &modules {
        let from = all.add(source, source, "")?;
        for Import { resolved, dynamic, dependency_types } in dependencies {
            let is_type =
                dependency_types.iter().any(|kind| matches!(&**kind, "type-only" | "type-import"));
            let kind = if is_type {
                "type-only"
            } else if *dynamic {
                "dynamic"
            } else {
                "normal"
            };
            let to = all.add(resolved, resolved, "")?;
            all.link([from, to], kind);
        }
    }
    all.finish()
}
