//! `inspect`: sizes, blocks and entropy.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use treewise::Control;
use treewise::huffman::gzip;
use treewise::huffman::tw::{Inspection, Options, Sizes, TensorCost};
use treewise::text::printable;

use super::size_ratio;
use super::source::{Format, Source};
use crate::session::{Exit, Session};
use crate::{input, output};

#[derive(clap::Args)]
pub struct Inspect {
    /// A .tw or gzip file; of any other, what `compress` would make [default: standard input]
    file: Option<PathBuf>,
    /// The base of a delta, to check all of it; or of the delta that `compress` would make
    #[arg(long, value_name = "BASE")]
    base: Vec<PathBuf>,
}

#[derive(serde::Serialize)]
struct Report {
    format: Format,
    size_ratio: Option<f64>,
    #[serde(flatten)]
    findings: Findings,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Findings {
    Blocks(Inspection),
    SizesOnly(Sizes),
}

impl Findings {
    fn sizes(&self) -> Sizes {
        let (Self::Blocks(Inspection { sizes, .. }) | Self::SizesOnly(sizes)) = self;
        *sizes
    }
}

impl Inspect {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let path = input::named(self.file.as_deref());
        let report = session.strictly(|| {
            let (source, control) = (Source::open(path)?, session.control());
            let options = Options::new().base(super::base::open(&self.base, path, &control)?);
            examine(&source, &options, &control)
        });
        let report = report.context(input::label(path))?;
        output::print(|output| match session.json {
            true => Ok(output::json_line(output, &report)?),
            false => Ok(write_text(&report, output)?),
        })?;
        Ok(Exit::ANSWERED)
    }
}

fn examine(source: &Source, options: &Options, control: &Control) -> Result<Report> {
    let ((format, reader), size) = (source.recognise()?, source.size());
    let findings = match format {
        Format::Tw => Findings::Blocks(options.inspect(reader, size, control)?),
        Format::Gzip => {
            Findings::SizesOnly(gzip::decompress_stream(reader, io::sink(), size, control)?)
        }
        Format::Uncompressed => {
            Findings::Blocks(compress_and_inspect(reader, options, size, control)?)
        }
    };
    Ok(Report { format, size_ratio: size_ratio(findings.sizes()), findings })
}

fn compress_and_inspect(
    content: impl Read + Send,
    options: &Options,
    size: Option<u64>,
    control: &Control,
) -> Result<Inspection> {
    let (reader, writer) = io::pipe()?;
    std::thread::scope(|scope| {
        let inspecting = scope.spawn(|| options.inspect(reader, None, &Control::new()));
        options.compress_stream(content, writer, size, control)?;
        Ok(inspecting.join().expect("inspecting does not panic")?)
    })
}

fn write_text(report: &Report, output: &mut impl Write) -> io::Result<()> {
    let sizes = report.findings.sizes();
    let format = match report.format {
        Format::Tw => ".tw",
        Format::Gzip => "gzip",
        Format::Uncompressed => "not compressed; as .tw it would be:",
    };
    writeln!(output, "format      {format}")?;
    writeln!(output, "original    {} bytes", sizes.original)?;
    writeln!(output, "compressed  {} bytes ({})", sizes.compressed, percent(sizes))?;
    let Findings::Blocks(found) = &report.findings else { return Ok(()) };
    for base in &found.bases {
        writeln!(output, "base        {base}")?;
    }
    if let Inspection { chunks, unchecked_chunks: unchecked @ 1.., .. } = found {
        return writeln!(output, "chunks      {chunks}; {unchecked} need --base to be checked");
    }
    let [entropy, used] = bits_a_byte(found.entropy_bits, sizes);
    writeln!(output, "bits a byte {used} used, {entropy} entropy")?;
    writeln!(output, "chunks      {}", found.chunks)?;
    let blocks: Vec<_> =
        found.blocks.iter().map(|(name, count)| format!("{count} {name}")).collect();
    writeln!(
        output,
        "blocks      {}",
        if blocks.is_empty() { "0".into() } else { blocks.join(", ") }
    )?;
    if !found.tensors.is_empty() {
        writeln!(output)?;
        write_tensors(&found.tensors, output)?;
    }
    Ok(())
}

/// Names come last, since they can have any width.
fn write_tensors(tensors: &[TensorCost], output: &mut impl Write) -> io::Result<()> {
    const MAX_WIDTH: usize = 32;
    let heading = ["dtype", "shape", "original", "compressed", "size", "used", "entropy", "tensor"];
    let row = |TensorCost { tensor, sizes, entropy_bits, .. }: &TensorCost| {
        let [entropy, used] = bits_a_byte(*entropy_bits, *sizes);
        let [dtype, name] = [&tensor.dtype, &tensor.name].map(|text| printable(text).into_owned());
        let [original, compressed] = [sizes.original, sizes.compressed].map(|len| len.to_string());
        [
            dtype,
            format!("{:?}", tensor.shape),
            original,
            compressed,
            percent(*sizes),
            used,
            entropy,
            name,
        ]
    };
    let rows: Vec<_> =
        [heading.map(String::from)].into_iter().chain(tensors.iter().map(row)).collect();
    let widths: [usize; 7] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].len().min(MAX_WIDTH)).max().unwrap_or(0)
    });
    for [cells @ .., name] in &rows {
        for (column, (cell, width)) in cells.iter().zip(widths).enumerate() {
            match column {
                0 | 1 => write!(output, "{cell:<width$}  ")?,
                _ => write!(output, "{cell:>width$}  ")?,
            }
        }
        writeln!(output, "{name}")?;
    }
    Ok(())
}

fn percent(sizes: Sizes) -> String {
    size_ratio(sizes).map_or("-".into(), |ratio| format!("{:.1}%", 100.0 * ratio))
}

/// The entropy, and the bits used, for each byte of content.
fn bits_a_byte(entropy_bits: f64, sizes: Sizes) -> [String; 2] {
    [entropy_bits, 8.0 * sizes.compressed as f64].map(|bits| match sizes.original {
        0 => "-".into(),
        len => format!("{:.3}", bits / len as f64),
    })
}
