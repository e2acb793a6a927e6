//! Finding nodes by name, by glob, and by the package that they lie under.

use glob::Pattern;

use super::Names;
use crate::graph::Node;
use crate::text::quoted;
use crate::{Error, InputKind, Result};

/// How many near names an error suggests.
const SUGGESTED: usize = 3;
/// Edit distance takes quadratic time, so longer names go without it.
const MAX_COMPARED_BYTES: usize = 200;

/// How closely a pattern covers a name: the length of the prefix that it matched, and whether it
/// did so literally. Greater is closer.
pub(in crate::graph) type Specificity = (usize, bool);

/// The packages that `name` lies under, outermost first, and then the name itself.
///
/// Parts end at `/` or `::`. A dot ends one only in a name that is no path, and a lone colon only
/// in a Bazel label. The parts `.` and `..`, and empty ones, do not count.
pub(in crate::graph) fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, is_path) = (name.as_bytes(), name.contains('/'));
    let (is_label, mut start) = (is_path && (name.starts_with("//") || name.starts_with('@')), 0);
    let ends_part = move |&at: &usize| {
        let width = match bytes[at] {
            _ if at < start => return false,
            b':' if bytes.get(at + 1) == Some(&b':') => 2,
            b':' if is_label => 1,
            b'.' if !is_path => 1,
            b'/' => 1,
            _ => return false,
        };
        !matches!(&name[std::mem::replace(&mut start, at + width)..at], "" | "." | "..")
    };
    (0..bytes.len()).filter(ends_part).map(|at| &name[..at]).chain([name])
}

/// The glob that `pattern` spells, if it is one. Its `*` crosses separators.
fn glob(pattern: &str) -> Option<Pattern> {
    if !pattern.contains(['*', '?', '[']) {
        return None;
    }
    // The crate takes `**` only between slashes, but `app.**` is usual too.
    Pattern::new(pattern).or_else(|_| Pattern::new(&pattern.replace("**", "*"))).ok()
}

impl Names {
    /// The node called `name`. O(all names).
    ///
    /// # Errors
    /// If there is none. The message suggests near names.
    pub fn find(&self, name: &str) -> Result<Node> {
        self.position(name).ok_or_else(|| not_found(name, self.iter()))
    }

    fn position(&self, name: &str) -> Option<Node> {
        self.iter().position(|other| other == name).map(|node| node as Node)
    }

    /// For each pattern in turn, the node of that name or else those that match it as a glob, with
    /// `*`, `?` and `[a-z]`. No node comes twice. O(patterns × all names).
    ///
    /// # Errors
    /// If a pattern matches nothing. The message suggests near names.
    pub fn select(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<Node>> {
        let (mut nodes, mut taken) = (Vec::new(), vec![false; self.ends.len()]);
        for pattern in patterns.iter().map(AsRef::as_ref) {
            let mut found = Vec::from_iter(self.position(pattern));
            if let Some(glob) = glob(pattern).filter(|_| found.is_empty()) {
                found
                    .extend((0..self.ends.len() as Node).filter(|&node| glob.matches(&self[node])));
            }
            if found.is_empty() {
                let member = self.iter().find(|name| prefixes(name).any(|outer| outer == pattern));
                let all = member.map(|name| format!("{}*", &name[..=pattern.len()]));
                return Err(not_found(pattern, all.as_deref().into_iter().chain(self.iter())));
            }
            found.retain(|&node| !std::mem::replace(&mut taken[node as usize], true));
            nodes.extend(found);
        }
        Ok(nodes)
    }

    /// The nodes that are called `pattern` or lie under it; failing that, the same for a glob.
    pub(in crate::graph) fn covered(&self, pattern: &str) -> Vec<(Node, Specificity)> {
        let package = pattern.strip_suffix('/').unwrap_or(pattern);
        let is_under = |name: &str| {
            name.starts_with(package) && prefixes(name).any(|outer| outer.len() == package.len())
        };
        let literal = (0..).zip(self.iter()).filter(|&(_, name)| is_under(name));
        let mut found = Vec::from_iter(literal.map(|(node, _)| (node, (package.len(), true))));
        if let Some(glob) = glob(package).filter(|_| found.is_empty()) {
            found.extend((0..).zip(self.iter()).filter_map(|(node, name)| {
                Some((node, (prefixes(name).find(|outer| glob.matches(outer))?.len(), false)))
            }));
        }
        found
    }

    /// As [`Names::covered`], but fails if there are none.
    pub(in crate::graph) fn cover(&self, pattern: &str) -> Result<Vec<(Node, Specificity)>> {
        let found = self.covered(pattern);
        if found.is_empty() {
            let short = self.iter().filter(|name| name.len() <= MAX_COMPARED_BYTES);
            return Err(not_found(pattern, short.flat_map(prefixes)));
        }
        Ok(found)
    }
}

/// Suggests the `candidates` that are a slip of the hand away, and then those that hold `pattern`.
fn not_found<'a>(pattern: &str, candidates: impl Iterator<Item = &'a str>) -> Error {
    let wanted = pattern.to_lowercase().replace('*', "");
    let slips = if wanted.len() > MAX_COMPARED_BYTES { 0 } else { (wanted.len() / 3).min(3) };
    let mut near: Vec<(usize, &str)> = Vec::new();
    for candidate in candidates {
        let other = candidate.to_lowercase();
        let close = slips > 0 && other.len().abs_diff(wanted.len()) <= slips;
        let distance = close.then(|| strsim::osa_distance(&other, &wanted)).filter(|&d| d <= slips);
        let distance = distance.or_else(|| other.contains(&wanted).then_some(slips + 1));
        if let Some(distance) = distance.filter(|&distance| !near.contains(&(distance, candidate)))
        {
            near.insert(
                near.partition_point(|&(known, _)| known <= distance),
                (distance, candidate),
            );
            near.truncate(SUGGESTED);
        }
    }
    let cause = match glob(pattern) {
        Some(_) => format!("no node matches {}", quoted(pattern)),
        None => format!("there is no node called {}", quoted(pattern)),
    };
    let near = Vec::from_iter(near.iter().map(|(_, name)| format!("{name:?}")));
    let hint = if near.is_empty() {
        String::new()
    } else {
        format!("; did you mean {}?", near.join(" or "))
    };
    InputKind::NotFound.because(cause + &hint)
}
