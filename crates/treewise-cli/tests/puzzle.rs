//! `treewise puzzle`.

mod common;

use common::Run;
use serde_json::{Value, json};

/// Runs `treewise puzzle` with an empty cache of its own.
fn puzzle(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let cache = tempfile::tempdir().unwrap();
    common::run(
        common::command().env("TREEWISE_CACHE", cache.path()).arg("puzzle").args(arguments),
        stdin,
    )
}

#[test]
fn every_method_prints_the_same_shortest_moves() {
    let methods: [&[&str]; 4] =
        [&[], &["--optimal"], &["--breadth-first", "dense"], &["--breadth-first", "hashed"]];
    let answers = methods.map(|method| {
        puzzle(&[&["solve", "264137058", "--goal", "815736402", "--json"], method].concat(), "")
            .json(0)
    });
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    assert_eq!((&answers[0]["length"], &answers[0]["optimal"]), (&json!(31), &json!(true)));
    let moves = answers[0]["moves"].as_str().unwrap();
    let check = puzzle(&["check", "264137058", moves, "--goal", "815736402"], "");
    assert_eq!(check.text(0), "solved in 31 moves\n");
}

#[test]
fn moves_show_as_directions_tiles_or_boards() {
    let shown = |how| puzzle(&["solve", "--show", how], "1 2 3\n4 _ 5\n").text(0).to_owned();
    assert_eq!(shown("directions"), "1 move, proven shortest\nR\n");
    assert_eq!(shown("tiles"), "1 move, proven shortest\n5\n");
    assert_eq!(shown("boards"), "1 move, proven shortest\n1 2 3\n4 _ 5\n\n1: R\n1 2 3\n4 5 _\n");
    let json = |how| puzzle(&["solve", "1203", "--show", how, "--json"], "").json(0);
    assert_eq!(json("tiles")["tiles"], json!([3]));
    assert_eq!(
        json("boards")["boards"][1],
        json!({"rows": 2, "columns": 2, "tiles": [1, 2, 3, 0]})
    );
}

#[test]
fn an_unsolvable_board_exits_1_with_its_parity() {
    assert!(puzzle(&["solve", "812043765"], "").text(1).starts_with("unsolvable: "));
    assert_eq!(
        puzzle(&["solve", "213456780", "--json"], "").json(1),
        json!({"outcome": "unsolvable", "reason": "parity", "swaps": 1, "blank_distance": 0})
    );
}

#[test]
fn bad_input_exits_2_with_its_cause() {
    puzzle(&["solve", "113456780"], "").refused("tile 1 is repeated");
    puzzle(&["solve", "123456789"], "").refused("no blank");
    puzzle(&["solve", "123456780", "--goal", "1230"], "").refused("differ in size");
    puzzle(&["solve", "--batch", "missing.txt"], "").refused("missing.txt");
    puzzle(&["scramble"], "").refused("--size");
    puzzle(&["scramble", "--size", "1000x1000"], "").refused("limit");
    puzzle(&["distances", "--size", "4x4"], "").refused("limited");
    puzzle(&["check", "1230", "D"], "").refused("move 1");
}

#[test]
fn a_large_board_gets_a_bound_and_a_proof_only_on_request() {
    let scramble = || puzzle(&["scramble", "--size", "6x7", "--seed", "1"], "").text(0).to_owned();
    let board = scramble();
    assert_eq!(board, scramble());
    let quick = puzzle(&["solve", "--json"], &board).json(0);
    assert!(quick["optimal"] == false && quick["lower_bound"].as_u64() < quick["length"].as_u64());
    let moves = quick["moves"].as_str().unwrap();
    assert_eq!(puzzle(&["check", &board, "--json"], moves).json(0)["solved"], true);
    assert_eq!(puzzle(&["check", &board, "--json"], &moves[..9]).json(1)["solved"], false);

    let stopped = puzzle(&["solve", "--optimal", "--timeout", "0.1", "--json"], &board).json(3);
    assert_eq!((&stopped["outcome"], &stopped["cause"]), (&json!("gave_up"), &json!("timeout")));
    assert!(
        (1..=quick["length"].as_u64().unwrap()).contains(&stopped["lower_bound"].as_u64().unwrap())
    );
}

#[test]
fn a_batch_answers_in_order_around_a_bad_line() {
    let lines = b"867254301\r\n\r\nnonsense \xff\x1b\r\n213456780\r\n1 2 3/4 0 5\r\n";
    let run = puzzle(&["solve", "--batch", "-", "--json"], lines);
    let answers: Vec<Value> = run.text(2).lines().map(|line| line.parse().unwrap()).collect();
    let outcomes: Vec<_> =
        answers.iter().map(|answer| answer["outcome"].as_str().unwrap()).collect();
    assert_eq!(outcomes, ["solved", "error", "unsolvable", "solved"]);
    assert_eq!((&answers[0]["length"], &answers[1]["line"]), (&json!(31), &json!(3)));
    run.refused("line 3");

    let text = puzzle(&["solve", "--batch", "-"], "1203\n2130\n").text(1).to_owned();
    assert!(
        text.starts_with("1 move, proven shortest: R\nunsolvable") && text.lines().count() == 2
    );
}

#[test]
fn a_batch_skips_titles_but_no_damaged_board() {
    let batch = |lines| puzzle(&["solve", "--batch", "-"], lines);
    let titled = batch("4 puzzles of 2026\n\nt1,t2,t3,t4\n1,2,0,3\n");
    assert_eq!(titled.text(0), "1 move, proven shortest: R\n");
    assert!(titled.stderr.contains("lines up to 3 are taken as titles"));
    for lines in ["l203\n1203", "NaN,2,0,3\n1203", "n/a,123456780\n1203", "only text"] {
        assert!(batch(lines).text(2).starts_with("error in line 1"), "{lines}");
    }
}

#[test]
fn a_start_and_its_goal_are_one_line_of_a_batch() {
    let run = puzzle(&["solve", "--batch", "-"], "1 2 0 3 0 2 1 3\n[[1],[0],[2],[3]]\n");
    assert_eq!(run.text(0), "1 move, proven shortest: U\n2 moves, proven shortest: DD\n");
}

#[test]
fn a_title_above_one_board_is_skipped_with_a_note() {
    let run = puzzle(&["solve"], "Puzzle of the day\n1 2\n0 3\n");
    assert_eq!(run.text(0), "1 move, proven shortest\nR\n");
    assert!(run.stderr.contains("line 1 is taken as a title"));
}

#[test]
fn a_long_batch_that_is_out_of_time_says_where_it_stopped() {
    let run = puzzle(&["solve", "--batch", "-", "--timeout", "0"], "1203\n".repeat(50_000));
    let answered = run.text(3).lines().count();
    assert!(answered < 50_000);
    // On a busy machine the time can run out while the lines are still being read.
    let said = |words: &str| run.stderr.contains(words);
    assert!(said(&format!("gave up before line {}", answered + 1)) || said("gave up: the time"));
}

#[test]
fn a_batch_is_the_same_on_any_threads() {
    let boards = puzzle(&["scramble", "--size", "3x4", "--seed", "2", "--count", "60"], "").stdout;
    let [one, four] =
        ["1", "4"].map(|n| puzzle(&["solve", "--batch", "-", "--threads", n], &boards));
    assert!(one.text(0) == four.text(0) && one.text(0).lines().count() == 60);
}

#[test]
fn tables_go_to_the_named_cache_unless_it_is_turned_off() {
    let cache = tempfile::tempdir().unwrap();
    let stored_after = |options: &[&str]| {
        let mut command = common::command();
        command.env("TREEWISE_CACHE", cache.path()).args(["puzzle", "solve", "--table-tiles", "6"]);
        common::run(command.args(options), "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15").text(0);
        cache.path().read_dir().unwrap().count()
    };
    assert_eq!([stored_after(&["--no-cache"]), stored_after(&[])], [0, 2]);
}

#[test]
fn distances_count_every_board() {
    let json = puzzle(&["distances", "--size", "3x3", "--json"], "").json(0);
    assert_eq!((&json["total"], json["counts"].as_array().unwrap().len()), (&json!(181_440), 32));
    assert_eq!(
        puzzle(&["distances", "--goal", "1230"], "").text(0),
        "0 1\n1 2\n2 2\n3 2\n4 2\n5 2\n6 1\n"
    );
}

#[test]
fn the_explanation_comes_before_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("moves.svg");
    let run =
        puzzle(&["solve", "123405786", "--explain", "--picture", picture.to_str().unwrap()], "");
    assert!(run.text(0).contains("so 5 slides left") && run.text(0).ends_with("\nRD\n"));
    assert!(std::fs::read_to_string(picture).unwrap().contains("each distance"));
}
