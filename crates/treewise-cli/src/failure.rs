//! Errors in the command's terms: its flags and its exit statuses.

use std::io;

use treewise::control::Stop;
use treewise::{Error, Remedy, Setting};

use crate::output;
use crate::session::Exit;

/// Says what went wrong, unless the reader of our output has simply left.
pub fn report(error: &anyhow::Error) -> Exit {
    let (io_error, gave_up) = match error.downcast_ref() {
        Some(Error::Io(cause)) => (Some(cause), false),
        Some(cause) => (None, matches!(cause, Error::GaveUp(_))),
        None => (error.downcast_ref::<io::Error>(), error.is::<Stop>()),
    };
    if io_error.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Exit::ANSWERED;
    }
    output::note(error.chain().map(message).collect::<Vec<_>>().join(": "));
    if gave_up { Exit::GAVE_UP } else { Exit::BAD_INPUT }
}

/// The message of `error`, with any remedies as flags.
pub fn message(error: &(dyn std::error::Error + 'static)) -> String {
    if let Some(inner) = error.downcast_ref().and_then(io::Error::get_ref) {
        return message(inner);
    }
    match error.downcast_ref() {
        Some(Error::Input(error)) => error.worded(as_flag),
        Some(Error::Io(error)) => message(error),
        _ => error.to_string(),
    }
}

fn as_flag(Remedy { option, value, .. }: &Remedy) -> String {
    let flag = option.replace('_', "-");
    let argument = match value {
        Setting::On | Setting::Any => return format!("say --{flag}"),
        Setting::Number(number) => number.to_string(),
        Setting::Text(text) => shell_word(text),
        Setting::List(names) => shell_word(&names.join(",")),
    };
    format!("say --{flag} {argument}")
}

/// `text` as one argument, to be pasted into a POSIX shell.
fn shell_word(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-.,/:".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
