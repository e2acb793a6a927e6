//! Records with named values: the rows of a table, or the edges of JSON, GraphML and Mermaid.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::graph::read::direction::Way;
use crate::graph::read::line_at;
use crate::table::{Row, Table};
use crate::{Error, Result};

/// Of a header, and of all records together.
pub const MAX_COLUMNS: usize = 1 << 12;

pub struct Sheet<'a> {
    pub text: &'a str,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Table(Table<'a>),
    Records(Records<'a>),
}

/// Records that were parsed beforehand. Each has only the values that it names.
#[derive(Default)]
pub struct Records<'a> {
    /// Of the columns.
    pub names: Vec<String>,
    columns: HashMap<String, usize>,
    fields: Vec<Field<'a>>,
    starts: Vec<Start>,
    /// By column, for records without a value of their own.
    defaults: HashMap<usize, String>,
}

pub struct Field<'a> {
    column: u32,
    quoted: bool,
    value: Cow<'a, str>,
}

struct Start {
    field: usize,
    place: usize,
    way: Way,
}

impl<'a> Records<'a> {
    /// Records whose ends stand apart from their attributes, in two columns without a name.
    pub fn with_ends() -> Self {
        Self { names: vec![String::new(); 2], ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Starts a record at byte `place` of the text.
    pub fn start(&mut self, place: usize) {
        self.starts.push(Start { field: self.fields.len(), place, way: Way::Forward });
    }

    /// Starts a record of [`Records::with_ends`].
    pub fn start_edge(&mut self, place: usize, source: Cow<'a, str>, target: Cow<'a, str>) {
        self.start(place);
        let field = |(column, value)| Field { column, quoted: true, value };
        self.fields.extend([(0, source), (1, target)].map(field));
    }

    /// Says which way the last record leads.
    pub fn direct(&mut self, way: Way) {
        self.starts.last_mut().expect("a record was started").way = way;
    }

    /// Gives the last record a value. One that is `quoted` is surely text.
    #[inline]
    pub fn add(&mut self, key: &str, value: Cow<'a, str>, quoted: bool) -> Result<()> {
        // Records mostly have the same keys in the same order.
        let guess = self.fields.len() - self.starts.last().expect("a record was started").field;
        let is_right = !key.is_empty() && self.names.get(guess).is_some_and(|name| name == key);
        let column = if is_right { guess } else { self.column(key)? } as u32;
        self.fields.push(Field { column, quoted, value });
        Ok(())
    }

    pub fn add_default(&mut self, key: &str, value: String) -> Result<()> {
        let column = self.column(key)?;
        self.defaults.insert(column, value);
        Ok(())
    }

    pub fn column(&mut self, key: &str) -> Result<usize> {
        if let Some(&column) = self.columns.get(key) {
            return Ok(column);
        } else if self.names.len() == MAX_COLUMNS {
            return Err(Error::Limit(format!(
                "there can be at most {MAX_COLUMNS} different attributes"
            )));
        }
        self.columns.insert(key.into(), self.names.len());
        self.names.push(key.into());
        Ok(self.names.len() - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        (0..self.len()).map(|index| {
            let end = self.starts.get(index + 1).map_or(self.fields.len(), |next| next.field);
            let Start { field, place, way } = self.starts[index];
            Record::Fields { fields: &self.fields[field..end], all: self, place, way }
        })
    }

    pub fn into_sheet(self, text: &'a str) -> Sheet<'a> {
        Sheet { text, body: Body::Records(self) }
    }
}

#[derive(Clone, Copy)]
pub enum Record<'r> {
    Row(&'r Row<'r>),
    Fields { fields: &'r [Field<'r>], all: &'r Records<'r>, place: usize, way: Way },
}

impl<'r> Record<'r> {
    /// The value in `column`. A row has one in each, though it may be empty.
    #[inline]
    pub fn get(self, column: usize) -> Option<&'r str> {
        match self {
            Self::Row(row) => Some(row.cell(column)),
            Self::Fields { fields, all, .. } => {
                let own = fields.iter().rfind(|field| field.column as usize == column);
                own.map(|field| &*field.value).or_else(|| Some(all.defaults.get(&column)?))
            }
        }
    }

    #[inline]
    pub fn cell(self, column: usize) -> &'r str {
        self.get(column).unwrap_or_default()
    }

    /// Calls `visit` with each column that has a value.
    pub fn for_each(self, mut visit: impl FnMut(usize, &'r str)) {
        match self {
            Self::Row(row) => row.iter().enumerate().for_each(|(column, cell)| visit(column, cell)),
            Self::Fields { fields, .. } => {
                fields.iter().for_each(|f| visit(f.column as usize, &f.value))
            }
        }
    }

    pub fn is_quoted(self, column: usize) -> bool {
        match self {
            Self::Row(row) => row.is_quoted(column),
            Self::Fields { fields, .. } => {
                fields.iter().any(|f| f.column as usize == column && f.quoted)
            }
        }
    }

    /// The byte at which it starts.
    pub fn place(self) -> usize {
        match self {
            Self::Row(row) => row.span.start,
            Self::Fields { place, .. } => place,
        }
    }

    /// The way that the format's own syntax gives it.
    pub fn way(self) -> Way {
        match self {
            Self::Row(_) => Way::Forward,
            Self::Fields { way, .. } => way,
        }
    }
}

impl Sheet<'_> {
    /// Calls `visit` with each record until it returns false. An error gets the record's line.
    /// Returns the byte of a row that repeats the header, if it passed one.
    #[inline]
    pub fn scan(&self, mut visit: impl FnMut(Record) -> Result<bool>) -> Result<Option<usize>> {
        let mut visit = |record: Record| {
            visit(record).map_err(|error| error.on_line(line_at(self.text, record.place())))
        };
        match &self.body {
            Body::Table(table) => {
                let mut rows = table.rows();
                while rows.advance()? && visit(Record::Row(rows.row()))? {}
                Ok(rows.repeated_header())
            }
            Body::Records(records) => {
                let mut all = records.iter();
                while all.next().map_or(Ok(false), &mut visit)? {}
                Ok(None)
            }
        }
    }
}
