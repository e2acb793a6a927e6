//! Which columns hold the ends of edges.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::cells::{MISSING, plain_list};
use super::{Records, Sheet, columns};
use crate::graph::First;
use crate::text::quoted;
use crate::{InputKind, Result, Setting};

pub struct Layout {
    /// The header or, without one, `1`, `2` and so on.
    pub names: Vec<String>,
    pub source: usize,
    /// One column, or several of dependencies.
    pub targets: Vec<usize>,
    pub first: First,
    /// Whether a target's cell lists what the source depends on.
    pub depends: bool,
    /// Whether every name stands as written, with no lists or missing values.
    pub literal: bool,
    /// Whether the format says which way edges lead, so that no column does.
    pub declares_direction: bool,
    /// Whether the columns only have numbers.
    pub numbered: bool,
    /// Whether the caller picked the columns of the ends.
    pub chosen: bool,
    usual_weight: OnceCell<Option<usize>>,
}

impl Layout {
    fn new(names: Vec<String>, [source, target]: [usize; 2]) -> Self {
        Self {
            names,
            source,
            targets: vec![target],
            first: First::Source,
            depends: false,
            literal: false,
            declares_direction: false,
            numbered: false,
            chosen: false,
            usual_weight: OnceCell::new(),
        }
    }

    /// For [`Records::with_ends`].
    pub fn of_edges(records: &Records, declares_direction: bool) -> Self {
        Self { literal: true, declares_direction, ..Self::new(records.names.clone(), [0, 1]) }
    }

    /// For `width` columns without names.
    pub fn numbered(width: usize, chosen: Option<&[String; 2]>) -> Result<Self> {
        let names = (1..=width.max(2)).map(|number| number.to_string()).collect();
        let layout = match chosen {
            Some(chosen) => Self::chosen(names, chosen)?,
            None => Self::new(names, [0, 1]),
        };
        Ok(Self { numbered: true, ..layout })
    }

    /// For the first two of these columns.
    pub fn positional(names: Vec<String>) -> Self {
        Self::new(names, [0, 1])
    }

    fn chosen(names: Vec<String>, [source, target]: &[String; 2]) -> Result<Self> {
        let all: Vec<_> = names.iter().map(String::as_str).collect();
        let ends = [columns::named(&all, source)?, columns::named(&all, target)?];
        Ok(Self {
            depends: columns::lists_dependencies(target),
            chosen: true,
            ..Self::new(names, ends)
        })
    }

    /// For columns with these `names`.
    pub fn named(sheet: &Sheet, names: Vec<String>, chosen: Option<&[String; 2]>) -> Result<Self> {
        if let Some(chosen) = chosen {
            return Self::chosen(names, chosen);
        }
        let pick = |cause: String| {
            InputKind::Ambiguous.because(cause).remedy(
                "to pick the two ends",
                "columns",
                Setting::Any,
            )
        };
        let Some(ends) = columns::ends(names.iter().map(String::as_str)) else {
            let known: Vec<_> = names.iter().take(30).map(|name| quoted(name)).collect();
            return Err(pick(format!("no two of {} name the ends of edges", known.join(", "))));
        };
        let mut layout = Self::new(names, ends.columns);
        if ends.depends {
            let (names, main) = (&layout.names, ends.columns[1]);
            let is_target =
                |&column: &usize| column == main || columns::lists_dependencies(&names[column]);
            layout.targets = (0..names.len()).filter(is_target).collect();
            (layout.first, layout.depends) = (First::Target, true);
            layout.source = layout.column_referred_to(sheet)?;
        }
        let is_twin = |column: usize, end: usize| {
            !layout.is_end(column) && layout.names[column].eq_ignore_ascii_case(&layout.names[end])
        };
        match [layout.source, ends.columns[1]]
            .into_iter()
            .find(|&end| (0..layout.names.len()).any(|c| is_twin(c, end)))
        {
            Some(end) => {
                let cause =
                    format!("two columns are called {}; rename one", quoted(&layout.names[end]));
                Err(InputKind::Ambiguous.because(cause))
            }
            None => Ok(layout),
        }
    }

    pub fn is_end(&self, column: usize) -> bool {
        column == self.source || self.targets.binary_search(&column).is_ok()
    }

    /// The column that holds weights unless the options say otherwise.
    pub fn usual_weight(&self) -> Option<usize> {
        let third = (self.numbered && self.names.len() == 3).then_some(2);
        *self.usual_weight.get_or_init(|| columns::weight(self.attributes()).or(third))
    }

    /// The names of the columns, but empty for those of the ends.
    pub fn attributes(&self) -> Vec<&str> {
        let name = |column| if self.is_end(column) { "" } else { self.names[column].as_str() };
        (0..self.names.len()).map(name).collect()
    }

    /// Of columns such as `id` and `name`, the one whose cells the dependencies name most often.
    fn column_referred_to(&self, sheet: &Sheet) -> Result<usize> {
        let is_other =
            |&column: &usize| !self.is_end(column) && columns::is_subject(&self.names[column]);
        let others: Vec<_> = (0..self.names.len()).filter(is_other).collect();
        if self.names.len() == self.targets.len() + 1 {
            return Ok(self.source);
        }
        let (mut needed, mut named) = (HashSet::default(), vec![0; self.names.len()]);
        let bare =
            |name: &str| name.trim_matches(['[', ']', '\'', '"']).trim_end_matches(".0").to_owned();
        sheet.scan(|record| {
            needed.extend(
                self.targets.iter().flat_map(|&column| plain_list(record.cell(column))).map(bare),
            );
            Ok(true)
        })?;
        needed.retain(|name| !name.is_empty() && !MISSING.contains(&name.as_str()));
        sheet.scan(|record| {
            record.for_each(|column, cell| {
                named
                    .get_mut(column)
                    .into_iter()
                    .for_each(|count| *count += usize::from(needed.contains(cell)));
            });
            Ok(true)
        })?;
        let subjects = others.iter().copied().chain([self.source]);
        let best = subjects.max_by_key(|&column| named[column]).unwrap_or(self.source);
        if named[best] > 0 || needed.is_empty() {
            return Ok(best);
        }
        // No dependency has a row. They may all be outside the table, or go by another column.
        let weight = columns::weight(self.attributes());
        let names_all = |&column: &usize| {
            !self.is_end(column) && Some(column) != weight && named[column] >= needed.len()
        };
        let source = quoted(&self.names[self.source]);
        let cause = match ((0..self.names.len()).find(names_all), others.first()) {
            (Some(column), _) => format!(
                "the dependencies are cells of {}, not of {source}; if that column names the tasks, call it id",
                quoted(&self.names[column])
            ),
            (None, Some(&other)) => format!(
                "no dependency is a cell of {source} or of {}; write them without lags, or remove the column that they do not mean",
                quoted(&self.names[other])
            ),
            (None, None) => return Ok(best),
        };
        Err(InputKind::Ambiguous.because(cause))
    }
}
