//! Tools whose DOT does not have one node for each thing.

const SCOPES: [&str; 5] = ["compile", "provided", "runtime", "test", "system"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    #[default]
    Plain,
    /// `bazel query --output=graph` merges targets that have the same edges into one node.
    Bazel,
    /// `mvn dependency:tree` writes a graph for each module, and a scope after what it needs.
    MavenModules,
    /// igraph numbers its nodes, and has their names in the attribute `name`.
    Igraph,
}

impl Dialect {
    pub fn of(text: &str) -> Self {
        let start = text.trim_start();
        let title = start.strip_prefix("digraph \"").and_then(|rest| rest.split_once('"'));
        match title {
            Some((name, rest)) if name.matches(':').count() == 3 && rest.contains("digraph \"") => {
                Self::MavenModules
            }
            _ if start.starts_with("digraph mygraph {") && start.contains("\\n") => Self::Bazel,
            _ if start.starts_with("/* Created by igraph") => Self::Igraph,
            _ => Self::Plain,
        }
    }
}

/// The targets in the ID of a node.
pub(super) fn bazel_targets(id: &str) -> Result<impl Iterator<Item = &str>, &'static str> {
    let is_merged = id.starts_with("//") || id.starts_with('@');
    if is_merged && id.contains("\\n...and ") {
        return Err("Bazel cut this list of targets short; run it with --nograph:factored");
    }
    Ok(id.splitn(if is_merged { usize::MAX } else { 1 }, "\\n"))
}

/// `group:artifact:jar:1.0` for `group:artifact:jar:1.0:compile`.
pub(super) fn without_scope(id: &str) -> &str {
    let bare = id.strip_suffix(" (optional)").unwrap_or(id);
    bare.rsplit_once(':').filter(|(_, scope)| SCOPES.contains(scope)).map_or(id, |(name, _)| name)
}
