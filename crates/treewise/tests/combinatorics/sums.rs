//! Subset sums too large for brute force, and tables of amounts. Each method has its own test
//! against brute force beside its source.

use treewise::combinatorics::{Nearest, Scale, Sheet, SubsetSum};
use treewise::control::Stop;
use treewise::{Control, Error, Random, UBig};

use crate::assert_fails;

fn seeded(count: usize, below: u64, seed: u64) -> Vec<i64> {
    let mut random = Random::new(seed);
    (0..count).map(|_| 1 + (random.bits() % below) as i64).collect()
}

#[test]
fn a_planted_match_of_long_amounts_is_the_only_one() {
    let amounts = seeded(42, 10u64.pow(16), 1);
    let planted = Vec::from_iter((0..42).step_by(2));
    let total = amounts.iter().step_by(2).sum();
    let problem = SubsetSum::new(amounts.clone(), total).unwrap();
    assert_eq!(problem.matches().collect::<Result<Vec<_>, _>>().unwrap(), [planted]);
    let missed = SubsetSum::new(amounts, total + 1).unwrap();
    assert_eq!(missed.count(&Control::new()).unwrap(), UBig::ZERO);
    assert_eq!(missed.nearest(&Control::new()).unwrap().below, Some(total));
}

#[test]
fn round_amounts_need_the_few_that_are_not() {
    let mut amounts = Vec::from_iter(seeded(300, 200, 2).iter().map(|amount| 100 * amount));
    amounts.extend([101, 202, 304]);
    let problem = |total| SubsetSum::new(amounts.clone(), total).unwrap();
    let found = problem(300_007).matches().next().unwrap().unwrap();
    assert!(found.ends_with(&[300, 301, 302]) && problem(0).sum(&found) == 300_007);
    assert!(problem(300_007).sizes(..found.len()).matches().next().is_none());
    assert!(problem(300_050).matches().next().is_none());
    let nearest = Nearest { below: Some(300_007), above: Some(300_100) };
    assert_eq!(problem(300_050).nearest(&Control::new()).unwrap(), nearest);
    assert_eq!(problem(300_050).sizes(20..=21).nearest(&Control::new()).unwrap(), nearest);
}

#[test]
fn many_sizes_are_passed_over_for_want_of_small_change() {
    let round = seeded(940, 5000, 4).into_iter().map(|amount| 100 * amount);
    let problem = SubsetSum::new(round.chain([1; 60]), 9_000_050).unwrap();
    let mut matches = problem.matches();
    let found = matches.advance(&Control::new().max_nodes(1_000_000)).unwrap().unwrap();
    assert_eq!((problem.sum(found), found.len()), (9_000_050, 19 + 50));
}

#[test]
fn counts_have_any_size() {
    let count = |problem: SubsetSum| problem.count(&Control::new()).unwrap().to_string();
    let ones = SubsetSum::new([7; 200], 700).unwrap();
    assert_eq!(count(ones), "90548514656103281165404177077484163874504589675413336841320");
    let zeros = SubsetSum::new([0; 200], 0).unwrap();
    assert_eq!(count(zeros.clone()), (UBig::ONE << 200).to_string());
    assert_eq!(count(zeros.sizes(50..=50)), "453858377923246061067441390280868162761998660528");
}

#[test]
fn out_of_reach_it_gives_up_and_never_says_no() {
    let amounts = seeded(100, 10u64.pow(16), 3);
    let problem = SubsetSum::new(amounts.clone(), amounts.iter().step_by(2).sum()).unwrap();
    let control = || Control::new().max_nodes(100_000);
    assert!(matches!(problem.matches().advance(&control()), Err(Error::GaveUp(Stop::Nodes))));
    assert!(matches!(problem.count(&control()), Err(Error::GaveUp(Stop::Nodes))));
    assert_fails(SubsetSum::new([i64::MAX, i64::MIN], 0), "limit");
}

#[test]
fn the_explanation_ends_in_the_matches() {
    let problem = SubsetSum::new([1250, 4000, 750, 2000, -300], 2000).unwrap();
    let explanation = problem.explain(2, &Control::new()).unwrap();
    assert_eq!(explanation.answer, ["20.00 = 20.00", "12.50 + 7.50 = 20.00"]);
    assert!(explanation.steps.iter().any(|step| step.caption == "Take 7.50, which makes 20.00."));
    assert!(explanation.svg().contains("12.50 + 7.50"));
}

fn amounts(text: &str, column: Option<&str>) -> treewise::Result<String> {
    let amounts = Sheet::read(text, column)?.amounts;
    let cents = amounts.iter().map(|amount| Scale(2).text(amount.scaled(2).unwrap()));
    Ok(Vec::from_iter(cents).join(" "))
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    for (text, column) in [
        ("1,200.50\n-3\n", None),
        ("Amount\n1200.5\n\n-3\n", None),
        ("Open invoices\n\nWho,Amount\nx,\"$1,200.50\"\ny,($3.00)\nz,\nTotal,1197.50\n", None),
        ("Nr;Betrag\r\n1;1.200,50 €\r\n2;-3,00 €\r\n;1.197,50 €\r\n", Some("betrag")),
        ("Who,Net\na,1200.5\n\nb,-3\nc,\nd,\n", None),
        ("7\t1200.50\n8\t-3\n", Some("2")),
        ("Who,Item,Net\nTotal,fuel,1200.50\nSubtotal,,1200.50\nb,refund,-3\n", Some("Net")),
    ] {
        assert_eq!(amounts(text, column).unwrap(), "1200.50 -3.00", "{text}");
    }
    assert_fails(amounts("id,net\n1,5\n", None), "\"id\", \"net\" all hold numbers");
    assert_fails(amounts("who,net\na,5\nb,n/a\n", None), "line 3");
    assert_fails(amounts("who,net\na,5\nTotal,6\n", None), "looks like a total");
    assert_fails(amounts("who,net\na,5\n", Some("gross")), "no column \"gross\"");
}
