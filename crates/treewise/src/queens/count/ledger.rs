//! Adds up finished tasks, and keeps the sum in a checkpoint file.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::shard::Shard;
use crate::text::printable;
use crate::{Error, Result, files, text};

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
        let refuse = |cause: String| Err(Error::invalid(cause));
        let read: Self = match serde_json::from_str(&text::decode(bytes)?) {
            Ok(read) => read,
            Err(cause) => return refuse(format!("not a queens checkpoint: {cause}")),
        };
        if (read.format.as_str(), read.version) != (FORMAT, VERSION) {
            return refuse(format!("not a queens checkpoint of version {VERSION}"));
        }
        if read.checksum != read.digest() || read.done > read.tasks || read.sum().is_none() {
            return refuse("the checkpoint is damaged".into());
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

/// The running total. Tasks finish in any order, but only an unbroken first stretch is saved.
pub struct Ledger<'a> {
    job: Checkpoint,
    file: Option<&'a Path>,
    saved_at: Instant,
    pub done: usize,
    pub sum: u64,
    /// For stretches finished early, by their first task: their length and sum.
    ahead: BTreeMap<usize, (usize, u64)>,
}

impl<'a> Ledger<'a> {
    /// Starts `job`, or resumes it from `file`. A file that holds anything else is left alone.
    pub fn open(job: Checkpoint, file: Option<&'a Path>) -> Result<Self> {
        let (saved_at, ahead) = (Instant::now(), BTreeMap::new());
        let mut ledger = Self { job, file, saved_at, done: 0, sum: 0, ahead };
        if let Some(file) = file {
            ledger.resume(file).map_err(|cause| in_file(file, cause))?;
        }
        // Better to learn now than after an hour that the file cannot be written.
        ledger.save()?;
        Ok(ledger)
    }

    fn resume(&mut self, file: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        match std::fs::File::open(file) {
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
        (self.done, self.sum) = (saved.done as usize, saved.sum().expect("checked by parse"));
        Ok(())
    }

    /// Enters the `sum` of `tasks` tasks from `first` on.
    pub fn enter(&mut self, first: usize, tasks: usize, sum: u64) -> Result<()> {
        self.ahead.insert(first, (tasks, sum));
        while let Some((tasks, sum)) = self.ahead.remove(&self.done) {
            self.done += tasks;
            self.sum += sum;
        }
        if self.file.is_some() && self.saved_at.elapsed() >= SAVE_EVERY {
            self.save()?;
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        (self.job.done, self.job.sum) = (self.done as u64, self.sum.to_string());
        self.job.checksum = self.job.digest();
        let line = serde_json::to_string(&self.job).expect("plain fields serialize") + "\n";
        files::write_whole(file, line.as_bytes()).map_err(|cause| in_file(file, cause.into()))?;
        self.saved_at = Instant::now();
        Ok(())
    }
}

fn in_file(file: &Path, cause: Error) -> Error {
    let message = format!("{}: {cause}", file.display());
    match cause {
        Error::Io(cause) => std::io::Error::new(cause.kind(), message).into(),
        _ => Error::invalid(message),
    }
}
