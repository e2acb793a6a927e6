//! `--base`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use treewise::Control;
use treewise::huffman::tw::Base;

use crate::input;

/// The first of `chain` as the base of `input`; each next one is the base of the one before.
/// Their files join the run's sources.
pub fn open(chain: &[PathBuf], input: Option<&Path>, control: &Control) -> Result<Option<Base>> {
    let name = input.and_then(Path::file_name);
    for file in protect(chain, input)? {
        ensure!(
            input.is_none_or(|input| entry(input) != entry(&file)),
            "a file cannot be its own base"
        );
    }
    Ok(chain
        .iter()
        .rev()
        .try_fold(None, |earlier, path| Base::open(path, name, earlier, control))?)
}

/// Adds the files of `chain` that `input` may need to the run's sources, and returns them.
pub fn protect(chain: &[PathBuf], input: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in chain {
        files.extend(Base::files(path, input.and_then(Path::file_name))?);
    }
    files.iter().for_each(|file| input::sources().add_path(file));
    Ok(files)
}

/// The place of a name, without following it: two snapshots may rightly link to one file.
fn entry(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
