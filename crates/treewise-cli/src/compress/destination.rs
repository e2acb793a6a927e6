//! An output that appears only when it is complete, and never harms an input.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use treewise::files::{PendingFile, behind_links, holds_data};

use super::source::Source;
use crate::input::{duplicate, sources};
use crate::output;

const EXISTS: &str = "this already exists; use -f to overwrite it";

/// Where output is to go.
pub enum Target {
    Stdout,
    /// A path that the user gave, which may lead through a link or to a device.
    Given(PathBuf),
    /// A path made from the input's. Whatever is there is replaced, never written through.
    Derived(PathBuf),
    /// Likewise, in a mirrored folder. A file that already holds the output is left as it is, so
    /// that a run can be repeated.
    Mirrored(PathBuf),
}

impl Target {
    /// The path that the user gave, unless it is a name for standard output, like `/dev/stdout`.
    pub fn given(path: &Path) -> Self {
        let leads_to_stdout = path.is_symlink()
            && path.is_file()
            && Handle::from_path(path)
                .is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file));
        if leads_to_stdout || path == "-" { Self::Stdout } else { Self::Given(path.to_owned()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::Given(path) | Self::Derived(path) | Self::Mirrored(path) => Some(path),
        }
    }

    /// Refuses a target that is one of the run's inputs.
    pub fn guard(&self) -> Result<()> {
        match self.path() {
            Some(path) => Ok(sources().guard(path)?),
            None => sources().guard_open(&duplicate(io::stdout())?).context(self.label()),
        }
    }

    pub fn label(&self) -> String {
        self.path().map_or("standard output".into(), |path| path.display().to_string())
    }
}

/// What an output must respect.
pub struct Rules {
    pub force: bool,
    /// Whether the data would garble a terminal.
    pub binary: bool,
}

pub struct Destination {
    sink: Sink,
    /// Whether a write failed, which tells its errors from those of the input.
    pub failed: bool,
}

enum Sink {
    /// Standard output, a pipe or a device.
    Stream(File),
    /// A file that must already hold what is written.
    Same(File),
    File {
        pending: PendingFile,
        replace: bool,
        permissions: Option<Box<Metadata>>,
    },
}

impl Destination {
    pub fn open(target: &Target, source: &Source, rules: &Rules) -> Result<Self> {
        let sink = match target {
            Target::Stdout => stream(duplicate(io::stdout())?, rules)?,
            Target::Given(path) if path.exists() && !path.is_file() && !path.is_dir() => {
                let device = File::options().write(true).open(path)?;
                ensure!(rules.force || !holds_data(&device.metadata()?), EXISTS);
                stream(device, rules)?
            }
            Target::Given(path) => file(&behind_links(path)?, source, rules)?,
            Target::Mirrored(path) if !rules.force && path.is_file() => {
                Sink::Same(File::open(path)?)
            }
            Target::Derived(path) | Target::Mirrored(path) => file(path, source, rules)?,
        };
        Ok(Self { sink, failed: false })
    }

    /// Whether a file would be left behind if the process simply ended.
    pub fn needs_cleanup(&self) -> bool {
        matches!(&self.sink, Sink::File { pending, .. } if pending.temporary_path().is_some())
    }

    /// Makes a file appear, with the times of `model` if there is one.
    pub fn finish(self, model: Option<&Metadata>) -> Result<()> {
        if let Sink::Same(file) = &self.sink {
            ensure!((&*file).read(&mut [0])? == 0, EXISTS);
        }
        let Sink::File { pending, replace, permissions } = self.sink else { return Ok(()) };
        let times = model.map_or(Ok(()), |model| pending.copy_times(model));
        let rights = permissions.map_or(Ok(()), |model| pending.copy_permissions(&model));
        // Some file systems have neither, and the content matters more.
        if let Err(error) = times.and(rights) {
            output::note(format_args!("could not keep the permissions and times: {error}"));
        }
        match if replace { pending.replace() } else { pending.create_new() } {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => bail!(EXISTS),
            finished => Ok(finished?),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Stream(file) => file.write(bytes),
            Sink::Same(file) => compare(file, bytes),
            Sink::File { pending, .. } => pending.file().write(bytes),
        };
        self.failed = written.is_err();
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Checks that the next bytes of `file` are the first of `bytes`, and returns how many those are.
fn compare(file: &mut File, bytes: &[u8]) -> io::Result<usize> {
    let mut found = [0; 64 << 10];
    let wanted = bytes.len().min(found.len());
    match file.read(&mut found[..wanted])? {
        len if (len > 0 || wanted == 0) && found[..len] == bytes[..len] => Ok(len),
        _ => Err(io::Error::other(EXISTS)),
    }
}

fn stream(file: File, rules: &Rules) -> Result<Sink> {
    ensure!(
        rules.force || !rules.binary || !file.is_terminal(),
        "this is a terminal, and the data is binary; redirect it, use -o, or insist with -f"
    );
    Ok(Sink::Stream(file))
}

fn file(path: &Path, source: &Source, rules: &Rules) -> Result<Sink> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!path.is_dir() && !ends_in_separator, "this is a folder; name a file in it");
    let existing = path.metadata().ok().filter(Metadata::is_file);
    ensure!(rules.force || path.symlink_metadata().is_err(), EXISTS);
    let permissions = Some(source.metadata.clone()).filter(Metadata::is_file).or(existing);
    let pending = match permissions {
        Some(_) => PendingFile::create_private(path)?,
        None => PendingFile::create(path)?,
    };
    #[cfg(unix)]
    pending.temporary_path().map(super::interrupt::remove_on_signal).transpose()?;
    Ok(Sink::File { pending, replace: rules.force, permissions: permissions.map(Box::new) })
}
