//! Why a call has no answer.

use std::fmt::{self, Display, Write};

use crate::control::Stop;

/// Why a call has no answer. A proven "no" is an answer, so it is never an `Error`.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, ambiguous or damaged.
    Input(InputError),
    /// The input is past a stated limit, which the message names.
    Limit(String),
    /// The budget ran out first. An answer may still exist.
    GaveUp(Stop),
    /// Reading or writing failed.
    Io(std::io::Error),
}

/// The result of a treewise call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input: its kind, its cause, its place, and the settings that would settle it.
///
/// It displays in the library's terms. A front end says the same in its own with
/// [`worded`](Self::worded).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: InputKind,
    cause: String,
    place: Place,
    remedies: Vec<Remedy>,
}

/// What is wrong with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A value is well formed, but not allowed here.
    Invalid,
    /// Text breaks the syntax of its format.
    Malformed,
    /// It has more than one reading, and a setting must choose.
    Ambiguous,
    /// Stored data is cut short, or fails its checks.
    Damaged,
    /// A name stands for nothing in the input.
    NotFound,
    /// It is in a format, or uses a feature, that is not read.
    Unsupported,
}

/// Where an input is wrong, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// What the caller calls the input.
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    /// In characters, counted from 1.
    pub column: Option<usize>,
}

/// A setting that would get the input accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// When or why to use it: "if these are pairs", "to leave it out".
    pub purpose: String,
    /// The option's name, in snake case.
    pub option: &'static str,
    /// What to set it to.
    pub value: Setting,
}

/// The value of the option in a [`Remedy`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Switch it on.
    On,
    /// This number.
    Number(u64),
    /// This word or name.
    Text(String),
    /// These names, in order.
    List(Vec<String>),
    /// A value that only the user knows.
    Any,
}

impl InputKind {
    /// Its name in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Malformed => "malformed",
            Self::Ambiguous => "ambiguous",
            Self::Damaged => "damaged",
            Self::NotFound => "not_found",
            Self::Unsupported => "unsupported",
        }
    }

    /// An error of this kind. `cause` names no option: that is for [`Error::remedy`].
    #[doc(hidden)]
    #[cold]
    pub fn because(self, cause: impl Display) -> Error {
        let (cause, place) = (cause.to_string(), Place::default());
        Error::Input(InputError(Box::new(Details { kind: self, cause, place, remedies: vec![] })))
    }
}

impl InputError {
    /// What is wrong.
    pub fn kind(&self) -> InputKind {
        self.0.kind
    }

    /// The cause alone, without place or remedies.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Where it is wrong.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The settings to choose from, if any would help.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// The whole message, in which `spell` says how to apply each remedy: `say --skip 1`.
    pub fn worded(&self, spell: impl Fn(&Remedy) -> String) -> String {
        let mut message = format!("{}{}", self.place(), self.cause());
        for remedy in self.remedies() {
            let _ = write!(message, "; {}, {}", remedy.purpose, spell(remedy));
        }
        message
    }
}

impl Error {
    /// A value that is not allowed.
    #[doc(hidden)]
    pub fn invalid(cause: impl Display) -> Self {
        InputKind::Invalid.because(cause)
    }

    /// Malformed text on `line`, counted from 1.
    #[doc(hidden)]
    pub fn at_line(line: usize, cause: impl Display) -> Self {
        InputKind::Malformed.because(cause).on_line(line)
    }

    /// Gives an input error its line, unless it has one.
    #[doc(hidden)]
    pub fn on_line(self, line: usize) -> Self {
        self.with_details(|details| _ = details.place.line.get_or_insert(line))
    }

    /// Gives an input error its column, unless it has one.
    #[doc(hidden)]
    pub fn in_column(self, column: usize) -> Self {
        self.with_details(|details| _ = details.place.column.get_or_insert(column))
    }

    /// Names the input that an error is about.
    #[doc(hidden)]
    pub fn in_file(self, file: impl Display) -> Self {
        match self {
            Self::Limit(cause) => Self::Limit(format!("{file}: {cause}")),
            other => other.with_details(|details| details.place.file = Some(file.to_string())),
        }
    }

    /// Adds a [`Remedy`] to an input error.
    #[doc(hidden)]
    pub fn remedy(self, purpose: impl Display, option: &'static str, value: Setting) -> Self {
        let remedy = Remedy { purpose: purpose.to_string(), option, value };
        self.with_details(|details| details.remedies.push(remedy))
    }

    fn with_details(mut self, change: impl FnOnce(&mut Details)) -> Self {
        if let Self::Input(error) = &mut self {
            change(&mut error.0);
        }
        self
    }
}

/// What goes before the cause: `g.csv: line 3, column 7: `.
impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: "),
            (Some(line), None) => write!(f, "line {line}: "),
            (None, Some(column)) => write!(f, "column {column}: "),
            (None, None) => Ok(()),
        }
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|Remedy { option, value, .. }| match value {
            Setting::On | Setting::Any => format!("set `{option}`"),
            Setting::Number(number) => format!("set `{option}` to {number}"),
            Setting::Text(text) => format!("set `{option}` to {text:?}"),
            Setting::List(names) => format!("set `{option}` to {names:?}"),
        }))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(f),
            Self::Limit(cause) => cause.fmt(f),
            Self::GaveUp(stop) => write!(f, "gave up: {stop}"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for InputError {}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io(error) => error.source(),
            _ => None,
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::GaveUp(stop)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}
