//! The steps of branch and bound, node by node.

use super::branch::{Bounds, Branch, Outcome};
use super::problem::Problem;
use super::{Scale, SubsetSum};
use crate::picture::{Explanation, Figure, Item, Mark, Scene};
use crate::{Control, Result};

const MOST_STEPS: u64 = 400;
const MOST_AMOUNTS: usize = 60;
const MOST_MATCHES: usize = 100;

const PSEUDOCODE: [&str; 7] = [
    "sort the amounts, largest first",
    "for each size that the bounds allow:",
    "  take the next amount after which the",
    "    rest can still reach the total",
    "  if the size is reached: a match",
    "  if no amount is left to take:",
    "    put the last one back",
];

impl SubsetSum {
    /// The first steps of the branch and bound that looks for matches, and the first matches.
    /// Amounts are shown with `places` decimal places.
    ///
    /// # Errors
    ///
    /// When the budget runs out.
    pub fn explain(&self, places: usize, control: &Control) -> Result<Explanation> {
        let (problem, scale) = (self.problem(), Scale(places));
        let (sizes, total) = (self.sizes_text(), self.total_text(scale));
        let title =
            format!("Subsets{sizes} of {} amounts that add up to {total}", self.amounts.len());
        let mut explanation = Explanation::new(title).with_pseudocode(&PSEUDOCODE);
        explanation.legend =
            vec![(Mark::Active, "this step".into()), (Mark::Chosen, "taken".into())];
        let story = Story { problem: &problem, scale };
        let left_out = self.amounts.len() - problem.amounts.len();
        explanation.line(1).step(|| {
            let caption = match left_out {
                0 => "Sort the amounts.".into(),
                _ => format!("Sort the amounts, without the {left_out} that would overshoot."),
            };
            (caption, story.scene(&[], None))
        });
        if !story.search(&mut explanation, control)? {
            explanation.notes.push(format!(
                "Only the first {MOST_STEPS} steps are shown. A long search hands over to meet in \
                 the middle, or to a table over sums."
            ));
        }
        if problem.amounts.len() > MOST_AMOUNTS {
            explanation.notes.push("Only the amounts taken are drawn.".into());
        }

        let (mut matches, mut lines, mut first) = (self.matches(), Vec::new(), Vec::new());
        while let Some(found) = matches.advance(control)? {
            if lines.len() == MOST_MATCHES {
                explanation.notes.push(format!("Only the first {MOST_MATCHES} matches are shown."));
                break;
            } else if lines.is_empty() {
                let is_taken =
                    |&index: &u32| found.binary_search(&problem.positions[index as usize]).is_ok();
                first.extend((0..problem.amounts.len() as u32).filter(is_taken));
            }
            let terms =
                Vec::from_iter(found.iter().map(|&at| scale.text(self.amounts[at as usize])));
            let terms = if terms.is_empty() { "∅".into() } else { terms.join(" + ") };
            lines.push(format!("{terms} = {}", scale.text(self.sum(found))));
        }
        if lines.is_empty() {
            lines.push(self.no_match(self.nearest(control).ok(), scale));
        }
        explanation.still = Some(story.scene(&first, None));
        explanation.summary.push(
            "Branch and bound: skip an amount if the smallest after it would overshoot, and stop \
             once the largest would fall short."
                .into(),
        );
        explanation.add_answer(lines);
        Ok(explanation)
    }
}

struct Story<'a> {
    problem: &'a Problem,
    scale: Scale,
}

impl Story<'_> {
    fn text(&self, units: i64) -> String {
        self.scale.text(units * self.problem.unit)
    }

    /// Records the search, and tells whether it ended.
    fn search(&self, explanation: &mut Explanation, control: &Control) -> Result<bool> {
        let (problem, mut meter) = (self.problem, control.meter());
        let amount = |index: u32| self.text(problem.amounts[index as usize]);
        let (mut size, mut steps) = (0, 0);
        while let Some(mut branch) = Branch::from_size(problem, size) {
            size = branch.size;
            let (least, most) =
                (self.text(problem.smallest(size)), self.text(problem.run(0, size)));
            let caption = format!("Try size {size}, whose sums run from {least} to {most}.");
            explanation.line(2).step(|| (caption, self.scene(&[], None)));
            loop {
                steps += 1;
                if steps > MOST_STEPS {
                    return Ok(false);
                }
                let (depth, last) = (branch.chosen.len(), branch.chosen.last().copied());
                let outcome = branch.resume(problem, &Bounds::default(), &mut 1, &mut meter)?;
                let (sum, taken) = (self.text(branch.sum), branch.chosen.get(depth).copied());
                let (line, active, caption) = match (outcome, taken, last) {
                    (Outcome::Match, ..) => (5, None, format!("A match: the sum is {sum}.")),
                    (_, Some(new), _) => {
                        (3, taken, format!("Take {}, which makes {sum}.", amount(new)))
                    }
                    (_, None, Some(old)) => (7, last, format!("Put back {}.", amount(old))),
                    (_, None, None) => break,
                };
                explanation.count("matches", u64::from(outcome == Outcome::Match));
                explanation.line(line).count("nodes", u64::from(taken.is_some()));
                explanation.step(|| (caption, self.scene(&branch.chosen, active)));
            }
            size += 1;
        }
        Ok(true)
    }

    fn scene(&self, chosen: &[u32], active: Option<u32>) -> Scene {
        let amounts = &self.problem.amounts;
        let item = |index: u32| {
            Item::new(self.text(amounts[index as usize])).mark(match chosen.contains(&index) {
                _ if active == Some(index) => Mark::Active,
                true => Mark::Chosen,
                false => Mark::Plain,
            })
        };
        let row = match amounts.len() {
            n @ ..=MOST_AMOUNTS => Figure::sequence((0..n as u32).map(item)),
            _ => Figure::sequence(chosen.iter().copied().take(MOST_AMOUNTS).map(item)),
        };
        Scene::new().with("Amounts", row)
    }
}
