//! Mixed, rural and open walks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use treewise::graph::euler::Obstacle;
use treewise::graph::postman::{self, End, Network, Options, Postman, Walk, Way};
use treewise::graph::{Edge, Graph, Node, Units};
use treewise::{Control, Random};

use crate::{FAR, distances, random_ends, units_of, with_weights};

#[derive(Debug)]
struct Case {
    graph: Graph,
    ways: Vec<Way>,
    required: Vec<bool>,
    options: Options,
}

impl Case {
    /// Of ten edges, about `one_way` and `optional` are so.
    fn new(graph: Graph, one_way: usize, optional: usize, random: &mut Random) -> Self {
        let mut way = |_| match random.below(10) < one_way {
            true => [Way::Forward, Way::Backward][random.below(2)],
            false => Way::Both,
        };
        let ways = graph.ends().iter().map(&mut way).collect();
        let required = graph.ends().iter().map(|_| random.below(10) >= optional).collect();
        Self { graph, ways, required, options: Options::default() }
    }

    /// A grid with a fifth of its streets missing. Only what can be reached is covered.
    fn town(side: Node, one_way: usize, optional: usize, random: &mut Random) -> Self {
        let across = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
        let ends = across.chain((side..side * side).map(|node| [node - side, node]));
        let ends = ends.filter(|_| random.below(5) > 0).collect();
        let graph = with_weights(Graph::directed((side * side) as usize, ends).unwrap(), 3, random);
        let options = Options { reachable: true, ..Options::default() };
        Self { options, ..Self::new(graph, one_way, optional, random) }
    }

    /// Each direction in which an edge can be taken.
    fn arcs(&self) -> impl Iterator<Item = (Edge, [Node; 2])> {
        (0..).zip(self.graph.ends()).zip(&self.ways).flat_map(|((edge, &[from, to]), way)| {
            let forward = matches!(way, Way::Forward | Way::Both).then_some((edge, [from, to]));
            let backward = matches!(way, Way::Backward | Way::Both).then_some((edge, [to, from]));
            forward.into_iter().chain(backward)
        })
    }

    /// Two bits for each edge: which of them a step sets.
    fn covers(&self, arc: usize, edge: Edge) -> u32 {
        let is_second = self.arcs().take(arc).any(|(other, _)| other == edge);
        u32::from(self.required[edge as usize])
            << (2 * edge + u32::from(self.options.both_ways && is_second))
    }

    /// Dijkstra's search over the node and what is covered so far.
    fn shortest(&self, start: Node, left_out: &[Edge]) -> Option<Units> {
        let arcs = self.arcs().enumerate();
        let arcs = arcs.map(|(arc, (edge, ends))| {
            (edge, ends, self.covers(arc, edge) * u32::from(!left_out.contains(&edge)))
        });
        let arcs: Vec<_> = arcs.collect();
        let all = arcs.iter().fold(0, |all, arc| all | arc.2);
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, start, 0))]), HashSet::new());
        while let Some(Reverse((length, node, covered))) = queue.pop() {
            if covered == all && self.may_end(start, node) {
                return Some(length);
            }
            if seen.insert((node, covered)) {
                for &(edge, [_, to], bit) in arcs.iter().filter(|arc| arc.1[0] == node) {
                    queue.push(Reverse((length + self.graph.units(edge), to, covered | bit)));
                }
            }
        }
        None
    }

    fn may_end(&self, start: Node, node: Node) -> bool {
        match self.options.end {
            End::Start => node == start,
            End::At(end) => node == end,
            End::Anywhere => true,
        }
    }

    /// The answer, after checking that a walk is one.
    #[track_caller]
    fn solve(&self, control: &Control) -> Result<Walk, Obstacle> {
        let network = Network::new(&self.graph).with_ways(&self.ways).unwrap();
        let network = network.with_required(&self.required).unwrap();
        let found = match postman::route(&network, &self.options, control).unwrap() {
            Postman::Walk(found) => found,
            Postman::Impossible(obstacle) => return Err(obstacle),
        };
        let Walk { walk, edges, left_out, .. } = &found;
        assert_eq!(walk.len(), edges.len() + 1);
        assert!(self.options.start.is_none_or(|start| start == walk[0]), "{self:?}");
        assert!(self.may_end(walk[0], walk[edges.len()]), "{self:?}");
        let steps =
            edges.iter().zip(walk.windows(2)).map(|(&edge, ends)| (edge, [ends[0], ends[1]]));
        let steps: HashSet<_> = steps.collect();
        assert!(steps.is_subset(&self.arcs().collect()), "{self:?}");
        for (edge, ends @ [from, to]) in
            self.arcs().filter(|(edge, _)| self.required[*edge as usize])
        {
            let is_covered = steps.contains(&(edge, ends))
                || (!self.options.both_ways && steps.contains(&(edge, [to, from])));
            assert_eq!(is_covered, !left_out.contains(&edge), "{self:?}");
        }
        assert!(self.options.reachable || left_out.is_empty(), "{self:?}");
        assert_eq!(found.length, self.graph.weight(units_of(&self.graph, edges)));
        assert_eq!(found.left_out_length, self.graph.weight(units_of(&self.graph, left_out)));
        assert_eq!(found.optimal, found.length == found.lower_bound);
        Ok(found)
    }
}

fn gap(found: &Walk) -> f64 {
    found.length.to_f64() / found.lower_bound.to_f64() - 1.0
}

#[test]
fn small_networks_agree_with_brute_force() {
    let (mut random, mut walks) = (Random::new(6), 0);
    for _ in 0..2000 {
        let (nodes, edges) = (1 + random.below(8), random.below(13));
        let graph = Graph::directed(nodes, random_ends(&mut random, nodes, edges)).unwrap();
        let kind = random.below(7);
        let graph = with_weights(graph, kind, &mut random);
        let mut case = Case::new(
            graph,
            [0, 3, 5, 10][random.below(4)],
            [0, 4, 7][random.below(3)],
            &mut random,
        );
        let [start, end] = [(); 2].map(|()| random.below(nodes) as Node);
        let end = [End::Start, End::Start, End::At(end), End::Anywhere][random.below(4)];
        let start = (end != End::Start || random.below(2) == 0).then_some(start);
        let both_ways = edges < 7 && random.below(3) == 0;
        case.options = Options { start, end, both_ways, reachable: random.below(3) == 0 };
        let arrows = Graph::directed(nodes, case.arcs().map(|arc| arc.1).collect()).unwrap();
        let leads = |from: Node, to: Node| distances(&arrows)[from as usize][to as usize] < FAR;
        match case.solve(&Control::new()) {
            Ok(found) => {
                let best = case.shortest(found.walk[0], &found.left_out).unwrap();
                assert!(found.left_out.is_empty() || case.shortest(found.walk[0], &[]).is_none());
                let best = case.graph.weight(best);
                assert!(!found.optimal || found.length == best, "{case:?}");
                assert!(found.lower_bound.to_f64() <= best.to_f64(), "{case:?}");
                assert!(found.length.to_f64() <= best.to_f64() * (1.0 + 1e-6), "{case:?}");
                // The last kinds have lengths that only differ where a float cannot tell.
                assert!(found.optimal || kind >= 5, "{case:?}");
                walks += 1;
            }
            Err(Obstacle::IsolatedStart { start: node } | Obstacle::IsolatedEnd { end: node }) => {
                assert!(!case.graph.ends().as_flattened().contains(&node));
            }
            Err(obstacle) => {
                let mut starts =
                    case.graph.nodes().filter(|&node| start.is_none_or(|start| start == node));
                assert!(starts.all(|start| case.shortest(start, &[]).is_none()), "{case:?}");
                match obstacle {
                    Obstacle::Disconnected { from, to } => assert!(!leads(from, to), "{case:?}"),
                    Obstacle::Exclusive { edges: [[a, b], [c, d]] } => {
                        assert!(!leads(b, c) && !leads(d, a))
                    }
                    other => panic!("{other}"),
                }
            }
        }
    }
    assert!(walks > 1000, "{walks}");
}

#[test]
fn villages_are_proven_whatever_the_order_of_their_streets() {
    let mut random = Random::new(7);
    for round in 0..12 {
        let mut case = Case::town(7, [0, 2, 3][round % 3], [5, 0][round / 3 % 2], &mut random);
        let start = case.solve(&Control::new()).unwrap().walk[0];
        let end = [End::Start, End::Anywhere][round / 6 % 2];
        case.options = Options { start: Some(start), end, ..case.options };
        let first = case.solve(&Control::new()).unwrap();
        let weights = (0..case.ways.len() as Edge)
            .rev()
            .map(|edge| case.graph.weight(case.graph.units(edge)));
        let graph = Graph::directed(49, case.graph.ends().iter().rev().copied().collect()).unwrap();
        case.graph = graph.with_weights(&Vec::from_iter(weights)).unwrap();
        case.ways.reverse();
        case.required.reverse();
        let second = case.solve(&Control::new()).unwrap();
        assert!(first.optimal && second.optimal && first.length == second.length, "{round}");
    }
}

#[test]
fn towns_come_close_to_their_bounds_and_closer_with_more_work() {
    let mut random = Random::new(8);
    for (optional, most) in [(0, 0.01), (3, 0.03)] {
        let case = Case::town(36, 2, optional, &mut random);
        let [brief, long] =
            [80_000, 160_000].map(|nodes| case.solve(&Control::new().max_nodes(nodes)).unwrap());
        assert!(long.length.to_f64() <= brief.length.to_f64() && gap(&long) <= gap(&brief));
        assert!((0.0..most).contains(&gap(&long)), "{}", gap(&long));
    }
}

#[test]
fn on_foot_a_walk_turns_back_only_at_dead_ends() {
    let mut random = Random::new(9);
    for _ in 0..200 {
        let case = Case::town(8, 0, 0, &mut random);
        let found = case.solve(&Control::new()).unwrap();
        let ends = case.graph.ends().as_flattened();
        let turns = found.walk.windows(3).filter(|nodes| nodes[0] == nodes[2]);
        assert_eq!(turns.clone().count(), found.u_turns);
        assert!(
            turns
                .map(|nodes| nodes[1])
                .all(|node| ends.iter().filter(|&&end| end == node).count() == 1)
        );
    }
}

#[test]
fn a_walk_goes_straight_over_a_crossing() {
    // A figure of eight: north, east, south and west of node 0, joined by two bends.
    let graph = Graph::undirected(5, vec![[1, 2], [0, 1], [0, 3], [0, 2], [0, 4], [3, 4]]).unwrap();
    let bearings = [[135, 315], [0, 180], [180, 0], [90, 270], [270, 90], [315, 135]];
    let network = Network::new(&graph).with_bearings(&bearings).unwrap();
    let options = Options { start: Some(1), ..Options::default() };
    let Ok(Postman::Walk(found)) = postman::route(&network, &options, &Control::new()) else {
        panic!()
    };
    assert!([[1, 2, 0, 4, 3, 0, 1], [1, 0, 3, 4, 0, 2, 1]].iter().any(|walk| found.walk == walk));
}
