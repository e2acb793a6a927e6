use treewise::Control;
use treewise::picture::{Explanation, Figure, Mark, Piece};
use treewise::queens::{
    Board, CountOptions, Solutions, Square, count_with, explain_check, explain_count, explain_list,
    explain_search, explain_solve, solve,
};

fn closing_figures(explanation: &Explanation) -> Vec<&Figure> {
    explanation.still.as_ref().unwrap().panels.iter().map(|panel| &panel.figure).collect()
}

#[test]
fn the_tree_for_four_queens_has_every_square_tried() {
    let explanation = explain_search(4, None).unwrap();
    assert_eq!(explanation.summary, ["Squares tried: 60", "Queens placed: 16", "Solutions: 2"]);
    let Some(Figure::Graph(tree)) = closing_figures(&explanation).pop() else { panic!() };
    let marked = |mark| tree.nodes.iter().filter(|node| node.mark == mark).count();
    assert_eq!([Mark::Rejected, Mark::Chosen, Mark::Done].map(marked), [44, 8, 8]);
    assert_eq!(explanation.steps.len(), 60 + 16 + 2);
    let step =
        |index: usize| (&explanation.steps[index].caption[..], explanation.steps[index].line);
    assert_eq!(step(1), ("Try 2:1. The queen on 1:1 attacks it along a column.", Some(4)));
    assert_eq!(step(8), ("Every square of row 3 is attacked. Lift the queen from 2:3.", Some(7)));
}

#[test]
fn no_step_moves_more_than_one_queen() {
    let hard = Board { queens: vec![Square::new(1, 1)], ..Board::new(6) };
    let solved = explain_solve(&hard, 0, &Control::new()).unwrap().1;
    for explanation in [explain_search(6, None).unwrap(), solved] {
        let queens = |scene: treewise::picture::Scene| {
            let Figure::Board(drawn) = &scene.panels[0].figure else { panic!() };
            drawn.rows.iter().flatten().filter(|square| square.piece == Piece::Queen).count()
        };
        let counts: Vec<_> = explanation.scenes().map(queens).collect();
        assert!(counts.len() > 10 && counts.windows(2).all(|two| two[0].abs_diff(two[1]) <= 1));
    }
}

#[test]
fn a_count_or_list_never_shows_another_answer() {
    let control = Control::new();
    for (n, unique, expected) in [(6, true, "1"), (6, false, "4"), (13, false, "73712")] {
        let options = CountOptions { unique, ..Default::default() };
        let counted = count_with(n, &options, &control).unwrap();
        let told = explain_count(n, unique, &counted, &control).unwrap();
        assert_eq!(told.answer, [expected]);
        assert!(told.summary.last().unwrap().ends_with(&format!(": {expected}")));
        let numbered = told.steps.iter().filter(|step| step.caption.starts_with("Solution "));
        assert!(n > 6 || numbered.count().to_string() == expected);
    }
    let listed = explain_list(8, true, Some(3), &control).unwrap();
    let lines = Solutions::unique(8)
        .unwrap()
        .take(3)
        .map(|columns| Vec::from_iter(columns.iter().map(u32::to_string)).join(" "));
    assert_eq!(listed.answer, Vec::from_iter(lines));
    assert_eq!(listed.steps.last().unwrap().caption, format!("Solution 3: {}.", listed.answer[2]));
    let no_time = Control::new().timeout(std::time::Duration::ZERO);
    assert!(matches!(explain_list(12, false, None, &no_time), Err(treewise::Error::GaveUp(_))));
}

#[test]
fn a_long_search_is_cut_and_says_so() {
    let eight = explain_search(8, None).unwrap();
    assert_eq!(eight.summary[..2], ["Squares tried: 15720", "Queens placed: 2056"]);
    assert_eq!(eight.steps.len() as u64 + eight.steps_left_out, 15720 + 2056 + 92);
    assert!(explain_search(30, None).unwrap().notes.concat().contains("broken off"));
    for n in 0..4 {
        assert!(explain_search(n, None).unwrap().svg().contains("Squares tried"));
    }
}

#[test]
fn the_steps_of_solving_end_in_the_answer() {
    for seed in 0..20 {
        let board = Board { queens: vec![Square::new(1, 1)], ..Board::new(8) };
        let (completion, explanation) = explain_solve(&board, seed, &Control::new()).unwrap();
        assert_eq!(completion, solve(&board, seed, &Control::new()).unwrap());
        let queens = |figure: &Figure| -> Vec<bool> {
            let Figure::Board(drawn) = figure else { panic!() };
            drawn.rows.iter().flatten().map(|square| square.piece == Piece::Queen).collect()
        };
        let last_step = &explanation.scenes().last().unwrap().panels[0].figure;
        assert_eq!(queens(last_step), queens(closing_figures(&explanation)[1]));
    }
    let (_, large) = explain_solve(&Board::new(10_000), 0, &Control::new()).unwrap();
    assert!(large.notes.concat().contains("top left"));
}

#[test]
fn checking_marks_the_two_queens() {
    let explanation = explain_check(&Board::from_columns(&[1, 3, 0, 4])).unwrap();
    let Figure::Board(drawn) = closing_figures(&explanation)[0] else { panic!() };
    let diagonal = [0, 1, 2, 3].map(|at| &drawn.rows[at][at]);
    assert_eq!(diagonal.map(|square| square.mark == Mark::Active), [true, false, false, true]);
    assert_eq!(diagonal[1].piece, Piece::Attacked);
}
