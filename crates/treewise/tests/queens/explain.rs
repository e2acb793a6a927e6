use treewise::Control;
use treewise::picture::{Explanation, Figure, Mark, Piece};
use treewise::queens::{Board, Square, explain_check, explain_search, explain_solve, solve};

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
    assert_eq!(explanation.steps[2].caption, "Every square of row 3 is attacked.");
    assert_eq!(explanation.steps[3].caption, "Backtrack: lift 2:3. Place a queen on 2:4.");
}

#[test]
fn a_long_search_is_cut_and_says_so() {
    let eight = explain_search(8, None).unwrap();
    assert_eq!(eight.summary[..2], ["Squares tried: 15720", "Queens placed: 2056"]);
    assert_eq!(eight.steps.last().unwrap().caption, "Solution 1: 1 5 8 6 3 7 2 4.");
    assert!(eight.notes[0].contains("first 113 queens"));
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
