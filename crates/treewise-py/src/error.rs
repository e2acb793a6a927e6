//! Library errors as Python exceptions.

use pyo3::prelude::*;
use treewise::{Remedy, Setting};

pyo3::import_exception!(treewise._errors, InputError);
pyo3::import_exception!(treewise._errors, LimitError);
pyo3::import_exception!(treewise._errors, GaveUp);

/// What `?` makes of an error from either side.
pub struct Failure(pub PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

pub fn bad_input(cause: impl ToString) -> Failure {
    Failure(InputError::new_err(cause.to_string()))
}

impl From<treewise::Error> for Failure {
    fn from(error: treewise::Error) -> Self {
        match error {
            treewise::Error::Io(cause) => cause.into(),
            treewise::Error::GaveUp(_) => Self(GaveUp::new_err(error.to_string())),
            treewise::Error::Limit(cause) => Self(LimitError::new_err(cause)),
            treewise::Error::Input(error) => {
                let place = error.place().clone();
                let facts = (error.kind().name(), place.file, place.line, place.column);
                Self(InputError::new_err((worded(&error), facts)))
            }
            _ => bad_input(error),
        }
    }
}

/// The message of `error`, with its remedies as keyword arguments.
pub fn worded(error: &treewise::InputError) -> String {
    // A JSON string is also a Python literal.
    error.worded(|Remedy { option, value, .. }| match value {
        Setting::On if *option == "unweighted" => {
            "pass weight=None (weighted=False to read)".into()
        }
        Setting::On => format!("pass {option}=True"),
        Setting::Number(number) => format!("pass {option}={number}"),
        Setting::Text(text) => format!("pass {option}={}", serde_json::json!(text)),
        Setting::List(names) => format!("pass {option}={}", serde_json::json!(names)),
        Setting::Any => format!("pass {option}="),
    })
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        // Streams wrap damaged data in an I/O error.
        match error.downcast::<treewise::Error>() {
            Ok(inner) => inner.into(),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => bad_input(error),
            Err(error) => Self(error.into()),
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        bad_input(error)
    }
}

impl From<pythonize::PythonizeError> for Failure {
    fn from(error: pythonize::PythonizeError) -> Self {
        Self(error.into())
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
