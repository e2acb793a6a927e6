//! Package-merge, which finds the lengths of the best code that has no word past a limit.

use super::super::Decimal;
use super::super::decimal::common_units;
use crate::huffman::lengths::{self, PackageStep};
use crate::picture::{
    Align, Explanation, Figure, Item, Mark, Scene, Shape, Sketch, counted, text_width,
};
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
    let (mut lists, mut takings) = (vec![], vec![]);
    lengths::package_merge(&ascending, limit, |step: PackageStep<UBig>| match step {
        PackageStep::Listed { weights, is_leaf } => {
            let mut symbols = order.iter();
            let members = weights.iter().zip(is_leaf).map(|(units, &is_leaf)| {
                let weight = Decimal::new(units.clone(), places);
                match is_leaf.then(|| symbols.next()).flatten() {
                    Some(&symbol) => Item::new(format!("{}: {weight}", names[symbol])),
                    None => Item::new(weight).mark(Mark::Waiting),
                }
            });
            lists.push(members.collect::<Vec<_>>());
        }
        PackageStep::Took { members, lengths } => takings.push((members, lengths.to_vec())),
    });

    let (sketch, starts) = draw(&lists);
    let bits = |lengths: &[u8]| {
        let item = |(&symbol, length): (&usize, _)| Item::new(&names[symbol]).note(length);
        Figure::sequence(order.iter().zip(lengths).map(item))
    };
    let mut scene = Scene::new().backdrop("Lists: a package shows only its weight", sketch);
    scene = scene.below("Bits of each", bits(&vec![0; order.len()]));
    let record =
        |explanation: &mut Explanation, scene: &mut Scene, list: usize, caption: String| {
            scene.sketch_mut(0).shapes[starts[list]].mark = Mark::Active;
            explanation.record(caption, scene);
            scene.sketch_mut(0).shapes[starts[list]].mark = Mark::Plain;
        };
    for (index, list) in lists.iter().enumerate() {
        let shapes = scene.sketch_mut(0).shapes[starts[index] + 1..].iter_mut();
        shapes.zip(list).for_each(|(shape, member)| shape.mark = member.mark);
        let packages = list.len() - order.len();
        let caption = match index {
            0 => format!(
                "Huffman's tree is deeper than {}, so use package-merge. List 1 has the symbols.",
                counted(limit.into(), "bit")
            ),
            _ => format!(
                "Pair list {index} into {}. Sorted among the symbols, they make list {}.",
                counted(packages, "package"),
                index + 1
            ),
        };
        explanation.line(if index == 0 { 1 } else { 4 }).count("packages", packages as u64);
        record(explanation, &mut scene, index, caption);
    }
    for (index, (taken, lengths)) in (0..lists.len()).rev().zip(takings) {
        let shapes = &mut scene.sketch_mut(0).shapes[starts[index] + 1..][..taken];
        shapes.iter_mut().for_each(|shape| shape.mark = Mark::Chosen);
        scene.set(1, bits(&lengths));
        let symbols = lists[index][..taken].iter().filter(|one| one.mark == Mark::Plain).count();
        let caption = format!(
            "Take the first {taken} of list {}: a bit more for {}, and {} to open.",
            index + 1,
            counted(symbols, "symbol"),
            counted(taken - symbols, "package")
        );
        explanation.line(if index + 1 == lists.len() { 5 } else { 7 });
        record(explanation, &mut scene, index, caption);
    }
    Ok(())
}

/// A row of hidden boxes for each list, and the shape that names each row and comes before them.
fn draw(lists: &[Vec<Item>]) -> (Sketch, Vec<usize>) {
    const LEFT: f64 = 52.0;
    const ROW: f64 = 46.0;
    const GAP: f64 = 4.0;
    let width = lists.iter().flatten().map(|one| text_width(&one.label)).fold(20.0, f64::max) + 8.0;
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    let mut sketch = Sketch::new(LEFT + (width + GAP) * longest as f64, ROW * lists.len() as f64);
    let mut starts = vec![];
    for (index, list) in lists.iter().enumerate() {
        let (name, top) = (format!("list {}", index + 1), ROW * index as f64);
        starts.push(sketch.add(Shape::text([0.0, top + ROW / 2.0], name, Align::Left)));
        for (place, member) in list.iter().enumerate() {
            let corner = [LEFT + (width + GAP) * place as f64, top + 7.0];
            let shape = Shape::rect(corner, [width, ROW - 14.0]).label(&member.label);
            // A package is told by its tint once it is taken.
            let tint = (member.mark == Mark::Waiting).then_some(5);
            sketch.add(tint.into_iter().fold(shape, Shape::tint).mark(Mark::Hidden));
        }
    }
    (sketch, starts)
}
