//! The names in a cell, which may be a list, a missing value, or a whole number written as a float.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::{Body, Builder, Layout, Record, Sheet, columns, quoted};
use crate::graph::read::literals;
use crate::table::is_number;
use crate::{InputKind, Result, Setting};

/// What stands between the names in a cell of dependencies.
pub const LIST_SEPARATORS: [char; 5] = [',', ';', '|', '\n', '，'];
/// What R, pandas, SQL and spreadsheets write for a missing value.
pub const MISSING: [&str; 10] =
    ["NA", "nan", "NaN", "NULL", "None", "<NA>", "\\N", "#N/A", "N/A", "NaT"];
/// What people write where there are no dependencies.
const NOTHING: [&str; 7] = ["-", "--", "–", "—", "none", "n/a", "null"];

/// The names between [`LIST_SEPARATORS`].
pub fn plain_list(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(LIST_SEPARATORS).map(str::trim).filter(|name| !name.is_empty())
}

fn is_whole(cell: &str) -> bool {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// `2` for `2.0`.
fn whole_part(cell: &str) -> Option<&str> {
    cell.strip_suffix(".0").filter(|whole| is_whole(whole))
}

/// The items of `cell`, if it is a list of numbers and quoted strings.
fn values_in(cell: &str) -> Option<Vec<&str>> {
    let items: Vec<_> = literals::split(literals::inside_list(cell)?, b", \n").collect();
    let is_value =
        |item: &&str| literals::is_string(item) || is_number(item) || item.starts_with("np.");
    items.iter().all(is_value).then_some(items)
}

pub struct Cells<'s> {
    sheet: &'s Sheet<'s>,
    pub layout: &'s Layout,
    /// R quotes all text, so that a bare `NA` is none.
    quotes_text: bool,
    /// Columns of whole numbers that pandas made floats, because some are missing.
    floats: Vec<usize>,
    /// Every source, and whether any of them looks like a list.
    sources: OnceCell<(HashSet<String>, bool)>,
}

/// Where a name occurs.
#[derive(Clone, Copy, Default)]
struct Uses {
    source: bool,
    target: bool,
    /// In quotes, or in a row without a target.
    declared: bool,
}

impl<'s> Cells<'s> {
    pub fn new(sheet: &'s Sheet<'s>, layout: &'s Layout) -> Result<Self> {
        let quotes_text = matches!(&sheet.body, Body::Table(table)
            if table.header().is_some_and(|header| header.is_quoted(layout.source)));
        let mut cells =
            Self { sheet, layout, quotes_text, floats: vec![], sources: OnceCell::new() };
        if !layout.literal {
            cells.floats = cells.float_columns()?;
        }
        Ok(cells)
    }

    /// The columns in which every name is like `2.0`, if the other ends' are like `2`.
    fn float_columns(&self) -> Result<Vec<usize>> {
        let ends = || [self.layout.source].into_iter().chain(self.layout.targets.iter().copied());
        let mut floats: Vec<_> = ends().collect();
        self.sheet.scan(|record| {
            floats.retain(|&column| match record.cell(column) {
                cell if cell.is_empty() || MISSING.contains(&cell) => true,
                cell => whole_part(cell).is_some() && !record.is_quoted(column),
            });
            Ok(!floats.is_empty())
        })?;
        let others: Vec<_> = ends().filter(|column| !floats.contains(column)).collect();
        let (mut has_whole, mut has_float) = (false, false);
        self.sheet.scan(|record| {
            has_whole |= others.iter().any(|&column| is_whole(record.cell(column)));
            has_float |= others.iter().any(|&column| whole_part(record.cell(column)).is_some());
            Ok(!floats.is_empty() && !has_float)
        })?;
        Ok(if has_whole && !has_float { floats } else { vec![] })
    }

    /// The cell in `column`, which is empty if its value is missing.
    #[inline]
    pub fn name<'r>(&self, record: Record<'r>, column: usize) -> &'r str {
        match record.cell(column) {
            "NA" if self.quotes_text && !record.is_quoted(column) => "",
            cell if self.floats.contains(&column) => whole_part(cell).unwrap_or_default(),
            cell => cell,
        }
    }

    fn sources(&self) -> &(HashSet<String>, bool) {
        self.sources.get_or_init(|| {
            let mut sources = HashSet::default();
            // A malformed row is reported when its turn comes.
            let _ = self.sheet.scan(|record| {
                sources.insert(self.name(record, self.layout.source).to_owned());
                Ok(true)
            });
            let bracketed = sources.iter().any(|name| values_in(name).is_some());
            (sources, bracketed)
        })
    }

    /// Calls `visit` with each target of `record`. A name with a row of its own is taken whole.
    #[inline]
    pub fn targets(&self, record: Record, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        for &column in &self.layout.targets {
            let cell = self.name(record, column);
            if cell.is_empty() && self.layout.literal {
                return Err(InputKind::Malformed.because("the target is empty"));
            }
            let is_nothing = || {
                NOTHING.iter().any(|word| word.eq_ignore_ascii_case(cell))
                    || MISSING.contains(&cell) && !(self.quotes_text && cell == "NA")
            };
            let is_special = !self.layout.literal
                && (literals::inside_list(cell).is_some()
                    || self.layout.depends && (cell.contains(LIST_SEPARATORS) || is_nothing()));
            if cell.is_empty() {
                continue;
            } else if !is_special || self.sources().0.contains(cell) {
                visit(cell)?;
            } else if cell.starts_with("[{") || cell.starts_with('{') && cell.contains(':') {
                return Err(
                    InputKind::Malformed.because(format!("{} is no list of names", quoted(cell)))
                );
            } else if let Some(items) = self.bracketed(cell) {
                items.into_iter().try_for_each(|item| visit(&literals::value(item)))?;
            } else if !self.layout.depends {
                visit(cell)?;
            } else if !is_nothing() {
                plain_list(cell).try_for_each(&mut visit)?;
            }
        }
        Ok(())
    }

    /// The items of `['a', 'b']`, `[1 2]` or `[a, b]`. A name may be `[root]` or `[0, 1]`, though.
    fn bracketed<'c>(&self, cell: &'c str) -> Option<Vec<&'c str>> {
        let (sources, are_tuples) = self.sources();
        let inside = literals::inside_list(cell)?;
        let items: Vec<_> = literals::split(inside, b",").collect();
        if *are_tuples {
            return Some(if items.iter().all(|&item| sources.contains(item)) {
                items
            } else {
                vec![cell]
            });
        }
        let is_list = self.layout.depends || items.len() > 1 || sources.contains(inside);
        values_in(cell).or(is_list.then_some(items))
    }

    /// Refuses names that are more likely something else, and columns that may hold further edges.
    /// Read as a node of its own, `a;` would hide every cycle through `a`.
    pub fn check(&self, builder: &mut Builder) -> Result<()> {
        let layout = self.layout;
        if layout.literal {
            return Ok(());
        }
        let is_plain = |name: &str| {
            let is_usual = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
            let is_usual = |byte| is_usual(byte) || !layout.depends && b" /:@".contains(&byte);
            let may_lag = layout.depends
                && name.starts_with(|c: char| c.is_ascii_digit())
                && !is_number(name);
            name.bytes().all(is_usual)
                && !MISSING.contains(&name)
                && !name.ends_with(".0")
                && !may_lag
        };
        let may_hold_edges = |&column: &usize| {
            let name = &layout.names[column];
            let continues_list = layout.depends && name.is_empty() && column > layout.targets[0];
            !layout.is_end(column)
                && (continues_list
                    || columns::may_hold_edges(name, &layout.names[layout.targets[0]]))
        };
        let is_open = !layout.chosen && !layout.numbered;
        let further: Vec<_> =
            (0..layout.names.len()).filter(|_| is_open).filter(may_hold_edges).collect();
        if further.is_empty() && builder.names().all(is_plain) {
            return Ok(());
        }
        let uses = self.uses()?;
        let numbered = uses.iter().all(|(name, uses)| !uses.source || is_whole(name));
        let check = |name: &str| match (!is_plain(name)).then(|| self.doubt(name, &uses, numbered))
        {
            Some(Some(cause)) => {
                Err(InputKind::Ambiguous.because(format!("{} {cause}", quoted(name))))
            }
            _ => Ok(()),
        };
        self.sheet.scan(|record| {
            check(self.name(record, layout.source))?;
            self.targets(record, check)?;
            let names_node = |&&column: &&usize| {
                plain_list(record.cell(column)).any(|name| {
                    let name = name.trim_matches(['[', ']', '\'', '"']);
                    layout.names[column].is_empty()
                        || uses.contains_key(whole_part(name).unwrap_or(name))
                }) && record.cell(column) != record.cell(layout.targets[0])
            };
            further.iter().find(names_node).map_or(Ok(true), |&column| {
                let (number, name) = (column + 1, quoted(&layout.names[column]));
                let cause =
                    format!("column {number}, {name}, may hold further edges; give each a row");
                Err(InputKind::Ambiguous.because(cause).remedy(
                    "to read only two",
                    "columns",
                    Setting::Any,
                ))
            })
        })?;
        Ok(())
    }

    fn uses(&self) -> Result<HashMap<String, Uses>> {
        let mut uses = HashMap::<String, Uses>::default();
        self.sheet.scan(|record| {
            let (mut alone, quoted) = (true, record.is_quoted(self.layout.targets[0]));
            self.targets(record, |name| {
                let uses = uses.entry(name.into()).or_default();
                (uses.target, uses.declared, alone) = (true, uses.declared || quoted, false);
                Ok(())
            })?;
            let uses = uses.entry(self.name(record, self.layout.source).into()).or_default();
            uses.source = true;
            uses.declared |= alone || record.is_quoted(self.layout.source);
            Ok(true)
        })?;
        Ok(uses)
    }

    /// What else `name` could be. `numbered` says that every source is a whole number.
    fn doubt(&self, name: &str, all: &HashMap<String, Uses>, numbered: bool) -> Option<String> {
        const DECLARE: &str = "if it is one name, declare it in a row without a target";
        let (uses, depends) = (all[name], self.layout.depends);
        let is_source = |part: &&str| all.get(*part).is_some_and(|uses| uses.source);
        let is_mark = |c: char| LIST_SEPARATORS.contains(&c) || c == '"' || depends && c == ' ';
        let parts =
            || name.split(is_mark).map(|part| part.trim_matches([' ', '\'', '(', ')', '[', ']']));
        let is_joined =
            || depends && name.split(['/', '+', '&']).map(str::trim).all(|part| is_source(&part));
        let is_sure = uses.declared || uses.source && uses.target;
        let is_marked = name.contains(is_mark) || name.starts_with('\'');
        if let Some(whole) = whole_part(name).filter(|whole| all.contains_key(*whole)) {
            Some(format!("and {} could be one node or two; write it in one way", quoted(whole)))
        } else if MISSING.contains(&name) && !is_sure && !(depends && uses.source) {
            Some(format!("could be a missing value; leave that empty or, {DECLARE}"))
        } else if name.starts_with('#') && !is_sure && !uses.target && !is_number(&name[1..]) {
            Some(format!("could start a comment; remove that or, {DECLARE}"))
        } else if uses.source {
            None
        } else if let Some(source) = parts().find(is_source).filter(|_| is_marked) {
            let source = quoted(source);
            Some(format!(
                "holds the name {source}; write each target in a row of its own or, {DECLARE}"
            ))
        } else if is_joined()
            || depends
                && numbered
                && name.starts_with(|c: char| c.is_ascii_digit())
                && !is_whole(name)
        {
            Some(format!("is no task; list tasks with commas and without lags or, {DECLARE}"))
        } else {
            None
        }
    }
}
