//! The first tasks of a search: its forced options, and the subtrees of its shard.

use std::sync::Arc;

use super::Obstacle;
use super::engine::{Node, Sparse, View};
use super::schedule::Task;
use crate::Control;
use crate::control::Stop;
use crate::shard::Shard;

/// The version of the rule that deals subtrees to shards. It changes with the tree or the dealing.
pub const SPLIT: u32 = 1;
/// The tree is opened level by level until each shard can be dealt this many subtrees,
const SUBTREES_A_SHARD: u64 = 256;
/// or their paths hold this many options,
const MAX_PATH_OPTIONS: usize = 1 << 24;
/// or this many levels are open.
const MAX_LEVELS: usize = 64;

/// Takes `sparse` to the root, where just the `forced` options are chosen.
pub fn root(view: View<'_>, sparse: &mut Sparse, forced: &[u32]) -> Result<Node, Obstacle> {
    sparse.undo_to(view, 0);
    for (place, &option) in forced.iter().enumerate() {
        if !sparse.is_live(option) {
            let clash = |&other: &u32| Some((other, view.matrix.clash(other, option)?));
            let (other, item) = forced[..place].iter().find_map(clash).expect("one removed it");
            let options = [other as usize, option as usize];
            return Err(Obstacle::Clash { options, item: item as usize });
        }
        sparse.push(view, option);
    }
    let Some(blocked) = sparse.uncoverable() else { return Ok(sparse.node(view)) };
    let uncovered = view.matrix.primary_items().find(|&item| view.index.column(item).is_empty());
    Err(match uncovered {
        Some(item) => Obstacle::Uncovered { item: item as usize },
        None => Obstacle::Blocked { item: blocked as usize },
    })
}

/// The tasks of `shard`, from left to right, below the `root` that `sparse` is at.
pub fn tasks(
    view: View<'_>,
    sparse: &mut Sparse,
    root: Node,
    shard: Shard,
    control: &Control,
) -> Result<Vec<Task>, Stop> {
    let mut tasks = Vec::from_iter(task_at(view, sparse, root));
    if shard.count() > 1 {
        let wanted = shard.count().saturating_mul(SUBTREES_A_SHARD);
        for _ in 0..MAX_LEVELS {
            tasks = open_level(view, sparse, tasks, wanted, control)?;
        }
        let mut subtrees = 0..;
        let mut is_dealt = || subtrees.next().is_some_and(|subtree| shard.is_dealt(subtree));
        tasks.retain_mut(|task| {
            if task.options.is_empty() {
                return is_dealt();
            }
            task.options.retain(|_| is_dealt());
            !task.options.is_empty()
        });
    }
    let total = tasks.iter().map(subtrees).sum::<u64>() as f64;
    tasks.iter_mut().for_each(|task| task.share = subtrees(task) as f64 / total);
    Ok(tasks)
}

fn subtrees(task: &Task) -> u64 {
    task.options.len().max(1) as u64
}

/// All that is below `node`, where `sparse` is.
fn task_at(view: View<'_>, sparse: &Sparse, node: Node) -> Option<Task> {
    let options = match node {
        Node::DeadEnd(_) => return None,
        Node::Solution => Vec::new(),
        Node::Branch(item) => sparse.options_of(view, item),
    };
    let path: Arc<[u32]> = sparse.chosen().into();
    Some(Task { depth: path.len(), path, options, share: 0.0 })
}

/// Replaces each subtree by those at its first branch, until there are as many as `wanted`.
fn open_level(
    view: View<'_>,
    sparse: &mut Sparse,
    tasks: Vec<Task>,
    wanted: u64,
    control: &Control,
) -> Result<Vec<Task>, Stop> {
    let mut count: u64 = tasks.iter().map(subtrees).sum();
    let mut held: usize = tasks.iter().map(|task| task.depth + task.options.len()).sum();
    let mut opened = Vec::new();
    for mut task in tasks {
        let mut tried = 0;
        while tried < task.options.len() && count < wanted && held < MAX_PATH_OPTIONS {
            control.check()?;
            sparse.go_to(view, &task.path, 0);
            let mut node = sparse.step(view, task.options[tried]);
            // Past the items with one option, whose order is no part of the rule.
            while let Node::Branch(item) = node
                && let [only] = sparse.options_of(view, item)[..]
            {
                node = sparse.step(view, only);
            }
            let child = task_at(view, sparse, node);
            count = count + child.as_ref().map_or(0, subtrees) - 1;
            held += child.as_ref().map_or(0, |child| child.depth + child.options.len());
            opened.extend(child);
            tried += 1;
        }
        if tried == 0 || tried < task.options.len() {
            task.options.drain(..tried);
            opened.push(task);
        }
    }
    Ok(opened)
}
