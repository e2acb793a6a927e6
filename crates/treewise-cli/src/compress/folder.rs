//! `-r`: a folder and its mirror, in which the weights are compressed.

use std::collections::HashSet;
use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Files;
use super::convert::{Action, Task};
use super::destination::Target;

/// Files of these kinds are compressed unless they are small, as `training_args.bin` is.
const WEIGHTS: [&str; 16] = [
    "bin",
    "ckpt",
    "data",
    "distcp",
    "ggml",
    "gguf",
    "h5",
    "msgpack",
    "npy",
    "npz",
    "onnx",
    "onnx_data",
    "ot",
    "pt",
    "pth",
    "tflite",
];
const SMALL: u64 = 64 << 10;

/// Makes the folders of the mirror, and gives a task for each file.
pub fn tasks(files: &Files, action: &Action) -> Result<Vec<Task>> {
    let [root] = &files.inputs[..] else { bail!("-r takes one folder") };
    let label = |path: &Path| path.display().to_string();
    ensure!(root.metadata().context(label(root))?.is_dir(), "{}: -r takes a folder", label(root));
    if let Some(base) = files.base.iter().find(|base| base.is_file()) {
        bail!("{}: with -r, the base is a folder too", label(base));
    }
    let mut listing = Listing::default();
    listing.add(root, Path::new(""), &mut Vec::new())?;
    let mirror = match action {
        Action::Test => None,
        _ => Some(mirror_of(root, files, action).context(label(root))?),
    };
    let (mut tasks, mut outputs) = (Vec::new(), HashSet::new());
    for (path, size) in &listing.files {
        let (action, output) = match action {
            // `.tw` files get a second layer, so that the way back gives them as they were.
            Action::Compress(method)
                if has(path, &["safetensors", "tw"]) || has(path, &WEIGHTS) && *size >= SMALL =>
            {
                (Action::Compress(*method), path.with_added_extension("tw"))
            }
            Action::Decompress | Action::Test if has(path, &["tw"]) => {
                (action.clone(), path.with_extension(""))
            }
            Action::Test => continue,
            _ => (Action::Copy, path.clone()),
        };
        let folder = path.parent().unwrap_or(Path::new(""));
        // Compressed data has nothing in common with a base.
        let bases = files
            .base
            .iter()
            .filter(|_| !has(&output, &["tw"]) || !has(path, &["tw"]))
            .map(|base| base.join(folder));
        let is_there = |(base, given): &(PathBuf, &PathBuf)| base.exists() || !given.exists();
        tasks.push(Task {
            input: Some(root.join(path)),
            target: mirror.as_ref().map(|mirror| Target::Mirrored(mirror.join(&output))),
            bases: bases.zip(&files.base).take_while(is_there).map(|(base, _)| base).collect(),
            action,
            size: *size,
        });
        ensure!(
            outputs.insert(output),
            "{}: this is there both with and without .tw",
            label(&root.join(path))
        );
    }
    ensure!(mirror.is_some() || !tasks.is_empty(), "{}: this holds no .tw file", label(root));
    // An unfinished mirror then lacks its configuration, and does not pass for a model.
    tasks.sort_by_key(|task| matches!(task.action, Action::Copy));
    if let Some(mirror) = mirror {
        let made = mirror.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.context(label(&mirror))?;
        for folder in &listing.folders {
            let copy = mirror.join(folder);
            make_like(&root.join(folder), &copy).context(label(&copy))?;
        }
    }
    Ok(tasks)
}

fn has(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|one| found.eq_ignore_ascii_case(one)))
}

fn mirror_of(root: &Path, files: &Files, action: &Action) -> Result<PathBuf> {
    let named: PathBuf = root.components().collect();
    let mirror = match (&files.output, action) {
        (Some(output), _) => output.clone(),
        (None, Action::Compress(_)) if named.file_name().is_some() => {
            named.with_added_extension("tw")
        }
        (None, Action::Decompress) if has(&named, &["tw"]) => named.with_extension(""),
        (None, _) => bail!("name the new folder with -o"),
    };
    let absolute = std::path::absolute(&mirror)?;
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok());
    let is_inside =
        existing.is_some_and(|found| root.canonicalize().is_ok_and(|root| found.starts_with(root)));
    ensure!(!is_inside, "the new folder must lie outside this one");
    Ok(mirror)
}

/// Makes `folder` unless it exists, as private as `model` is.
fn make_like(model: &Path, folder: &Path) -> std::io::Result<()> {
    let (mut builder, _permissions) = (DirBuilder::new(), model.metadata()?.permissions());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
        builder.mode(_permissions.mode() & 0o777 | 0o700);
    }
    builder.recursive(true).create(folder)
}

/// What a folder holds, by paths from its root. Links are followed, as a snapshot in the Hugging
/// Face cache is made of them.
#[derive(Default)]
struct Listing {
    folders: Vec<PathBuf>,
    files: Vec<(PathBuf, u64)>,
}

impl Listing {
    /// The depth is bounded by the system's limit on the length of a path.
    fn add(&mut self, root: &Path, within: &Path, ancestors: &mut Vec<PathBuf>) -> Result<()> {
        let path = if within == "" { root.to_owned() } else { root.join(within) };
        let label = || path.display().to_string();
        let metadata = path.metadata().with_context(label)?;
        if metadata.is_file() {
            self.files.push((within.to_owned(), metadata.len()));
            return Ok(());
        }
        ensure!(metadata.is_dir(), "{}: this is neither a file nor a folder", label());
        let real = path.canonicalize().with_context(label)?;
        ensure!(
            !ancestors.contains(&real),
            "{}: this link leads back to a folder above it",
            label()
        );
        let entries = path.read_dir().with_context(label)?;
        let names = entries.map(|entry| entry.map(|entry| entry.file_name()));
        let mut names = names.collect::<Result<Vec<_>, _>>().with_context(label)?;
        names.sort();
        self.folders.push(within.to_owned());
        ancestors.push(real);
        names.iter().try_for_each(|name| self.add(root, &within.join(name), ancestors))?;
        ancestors.pop();
        Ok(())
    }
}
