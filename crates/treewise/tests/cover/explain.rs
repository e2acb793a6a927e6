use treewise::{Control, Random};

use crate::sample::Sample;

#[test]
fn the_steps_end_with_the_solvers_answer() {
    let mut random = Random::new(4);
    for _ in 0..100 {
        let problem = Sample::random(&mut random, [5, 2, 10, 2], [1..=2, 0..=1], 5).problem();
        let search = problem.search().force((0..10).filter(|_| random.below(9) == 0)).unwrap();
        let explanation = problem.explain(&search, None, &Control::new()).unwrap();
        let spelled =
            |solution: Vec<usize>| Vec::from_iter(solution.iter().map(usize::to_string)).join(" ");
        let lines: Vec<_> = search.solutions().map(spelled).collect();
        let announced =
            explanation.steps.iter().filter(|step| step.caption.ends_with("a solution."));
        assert_eq!(announced.count(), lines.len());
        assert!(
            explanation.answer == lines
                || lines.is_empty() && explanation.answer[0].starts_with("impossible")
        );
        assert!(explanation.svg().contains(&explanation.answer[0]));
    }
}

#[test]
fn a_long_search_is_drawn_only_at_its_start() {
    let problem = Sample::queens(10).problem();
    let explanation = problem.explain(&problem.search(), Some(700), &Control::new()).unwrap();
    assert_eq!((explanation.answer.len(), explanation.cost[2].1), (700, 700));
    assert!(explanation.steps.len() < 1000 && explanation.notes.len() == 2);
    assert!(explanation.html().contains(&explanation.answer[699]));
}
