//! Input from a file, or from standard input where the file is missing or `-`.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use treewise::files::{Sources, read_at_most};

/// The path, unless it stands for standard input.
pub fn named(file: Option<&Path>) -> Option<&Path> {
    file.filter(|path| *path != Path::new("-"))
}

/// What messages call this input.
pub fn label(file: Option<&Path>) -> String {
    named(file).map_or("standard input".into(), |path| path.display().to_string())
}

/// The files that this run has opened or saved, which no further output may replace.
pub fn sources() -> MutexGuard<'static, Sources> {
    static SOURCES: Mutex<Sources> = Mutex::new(Sources::new());
    SOURCES.lock().expect("nothing panics under this lock")
}

/// The file at `path`, or standard input without one. It joins the [`sources`].
pub fn open(path: Option<&Path>) -> io::Result<File> {
    path.map_or_else(|| duplicate(io::stdin()), File::open).inspect(|file| sources().add(file))
}

/// The whole input, refused once it passes `limit` bytes.
pub fn read(file: Option<&Path>, limit: u64) -> Result<Vec<u8>> {
    let read_all = || read_at_most(&open(named(file))?, limit);
    read_all().with_context(|| label(file))
}

/// Reads the input and parses it, naming it in any error.
pub fn parse<T>(
    file: Option<&Path>,
    limit: u64,
    parser: impl FnOnce(&[u8]) -> treewise::Result<T>,
) -> Result<T> {
    parser(&read(file, limit)?).with_context(|| label(file))
}

/// A standard stream as a file, without the buffering and the search for line ends.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// A standard stream as a file, without the buffering and the search for line ends.
#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
