//! `compress`, `decompress`, `inspect` and `benchmark`.

mod base;
mod benchmark;
mod convert;
mod destination;
mod folder;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod source;

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use treewise::huffman::tw::Element;

use crate::session::{Exit, Session};
use convert::{Action, Part};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Compress FILE to FILE.tw, keeping FILE
    #[command(after_help = "\
Examples:
  treewise compress model.safetensors
  treewise compress step2.safetensors --base step1.safetensors
  treewise compress -r model -o small
  tar -I 'treewise compress' -cf folder.tar.tw folder")]
    Compress {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        method: Method,
        /// Decompress instead, as `tar -I` asks
        #[arg(short, long)]
        decompress: bool,
        /// Check compressed files instead, and write nothing
        #[arg(short, long, conflicts_with = "output")]
        test: bool,
    },
    /// Restore FILE from FILE.tw or FILE.gz, keeping that
    #[command(after_help = "\
Examples:
  treewise decompress model.safetensors.tw
  treewise decompress --test *.tw
  treewise decompress -r small -o model
  treewise decompress model.safetensors.tw --tensor lm_head.weight -o head.bin")]
    Decompress {
        #[command(flatten)]
        files: Files,
        /// Check the files, and write nothing
        #[arg(short, long, group = "part", conflicts_with = "output")]
        test: bool,
        /// Only these bytes, from START (default 0) up to but without END (default the end)
        #[arg(long, group = "part", value_name = "START:END", value_parser = range)]
        #[arg(conflicts_with = "recursive")]
        range: Option<Range<Option<u64>>>,
        /// Only the raw bytes of this tensor of a safetensors file
        #[arg(long, group = "part", value_name = "NAME", conflicts_with = "recursive")]
        tensor: Option<String>,
    },
    /// Show sizes, blocks, and entropy against bits used, by tensor where there are tensors
    #[command(after_help = "Example:\n  treewise inspect model.safetensors.tw")]
    Inspect(inspect::Inspect),
    /// Measure size and speed in memory on FILE, checksums included
    #[command(after_help = "Example:\n  treewise benchmark model.safetensors --threads 1")]
    Benchmark(benchmark::Benchmark),
}

#[derive(clap::Args)]
pub struct Files {
    /// The inputs [default: standard input, to standard output]
    #[arg(value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Write to this file, or with -r to this folder
    #[arg(short, long, value_name = "OUT", conflicts_with = "stdout")]
    output: Option<PathBuf>,
    /// Write to standard output
    #[arg(short = 'c', long)]
    stdout: bool,
    /// Mirror a folder: weights are compressed or restored, and other files copied
    #[arg(short, long, conflicts_with = "stdout")]
    recursive: bool,
    /// The earlier file or folder from which only the changes are stored. If that is a delta too,
    /// add a --base for it
    #[arg(long, value_name = "BASE")]
    base: Vec<PathBuf>,
    /// Overwrite files, and allow binary data on a terminal
    #[arg(short, long)]
    force: bool,
    /// Inputs are always kept; scripts written for gzip may still say so
    #[arg(short, long, hide = true)]
    keep: bool,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Method {
    /// Use Huffman-only gzip, which any gzip reads, in place of .tw
    #[arg(long)]
    gzip: bool,
    /// Take the input as a raw little-endian array: bf16, f16, f32, f64, fp8, i8 to i64, u8 to u64
    /// [default: find the types]
    #[arg(long, value_name = "TYPE", conflicts_with = "gzip")]
    dtype: Option<Element>,
}

fn range(text: &str) -> Result<Range<Option<u64>>> {
    let (start, end) = text.split_once(':').context("write it as START:END, such as 100:200")?;
    let offset = |text: &str| (!text.is_empty()).then(|| text.parse()).transpose();
    Ok(offset(start)?..offset(end)?)
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        if let Self::Compress { files, method: Method { gzip: true, .. }, .. } = &self {
            ensure!(
                files.base.is_empty() && !files.recursive,
                "--gzip takes neither --base nor -r"
            );
        }
        let (files, action) = match self {
            Self::Inspect(inspect) => return inspect.run(session),
            Self::Benchmark(benchmark) => return benchmark.run(session),
            Self::Compress { files, test: true, .. }
            | Self::Decompress { files, test: true, .. } => (files, Action::Test),
            Self::Compress { files, method, decompress: false, .. } => {
                (files, Action::Compress(method))
            }
            Self::Decompress { files, range: Some(range), .. } => {
                (files, Action::Extract(Part::Range(range)))
            }
            Self::Decompress { files, tensor: Some(name), .. } => {
                (files, Action::Extract(Part::Tensor(name)))
            }
            Self::Compress { files, .. } | Self::Decompress { files, .. } => {
                (files, Action::Decompress)
            }
        };
        convert::run(&files, &action, session)
    }
}

/// The compressed size as a fraction of the original, unless that is empty.
fn size_ratio(sizes: treewise::huffman::tw::Sizes) -> Option<f64> {
    (sizes.original > 0).then(|| sizes.compressed as f64 / sizes.original as f64)
}
