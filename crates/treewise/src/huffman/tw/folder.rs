//! Bases that are files or folders on disk.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::Base;
use crate::{Control, Error, Result};

impl Base {
    /// The base at `path`, a file or a model's folder, for content in a file called `name`. If it
    /// holds deltas itself, `earlier` is their base.
    ///
    /// Of a folder, it takes the [`files`](Self::files) that can match, and gives `None` if there
    /// are none. A delta records the last two parts of each file's path, without `.tw`.
    ///
    /// # Errors
    /// As [`new`](Self::new), naming the file.
    pub fn open(
        path: &Path,
        name: Option<&OsStr>,
        earlier: Option<Self>,
        control: &Control,
    ) -> Result<Option<Self>> {
        let open = |path: PathBuf| {
            let file = File::open(&path).map_err(Error::Io);
            let base =
                file.and_then(|file| Self::new(&label(&path), file, earlier.clone(), control));
            base.map_err(|error| naming(&path, error))
        };
        Self::join(Self::files(path, name)?.into_iter().map(open).collect::<Result<Vec<_>>>()?)
    }

    /// `path` itself, unless it is a folder. Then for a safetensors file, or without a `name`, all
    /// of its safetensors files, and otherwise the file called `name`. Each may end in `.tw`.
    ///
    /// # Errors
    /// If `path` does not exist or cannot be listed.
    pub fn files(path: &Path, name: Option<&OsStr>) -> Result<Vec<PathBuf>> {
        let list = || -> io::Result<Vec<PathBuf>> {
            match path.metadata()?.is_dir() {
                true => path.read_dir()?.map(|entry| Ok(entry?.path())).collect(),
                false => Ok(vec![path.to_owned()]),
            }
        };
        let mut files = list().map_err(|error| naming(path, error.into()))?;
        if path.is_dir() {
            let name = name.map(|name| without_tw(name.as_ref()));
            let is_model =
                |name: &Path| name.extension().is_some_and(|found| found == "safetensors");
            let by_tensor = name.as_deref().is_none_or(is_model);
            let own_name = |file: &Path| without_tw(file.file_name().unwrap_or_default().as_ref());
            let is_namesake = |file: &Path| Some(own_name(file)) == name;
            files.retain(|file| is_namesake(file) || by_tensor && is_model(&own_name(file)));
            // A tensor that several files have is taken from the first.
            files.sort_by_key(|file| (!is_namesake(file), own_name(file), file.clone()));
            files.dedup_by_key(|file| own_name(file));
        }
        Ok(files)
    }
}

fn without_tw(path: &Path) -> PathBuf {
    match path.extension() {
        Some(extension) if extension == "tw" => path.with_extension(""),
        _ => path.to_owned(),
    }
}

/// Enough of a path to tell one checkpoint from the next, and no more of the user's folders.
fn label(path: &Path) -> String {
    let path = without_tw(path);
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    parts[parts.len().saturating_sub(2)..].join("/")
}

fn naming(path: &Path, error: Error) -> Error {
    let name = format!("base {}", path.display());
    match error {
        Error::Io(error) => io::Error::new(error.kind(), format!("{name}: {error}")).into(),
        error => error.in_file(name),
    }
}
