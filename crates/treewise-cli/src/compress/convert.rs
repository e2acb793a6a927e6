//! Takes each input to its output.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use treewise::Control;
use treewise::huffman::gzip;
use treewise::huffman::tw::{self, Archive, Sizes};

use super::destination::{Destination, Rules, Target};
use super::source::Source;
use super::{Files, Method};
use crate::session::{Exit, Session};
use crate::{input, output};

pub enum Action {
    Compress(Method),
    Decompress,
    Test,
    Extract(Part),
}

pub enum Part {
    Range(Range<Option<u64>>),
    Tensor(String),
}

/// What `--json` prints for each input.
#[derive(serde::Serialize)]
struct Converted {
    input: String,
    output: Option<String>,
    #[serde(flatten)]
    sizes: Sizes,
    #[serde(skip_serializing_if = "Option::is_none")]
    tensor: Option<tw::Tensor>,
}

struct Run<'a> {
    files: &'a Files,
    action: &'a Action,
    session: &'a Session,
    inputs: HashSet<PathBuf>,
    control: Control,
}

/// A bad input does not stop the others, but sets the exit status.
pub fn run(files: &Files, action: &Action, session: &Session) -> Result<Exit> {
    ensure!(
        files.inputs.len() <= 1 || files.output.is_none(),
        "-o takes one input; use -c to join several"
    );
    let named = files.inputs.iter().map(|path| input::named(Some(path)));
    let paths: Vec<_> = if files.inputs.is_empty() { vec![None] } else { named.collect() };
    let inputs = paths.iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
    let run = Run { files, action, session, inputs, control: session.control() };
    if paths.iter().any(|&path| matches!(run.target(path), Ok(Some(Target::Stdout)))) {
        ensure!(!session.json, "--json needs standard output; send the data elsewhere with -o");
        // Checked before the first write, which would already change a later input.
        let is_stdout = |path: &&PathBuf| {
            path.is_file()
                && Handle::from_path(path)
                    .ok()
                    .is_some_and(|file| Handle::stdout().ok() == Some(file))
        };
        if let Some(path) = run.inputs.iter().find(is_stdout) {
            bail!("standard output is also an input: {}", path.display());
        }
    }
    let mut worst = Exit::ANSWERED;
    for path in paths {
        if let Err(error) = run.convert(path).and_then(|converted| run.print(&converted)) {
            let exit = crate::failure::report(&error);
            worst = worst.max(exit);
            if exit != Exit::BAD_INPUT {
                break;
            }
        }
    }
    Ok(worst)
}

impl Run<'_> {
    fn target(&self, input: Option<&Path>) -> Result<Option<Target>> {
        Ok(Some(match (self.action, &self.files.output, input.filter(|_| !self.files.stdout)) {
            (Action::Test, ..) => return Ok(None),
            (_, Some(path), _) => Target::given(path),
            // A part never takes the name of the whole.
            (Action::Extract(_), ..) | (.., None) => Target::Stdout,
            (Action::Compress(method), _, Some(path)) => {
                Target::Derived(path.with_added_extension(if method.gzip { "gz" } else { "tw" }))
            }
            (Action::Decompress, _, Some(path)) => Target::Derived(original_name(path)?),
        }))
    }

    fn convert(&self, path: Option<&Path>) -> Result<Converted> {
        let input = input::label(path);
        let source = self.open(path).context(input.clone())?;
        let Some(target) = self.target(path).context(input.clone())? else {
            let sizes = self.session.strictly(|| source.decompress(io::sink(), &self.control));
            let sizes = sizes.context(input.clone())?;
            return Ok(Converted { input, output: None, sizes, tensor: None });
        };
        let binary = matches!(self.action, Action::Compress(_) | Action::Extract(Part::Tensor(_)));
        let rules = Rules { force: self.files.force, binary, inputs: &self.inputs };
        let mut destination =
            Destination::open(&target, &source, &rules).context(target.label())?;
        let written = match destination.needs_cleanup() {
            true => self.write(&source, &mut destination),
            // A pipe may stall, at either end.
            false => self.session.strictly(|| self.write(&source, &mut destination)),
        };
        let culprit = if destination.failed { target.label() } else { input.clone() };
        let (sizes, tensor) = written.context(culprit)?;
        let whole = source.metadata.is_file() && !matches!(self.action, Action::Extract(_));
        destination.finish(whole.then_some(&source.metadata)).context(target.label())?;
        Ok(Converted { input, output: Some(target.label()), sizes, tensor })
    }

    fn open(&self, path: Option<&Path>) -> Result<Source> {
        let source = Source::open(path)?;
        let reads_binary = !matches!(self.action, Action::Compress(_));
        ensure!(
            self.files.force || !reads_binary || !source.file.is_terminal(),
            "this is a terminal; name a compressed file, or pipe one in"
        );
        Ok(source)
    }

    fn write(
        &self,
        source: &Source,
        output: &mut Destination,
    ) -> Result<(Sizes, Option<tw::Tensor>)> {
        let (file, size, control) = (&source.file, source.size(), &self.control);
        let sizes = match self.action {
            Action::Compress(Method { gzip: true, .. }) => {
                gzip::compress_stream(file, output, size, control)?
            }
            Action::Compress(method) => {
                tw::compress_stream(file, output, method.dtype, size, control)?
            }
            Action::Decompress | Action::Test => source.decompress(output, control)?,
            Action::Extract(part) => return extract(source, part, output, control),
        };
        Ok((sizes, None))
    }

    fn print(&self, converted: &Converted) -> Result<()> {
        if self.session.json || matches!(self.action, Action::Test) {
            let name = treewise::text::printable(&converted.input);
            output::answer(self.session.json, converted, format_args!("{name}: OK"))?;
        }
        Ok(())
    }
}

fn extract(
    source: &Source,
    part: &Part,
    output: &mut Destination,
    control: &Control,
) -> Result<(Sizes, Option<tw::Tensor>)> {
    let mut file = &source.file;
    ensure!(file.stream_position().is_ok(), "--range and --tensor need a file, not a pipe");
    let mut archive = Archive::new(file, control)?;
    let (range, tensor) = match part {
        Part::Range(Range { start, end }) => {
            (start.unwrap_or(0)..end.unwrap_or(archive.content_len()), None)
        }
        Part::Tensor(name) => {
            archive.tensor(name, control).map(|tensor| (tensor.range.clone(), Some(tensor)))?
        }
    };
    archive.copy(range.clone(), output, control)?;
    Ok((Sizes { original: range.end - range.start, compressed: source.metadata.len() }, tensor))
}

fn original_name(path: &Path) -> Result<PathBuf> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("tw" | "gz") => Ok(path.with_extension("")),
        Some("tgz") => Ok(path.with_extension("tar")),
        _ => bail!("its name does not end in .tw or .gz; name the output with -o, or use -c"),
    }
}
