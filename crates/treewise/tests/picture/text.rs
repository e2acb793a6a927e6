//! Terminal text, caps, and the plain-data side of an explanation.

use treewise::picture::{
    Board, Edge, Explanation, Figure, Format, Graph, Item, Layout, Mark, Piece, Scene, Table,
    limits,
};

use crate::samples::{everything, still};

#[test]
fn a_table_aligns_chinese_and_numbers() {
    let mut table = Table::new(["symbol", "weight", "code"]);
    table.text_columns.push(2);
    table.add_row(Mark::Plain, ["哈夫曼树", "5", "0"]);
    table.add_row(Mark::Active, ["a", "120", "01"]);
    let expected = "Title

    symbol    weight  code
    哈夫曼树       5  0
   >a            120  01  <
";
    assert_eq!(still(table).text(false), expected);
}

#[test]
fn the_children_of_a_hidden_node_print_as_trees_of_their_own() {
    let mut forest = Graph::forest();
    let root = forest.add_node(Item::new("9").mark(Mark::Hidden));
    let pair = forest.add_child(root, "0", "树");
    forest.add_child(pair, "0", Item::new("a").note(1));
    forest.add_child(pair, "1", Item::new("b").mark(Mark::Chosen));
    forest.add_child(root, "1", "c");
    assert_eq!(still(forest).text(false), "Title\n\n   树          c\n   ├─0─ a: 1\n   └─1─ *b*\n");
}

#[test]
fn steps_print_what_changed_and_backdrops_come_once_at_the_end() {
    let mut explanation = Explanation::new("Title");
    let mut board = Board::new(1, 2);
    board.put(0, 1, Piece::Queen, Mark::Plain);
    for queue in [&["a"][..], &["a"], &[]] {
        let scene = Scene::new().backdrop("", board.clone()).with("Queue", Figure::sequence(queue));
        explanation.step(|| ("Go.".into(), scene));
    }
    let expected = "Title\n\n1. Go.\n   Queue: a\n2. Go.\n3. Go.\n   Queue: (empty)\n\n    .  Q\n";
    assert_eq!(explanation.text(false), expected);
}

#[test]
fn colour_comes_only_when_asked_and_never_from_names() {
    let explanation = everything("\x1b[2J\n");
    assert!(!explanation.text(false).contains('\x1b'));
    let coloured = explanation.text(true);
    assert!(coloured.contains("\x1b[1;33m") && !coloured.contains("\x1b[2J"));
}

#[test]
fn what_passes_a_cap_is_cut_and_said() {
    let mut graph = Graph::directed(Layout::Spread);
    graph.nodes = (0..1000).map(Item::new).collect();
    graph.nodes[0].label = format!("head{}tail", "树".repeat(100));
    graph.edges = (1..1000).map(|node| Edge::new(node - 1, node)).collect();
    let mut explanation = still(graph);
    (0..limits::STEPS).for_each(|_| explanation.step(|| ("Go.".into(), Scene::new())));
    explanation.step(|| unreachable!("a step past the cap is only counted"));
    let text = explanation.text(false);
    for said in ["first 5000 of 5001 steps", "first 128 nodes", "树…树", "树tail", "is shortened"]
    {
        assert!(text.contains(said), "{said}");
    }
    assert!(explanation.svg().contains("Only the first 128 nodes of a graph are shown."));
}

#[test]
fn long_labels_stay_distinct() {
    let module = |middle: &str| {
        format!("company.platform.services.billing.{middle}.handlers.internal.implementation.v2")
    };
    let mut names = ["invoices", "refunds", "refunds2"].map(module).to_vec();
    names.extend((0..40).map(|at| format!("{}b{}", "a".repeat(100 + at), "a".repeat(200 - at))));
    let text = still(Figure::sequence(&names)).text(false);
    let labels =
        text.lines().filter(|line| line.starts_with(' ')).flat_map(|line| line.split("  "));
    let labels: std::collections::HashSet<_> = labels.filter(|label| label.contains('…')).collect();
    assert_eq!(labels.len(), names.len(), "{text}");
    assert!(text.contains("…invoices.") && text.contains("…refunds2."), "{text}");
}

#[test]
fn changes_replay_into_the_scenes_that_were_recorded() {
    let mut random = treewise::Random::new(5);
    let mut scenes: Vec<_> = everything("a").scenes().chain(everything("b").scenes()).collect();
    for _ in 0..200 {
        let mut scene = scenes[random.below(scenes.len())].clone();
        match random.below(3) {
            0 => scene.panels.truncate(3 + random.below(5)),
            1 => scene.set(2, Figure::sequence((0..random.below(5)).map(Item::new))),
            _ => scene.graph_mut(0).nodes[0].mark = crate::samples::MARKS[random.below(7)],
        }
        scenes.push(scene);
    }
    let mut explanation = Explanation::new("Title");
    scenes.iter().for_each(|scene| explanation.record("Go.", scene));
    assert!(explanation.scenes().eq(scenes) && explanation.html().contains("Go."));
}

#[test]
fn a_step_takes_the_room_of_what_it_changes() {
    let mut scene = Scene::new().with("", Figure::sequence((0..500).map(Item::new)));
    let mut explanation = Explanation::new("Title");
    for step in 0..limits::STEPS {
        scene.sequence_mut(0)[step % 500].note = (step / 500).to_string();
        explanation.record("Go.", &scene);
    }
    assert!(explanation.steps_left_out == 0 && explanation.html().len() < 200 * limits::STEPS);
}

#[test]
fn pseudocode_cost_and_answer_are_printed_and_an_endless_answer_is_cut() {
    let mut explanation = Explanation::new("Title").with_pseudocode(&["look", "  leap"]);
    explanation.line(2).count("leaps", 3).record("Go.", &Scene::new());
    explanation.count("leaps", 1).add_answer(["far"]);
    let expected = "Title\n\n  1 │ look\n  2 │   leap\n\n1. Go.  (line 2)\n\nfar\nCost: leaps 4\n";
    assert_eq!(
        (&explanation.text(false)[..], &explanation.steps[0].cost[..]),
        (expected, &[3][..])
    );
    explanation.add_answer(std::iter::repeat(""));
    assert!(explanation.answer.len() <= limits::ANSWER_BYTES && explanation.notes.len() == 1);
}

#[test]
fn a_huge_name_is_not_kept_in_every_step() {
    for filler in ["x", "树", "\u{200b}", "🌲"] {
        for length in (380..1600).step_by(7).chain([1_000_000]) {
            let name = format!("head{}tail", filler.repeat(length));
            for label in [Item::new(&name).label, Item::new(format_args!("{name} {name}")).label] {
                assert!(label.len() < 2000 && label.starts_with("head") && label.ends_with("tail"));
            }
            assert_eq!(Item::new(&name).label == name, !Item::new(&name).label.contains('…'));
        }
        let mut explanation = Explanation::new("");
        explanation.step(|| (filler.repeat(1_000_000), Scene::new()));
        assert!(explanation.steps[0].caption.len() < 20_000);
    }
}

#[test]
fn an_explanation_survives_serialisation() {
    let explanation = everything("name");
    let json = serde_json::to_string(&explanation).unwrap();
    assert_eq!(serde_json::from_str::<Explanation>(&json).unwrap(), explanation);
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Format::of("a.b/OUT.SVG".as_ref()).unwrap(), Format::Svg);
    assert!(Format::of("out.png".as_ref()).is_err() && Format::of("svg".as_ref()).is_err());
}
