//! Replays a trace as scenes: the graph of states, and the frontier beside it.

use std::hash::Hash;

use super::Algorithm;
use super::pseudocode::{ADD, FOUND, NO_PATH, SKIP, START, TAKE, describe};
use super::trace::{Event, Trace};
use crate::picture::{Edge, Explanation, Figure, Graph, Item, Layout, Mark, Scene, limits};
use crate::search::best_first::priority;
use crate::search::step::Arrival;
use crate::search::{Cost, Report};

/// So much of the frontier, or of the current path, is listed.
const LISTED: usize = 16;
/// Among more states than this, moves to known states would hide the search tree.
const MAX_STATES_WITH_EVERY_EDGE: usize = 24;

/// A cost, without the `.0` of a whole float.
fn amount(cost: impl Cost) -> String {
    let text = format!("{cost:?}");
    text.strip_suffix(".0").map_or(text.clone(), String::from)
}

/// A state in the frontier, and how it was reached.
#[derive(Clone, Copy)]
struct Waiting<C> {
    node: usize,
    depth: usize,
    cost: Option<C>,
}

struct Replay<C> {
    algorithm: Algorithm,
    labels: Vec<String>,
    /// Empty for a search without them.
    estimates: Vec<C>,
    /// Whether each state was reached from the goal's end.
    is_backward: Vec<bool>,
    graph: Graph,
    /// In the order in which the search will take them.
    frontier: Vec<Waiting<C>>,
    /// For IDA*, the states from the start to the one being expanded.
    path: Vec<usize>,
    current: Waiting<C>,
    /// For IDA*, the least total that this iteration has pruned.
    next_bound: Option<C>,
}

pub fn draw<S: Eq + Hash, M, C: Cost>(
    algorithm: Algorithm,
    trace: &Trace<S, C>,
    estimates: Vec<C>,
    report: &Report<S, M, C>,
    label: impl Fn(&S) -> String,
) -> Explanation {
    let (title, frontier_title, pseudocode) = describe(algorithm, trace.roots);
    let mut explanation = Explanation::new(title).with_pseudocode(&pseudocode);
    let legend = [
        (Mark::Active, "this step's state"),
        (Mark::Waiting, "in the frontier"),
        (Mark::Done, "expanded"),
        (Mark::Rejected, "pruned"),
        (Mark::Chosen, "the path found"),
    ];
    explanation.legend = legend.map(|(mark, meaning)| (mark, meaning.into())).into();
    let mut replay = Replay::new(algorithm, trace, estimates, &label);
    if trace.states.len() > replay.graph.nodes.len() {
        let drawn = replay.graph.nodes.len();
        explanation.notes.push(format!("Only the first {drawn} states are drawn."));
    }

    explanation.count("states expanded", 0).count("moves tried", 0);
    if algorithm != Algorithm::IdaStar {
        replay.start(trace.roots);
        let caption = format!("Start at {}.", replay.labels[..trace.roots].join(" and at "));
        explanation.line(START).step(|| (caption, replay.scene(frontier_title, 0)));
    }
    for &event in &trace.events {
        let (line, node, caption) = match event {
            Event::Iteration => (START, 0, replay.restart()),
            Event::Expand(node) => {
                explanation.count("states expanded", 1);
                (TAKE, node, replay.expand(node))
            }
            Event::Reach { node, arrival, cost } => {
                explanation.count("moves tried", 1);
                let (line, caption) = replay.reach(node, arrival, cost);
                (line, node, caption)
            }
        };
        explanation.line(line).step(|| (caption, replay.scene(frontier_title, node)));
    }
    explanation.steps_left_out += trace.events_left_out;

    let mut still = Scene::new();
    let (line, conclusion) = if let Some(path) = &report.path {
        let nodes =
            Vec::from_iter(path.states.iter().map(|state| trace.numbers.get(state).copied()));
        replay.choose(&nodes);
        let labels = Vec::from_iter(path.states.iter().map(&label));
        let items = labels.iter().map(|label| Item::new(label).mark(Mark::Chosen));
        still = still.with("Path", Figure::sequence(items.take(limits::ITEMS + 1)));
        explanation.add_answer([labels.join(" → ")]);
        let (moves, cost) = (path.moves.len(), amount(path.cost));
        (FOUND, format!("A path is found. Moves: {moves}. Cost: {cost}."))
    } else {
        explanation.add_answer(["no path"]);
        (NO_PATH, "Nothing is left to expand, so there is no path.".into())
    };
    let mut closing = Scene::new().backdrop("States", replay.graph);
    closing.panels.append(&mut still.panels);
    let expanded = report.statistics.expanded;
    explanation.set_count("states expanded", expanded).set_count("moves tried", trace.moves_tried);
    if explanation.steps_left_out == 0 {
        explanation.line(line).record(&conclusion, &closing);
    }
    explanation.summary = vec![conclusion, format!("States expanded: {expanded}.")];
    explanation.still = Some(closing);
    explanation
}

impl<C: Cost> Replay<C> {
    /// Lays out all that the trace will show, hidden: a row for each depth at which states appear.
    fn new<S>(
        algorithm: Algorithm,
        trace: &Trace<S, C>,
        estimates: Vec<C>,
        label: impl Fn(&S) -> String,
    ) -> Self {
        let drawn = trace.states.len().min(limits::GRAPH_NODES);
        let mut depths = vec![0; trace.roots];
        let mut is_backward = Vec::from_iter((0..trace.roots).map(|root| root == 1));
        let (mut edges, mut from) = (Vec::<Edge>::new(), 0);
        for &event in &trace.events {
            match event {
                Event::Iteration => {}
                Event::Expand(node) => from = node,
                Event::Reach { node, arrival, .. } => {
                    if node == depths.len() {
                        depths.push(depths[from] + 1);
                        is_backward.push(is_backward[from]);
                    }
                    let matters = arrival != Arrival::Known
                        || is_backward[from] != is_backward[node]
                        || drawn <= MAX_STATES_WITH_EVERY_EDGE;
                    let (tail, head) = if is_backward[from] { (node, from) } else { (from, node) };
                    if matters
                        && from.max(node) < drawn
                        && edges.len() < limits::GRAPH_EDGES
                        && !edges.iter().any(|edge| (edge.from, edge.to) == (tail, head))
                    {
                        edges.push(Edge::new(tail, head).mark(Mark::Hidden));
                    }
                }
            }
        }
        // Rows without a state are closed up when it is drawn.
        let row =
            |node: usize| if is_backward[node] { 2 * drawn - depths[node] } else { depths[node] };
        let mut graph = Graph::directed(Layout::Levels((0..drawn).map(row).collect()));
        let labels = Vec::from_iter(trace.states.iter().map(label));
        graph.nodes.extend(labels[..drawn].iter().map(|label| Item::new(label).mark(Mark::Hidden)));
        graph.edges = edges;
        let cost = (algorithm != Algorithm::BreadthFirst).then_some(C::ZERO);
        let (current, (frontier, path)) = (Waiting { node: 0, depth: 0, cost }, Default::default());
        let next_bound = estimates.first().copied();
        Self {
            algorithm,
            labels,
            estimates,
            is_backward,
            graph,
            frontier,
            path,
            current,
            next_bound,
        }
    }

    fn start(&mut self, roots: usize) {
        let cost = self.current.cost.map(|_| C::ZERO);
        (0..roots).for_each(|node| self.add(Waiting { node, depth: 0, cost }));
    }

    fn restart(&mut self) -> String {
        let reached = self.graph.nodes.iter_mut().filter(|node| node.mark != Mark::Hidden);
        reached.for_each(|node| (node.mark, node.note) = (Mark::Unvisited, String::new()));
        self.graph.edges.iter_mut().for_each(|edge| edge.mark = Mark::Hidden);
        self.path.clear();
        self.start(1);
        let bound = self.next_bound.take().map(amount).unwrap_or_default();
        format!("Start at {}, with the bound {bound}.", self.labels[0])
    }

    fn expand(&mut self, node: usize) -> String {
        if let Some(place) = self.frontier.iter().position(|waiting| waiting.node == node) {
            self.current = self.frontier.remove(place);
        }
        self.path.truncate(self.current.depth);
        self.path.push(node);
        self.mark(self.current, Mark::Done);
        let way = if self.is_backward[node] { " backwards" } else { "" };
        format!("Expand {}{way}, at {}.", self.labels[node], self.worth(self.current))
    }

    /// The line of the pseudocode, and the caption.
    fn reach(&mut self, node: usize, mut arrival: Arrival, cost: Option<C>) -> (usize, String) {
        let (from, is_ida_star) = (self.current.node, self.algorithm == Algorithm::IdaStar);
        let reached = Waiting { node, depth: self.current.depth + 1, cost };
        if is_ida_star && arrival == Arrival::New && self.path.contains(&node) {
            arrival = Arrival::Known;
        }
        let ends = if self.is_backward[from] { (node, from) } else { (from, node) };
        for edge in &mut self.graph.edges {
            if (edge.from, edge.to) == ends
                && (arrival != Arrival::Known || edge.mark == Mark::Hidden)
            {
                edge.mark = if arrival == Arrival::Known { Mark::Unvisited } else { Mark::Plain };
            } else if arrival == Arrival::Cheaper && edge.to == node && edge.mark == Mark::Plain {
                edge.mark = Mark::Unvisited;
            }
        }
        let (line, verdict) = match arrival {
            Arrival::Known if self.is_backward[from] != self.is_backward[node] => {
                (FOUND, "the other end has seen it, so the two meet")
            }
            Arrival::Known if is_ida_star => (SKIP, "it is on the path, so skip it"),
            Arrival::Known if cost.is_none() => (SKIP, "it was seen before, so skip it"),
            Arrival::Known => (SKIP, "it is known at no more cost, so skip it"),
            Arrival::Pruned => {
                self.mark(reached, Mark::Rejected);
                let total = cost.and_then(|cost| cost.plus(self.estimates[node]));
                self.next_bound = self.next_bound.into_iter().chain(total).min_by_key(|c| c.key());
                (
                    SKIP,
                    if total.is_some() { "that is past the bound" } else { "it leads to no goal" },
                )
            }
            Arrival::New => {
                self.add(reached);
                (ADD, "it joins the frontier")
            }
            Arrival::Cheaper => {
                self.frontier.retain(|waiting| waiting.node != node);
                self.add(reached);
                (ADD, "that is cheaper than before")
            }
        };
        let (from, to, worth) = (&self.labels[from], &self.labels[node], self.worth(reached));
        (line, format!("From {from}, reach {to} at {worth}: {verdict}."))
    }

    fn add(&mut self, new: Waiting<C>) {
        let key = |waiting: &Waiting<C>| {
            let cost = waiting.cost?;
            self.estimates.get(waiting.node).map_or(Ok(cost.key()), |&h| priority(cost, h)).ok()
        };
        let place = match self.algorithm {
            Algorithm::BreadthFirst => self.frontier.len(),
            Algorithm::IdaStar => 0,
            _ => self.frontier.partition_point(|waiting| key(waiting) < key(&new)),
        };
        self.frontier.insert(place, new);
        self.mark(new, Mark::Waiting);
    }

    fn mark(&mut self, reached: Waiting<C>, mark: Mark) {
        let note = self.note(reached);
        if let Some(node) = self.graph.nodes.get_mut(reached.node) {
            (node.mark, node.note) = (mark, note);
        }
    }

    /// Its depth, its cost, or its cost and estimate.
    fn note(&self, Waiting { node, depth, cost }: Waiting<C>) -> String {
        match (cost, self.estimates.get(node)) {
            (None, _) => depth.to_string(),
            (Some(cost), None) => amount(cost),
            (Some(cost), Some(&estimate)) => format!("{}+{}", amount(cost), amount(estimate)),
        }
    }

    fn worth(&self, reached: Waiting<C>) -> String {
        let measure = match reached.cost {
            None => "depth",
            Some(_) if self.estimates.is_empty() => "cost",
            Some(_) => "cost + estimate",
        };
        format!("{measure} {}", self.note(reached))
    }

    /// Marks the path through `nodes`, of which those past the trace have no number.
    fn choose(&mut self, nodes: &[Option<usize>]) {
        for (at, &node) in nodes.iter().enumerate() {
            let Some(item) = node.and_then(|node| self.graph.nodes.get_mut(node)) else { continue };
            item.mark = Mark::Chosen;
            let ends = (node, nodes.get(at + 1).copied().flatten());
            let edges = self.graph.edges.iter_mut();
            edges
                .filter(|edge| (Some(edge.from), Some(edge.to)) == ends)
                .for_each(|edge| edge.mark = Mark::Chosen);
        }
    }

    fn scene(&self, frontier_title: &str, active: usize) -> Scene {
        let mut graph = self.graph.clone();
        graph.nodes.get_mut(active).into_iter().for_each(|node| node.mark = Mark::Active);
        let item = |node: usize| {
            Item::new(&self.labels[node]).mark(if node == active {
                Mark::Active
            } else {
                Mark::Plain
            })
        };
        let listed =
            self.frontier.iter().take(LISTED).map(|&next| item(next.node).note(self.note(next)));
        let more = self.frontier.len().saturating_sub(LISTED);
        let frontier = listed.chain((more > 0).then(|| Item::new(format!("{more} more"))));
        let scene =
            Scene::new().backdrop("States", graph).with(frontier_title, Figure::sequence(frontier));
        if self.algorithm != Algorithm::IdaStar {
            return scene;
        }
        let last = &self.path[self.path.len().saturating_sub(LISTED)..];
        scene.with("Path", Figure::sequence(last.iter().map(|&node| item(node))))
    }
}
