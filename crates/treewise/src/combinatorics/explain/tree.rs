//! The recursion tree of a listing.

use super::{Levels, Subject};
use crate::combinatorics::space::brief;
use crate::combinatorics::{Family, Space, SubsetOrder};
use crate::picture::{Explanation, Figure, Graph, Item, Mark, Scene};
use crate::{Control, Result, UBig};

const MOST_ARRANGEMENTS: usize = 32;
/// Of a larger space, fewer are drawn, because their labels are longer.
const FIRST_ARRANGEMENTS: usize = 12;
const MOST_LEVELS: usize = 8;
const LABEL_ITEMS: usize = 5;

pub fn explain(subject: &Subject, part: &Space, control: &Control) -> Result<Explanation> {
    let mut explanation = Explanation::new(format!("The {}", subject.description()));
    explanation.legend = vec![
        (Mark::Active, "listed now".into()),
        (Mark::Waiting, "call under way".into()),
        (Mark::Chosen, "listed".into()),
    ];
    let (paths, trunk) = first_paths(subject, part, control)?;
    let rank = |index: usize| part.rank_in_whole(&index.into()).into_owned();
    let mut tree = Tree::new(subject, &paths, trunk);
    let mut before: &[u32] = &[];
    for (index, path) in paths.iter().enumerate() {
        let is_short = rank(index) < UBig::from(100_000u32);
        let mut graph =
            tree.list(index, if is_short { format!("#{}", rank(index)) } else { "".into() });
        let route = &tree.routes[index];
        for (depth, &node) in route.iter().enumerate() {
            graph.nodes[node].mark =
                if depth + 1 == route.len() { Mark::Active } else { Mark::Waiting };
        }
        for edge in graph.edges.iter_mut().filter(|edge| route.contains(&edge.to)) {
            edge.mark = Mark::Active;
        }
        explanation.step(|| {
            let listed = subject.label(&subject.taken(path), 24);
            let moves = moves(subject, before, path);
            let caption = format!("{moves}Rank {} is {listed}.", brief(&rank(index)));
            (caption, with_bits(Scene::new().backdrop("", graph), subject, before, path))
        });
        before = path;
    }
    if !paths.is_empty() {
        explanation.still = Some(Scene::new().with("", tree.graph));
    }
    explanation.summary = vec![
        method(subject).into(),
        format!("The size of the space is {}; ranks start at #0.", subject.size()),
    ];
    if UBig::from(paths.len()) < *part.size() {
        let (drawn, asked) = (paths.len(), brief(part.size()));
        explanation.notes.push(format!("Only the first {drawn} of {asked} are drawn."));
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
    let fits = *part.size() <= MOST_ARRANGEMENTS.into();
    let wanted = if fits { MOST_ARRANGEMENTS } else { FIRST_ARRANGEMENTS };
    let mut paths: Vec<Vec<u32>> = Vec::new();
    let (mut shared, mut deepest) = (usize::MAX, 0);
    for arrangement in part.iter_within(control)?.take(wanted) {
        let path = subject.path(&arrangement);
        let shares = shared.min(common_length(paths.first().unwrap_or(&path), &path));
        if deepest.max(path.len()) - shares > MOST_LEVELS {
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

    /// Shows the way to arrangement `index`, and returns the tree so far.
    fn list(&mut self, index: usize, note: String) -> Graph {
        let route = &self.routes[index];
        for &node in route {
            if self.graph.nodes[node].mark == Mark::Hidden {
                self.graph.nodes[node].mark = Mark::Plain;
            }
        }
        for edge in self.graph.edges.iter_mut().filter(|edge| route.contains(&edge.to)) {
            edge.mark = Mark::Plain;
        }
        let listed = &mut self.graph.nodes[route[route.len() - 1]];
        (listed.mark, listed.note) = (Mark::Chosen, note);
        self.graph.clone()
    }
}

/// How the recursion gets from one path to the next, as a sentence with a space after it.
fn moves(subject: &Subject, before: &[u32], path: &[u32]) -> String {
    let shared = common_length(before, path);
    let mut moves = match before.len() - shared {
        0 => vec![],
        1 => vec!["go back one level".into()],
        levels => vec![format!("go back {levels} levels")],
    };
    match path.len() - shared {
        0..=MOST_LEVELS => {
            moves.extend((shared..path.len()).map(|at| subject.decision(at, path[at])))
        }
        many => moves.push(format!("make {many} decisions")),
    }
    let sentence = moves.join(", ");
    match sentence.split_at_checked(1) {
        Some((first, rest)) => format!("{}{rest}. ", first.to_uppercase()),
        None => sentence,
    }
}

/// Adds the bit vector of a subset, where the method keeps one, with the bits that changed marked.
fn with_bits(scene: Scene, subject: &Subject, before: &[u32], path: &[u32]) -> Scene {
    if subject.levels == Levels::Places || !(1..=2 * MOST_LEVELS).contains(&path.len()) {
        return scene;
    }
    let bits = path.iter().enumerate().map(|(level, copies)| {
        let changed = before.get(level).is_some_and(|old| old != copies);
        Item::new(copies).mark(if changed { Mark::Active } else { Mark::Plain })
    });
    let items = Vec::from_iter((0..path.len()).map(|level| subject.name(subject.item_at(level))));
    scene.below(format!("Taken of {}", items.join(", ")), Figure::sequence(bits))
}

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
