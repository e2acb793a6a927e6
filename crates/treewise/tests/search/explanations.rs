use treewise::Random;
use treewise::picture::{Explanation, Figure, Mark};
use treewise::search::{Algorithm, Backtrack, Search, choices, moves, weighted_moves};
use treewise::shard::Shard;

fn total(explanation: &Explanation, name: &str) -> u64 {
    explanation.cost.iter().find(|(known, _)| known == name).unwrap().1
}

#[test]
fn each_state_expanded_was_first_in_the_frontier_shown() {
    let mut random = Random::new(9);
    for _ in 0..150 {
        let nodes = 2 + random.below(7);
        let edges =
            Vec::from_iter((0..2 * nodes).map(|_| [nodes, nodes, 9].map(|n| random.below(n))));
        let onward = |&node: &usize| {
            edges.iter().filter(move |edge| edge[0] == node).map(|edge| ((), edge[1], edge[2] + 1))
        };
        let problem = weighted_moves(onward).goal(|&n| n == 1).heuristic(|&n| usize::from(n != 1));
        let search = || Search::new(&problem, 0);
        for (algorithm, expected) in [
            (Algorithm::BreadthFirst, search().breadth_first()),
            (Algorithm::Dijkstra, search().dijkstra()),
            (Algorithm::AStar, search().a_star()),
            (Algorithm::IdaStar, search().ida_star()),
        ] {
            let (report, explanation) = search().explain(algorithm, usize::to_string).unwrap();
            assert_eq!(report, expected.unwrap());
            let mut expanded = 0;
            for (before, step) in explanation.scenes().zip(&explanation.steps[1..]) {
                let Some(rest) = step.caption.strip_prefix("Expand ") else { continue };
                let Figure::Sequence(frontier) = &before.panels[1].figure else { panic!() };
                assert!(rest.starts_with(&format!("{},", frontier[0].label)), "{algorithm:?}");
                expanded += 1;
            }
            assert_eq!(expanded, report.statistics.expanded, "{algorithm:?}");
        }
        let backward =
            moves(|&n: &usize| edges.iter().filter(move |e| e[1] == n).map(|e| ((), e[0])));
        let (report, explanation) =
            search().explain_bidirectional(1, &backward, usize::to_string).unwrap();
        assert_eq!(report, search().bidirectional(1, &backward).unwrap());
        assert_eq!(explanation.text(false).contains("the two meet"), report.path.is_some());
    }
}

#[test]
fn a_search_past_the_caps_still_holds_its_whole_path() {
    let problem = moves(|&n: &u32| [((), n + 1), ((), n * 2)]).goal(|&n| n == 9999);
    let (report, explanation) =
        Search::new(&problem, 1).explain(Algorithm::BreadthFirst, u32::to_string).unwrap();
    let path = Vec::from_iter(report.path.unwrap().states.iter().map(u32::to_string));
    assert_eq!(explanation.answer, [path.join(" → ")]);
    assert_eq!(total(&explanation, "states expanded"), report.statistics.expanded);
    assert!(explanation.steps_left_out > 0 && explanation.svg().contains("9999"));
}

#[test]
fn the_tree_has_a_step_for_each_choice_and_undo() {
    let sums = |total| {
        choices(
            move |&sum: &u32, offer| (2..4).filter(|part| sum + part <= total).for_each(offer),
            |sum, part| *sum += part,
            |sum, part| *sum -= part,
            move |&sum| sum == total,
        )
    };
    let five = sums(5);
    let explanation = Backtrack::new(&five, 0).explain(None, u32::to_string).unwrap();
    let acts =
        explanation.steps[1..].iter().map(|step| step.caption.split([':', '.']).next().unwrap());
    assert_eq!(
        Vec::from_iter(acts).join(", "),
        "Apply 2, Apply 2, Undo 2, Apply 3, Undo 3, Undo 2, Apply 3, Apply 2, Undo 2, Undo 3"
    );
    let Figure::Graph(tree) = &explanation.scenes().last().unwrap().panels[0].figure.clone() else {
        panic!()
    };
    let marks = Vec::from_iter(tree.nodes[1..].iter().map(|node| node.mark));
    assert_eq!(marks, [Mark::Done, Mark::Rejected, Mark::Chosen, Mark::Done, Mark::Chosen]);
    assert_eq!(explanation.answer, ["(2, 3)", "(3, 2)"]);
    assert_eq!(
        Backtrack::new(&five, 0).explain(Some(1), u32::to_string).unwrap().answer,
        ["(2, 3)"]
    );

    let large = sums(27);
    let search = Backtrack::new(&large, 0).shard(Shard::new(2, 3).unwrap());
    let (explanation, count) =
        (search.explain(None, u32::to_string).unwrap(), search.count().unwrap().count);
    assert_eq!((explanation.answer.len() as u64, total(&explanation, "solutions")), (count, count));
}
