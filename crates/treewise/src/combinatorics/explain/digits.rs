//! Rank and unrank, one decision at a time: each passes over the arrangements of earlier choices.

use std::ops::Range;

use dashu_int::ops::BitTest;

use super::{Levels, Subject};
use crate::combinatorics::pool::Multiplicities;
use crate::combinatorics::space::brief;
use crate::combinatorics::{Family, SubsetOrder};
use crate::picture::{Explanation, Graph, Item, Mark, Scene, Table};
use crate::{Control, Result, UBig};

const MOST_DIGITS: usize = 128;
/// Where the size has more bits than this, ranking is slow and its numbers unreadable.
const LONG_RANK_BITS: usize = 256;
const DIGITS_OF_LONG_RANKS: usize = 3;
/// The choices drawn on either side of the one made.
const NEIGHBOURS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Rank,
    Unrank,
}

/// One decision on the way to an arrangement.
struct Digit {
    /// How many choices come before the one made.
    value: usize,
    /// The ranks that were still possible before it.
    ranks: Range<UBig>,
    /// The choice made and its neighbours, in order, each with the ranks that it leads to.
    choices: Vec<(u32, Range<UBig>)>,
    made: usize,
}

impl Digit {
    fn narrowed(&self) -> &Range<UBig> {
        &self.choices[self.made].1
    }

    fn passed(&self) -> UBig {
        &self.narrowed().start - &self.ranks.start
    }
}

pub fn explain(subject: &Subject, rank: &UBig, way: Way, control: &Control) -> Result<Explanation> {
    let arrangement = subject.space.unrank_within(rank, control)?;
    let (path, label) = (subject.path(&arrangement), subject.label(&arrangement, 16));
    let is_long = subject.space.size().bit_len() > LONG_RANK_BITS;
    let mut digits: Vec<Digit> = Vec::new();
    for level in 0..path.len().min(if is_long { DIGITS_OF_LONG_RANKS } else { MOST_DIGITS }) {
        let all = || UBig::ZERO..subject.space.size().clone();
        let ranks = digits.last().map_or_else(all, |digit| digit.narrowed().clone());
        digits.push(match subject.levels {
            _ if level < subject.lead => size_digit(subject, path[0], ranks, control)?,
            Levels::Places => place_digit(subject, &path[..=level], ranks, control)?,
            _ => item_digit(subject, level, rank, ranks, control)?,
        });
    }

    let story = Story { subject, rank, way, digits: &digits };
    let mut explanation = Explanation::new(match way {
        Way::Rank => format!("The rank of {label} among the {}", subject.description()),
        Way::Unrank => format!("Rank {} among the {}", brief(rank), subject.description()),
    });
    explanation.legend = vec![
        (Mark::Active, "this decision".into()),
        (Mark::Chosen, "chosen".into()),
        (Mark::Done, "passed over".into()),
        (Mark::Unvisited, "later".into()),
    ];
    explanation = explanation.with_pseudocode(match way {
        Way::Rank => &[
            "rank = 0",
            "for each decision in turn:",
            "  rank += all that earlier choices lead to",
        ],
        Way::Unrank => &[
            "left = the rank",
            "for each decision in turn:",
            "  pass choices while left covers them, and take the next",
        ],
    });
    for (level, digit) in digits.iter().enumerate() {
        explanation.count("decisions", 1).count("choices passed", digit.value as u64);
        explanation.line(3).step(|| (story.caption(level), story.scene(Some(level))));
    }
    explanation.still = Some(story.scene(None));

    let mut terms: Vec<String> = digits.iter().map(|digit| story.term(digit)).collect();
    if digits.len() < path.len() {
        let (shown, all) = (digits.len(), path.len());
        explanation.notes.push(format!("Only the first {shown} of {all} decisions are shown."));
        terms.push("…".into());
    }
    if terms.len() > 1 && !is_long {
        explanation.summary.push(format!("{} = {}", brief(rank), terms.join(" + ")));
    }
    explanation.add_answer([match way {
        Way::Rank => rank.to_string(),
        Way::Unrank => subject.whole_label(&arrangement),
    }]);
    explanation.summary.push(match way {
        Way::Rank => format!("{label} has rank {}, counting from 0.", brief(rank)),
        Way::Unrank => format!("Rank {}, counting from 0, is {label}.", brief(rank)),
    });
    Ok(explanation)
}

/// The first decision, where it picks the size.
fn size_digit(
    subject: &Subject,
    made: u32,
    ranks: Range<UBig>,
    control: &Control,
) -> Result<Digit> {
    let (space, multiset) = (&subject.space, subject.space.multiset());
    let sizes = space.family().sizes(multiset.total()).expect("it is ordered by size");
    let start = |size: usize| match sizes.contains(&size) {
        true => space.rank_within(&Vec::from_iter((0..size).map(|at| multiset.at(at))), control),
        false => Ok(ranks.end.clone()),
    };
    let (made, value) = (made as usize, made as usize - sizes.start());
    let shown = made - value.min(NEIGHBOURS)..=(made + NEIGHBOURS).min(*sizes.end());
    let choices = shown.map(|size| Ok((size as u32, start(size)?..start(size + 1)?)));
    let choices = choices.collect::<Result<_>>()?;
    Ok(Digit { value, ranks, choices, made: value.min(NEIGHBOURS) })
}

/// The last decision of `path`, where decisions pick the next item. A choice's ranks start at the rank
/// of the first arrangement that makes it.
fn place_digit(
    subject: &Subject,
    path: &[u32],
    ranks: Range<UBig>,
    control: &Control,
) -> Result<Digit> {
    let (space, multiset) = (&subject.space, subject.space.multiset());
    let (&made, before) = path[subject.lead..].split_last().expect("a decision");
    let (family, ordered) = (space.family(), space.family().is_ordered());
    let length = if subject.lead > 0 { Some(path[0] as usize) } else { family.length() };
    let radices = space.axes().and_then(|axes| axes.radices());
    let kinds = radices.map_or(multiset.kinds(), |radices| radices[before.len()]);
    let lowest = |prefix: &[u32]| prefix.last().copied().filter(|_| !ordered).unwrap_or(0);
    let spare = |prefix: &[u32], item| match family.replaces() {
        true => usize::MAX,
        false => multiset.copies(item) - prefix.iter().filter(|&&x| x == item).count(),
    };
    let first_rank = |item: u32| -> Result<Option<UBig>> {
        let prefix = [before, &[item]].concat();
        let length = length.unwrap_or(prefix.len());
        let rest = (lowest(&prefix)..multiset.kinds())
            .flat_map(|item| std::iter::repeat_n(item, spare(&prefix, item)));
        let first: Vec<u32> = prefix.iter().copied().chain(rest).take(length).collect();
        (first.len() == length).then(|| space.rank_within(&first, control)).transpose()
    };

    let open = |item: &u32| spare(before, *item) > 0;
    let mut items: Vec<u32> = (lowest(before)..made).rev().filter(open).take(NEIGHBOURS).collect();
    items.reverse();
    let position = items.len();
    items.extend((made..kinds).filter(open).take(NEIGHBOURS + 2));
    let mut starts = Vec::new();
    for &item in &items {
        starts.extend(first_rank(item)?);
    }
    starts.push(ranks.end.clone());
    let blocks = starts.windows(2).map(|pair| pair[0].clone()..pair[1].clone());
    let choices = items.into_iter().zip(blocks).take(position + 1 + NEIGHBOURS).collect();

    let mut spent: Vec<u32> = before.iter().copied().filter(|item| !open(item)).collect();
    spent.retain(|item| (lowest(before)..made).contains(item));
    spent.sort_unstable();
    spent.dedup();
    let value = (made - lowest(before)) as usize - spent.len();
    Ok(Digit { value, ranks, choices, made: position })
}

/// The decision at `level`, where decisions count one item's copies and so split the ranks evenly.
fn item_digit(
    subject: &Subject,
    level: usize,
    rank: &UBig,
    ranks: Range<UBig>,
    control: &Control,
) -> Result<Digit> {
    let radix = subject.space.multiset().copies(subject.item_at(level)) + 1;
    let weight = width(&ranks) / radix;
    let value = usize::try_from((rank - &ranks.start) / &weight).expect("below the radix");
    let mut choices = Vec::new();
    for digit in value.saturating_sub(NEIGHBOURS)..radix.min(value + 1 + NEIGHBOURS) {
        let start = &ranks.start + &weight * digit;
        let copies = subject.path(&subject.space.unrank_within(&start, control)?)[level];
        choices.push((copies, start.clone()..start + &weight));
    }
    Ok(Digit { value, ranks, choices, made: value.min(NEIGHBOURS) })
}

fn width(ranks: &Range<UBig>) -> UBig {
    &ranks.end - &ranks.start
}

/// Puts digits into words and figures.
struct Story<'a> {
    subject: &'a Subject<'a>,
    rank: &'a UBig,
    way: Way,
    digits: &'a [Digit],
}

impl Story<'_> {
    /// Whether all choices of a decision lead to equally many arrangements, so digits have weights.
    fn has_weights(&self) -> bool {
        let space = &self.subject.space;
        self.subject.levels != Levels::Places
            || space.family().is_ordered() && space.multiset().is_distinct()
    }

    /// Whether the arrangement so far is itself listed, ahead of every choice.
    fn lists_prefixes(&self) -> bool {
        self.subject.space.family() == Family::Subsets(SubsetOrder::Lexicographic)
    }

    fn term(&self, digit: &Digit) -> String {
        match self.has_weights() {
            true => format!("{}×{}", digit.value, brief(&width(digit.narrowed()))),
            false => brief(&digit.passed()),
        }
    }

    fn decision(&self, level: usize) -> String {
        let digit = &self.digits[level];
        self.subject.decision(level, digit.choices[digit.made].0)
    }

    fn caption(&self, level: usize) -> String {
        let digit = &self.digits[level];
        let (passed, so_far) = (brief(&digit.passed()), &digit.narrowed().start);
        let (decision, left) = (self.decision(level), brief(&(self.rank - so_far)));
        let before = brief(&(self.rank - &digit.ranks.start));
        let prefix = if self.lists_prefixes() { "the subset so far and " } else { "" };
        let plural = if digit.value == 1 { "" } else { "s" };
        let earlier = format!("{prefix}{} earlier choice{plural}", digit.value);
        let sum =
            if self.has_weights() { format!("{} = {passed}", self.term(digit)) } else { passed };
        let told = match self.way {
            Way::Rank => {
                format!("{decision}. Passing {earlier} adds {sum}, which makes {}", brief(so_far))
            }
            Way::Unrank if self.has_weights() => {
                let weight = brief(&width(digit.narrowed()));
                format!(
                    "{before} ÷ {weight} = {} remainder {left}, so pass {earlier} and {decision}",
                    digit.value
                )
            }
            Way::Unrank => format!(
                "with {before} to go, passing {earlier} uses {sum} and leaves {left}; {decision}"
            ),
        };
        format!("For {}: {told}.", self.subject.level_name(level))
    }

    /// The state after the decision `current`, or at the end.
    fn scene(&self, current: Option<usize>) -> Scene {
        let shown = current.map_or(self.digits.len(), |level| level + 1);
        let title = if self.shows_ranks() {
            "Choices and their ranks"
        } else {
            "Choices and how many each leads to"
        };
        Scene::new()
            .backdrop(title, self.tree(shown, current))
            .backdrop("Digits", self.table(shown, current))
    }

    fn shows_ranks(&self) -> bool {
        *self.subject.space.size() <= UBig::from(1000u16)
    }

    fn table(&self, shown: usize, current: Option<usize>) -> Table {
        let total = if self.way == Way::Rank { "Rank so far" } else { "Left" };
        let mut header =
            vec!["For", "Decision", "Earlier choices", "Each leads to", "Passed", total];
        if !self.has_weights() {
            header.remove(3);
        }
        let mut table = Table::new(header);
        for (level, digit) in self.digits.iter().enumerate() {
            let so_far = &digit.narrowed().start;
            let mut row =
                vec![self.subject.level_name(level), self.decision(level), digit.value.to_string()];
            row.extend(self.has_weights().then(|| brief(&width(digit.narrowed()))));
            row.push(brief(&digit.passed()));
            row.push(if self.way == Way::Rank {
                brief(so_far)
            } else {
                brief(&(self.rank - so_far))
            });
            let mark = if current == Some(level) { Mark::Active } else { Mark::Plain };
            table.add_row(if level < shown { mark } else { Mark::Hidden }, row);
        }
        table
    }

    fn tree(&self, shown: usize, current: Option<usize>) -> Graph {
        let node = |label: String, ranks: &Range<UBig>| {
            Item::new(label).note(match width(ranks) {
                many if !self.shows_ranks() => brief(&many).replace("about ", "≈"),
                one if one.is_one() => ranks.start.to_string(),
                _ => format!("{}–{}", ranks.start, &ranks.end - 1u8),
            })
        };
        let mut graph = Graph::forest();
        let all = UBig::ZERO..self.subject.space.size().clone();
        let mut parent = graph.add_node(node("all".into(), &all).mark(Mark::Chosen));
        graph.row_names.push(String::new());
        for (level, digit) in self.digits.iter().enumerate() {
            graph.row_names.push(self.subject.level_name(level));
            let mut blocks = Vec::new();
            let mut start = digit.ranks.start.clone();
            if self.lists_prefixes() {
                blocks.push(("stop".to_owned(), start.clone()..&start + 1u8));
                start += 1u8;
            }
            blocks.push(("…".into(), start..digit.choices[0].1.start.clone()));
            blocks.extend(digit.choices.iter().map(|(choice, ranks)| match self.subject.levels {
                _ if level < self.subject.lead => (choice.to_string(), ranks.clone()),
                Levels::Places => (self.subject.name_at(level, *choice), ranks.clone()),
                _ => (self.subject.decision(level, *choice), ranks.clone()),
            }));
            let end = digit.choices[digit.choices.len() - 1].1.end.clone();
            blocks.push(("…".into(), end..digit.ranks.end.clone()));

            let above = parent;
            for (label, ranks) in blocks.into_iter().filter(|(_, ranks)| !ranks.is_empty()) {
                let mark = match ranks.contains(self.rank) {
                    _ if level >= shown => Mark::Hidden,
                    true if current == Some(level) => Mark::Active,
                    true => Mark::Chosen,
                    false if ranks.start < *self.rank => Mark::Done,
                    false => Mark::Unvisited,
                };
                let child = graph.add_child(above, "", node(label, &ranks).mark(mark));
                if ranks.contains(self.rank) {
                    parent = child;
                }
            }
        }
        graph
    }
}
