//! What the other columns say about an edge: its weight, its direction, and whether to drop it.

use super::{Body, Builder, Layout, Record, Role, Sheet, columns, quoted};
use crate::graph::read::direction::{Question, Way};
use crate::graph::{DropRule, Weight, Weights};
use crate::table::{Numbers, Numeral, is_number};
use crate::{Error, InputKind, Result, Setting};

/// A column of weights or durations.
pub struct Amounts<'s> {
    pub column: usize,
    noun: &'static str,
    /// A table's notation. Other formats have only one.
    numbers: Option<Numbers<'s>>,
    /// As in networkx and Graphviz, an edge without the attribute `weight` weighs 1.
    has_default: bool,
    /// Such as `km`, from the first cell that has one.
    unit: Option<String>,
}

impl<'s> Amounts<'s> {
    fn new(sheet: &'s Sheet, layout: &Layout, column: usize, noun: &'static str) -> Self {
        let numbers = match &sheet.body {
            Body::Table(table) => Some(table.numbers(column, noun)),
            Body::Records(_) => None,
        };
        Self { column, noun, numbers, has_default: layout.names[column] == "weight", unit: None }
    }

    #[inline]
    fn number(&mut self, record: Record) -> Result<Numeral> {
        let mut cell = record.get(self.column).unwrap_or(if self.has_default { "1" } else { "" });
        if !cell.as_bytes().last().is_some_and(u8::is_ascii_digit) {
            cell = self.without_unit(cell)?;
        }
        match &mut self.numbers {
            Some(numbers) => numbers.parse(cell),
            None => Numeral::parse(cell, self.noun),
        }
    }

    #[inline]
    pub fn weight(&mut self, record: Record) -> Result<Weight> {
        self.number(record)?.try_into()
    }

    fn without_unit<'c>(&mut self, cell: &'c str) -> Result<&'c str> {
        let (noun, (number, unit)) = (self.noun, columns::without_unit(cell));
        if cell.is_empty() {
            return Err(InputKind::Malformed.because(format!("the {noun} is missing")));
        }
        // Without a space, `5k` may be a factor and `5x` a slip.
        if unit.is_empty() || !unit.starts_with(' ') {
            return Ok(cell);
        }
        let unit = unit.trim();
        let singular = unit.strip_suffix('s').filter(|word| word.len() > 1).unwrap_or(unit);
        match self.unit.get_or_insert_with(|| singular.into()) {
            usual if usual == singular => Ok(number),
            usual => Err(Error::invalid(format!(
                "the {noun} {} is not in {usual}, as others are",
                quoted(cell)
            ))),
        }
    }
}

pub struct Rules<'s> {
    weights: Option<Amounts<'s>>,
    pub durations: Option<Amounts<'s>>,
    /// pgRouting's `cost` and `reverse_cost`, in which a negative number closes that way.
    costs: Option<[Amounts<'s>; 2]>,
    directions: Vec<(usize, Question)>,
    drop: Vec<(usize, &'s DropRule)>,
    /// The column of each key whose values are wanted.
    kept: Vec<Option<usize>>,
    /// A byte, and its line.
    counted: (usize, usize),
}

impl<'s> Rules<'s> {
    pub fn new<'o: 's>(
        builder: &mut Builder<'o>,
        sheet: &'s Sheet,
        layout: &Layout,
    ) -> Result<Self> {
        let (options, names) = (builder.options, layout.attributes());
        let position = |name: &str| names.iter().position(|own| own.eq_ignore_ascii_case(name));
        let by_stem = |key: &str| {
            names
                .iter()
                .map(|own| columns::stem(own))
                .position(|own| own.strip_prefix("is").unwrap_or(&own) == key)
        };
        let keys = builder.keys.unwrap_or_default()[0].iter();
        let kept: Vec<_> = keys.map(|key| position(key).or_else(|| by_stem(key))).collect();
        builder.written.edge_values = kept.iter().map(|column| column.map(|_| vec![])).collect();
        let all: Vec<_> = layout.names.iter().map(String::as_str).collect();
        let drop = options.drop.iter().map(|rule| Ok((columns::named(&all, &rule.key)?, rule)));
        let question = |(column, name)| Some((column, Question::of(name)?));
        let mut directions: Vec<_> =
            names.iter().copied().enumerate().filter_map(question).collect();
        directions.retain(|&(_, question)| match builder.keys {
            _ if layout.declares_direction => false,
            Some(_) => question != Question::IsOneway,
            None => !options.undirected,
        });
        builder.may_list_twice =
            directions.iter().any(|&(_, question)| question == Question::IsOneway);
        let amounts = |column, noun| Amounts::new(sheet, layout, column, noun);
        let backward = ["reverse_cost", "reverse cost", "rcost"].into_iter().find_map(position);
        let costs = position("cost").zip(backward).filter(|_| !layout.declares_direction);
        let is_timed = options.durations && layout.depends;
        let named_duration = columns::duration(names.iter().copied())
            .filter(|_| is_timed && options.weights == Weights::Usual);
        let column = match named_duration {
            None => weight_column(sheet, layout, &options.weights, &kept)?,
            named => named,
        };
        builder.weights_from =
            column.filter(|_| !layout.numbered).map(|at| layout.names[at].clone());
        let noun = if is_timed { "duration" } else { "weight" };
        let (weights, durations) = match column.map(|column| amounts(column, noun)) {
            amounts if is_timed => (None, amounts),
            amounts => (amounts, None),
        };
        if costs.is_some() {
            directions.clear();
        }
        let costs =
            costs.map(|(forward, backward)| [forward, backward].map(|at| amounts(at, "cost")));
        let drop = drop.collect::<Result<_>>()?;
        Ok(Self { weights, durations, costs, directions, drop, kept, counted: (0, 1) })
    }

    /// Adds the edge from the last source to `target`, as `record` describes it.
    #[inline]
    pub fn add_edge(&mut self, builder: &mut Builder, record: Record, target: &str) -> Result<()> {
        if self.drop.iter().any(|&(column, rule)| rule.matches(record.cell(column))) {
            return builder.queue(target, Role::Bystander);
        } else if self.costs.is_some() {
            return self.add_by_costs(builder, record, target);
        }
        let mut way = record.way();
        for &(column, question) in &self.directions {
            way = match (way, question.answer(record.cell(column))?) {
                (Way::Forward, other) | (other, Way::Forward) => other,
                (one, other) if one == other => one,
                _ => {
                    return Err(
                        InputKind::Ambiguous.because("two columns give different directions")
                    );
                }
            };
        }
        let weight = self.weights.as_mut().map(|amounts| amounts.weight(record)).transpose();
        let weight =
            weight.map_err(|error| error.remedy("to count edges", "unweighted", Setting::On))?;
        self.add(builder, record, target, way, weight)
    }

    fn add_by_costs(&mut self, builder: &mut Builder, record: Record, target: &str) -> Result<()> {
        builder.queue(target, Role::Bystander)?;
        for (side, way) in [Way::Forward, Way::Backward].into_iter().enumerate() {
            let costs = self.costs.as_mut().expect("the caller checked");
            let cost = costs[side].number(record)?;
            if !cost.negative {
                let weight = match &mut self.weights {
                    Some(weights) if weights.column == costs[0].column => Some(cost.try_into()?),
                    other => other.as_mut().map(|weights| weights.weight(record)).transpose()?,
                };
                self.add(builder, record, target, way, weight)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        builder: &mut Builder,
        record: Record,
        target: &str,
        way: Way,
        weight: Option<Weight>,
    ) -> Result<()> {
        weight.into_iter().for_each(|weight| builder.weigh(builder.edge_count(), weight));
        builder.direct(way);
        if builder.keys.is_some() {
            // The records of some JSON do not stand in order.
            let (from, line) = if record.place() < self.counted.0 { (0, 1) } else { self.counted };
            let passed = &builder.text.as_bytes()[from..record.place()];
            self.counted = (record.place(), line + memchr::memchr_iter(b'\n', passed).count());
            builder.written.lines.push(self.counted.1);
            for (column, values) in self.kept.iter().zip(&mut builder.written.edge_values) {
                column
                    .zip(values.as_mut())
                    .into_iter()
                    .for_each(|(at, all)| all.push(record.cell(at).into()));
            }
        }
        builder.queue(target, Role::Target)
    }
}

fn weight_column(
    sheet: &Sheet,
    layout: &Layout,
    weights: &Weights,
    kept: &[Option<usize>],
) -> Result<Option<usize>> {
    let mut names = layout.attributes();
    if *weights == Weights::Usual {
        let has_meaning = |column: usize, name: &str| {
            kept.contains(&Some(column))
                || Question::of(name).is_some_and(|asked| asked != Question::WhatKind)
        };
        (0..names.len())
            .for_each(|at| names[at] = if has_meaning(at, names[at]) { "" } else { names[at] });
    }
    let mut place = None;
    let mut first_values = || {
        let mut values = vec![String::new(); names.len()];
        let mut open = names.iter().filter(|name| !name.is_empty()).count();
        sheet.scan(|record| {
            record.for_each(|column, cell| {
                let is_first = names.get(column).is_some_and(|name| !name.is_empty())
                    && values[column].is_empty();
                if is_first && !cell.is_empty() && !super::cells::MISSING.contains(&cell) {
                    (values[column], open) = (cell.into(), open - 1);
                    place = place
                        .or(is_number(columns::without_unit(cell).0).then_some(record.place()));
                }
            });
            Ok(open > 0)
        })?;
        Ok(values)
    };
    if layout.numbered && names.len() == 3 && !names[2].is_empty() && *weights == Weights::Usual {
        return Ok(is_number(columns::without_unit(&first_values()?[2]).0).then_some(2));
    }
    let chosen = columns::choose_weight(&names, weights, first_values);
    chosen.map_err(|error| match place {
        Some(place) => error.on_line(crate::graph::read::line_at(sheet.text, place)),
        None => error,
    })
}
