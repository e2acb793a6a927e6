//! Files that appear whole or not at all.

use std::fs::{File, FileTimes, Metadata};
use std::hash::BuildHasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file being written in its destination's folder. Dropped unfinished, it is removed.
///
/// On Linux it has no name until it is finished, so even a killed process leaves nothing behind.
/// Other systems, and file systems such as NFS, give it a [hidden name](Self::temporary_path).
#[derive(Debug)]
pub struct PendingFile {
    file: File,
    temporary: Option<TempPath>,
    destination: PathBuf,
}

impl PendingFile {
    /// Starts a file that will become `destination`. The umask decides who may read it.
    pub fn create(destination: &Path) -> io::Result<Self> {
        Self::with_mode(destination, 0o666)
    }

    /// Like [`create`](Self::create), but only its owner may read it.
    pub fn create_private(destination: &Path) -> io::Result<Self> {
        Self::with_mode(destination, 0o600)
    }

    fn with_mode(destination: &Path, mode: u32) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = nameless::create(folder_of(destination), mode) {
            return Ok(Self { file, temporary: None, destination: destination.to_owned() });
        }
        Self::named(destination, mode)
    }

    fn named(destination: &Path, mode: u32) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        #[cfg(not(unix))]
        let _ = mode;
        let (file, path) = hidden_beside(destination, |path| options.open(path))?;
        Ok(Self { file, temporary: Some(path), destination: destination.to_owned() })
    }

    /// The open file, to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The name that it has for now, if any, for a signal handler to remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    /// Gives it the permissions of `model`, and its owner and group where that is allowed. If the
    /// group differs, both that and others get only the rights that `model` gives to both.
    pub fn copy_permissions(&self, model: &Metadata) -> io::Result<()> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            let mut mode = model.mode() & 0o777;
            if fchown(&self.file, None, Some(model.gid())).is_err() {
                mode &= 0o700 | ((mode >> 3 & mode & 0o7) * 0o11);
            }
            self.file.set_permissions(PermissionsExt::from_mode(mode))?;
            // Only the superuser may give a file away.
            let _ = fchown(&self.file, Some(model.uid()), None);
            Ok(())
        }
        #[cfg(not(unix))]
        self.file.set_permissions(model.permissions())
    }

    /// Gives it the access and modification times of `model`. Call it after the last write.
    pub fn copy_times(&self, model: &Metadata) -> io::Result<()> {
        let times = FileTimes::new().set_accessed(model.accessed()?);
        self.file.set_times(times.set_modified(model.modified()?))
    }

    /// Puts the file in place, replacing any that is there.
    pub fn replace(self) -> io::Result<()> {
        self.finish(true)
    }

    /// Puts the file in place, or fails if one is there.
    pub fn create_new(self) -> io::Result<()> {
        self.finish(false)
    }

    fn finish(self, replace: bool) -> io::Result<()> {
        let Self { file, temporary, destination } = self;
        let temporary = match temporary {
            // A network file system may report a full disk only now.
            Some(path) => file.sync_data().map(|()| path)?,
            #[cfg(target_os = "linux")]
            None => match nameless::link(&file, &destination) {
                Err(error) if replace && error.kind() == io::ErrorKind::AlreadyExists => {
                    hidden_beside(&destination, |path| nameless::link(&file, path))?.1
                }
                linked => return linked,
            },
            #[cfg(not(target_os = "linux"))]
            None => unreachable!("only Linux has nameless files"),
        };
        let persist = if replace { TempPath::persist } else { TempPath::persist_noclobber };
        persist(temporary, destination).map_err(|failed| failed.error)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `make` put a file under an unused hidden name in the folder of `destination`.
fn hidden_beside<T>(
    destination: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".treewise-").suffix(".partial");
    Ok(builder.make_in(folder_of(destination), make)?.into_parts())
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub fn create(folder: &Path, mode: u32) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(mode))?);
        // Without /proc it could never get a name.
        std::fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

/// The files that a job has read, which none of its outputs may replace.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// A hash of each one's identity, as a job may read more files than it can keep open.
    identities: Vec<u64>,
}

impl Sources {
    /// None yet.
    pub const fn new() -> Self {
        Self { identities: Vec::new() }
    }

    /// Remembers `file`, whatever its names.
    pub fn add(&mut self, file: &File) {
        self.identities.extend(file.try_clone().ok().and_then(identity));
    }

    /// Remembers the file at `path`, if there is one.
    pub fn add_path(&mut self, path: &Path) {
        self.identities.extend(identity_at(path));
    }

    /// Forgets the file at `path`, which the user has asked to update.
    pub fn remove(&mut self, path: &Path) {
        let removed = identity_at(path);
        self.identities.retain(|&known| Some(known) != removed);
    }

    /// Refuses an `output` that is one of these files, under any name.
    pub fn guard(&self, output: &Path) -> crate::Result<()> {
        self.refuse(identity_at(output)).map_err(|error| error.in_file(output.display()))
    }

    /// Refuses an open `output`, such as standard output, that is one of these files.
    pub fn guard_open(&self, output: &File) -> crate::Result<()> {
        self.refuse(output.try_clone().ok().and_then(identity))
    }

    fn refuse(&self, output: Option<u64>) -> crate::Result<()> {
        if output.is_some_and(|found| self.identities.contains(&found)) {
            let cause = "this output would replace a file that the same job uses";
            return Err(crate::Error::invalid(cause));
        }
        Ok(())
    }
}

/// Whether this is a regular file or a disk. Writing to a terminal or pipe replaces nothing.
pub fn holds_data(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) {
        return true;
    }
    metadata.is_file()
}

fn identity(file: File) -> Option<u64> {
    file.metadata().ok().filter(holds_data)?;
    let handle = same_file::Handle::from_file(file).ok()?;
    Some(foldhash::quality::FixedState::default().hash_one(handle))
}

fn identity_at(path: &Path) -> Option<u64> {
    // Opening a FIFO would wait for its other end.
    path.metadata().ok().filter(holds_data)?;
    identity(File::open(path).ok()?)
}

/// All of `file`, refused once it passes `limit` bytes.
pub fn read_at_most(file: &File, limit: u64) -> crate::Result<Vec<u8>> {
    const PIPE_ROOM: usize = 8 << 20;
    let check = |size: u64| match limit {
        _ if size <= limit => Ok(()),
        ..0x10_0000 => Err(format!("larger than the limit of {} KiB", limit >> 10)),
        _ => Err(format!("larger than the limit of {} MiB", limit >> 20)),
    };
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    check(size).map_err(crate::Error::Limit)?;
    let mut bytes = Vec::new();
    // A pipe has no size. Room that it never fills costs nothing.
    bytes
        .try_reserve_exact(if size == 0 { PIPE_ROOM } else { size as usize })
        .map_err(io::Error::from)?;
    crate::prefer_huge_pages_for(bytes.spare_capacity_mut());
    file.take(limit + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64).map_err(crate::Error::Limit)?;
    Ok(bytes)
}

/// The file that `path` leads to, which need not exist yet. Fails on a link that leads nowhere,
/// since a new file there would replace the link itself.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    if !path.is_symlink() {
        return Ok(path.to_owned());
    }
    path.canonicalize().map_err(|cause| io::Error::new(cause.kind(), "this link leads to no file"))
}

/// Replaces `path` with `content` in one step, so that a crash leaves the old file or the new one.
/// Links are followed and permissions kept; a device or pipe is simply written to.
pub fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // A name like `/dev/stdout` stands for an open stream, even where a file is behind it.
    let names_stream =
        path.is_symlink() && ["/dev", "/proc"].iter().any(|root| path.starts_with(root));
    if names_stream || existing.as_ref().is_some_and(|found| !found.is_file()) {
        return File::options().append(true).open(path)?.write_all(content);
    }
    let create = if existing.is_some() { PendingFile::create_private } else { PendingFile::create };
    let pending = create(&behind_links(path)?)?;
    if let Some(existing) = existing {
        pending.copy_permissions(&existing)?;
    }
    pending.file().write_all(content)?;
    pending.file().sync_data()?;
    pending.replace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn neither_a_link_nor_the_file_behind_a_stream_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let [link, log] = ["link", "log"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("gone", &link).unwrap();
        assert!(write_whole(&link, b"new").is_err() && link.is_symlink());
        std::fs::write(&log, "old ").unwrap();
        let stream = File::open(&log).unwrap();
        let name = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&stream));
        write_whole(name.as_ref(), b"new").unwrap();
        assert_eq!(std::fs::read(&log).unwrap(), b"old new");
    }

    #[test]
    fn an_unfinished_or_refused_file_leaves_the_old_one_alone() {
        for create in [PendingFile::with_mode, PendingFile::named] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("kept");
            let pending = |content: &[u8]| {
                let pending = create(&path, 0o600).unwrap();
                pending.file().write_all(content).unwrap();
                pending
            };
            write_whole(&path, b"old").unwrap();
            drop(pending(b"half"));
            assert!(pending(b"refused").create_new().is_err());
            assert_eq!(std::fs::read(&path).unwrap(), b"old");
            pending(b"new").replace().unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), b"new");
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        }
    }
}
