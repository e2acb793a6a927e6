//! What a page has typed in its fields, and mistakes in it, each at its field.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use treewise::{Control, Error, Setting};

/// The most that a search may hold. A page can address 4 GiB at best.
const MAX_MEMORY: usize = 1 << 29;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Deserialize)]
pub struct Form {
    pub verb: String,
    fields: BTreeMap<String, String>,
}

impl Form {
    /// As typed. A missing field is empty.
    pub fn text(&self, field: &str) -> &str {
        self.fields.get(field).map_or("", String::as_str)
    }

    /// Without the spaces around it, unless nothing else is there.
    pub fn given(&self, field: &str) -> Option<&str> {
        Some(self.text(field).trim()).filter(|text| !text.is_empty())
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.contains_key(field)
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.given(field).is_some()
    }

    pub fn parsed<T: FromStr<Err = Error>>(&self, field: &'static str) -> Result<Option<T>> {
        self.given(field).map(str::parse).transpose().at(field)
    }

    /// The members of a list with commas.
    pub fn list<T: FromStr<Err = Error>>(&self, field: &'static str) -> Result<Vec<T>> {
        let members = self.text(field).split(',').map(str::trim).filter(|one| !one.is_empty());
        members.map(str::parse).collect::<treewise::Result<_>>().at(field)
    }

    pub fn number<T: FromStr>(&self, field: &'static str) -> Result<Option<T>> {
        let cause =
            |_| Failure::new(field, "this is not a whole number from 0 up, or is too large");
        self.given(field).map(str::parse).transpose().map_err(cause)
    }

    pub fn required_number<T: FromStr>(&self, field: &'static str) -> Result<T> {
        self.number(field)?.ok_or_else(|| Failure::new(field, "give a number"))
    }

    pub fn control(&self) -> Control {
        Control::new().max_memory(MAX_MEMORY)
    }

    pub fn unknown_verb(&self) -> Failure {
        Error::invalid(format!("there is no verb {:?}", self.verb)).into()
    }
}

/// What the library has read from a form, for the page's widgets and its line of Python.
#[derive(Default, Serialize)]
pub struct Facts {
    /// Of the nodes or items.
    pub names: Vec<String>,
    /// The items of the arrangement that is ranked.
    pub arrangement: Vec<String>,
    /// Each symbol with its weight.
    pub weights: Vec<[String; 2]>,
    /// A puzzle's rows.
    pub tiles: Vec<Vec<u16>>,
    /// What the input was read as.
    pub reading: String,
}

#[derive(Serialize)]
pub struct Failure {
    /// Empty if no one field is to blame.
    field: &'static str,
    message: String,
    line: Option<usize>,
    /// Each with its purpose, the field to set, and the value if that is known.
    remedies: Vec<(String, &'static str, Option<String>)>,
}

impl Failure {
    pub fn new(field: &'static str, message: impl Display) -> Self {
        Self { field, message: message.to_string(), line: None, remedies: vec![] }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let Error::Input(error) = error else { return Self::new("", error) };
        let remedies = error.remedies().iter().map(|remedy| {
            let value = match &remedy.value {
                Setting::On => Some("on".into()),
                Setting::Number(number) => Some(number.to_string()),
                Setting::Text(text) => Some(text.clone()),
                Setting::List(names) => Some(names.join(",")),
                Setting::Any => None,
            };
            (remedy.purpose.clone(), remedy.option, value)
        });
        let message = format!("{}{}", error.place(), error.cause());
        Self { field: "", message, line: error.place().line, remedies: remedies.collect() }
    }
}

/// Blames a field for an error.
pub trait At<T> {
    fn at(self, field: &'static str) -> Result<T>;
}

impl<T> At<T> for treewise::Result<T> {
    fn at(self, field: &'static str) -> Result<T> {
        self.map_err(|error| Failure { field, ..error.into() })
    }
}
