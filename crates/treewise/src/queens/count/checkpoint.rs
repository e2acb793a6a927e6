//! Checkpoint files, from which a count resumes.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::prefix_sum::PrefixSum;
use crate::shard::Shard;
use crate::text::printable;
use crate::{Error, InputKind, Result, files};

const FORMAT: &str = "treewise queens checkpoint";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 16;
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// How far a count has come: the content of a checkpoint file, which is one line of JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    format: String,
    version: u32,
    /// The job, such as `queens count 20`.
    pub problem: String,
    /// The version of the rule that divides the job into tasks.
    pub split: u32,
    /// Which part of the job.
    pub shard: Shard,
    /// How many of the shard's tasks are finished, from the first on.
    pub done: u64,
    /// How many tasks the shard has.
    pub tasks: u64,
    /// What the finished tasks add up to, in decimal.
    sum: String,
    checksum: u32,
}

impl Checkpoint {
    /// Reads a checkpoint file, and refuses one that is damaged. O(n).
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        // An editor may have added a byte order mark.
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let refuse = |kind: InputKind, cause: String| Err(kind.because(cause));
        let read: Self = match serde_json::from_slice(bytes) {
            Ok(read) => read,
            Err(cause) => {
                return refuse(InputKind::Malformed, format!("not a queens checkpoint: {cause}"));
            }
        };
        if (read.format.as_str(), read.version) != (FORMAT, VERSION) {
            return refuse(
                InputKind::Unsupported,
                format!("not a queens checkpoint of version {VERSION}"),
            );
        }
        if read.checksum != read.digest() || read.done > read.tasks || read.sum().is_none() {
            return refuse(InputKind::Damaged, "the checkpoint is damaged".into());
        }
        Ok(read)
    }

    pub(super) fn start(problem: String, split: u32, shard: Shard, tasks: usize) -> Self {
        let (format, sum, tasks) = (FORMAT.into(), "0".into(), tasks as u64);
        Self { format, version: VERSION, problem, split, shard, done: 0, tasks, sum, checksum: 0 }
    }

    /// Far above any count, and too small for further tasks to make it overflow.
    fn sum(&self) -> Option<u64> {
        self.sum.parse().ok().filter(|&sum| sum < 1 << 63)
    }

    fn job(&self) -> String {
        let Self { problem, split, shard, tasks, .. } = self;
        format!("`{}`, shard {shard}, split {split}, {tasks} tasks", printable(problem))
    }

    fn digest(&self) -> u32 {
        let Self { problem, split, shard, done, tasks, sum, .. } = self;
        crc32fast::hash(format!("{problem} {split} {shard} {done} {tasks} {sum}").as_bytes())
    }
}

/// Keeps the checkpoint file of one job up to date.
pub struct CheckpointFile<'a> {
    job: Checkpoint,
    path: &'a Path,
    saved_at: Instant,
}

impl<'a> CheckpointFile<'a> {
    /// Starts `job`, or resumes it from `path` into `total`. A file that holds anything else is
    /// left alone.
    pub fn open(job: Checkpoint, path: &'a Path, total: &mut PrefixSum) -> Result<Self> {
        let mut file = Self { job, path, saved_at: Instant::now() };
        file.resume(total).map_err(|cause| in_file(path, cause))?;
        // Better to learn now than after an hour that the file cannot be written.
        file.save(total)?;
        Ok(file)
    }

    fn resume(&self, total: &mut PrefixSum) -> Result<()> {
        let mut bytes = Vec::new();
        match std::fs::File::open(self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => 0,
            opened => opened?.take(MAX_BYTES).read_to_end(&mut bytes)?,
        };
        if bytes.is_empty() {
            return Ok(());
        }
        let saved = Checkpoint::parse(&bytes)?;
        let (theirs, ours) = (saved.job(), self.job.job());
        if theirs != ours {
            return Err(Error::invalid(format!("this checkpoint is of {theirs}, not of {ours}")));
        }
        total.add(0, saved.done as usize, saved.sum().expect("checked by parse"));
        Ok(())
    }

    pub fn save_if_due(&mut self, total: &PrefixSum) -> Result<()> {
        if self.saved_at.elapsed() < SAVE_EVERY { Ok(()) } else { self.save(total) }
    }

    pub fn save(&mut self, total: &PrefixSum) -> Result<()> {
        (self.job.done, self.job.sum) = (total.done as u64, total.sum.to_string());
        self.job.checksum = self.job.digest();
        let line = serde_json::to_string(&self.job).expect("plain fields serialize") + "\n";
        files::write_whole(self.path, line.as_bytes())
            .map_err(|cause| in_file(self.path, cause.into()))?;
        self.saved_at = Instant::now();
        Ok(())
    }
}

fn in_file(path: &Path, cause: Error) -> Error {
    match cause {
        Error::Io(cause) => {
            std::io::Error::new(cause.kind(), format!("{}: {cause}", path.display())).into()
        }
        other => other.in_file(path.display()),
    }
}
