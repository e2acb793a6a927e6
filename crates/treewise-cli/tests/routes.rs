//! `graph cut`, `graph euler` and `graph postman`.

mod common;

use common::{Run, treewise};
use serde_json::json;

const STREETS: &str = "source,target,weight\na,b,100\na,c,1\nc,b,1\na,d,1\nd,b,1\n";

fn graph(arguments: &str, input: &str) -> Run {
    treewise(&["graph"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), input)
}

#[test]
fn cut_takes_the_cheapest_edges_and_says_that_they_are() {
    let imports = "source,target,weight\na,b,5\nb,c,0.1\nc,a,5\nb,a,0.2\nc,c,1\n";
    let text = "b -> c (0.1)\nb -> a (0.2)\nc -> c (1)\ncost: 1.3 (proven cheapest)\n";
    assert_eq!(graph("cut", imports).text(0), text);
    let expected = json!({
        "edges": [["a", "b"], ["c", "c"]], "cost": 2, "optimal": true,
        "lower_bound": 2, "edge_numbers": [0, 4],
    });
    assert_eq!(graph("cut --unweighted --json", imports).json(0), expected);
    assert_eq!(graph("cut", "a b b c").text(0), "cost: 0 (no cycles)\n");
    assert_eq!(
        graph("cut --undirected", "a b b c a c").text(0),
        "a -- c\ncost: 1 (proven cheapest)\n"
    );
}

#[test]
fn a_cut_beyond_the_timeout_is_marked() {
    let mut random = treewise::Random::new(1);
    let pairs: String = (0..6000).map(|_| format!("{} ", random.below(300))).collect();
    let cut = graph("cut --timeout 1 --json", &pairs).json(0);
    assert_eq!(cut["optimal"], false);
    assert!(cut["lower_bound"].as_u64().unwrap() < cut["cost"].as_u64().unwrap());
}

#[test]
fn euler_starts_only_where_a_trail_can() {
    let pairs = "1 2 2 1 2 3 3 4 4 3";
    assert_eq!(graph("euler --from 2", pairs).text(0), "2 -> 1 -> 2 -> 3 -> 4 -> 3\n");
    let expected = json!({"reason": "wrong_start", "start": "4", "starts": ["2"]});
    assert_eq!(graph("euler --from 4 --json", pairs).json(1), expected);
    graph("euler --from 5", pairs).refused("no node called \"5\"");
}

#[test]
fn a_trail_against_the_arrows_is_shown_along_them() {
    assert!(graph("euler --reverse --from a", "a b b c").text(1).contains("against the arrows"));
    assert_eq!(graph("euler --reverse --from c", "a b b c").text(0), "a -> b -> c\n");
    let fork = graph("euler --reverse --json", "a b a c").json(1);
    assert_eq!(fork["nodes"][0], json!({"node": "a", "in_degree": 0, "out_degree": 2}));
}

#[test]
fn euler_gives_the_trail_or_the_reason() {
    let expected = json!({"trail": ["a", "b", "c", "a"], "closed": true, "edges": [0, 1, 2]});
    assert_eq!(
        graph("euler --undirected --json --format tsort", "a b b c a c d d").json(0),
        expected
    );
    let bridges = graph("euler --undirected", "A B A B A C A C A D B D C D");
    assert!(bridges.text(1).starts_with("no trail: 4 nodes have an odd degree"));
    let apart = graph("euler --undirected --json", "a b b c c a x y y z z x").json(1);
    assert_eq!(apart, json!({"reason": "disconnected", "from": "a", "to": "x"}));
}

#[test]
fn postman_goes_by_length_and_names_what_it_repeats() {
    let found = graph("postman --undirected --from d --json", STREETS).json(0);
    assert_eq!((&found["length"], &found["repeated_length"]), (&json!(106), &json!(2)));
    assert_eq!((&found["walk"][0], &found["walk"][7]), (&json!("d"), &json!("d")));
    let text = "a -> b -> a -> b -> a -> b -> a\n3 times: a -> b\nlength: 6 (2 repeated)\n";
    assert_eq!(graph("postman", "a b b a b a b a").text(0), text);
    let text = "a -> b -> a\ntwice: a -- b\nlength: 2 (1 repeated)\n";
    assert_eq!(graph("postman --undirected", "a b").text(0), text);
}

#[test]
fn postman_shows_where_there_is_no_way_back() {
    assert!(graph("postman", STREETS).text(1).starts_with("no walk: b and "));
    graph("postman", "source,target,weight\na,b,-1\n").refused("negative");
}

#[test]
fn each_verb_explains_itself_before_it_answers() {
    for (verb, step, answer) in [
        ("cut", "closes the cycle", "cost: 2 (proven cheapest)\n"),
        ("euler", "Start at a.", "-> b\n"),
        ("postman", "That makes a and b even.", "length: 106 (2 repeated)\n"),
    ] {
        let run = graph(&format!("{verb} --undirected --explain"), STREETS);
        assert!(run.text(0).contains(step) && run.text(0).ends_with(answer), "{}", run.text(0));
    }
}
