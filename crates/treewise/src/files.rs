//! Files that appear whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file being written beside its destination. Dropped unfinished, it is removed.
#[derive(Debug)]
pub struct PendingFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl PendingFile {
    /// Starts a file that will become `destination`.
    pub fn create(destination: &Path) -> io::Result<Self> {
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut builder = tempfile::Builder::new();
        builder.prefix(".treewise-").suffix(".partial");
        // As for any new file, the umask decides who may read it.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let temporary = builder.tempfile_in(folder.unwrap_or(Path::new(".")))?;
        Ok(Self { temporary, destination: destination.to_owned() })
    }

    /// The open file, to write to.
    pub fn file(&self) -> &std::fs::File {
        self.temporary.as_file()
    }

    /// Puts the file in place, replacing any that is there.
    pub fn replace(self) -> io::Result<()> {
        self.temporary.persist(self.destination).map(drop).map_err(|failed| failed.error)
    }

    /// Puts the file in place, or fails if one is there.
    pub fn create_new(self) -> io::Result<()> {
        self.temporary.persist_noclobber(self.destination).map(drop).map_err(|failed| failed.error)
    }
}

/// Replaces `path` with `content` in one step, so that a crash leaves the old file or the new one.
/// Links are followed and permissions kept; a device or pipe is simply written to.
pub fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return std::fs::write(path, content);
    }
    let pending = PendingFile::create(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
    if let Some(existing) = existing {
        pending.file().set_permissions(existing.permissions())?;
    }
    pending.file().write_all(content)?;
    pending.file().sync_data()?;
    pending.replace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_or_refused_file_leaves_the_old_one_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write_whole(&path, b"old").unwrap();
        PendingFile::create(&path).unwrap().file().write_all(b"half").unwrap();
        assert!(PendingFile::create(&path).unwrap().create_new().is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
