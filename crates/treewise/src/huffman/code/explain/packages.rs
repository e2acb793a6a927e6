//! Package-merge, which finds the lengths of the best code that has no word past a limit.

use super::super::Decimal;
use super::super::decimal::common_units;
use crate::huffman::lengths::{self, PackageStep};
use crate::picture::{Explanation, Figure, Item, Mark, Scene, Table, counted};
use crate::{Result, UBig};

pub const PSEUDOCODE: [&str; 7] = [
    "list 1 = the symbols, lightest first",
    "for each further bit allowed:",
    "  pair the last list into packages",
    "  next list = symbols + packages, sorted",
    "take the first 2n − 2 of the last list",
    "  a symbol taken gains a bit",
    "  a package taken takes its pair",
];

/// `names` and `weights` are those of two or more symbols.
pub fn add_steps(
    names: &[String],
    weights: &[Decimal],
    limit: u8,
    explanation: &mut Explanation,
) -> Result<()> {
    let (units, places) = common_units(weights)?;
    let (order, ascending) = lengths::ascending(units.into_iter().enumerate().rev());
    let mut table = Table::new([""; 0]);
    // For each list, which of its members are symbols.
    let mut kinds: Vec<Vec<bool>> = vec![];
    let scene = |table: &Table, row: usize, lengths: &[u8]| {
        let mut table = table.clone();
        table.rows[row][0].mark = Mark::Active;
        let length = |(&symbol, length): (&usize, _)| Item::new(&names[symbol]).note(length);
        let lengths = Figure::sequence(order.iter().zip(lengths).map(length));
        Scene::new().with("Lists: a package shows only its weight", table).below("Bits", lengths)
    };
    let (mut lists_left, no_bits) = (usize::from(limit), vec![0; order.len()]);
    explanation.count("packages", 0);
    lengths::package_merge(&ascending, limit, |step: PackageStep<UBig>| match step {
        PackageStep::Listed { weights, is_leaf } => {
            let (number, mut symbols) = (table.rows.len() + 1, order.iter());
            let cells = weights.iter().zip(is_leaf).map(|(units, &is_leaf)| {
                let weight = Decimal::new(units.clone(), places);
                match is_leaf.then(|| symbols.next()).flatten() {
                    Some(&symbol) => Item::new(&names[symbol]).note(weight),
                    None => Item::new(weight).mark(Mark::Waiting),
                }
            });
            table.add_row(
                Mark::Plain,
                [Item::new(format!("list {number}"))].into_iter().chain(cells),
            );
            kinds.push(is_leaf.to_vec());
            let packages = weights.len() - order.len();
            let caption = match number {
                1 => format!(
                    "Huffman's tree is deeper than {}, so use package-merge. List 1 has the symbols.",
                    counted(limit.into(), "bit")
                ),
                _ => format!(
                    "Pair list {} into {}. Sorted among the symbols, they make list {number}.",
                    number - 1,
                    counted(packages, "package")
                ),
            };
            explanation.line(if number == 1 { 1 } else { 4 }).count("packages", packages as u64);
            explanation.step(|| (caption, scene(&table, number - 1, &no_bits)));
        }
        PackageStep::Took { members, lengths } => {
            let is_last = lists_left == usize::from(limit);
            lists_left -= 1;
            table.rows[lists_left][1..=members]
                .iter_mut()
                .for_each(|cell| cell.mark = Mark::Chosen);
            let symbols = kinds[lists_left][..members].iter().filter(|&&is_leaf| is_leaf).count();
            let caption = format!(
                "Take the first {members} of list {}: a bit more for {}, and {} to open.",
                lists_left + 1,
                counted(symbols, "symbol"),
                counted(members - symbols, "package")
            );
            explanation.line(if is_last { 5 } else { 7 });
            explanation.step(|| (caption, scene(&table, lists_left, lengths)));
        }
    });
    Ok(())
}
