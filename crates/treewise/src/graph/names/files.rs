//! The nodes that a list of changed files stands for.

use foldhash::HashMap;

use super::Names;
use crate::graph::Node;
use crate::text::quoted;
use crate::{InputKind, Result};

/// The answer of [`Names::of_files`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileNodes {
    /// The nodes, each once, in the order of the files.
    pub nodes: Vec<Node>,
    /// The files that are no node, such as documents.
    pub unknown: Vec<String>,
    /// The leading folders, such as `src/`, that some files matched only without.
    pub roots: Vec<String>,
}

impl Names {
    /// The nodes for the files in `list`, which is what `git diff --name-only` prints, with or
    /// without `-z`.
    ///
    /// A file is the node of that name or path, or the Python module that it holds. Failing that,
    /// it is tried without its first folder, and so on, as graphs are often made below the root
    /// of a repository. O(all names + list).
    ///
    /// # Errors
    /// If there are files, but none is a node.
    pub fn of_files(&self, list: &str) -> Result<FileNodes> {
        let mut by_path: HashMap<&str, Vec<Node>> = HashMap::default();
        for (node, name) in (0..).zip(self.iter()) {
            // Where a path starts outside the working folder, a file can be any end of it.
            let starts_outside = name.starts_with('/') || name.starts_with("../");
            let path = name.strip_prefix("./").unwrap_or(name);
            for end in suffixes(path).take(if starts_outside { MAX_FOLDERS } else { 1 }) {
                by_path.entry(end).or_default().push(node);
            }
        }
        let (mut found, mut taken) = (FileNodes::default(), vec![false; self.ends.len()]);
        for file in list.split(['\n', '\r', '\0']).filter(|line| !line.trim().is_empty()) {
            let file = unquoted(file.trim());
            let matched = suffixes(&file).take(MAX_FOLDERS).find_map(|end| {
                let nodes = by_path.get(end).or_else(|| by_path.get(&*python_module(end)?))?;
                Some((&file[..file.len() - end.len()], nodes))
            });
            let Some((root, nodes)) = matched else {
                found.unknown.push(file);
                continue;
            };
            found.nodes.extend(
                nodes.iter().filter(|&&node| !std::mem::replace(&mut taken[node as usize], true)),
            );
            found.roots.extend(Some(root.to_owned()).filter(|root| !matches!(&**root, "" | "./")));
        }
        found.roots.sort_unstable();
        found.roots.dedup();
        match (&found.nodes[..], found.unknown.first()) {
            ([], Some(file)) => {
                let like = self
                    .iter()
                    .next()
                    .map(|name| format!("; nodes have names like {}", quoted(name)));
                let (file, like) = (quoted(file), like.unwrap_or_default());
                Err(InputKind::NotFound
                    .because(format!("no listed file, such as {file}, is a node{like}")))
            }
            _ => Ok(found),
        }
    }
}

/// How many leading folders can be left out, which keeps the time linear.
const MAX_FOLDERS: usize = 32;

/// `a/b/c`, `b/c` and `c`.
fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// `a.b` for `a/b.py` and `a/b/__init__.py`.
fn python_module(path: &str) -> Option<String> {
    let stem = [".py", ".pyi", ".pyx"].iter().find_map(|ending| path.strip_suffix(ending))?;
    Some(stem.strip_suffix("/__init__").unwrap_or(stem).replace('/', "."))
}

/// Undoes the C-style quotes that Git puts around a path with unusual characters.
fn unquoted(line: &str) -> String {
    let Some(inside) = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return line.to_owned();
    };
    let (mut bytes, mut path) = (inside.bytes(), Vec::new());
    while let Some(byte) = bytes.next() {
        path.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(high @ b'0'..=b'3') => {
                bytes.by_ref().take(2).fold(high & 7, |value, digit| value * 8 + (digit & 7))
            }
            Some(letter) => b"abtnvfr"
                .iter()
                .position(|&known| known == letter)
                .map_or(letter, |place| 7 + place as u8),
        });
    }
    String::from_utf8_lossy(&path).into_owned()
}
