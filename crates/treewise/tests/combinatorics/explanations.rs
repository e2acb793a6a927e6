//! Explanations agree with the lists and ranks that they explain.

use treewise::combinatorics::{Family, Names, Space, SubsetOrder};
use treewise::picture::{Explanation, Figure, Mark};
use treewise::{Control, UBig};

use crate::{big, families};

fn small_spaces() -> impl Iterator<Item = (Names, Space)> {
    ["", "a,b,c,d", "a,b,a,c,a"].into_iter().flat_map(|list| {
        let names = Names::from_list(list).unwrap();
        families(names.pool().total()).map(move |family| {
            (names.clone(), Space::new(family, names.pool(), &Control::new()).unwrap())
        })
    })
}

fn closing_figure(explanation: &Explanation, panel: usize) -> &Figure {
    &explanation.still.as_ref().unwrap().panels[panel].figure
}

#[test]
fn the_tree_shows_each_arrangement_with_its_rank_in_depth_first_order() {
    for (names, space) in
        small_spaces().filter(|(_, space)| (1..=200).contains(&space.iter().count()))
    {
        let explanation = space.explain_list(&names, &Control::new()).unwrap();
        let Figure::Graph(tree) = closing_figure(&explanation, 0) else { panic!("a tree") };
        let listed = tree.nodes.iter().filter(|node| node.mark == Mark::Chosen);
        let drawn: Vec<_> = listed.map(|node| node.label.replace('∅', "") + &node.note).collect();
        let spell = |(rank, items): (usize, Vec<u32>)| {
            format!("{}#{rank}", String::from_iter(items.iter().map(|&item| names.name(item))))
        };
        assert_eq!(drawn, Vec::from_iter(space.iter().enumerate().map(spell)));
        let steps = 1 + 2 * tree.edges.len() + drawn.len();
        assert_eq!((explanation.steps.len(), explanation.notes.len()), (steps, 0));
        assert_eq!(explanation.answer.len(), drawn.len());
    }
}

#[test]
fn the_digits_add_up_to_the_rank() {
    for (names, space) in small_spaces() {
        for (rank, arrangement) in space.iter().enumerate() {
            let explanation = space.explain_rank(&arrangement, &names, &Control::new()).unwrap();
            let Figure::Table(table) = closing_figure(&explanation, 1) else { panic!("a table") };
            let mut sum = 0;
            for row in &table.rows {
                let numbers: Vec<usize> =
                    row[2..].iter().map(|c| c.label.parse().unwrap()).collect();
                if let [digit, weight, passed, _] = numbers[..] {
                    assert_eq!(digit * weight, passed);
                }
                sum += numbers[numbers.len() - 2];
            }
            assert_eq!(sum, rank);
        }
    }
}

#[test]
fn unranking_divides_by_factorials() {
    let space = Space::permutations(4).unwrap();
    let told = space.explain_unrank(&big(13), &Names::Numbers(4), &Control::new()).unwrap();
    let first = "For place 1: 13 ÷ 6 = 2 remainder 1, so pass 2 earlier choices and take 3.";
    assert_eq!(told.steps[0].caption, first);
    assert_eq!(told.summary[1], "Rank 13, counting from 0, is 3142.");
}

#[test]
fn a_large_space_is_drawn_in_part_and_says_so() {
    let (names, control) = (Names::Numbers(2000), Control::new());
    let sized = [Family::Permutations(2000), Family::Combinations(900)];
    for family in SubsetOrder::ALL.map(Family::Subsets).into_iter().chain(sized) {
        let space = Space::new(family, 2000, &control).unwrap();
        let rank: UBig = space.size() / 7u8;
        let listed = space.slice(&rank..).explain_list(&names, &control).unwrap();
        for mut explanation in [listed, space.explain_unrank(&rank, &names, &control).unwrap()] {
            assert!(explanation.notes[0].starts_with("Only the first"));
            explanation.answer.clear();
            assert!(explanation.text(false).len() < 20_000);
        }
    }
}

#[test]
fn very_long_names_are_cut_short() {
    let names = Names::from_list(&["é", "b", "c"].map(|letter| letter.repeat(100_000)).join(","));
    let space = Space::permutations(3).unwrap();
    let mut told = space.explain_list(&names.unwrap(), &Control::new()).unwrap();
    told.answer.clear();
    let text = told.text(false);
    assert!(text.contains(&format!("{}…", "é".repeat(128))) && text.len() < 50_000);
}
