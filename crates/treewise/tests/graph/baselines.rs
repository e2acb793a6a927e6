use treewise::graph::{Baseline, Direction, Graph, Names};
use treewise::{Control, Random};

use crate::{FAR, assert_cycle, distances, mutated, random_ends, random_graphs, read};

/// Version 1, which every later release must read.
const STORED: &str = r##"treewise cycle baseline 1
# Each edge that lies on a known cycle. A cycle over any other edge is new.
"#1" -> a
a -> "b c"
"b c" -> "#1"
树 -> 树
"##;

fn baseline_of(text: &str) -> Baseline {
    let file = read(text);
    Baseline::of(&file.graph, &file.names)
}

#[test]
fn the_text_does_not_depend_on_the_order_of_the_file() {
    let baseline = baseline_of("source,target\na,b c\nb c,#1\n#1,a\n树,树\na,d");
    assert_eq!(baseline.to_string(), STORED);
    assert_eq!(baseline, baseline_of("source,target\n树,树\n#1,a\nb c,#1\na,b c\na,b c"));
    let from_windows = format!("\u{feff}{}\r\n", STORED.replace('\n', " \r\n"));
    assert_eq!(Baseline::parse(from_windows.as_bytes()).unwrap(), baseline);
}

#[test]
fn a_name_can_start_and_end_with_any_character() {
    let unusual = ('\0'..='\u{ff}').chain('\u{2000}'..='\u{206f}').chain(['\u{feff}', '\u{fffd}']);
    for mark in unusual {
        let names: Names = [format!("{mark}a"), format!("bb{mark}")].into_iter().collect();
        let baseline = Baseline::of(&crate::directed(2, &[[0, 1], [1, 0]]), &names);
        assert_eq!(Baseline::parse(baseline.to_string().as_bytes()).unwrap(), baseline);
    }
}

#[test]
fn other_files_are_refused_with_their_line() {
    let refusal = |text: &str| Baseline::parse(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal("").starts_with("line 1: a baseline starts with"));
    assert!(refusal("treewise cycle baseline 2").contains("version 2"));
    assert!(refusal(&format!("{STORED}<<<<<<< HEAD")).starts_with("line 7: "));
    let mut random = Random::new(0);
    for _ in 0..3000 {
        if let Ok(baseline) = Baseline::parse(&mutated(&mut random, STORED.as_bytes())) {
            assert_eq!(Baseline::parse(baseline.to_string().as_bytes()).unwrap(), baseline);
        }
    }
}

#[test]
fn a_change_fails_exactly_if_it_adds_a_cycle() {
    let mut random = Random::new(0);
    for direction in [Direction::Directed, Direction::Undirected] {
        for before in random_graphs(direction, 400, 8) {
            let names: Names = before.nodes().map(|node| node.to_string()).collect();
            let baseline = Baseline::of(&before, &names);
            let mut ends = before.ends().to_vec();
            ends.retain(|_| random.below(8) > 0);
            let added = random_ends(&mut random, before.node_count(), 1)[0];
            let mut known = before.ends().iter();
            let same =
                |&[a, b]: &[u32; 2]| [a, b] == added || !before.is_directed() && [b, a] == added;
            if known.any(same) {
                continue;
            }
            ends.push(added);
            let after = Graph::new(direction, before.node_count(), ends).unwrap();
            let back = distances(&after, Some(after.edge_count() - 1))[added[1] as usize]
                [added[0] as usize];
            let new = baseline.new_cycles(&after, &names, &Control::new()).unwrap().groups;
            assert_eq!(new.len(), usize::from(back < FAR));
            for tangle in new {
                assert_cycle(&after, &tangle.cycle);
                assert!(
                    tangle.new_edges.contains(&added)
                        && added.iter().all(|n| tangle.cycle.contains(n))
                );
            }
        }
    }
}

#[test]
fn version_1_of_a_baseline_of_rules_is_written_and_read() {
    let stored = "treewise rule baseline 1
# Each edge that lies on a known forbidden chain. A forbidden chain over any other edge is new.
db.rows -> log
log -> ui.theme
";
    let file = read(r#"{"log": ["ui.theme", "os"], "db.rows": ["log"], "ui.form": ["db.rows"]}"#);
    let rules = [treewise::graph::Rule::layers(["ui", "db"])];
    let baseline = Baseline::of_rules(&file.graph, &file.names, &rules, &Control::new()).unwrap();
    assert_eq!(baseline.to_string(), stored);
    assert_eq!(Baseline::parse(stored.as_bytes()).unwrap(), baseline);
}
