//! The recursion tree of a listing.

use super::walk::Walk;
use super::{Levels, Subject};
use crate::combinatorics::space::brief;
use crate::combinatorics::{Family, Space, SubsetOrder};
use crate::picture::{Explanation, Graph, Item, Mark, Scene, limits};
use crate::{Control, Result, UBig};

/// Of a space that is not drawn whole, the closing picture has this many arrangements.
const FIRST_ARRANGEMENTS: usize = 12;
/// With more decisions than this, only those first arrangements get steps.
const LONG_PATH: usize = 64;
const MOST_LEVELS: usize = 9;
const LABEL_ITEMS: usize = 6;

pub fn explain(subject: &Subject, part: &Space, control: &Control) -> Result<Explanation> {
    let title = format!("The {}", subject.description());
    let mut explanation = Explanation::new(title).with_pseudocode(&pseudocode(subject));
    explanation.legend = vec![
        (Mark::Active, "now".into()),
        (Mark::Waiting, "call under way".into()),
        (Mark::Chosen, "listed".into()),
        (Mark::Unvisited, "not decided".into()),
    ];
    let (paths, trunk) = first_paths(subject, part, control)?;
    let is_whole = UBig::from(paths.len()) == *part.size();
    let Tree { graph, routes } = Tree::new(subject, &paths, trunk);
    let mut walk = Walk::new(subject, graph, &paths, trunk, &mut explanation);
    for (index, (path, route)) in paths.iter().zip(&routes).enumerate() {
        control.check()?;
        walk.go_to(path, route);
        walk.list(path, &part.rank_in_whole(&index.into()));
    }
    if is_whole && !paths.is_empty() {
        walk.go_to(&paths[0], &[0]);
    }
    let mut tree = walk.finish();
    if let (false, Some(route)) = (is_whole, routes.get(FIRST_ARRANGEMENTS - 1)) {
        tree.nodes.truncate(route[route.len() - 1] + 1);
        tree.edges.truncate(route[route.len() - 1]);
    }
    explanation.still = (!paths.is_empty()).then(|| Scene::new().with("", tree));
    let arrangements = part.iter_within(control)?.take_while(|_| control.check().is_ok());
    explanation.add_answer(arrangements.map(|items| subject.whole_label(&items)));
    control.check()?;
    explanation.summary = vec![
        method(subject).into(),
        format!("The size of the space is {}; ranks start at #0.", subject.size()),
    ];
    if !is_whole {
        let (drawn, asked) = (paths.len(), brief(part.size()));
        let note = format!("Only the first {drawn} of {asked} have steps, and count in the cost.");
        explanation.notes.insert(0, note);
    }
    if trunk > 0 {
        explanation.notes.push(format!("The root stands for the first {trunk} decisions."));
    }
    Ok(explanation)
}

/// The paths of the first arrangements, and how many leading decisions of them all to leave undrawn.
fn first_paths(
    subject: &Subject,
    part: &Space,
    control: &Control,
) -> Result<(Vec<Vec<u32>>, usize)> {
    let mut paths: Vec<Vec<u32>> = Vec::new();
    let (mut shared, mut deepest, mut nodes) = (usize::MAX, 0, 1);
    for arrangement in part.iter_within(control)? {
        let path = subject.path(&arrangement);
        let shares = shared.min(common_length(paths.first().unwrap_or(&path), &path));
        let fresh = path.len() - paths.last().map_or(0, |last| common_length(last, &path));
        nodes += fresh.min(MOST_LEVELS);
        if deepest.max(path.len()) - shares > MOST_LEVELS
            || nodes > limits::TREE_NODES
            || deepest > LONG_PATH && paths.len() == FIRST_ARRANGEMENTS
        {
            break;
        }
        (shared, deepest) = (shares, deepest.max(path.len()));
        paths.push(path);
    }
    Ok((paths, if deepest > MOST_LEVELS { shared } else { 0 }))
}

fn common_length(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

struct Tree {
    /// Every node, hidden until it is reached.
    graph: Graph,
    /// The nodes from the root to each arrangement.
    routes: Vec<Vec<usize>>,
}

impl Tree {
    fn new(subject: &Subject, paths: &[Vec<u32>], trunk: usize) -> Self {
        let node = |path: &[u32]| {
            Item::new(subject.label(&subject.taken(path), LABEL_ITEMS)).mark(Mark::Hidden)
        };
        let mut graph = Graph::forest();
        let mut before = paths.first().map_or(&[][..], |first| &first[..trunk]);
        let mut route = vec![graph.add_node(node(before))];
        let mut routes = Vec::new();
        for path in paths {
            let shared = common_length(before, path);
            route.truncate(shared - trunk + 1);
            for level in shared..path.len() {
                let counts = subject.levels != Levels::Places || level < subject.lead;
                let copies = counts.then(|| path[level].to_string());
                let parent = route[level - trunk];
                route.push(graph.add_child(
                    parent,
                    copies.unwrap_or_default(),
                    node(&path[..=level]),
                ));
            }
            routes.push(route.clone());
            before = path;
        }
        let deepest = paths.iter().map(Vec::len).max().unwrap_or(0);
        let levels = (trunk..deepest).map(|level| subject.level_name(level));
        graph.row_names = [String::new()].into_iter().chain(levels).collect();
        Self { graph, routes }
    }
}

fn pseudocode(subject: &Subject) -> [&'static str; 5] {
    let (list, choices) = match subject.space.family() {
        Family::Subsets(SubsetOrder::Lexicographic) => {
            ("  list the subset so far", "  for each later item:")
        }
        Family::Subsets(SubsetOrder::BitVector) => {
            (COMPLETE, "  for take, then leave the next item:")
        }
        Family::Subsets(SubsetOrder::Binary) => (COMPLETE, "  for leave, then take the next item:"),
        Family::Subsets(SubsetOrder::Gray) => (COMPLETE, "  for the item as it was, then changed:"),
        Family::Combinations(_) => (COMPLETE, "  for each later item:"),
        Family::Permutations(_) => (COMPLETE, "  for each unused item:"),
        _ => (COMPLETE, "  for each choice that is open:"),
    };
    ["extend():", list, choices, "    make that choice, and extend()", "    undo it"]
}

const COMPLETE: &str = "  if all is decided: list it";

fn method(subject: &Subject) -> &'static str {
    match subject.space.family() {
        Family::Subsets(SubsetOrder::Lexicographic) => {
            "Incremental method: list the subset so far, then extend it by each later item in turn."
        }
        Family::Subsets(SubsetOrder::BitVector) => {
            "Bit-vector method: decide on each item in turn, taking it before leaving it."
        }
        Family::Subsets(SubsetOrder::Binary) => {
            "Binary method: count upwards; the digits on the way to a subset spell its rank."
        }
        Family::Subsets(SubsetOrder::Gray) => {
            "Gray code: each subtree mirrors its neighbour, so one item changes at each step."
        }
        Family::Combinations(_) => {
            "Fill each place with each later item in turn, while enough items remain for the rest."
        }
        Family::Subsets(SubsetOrder::Size) | Family::SubsetsOfSizes { .. } => {
            "Take each size in turn, and list the combinations of that size."
        }
        Family::CombinationsWithReplacement(_) => {
            "Fill each place with the item before it again, and then with each later item in turn."
        }
        Family::Product(_) => {
            "Fill each place with each item of its axis in turn, as an odometer does."
        }
        Family::Permutations(_) => "Fill each place with each unused item in turn.",
    }
}
