//! `benchmark`: speed in memory, on the user's own file.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use treewise::Control;
use treewise::huffman::gzip;
use treewise::huffman::tw::{self, Sizes};

use super::Method;
use crate::session::{Exit, Session};
use crate::{input, output};

/// It holds the file, its compressed form and a copy.
const MAX_INPUT: u64 = 4 << 30;
const TIME_EACH_WAY: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub struct Benchmark {
    /// An uncompressed file [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    method: Method,
}

#[derive(serde::Serialize)]
struct Speeds {
    #[serde(flatten)]
    sizes: Sizes,
    size_ratio: f64,
    encode_mb_s: f64,
    decode_mb_s: f64,
}

impl Benchmark {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let content = input::read(self.file.as_deref(), MAX_INPUT)?;
        ensure!(!content.is_empty(), "{}: this is empty", input::label(self.file.as_deref()));
        let speeds = measure(&content, self.method, &session.control())?;
        let Speeds { sizes: Sizes { original, compressed }, size_ratio, encode_mb_s, decode_mb_s } =
            speeds;
        let text = format!(
            "{original} -> {compressed} bytes ({:.1}%), \
             encode {encode_mb_s:.0} MB/s, decode {decode_mb_s:.0} MB/s",
            100.0 * size_ratio
        );
        output::answer(session.json, &speeds, text)?;
        Ok(Exit::ANSWERED)
    }
}

fn measure(content: &[u8], method: Method, control: &Control) -> Result<Speeds> {
    // The user's control would draw a bar for every repeat.
    let quiet = &Control::new();
    let bound = if method.gzip { gzip::bound } else { tw::bound };
    let (mut compressed, mut restored) = (vec![0; bound(content.len())], vec![0; content.len()]);
    let (encoding, len) = fastest(control, || match method.gzip {
        true => gzip::compress_into(content, &mut compressed, quiet),
        false => tw::compress_into(content, &mut compressed, method.dtype, quiet),
    })?;
    let compressed = &compressed[..len];
    let (decoding, ()) = fastest(control, || match method.gzip {
        true => gzip::decompress_stream(compressed, &mut restored[..], None, quiet).map(drop),
        false => tw::decompress_into(compressed, &mut restored, quiet).map(drop),
    })?;
    ensure!(restored == content, "the content did not come back; please report this");
    let megabytes = content.len() as f64 / 1e6;
    Ok(Speeds {
        sizes: Sizes { original: content.len() as u64, compressed: len as u64 },
        size_ratio: len as f64 / content.len() as f64,
        encode_mb_s: megabytes / encoding,
        decode_mb_s: megabytes / decoding,
    })
}

/// The least seconds that `work` takes, in two calls or more since the first faults in its pages.
fn fastest<T>(
    control: &Control,
    mut work: impl FnMut() -> treewise::Result<T>,
) -> Result<(f64, T)> {
    let (started, mut least) = (Instant::now(), Duration::MAX);
    work()?;
    loop {
        control.check().map_err(treewise::Error::from)?;
        let call = Instant::now();
        let result = work()?;
        least = least.min(call.elapsed()).max(Duration::from_nanos(1));
        if started.elapsed() >= TIME_EACH_WAY {
            return Ok((least.as_secs_f64(), result));
        }
    }
}
