//! Takes each input to its output.

use std::io::{self, IsTerminal, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use treewise::Control;
use treewise::huffman::gzip;
use treewise::huffman::tw::{self, Options, Sizes};

use super::destination::{Destination, Rules, Target};
use super::source::Source;
use super::{Files, Method, base, folder};
use crate::session::{Exit, Session};
use crate::{input, output};

#[derive(Clone)]
pub enum Action {
    Compress(Method),
    Decompress,
    Test,
    Copy,
    Extract(Part),
}

#[derive(Clone)]
pub enum Part {
    Range(Range<Option<u64>>),
    Tensor(String),
}

/// One input, and what becomes of it.
pub struct Task {
    /// `None` for standard input.
    pub input: Option<PathBuf>,
    /// `None` if the input is only checked.
    pub target: Option<Target>,
    pub action: Action,
    pub bases: Vec<PathBuf>,
    /// Its share of a folder's progress.
    pub size: u64,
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
    /// Where bytes that follow gzip data start.
    #[serde(skip)]
    trailing: Option<u64>,
}

struct Run<'a> {
    files: &'a Files,
    session: &'a Session,
}

/// A bad input does not stop the others, but sets the exit status.
pub fn run(files: &Files, action: &Action, session: &Session) -> Result<Exit> {
    let tasks = match files.recursive {
        true => folder::tasks(files, action)?.into_iter().map(Ok).collect(),
        false => listed_tasks(files, action)?,
    };
    // All inputs are known before the first write, which could already change a later one.
    for Task { input, bases, .. } in tasks.iter().flatten() {
        input.iter().for_each(|path| input::sources().add_path(path));
        base::protect(bases, input.as_deref())?;
    }
    if tasks.iter().flatten().any(|task| matches!(task.target, Some(Target::Stdout))) {
        ensure!(!session.json, "--json needs standard output; send the data elsewhere with -o");
        Target::Stdout.guard()?;
    }
    let (run, mut control, done) =
        (Run { files, session }, session.control(), Arc::new(AtomicU64::new(0)));
    if files.recursive {
        let (done, total) = (done.clone(), tasks.iter().flatten().map(|task| task.size).sum());
        control = crate::progress::show_adjusted(control, move |part| {
            (part.done, part.total) = (done.load(Relaxed) + part.done, Some(total));
        });
    }
    let mut worst = Exit::ANSWERED;
    for task in tasks {
        let outcome = task.and_then(|task| {
            let converted = run.convert(&task, &control);
            done.fetch_add(task.size, Relaxed);
            run.print(&task, &converted?)
        });
        if let Err(error) = outcome {
            let exit = crate::failure::report(&error);
            worst = worst.max(exit);
            if exit != Exit::BAD_INPUT {
                break;
            }
        }
    }
    Ok(worst)
}

fn listed_tasks(files: &Files, action: &Action) -> Result<Vec<Result<Task>>> {
    ensure!(
        files.inputs.len() <= 1 || files.output.is_none(),
        "-o takes one input; use -c to join several"
    );
    let named = files.inputs.iter().map(|path| input::named(Some(path)));
    let paths: Vec<_> = if files.inputs.is_empty() { vec![None] } else { named.collect() };
    let task = |path: Option<&Path>| {
        // An input that gets no task is no less precious.
        path.iter().for_each(|path| input::sources().add_path(path));
        let target = target(files, action, path).context(input::label(path))?;
        let (input, bases) = (path.map(Path::to_owned), files.base.clone());
        Ok(Task { input, target, action: action.clone(), bases, size: 0 })
    };
    Ok(paths.into_iter().map(task).collect())
}

fn target(files: &Files, action: &Action, input: Option<&Path>) -> Result<Option<Target>> {
    Ok(Some(match (action, &files.output, input.filter(|_| !files.stdout)) {
        (Action::Test, ..) => return Ok(None),
        (_, Some(path), _) => Target::given(path),
        (Action::Compress(method), _, Some(path)) => {
            Target::Derived(path.with_added_extension(if method.gzip { "gz" } else { "tw" }))
        }
        (Action::Decompress, _, Some(path)) => Target::Derived(original_name(path)?),
        // A part never takes the name of the whole.
        _ => Target::Stdout,
    }))
}

impl Run<'_> {
    fn convert(&self, task: &Task, control: &Control) -> Result<Converted> {
        let input = input::label(task.input.as_deref());
        let (source, options) = self.open(task, control).context(input.clone())?;
        let write =
            |output: &mut (dyn Write + Send)| write(task, &source, &options, output, control);
        let Some(target) = &task.target else {
            return self.session.strictly(|| write(&mut io::sink())).context(input);
        };
        target.guard()?;
        let binary = matches!(task.action, Action::Compress(_) | Action::Extract(Part::Tensor(_)));
        let rules = Rules { force: self.files.force, binary };
        let mut destination = Destination::open(target, &source, &rules).context(target.label())?;
        let written = match destination.needs_cleanup() {
            true => write(&mut destination),
            // A pipe may stall, at either end.
            false => self.session.strictly(|| write(&mut destination)),
        };
        let converted = written.context(if destination.failed { target.label() } else { input })?;
        let whole = source.metadata.is_file() && !matches!(task.action, Action::Extract(_));
        destination.finish(whole.then_some(&source.metadata)).context(target.label())?;
        Ok(converted)
    }

    fn open(&self, task: &Task, control: &Control) -> Result<(Source, Options)> {
        let source = Source::open(task.input.as_deref())?;
        let element = match task.action {
            Action::Copy => return Ok((source, Options::new())),
            Action::Compress(method) => method.dtype,
            _ if self.files.force || !source.file.is_terminal() => None,
            _ => bail!("this is a terminal; name a compressed file, or pipe one in"),
        };
        // Opening a base is no part of the progress.
        let quiet = control.clone().on_progress(|_| {});
        let base = base::open(&task.bases, task.input.as_deref(), &quiet)?;
        Ok((source, Options::new().element(element).base(base)))
    }

    fn print(&self, task: &Task, converted: &Converted) -> Result<()> {
        if self.session.json || matches!(task.action, Action::Test) {
            let name = treewise::text::printable(&converted.input);
            output::answer(self.session.json, converted, format_args!("{name}: OK"))?;
        }
        // As with gzip, the output stays, and the status is 2.
        match (&converted.input, converted.trailing) {
            (name, Some(start)) => {
                bail!("{name}: decompressed; the trailing bytes from {start} on were ignored")
            }
            _ => Ok(()),
        }
    }
}

fn write(
    task: &Task,
    source: &Source,
    options: &Options,
    output: &mut (dyn Write + Send),
    control: &Control,
) -> Result<Converted> {
    let (mut file, size) = (&source.file, source.size());
    let (mut tensor, mut trailing) = (None, None);
    let sizes = match &task.action {
        Action::Compress(Method { gzip: true, .. }) => {
            gzip::compress_stream(file, output, size, control)?
        }
        Action::Compress(_) => options.compress_stream(file, output, size, control)?,
        Action::Decompress | Action::Test => {
            let sizes;
            (sizes, trailing) = source.decompress(output, options, control)?;
            sizes
        }
        Action::Extract(part) => {
            let sizes;
            (sizes, tensor) = extract(source, part, options, output, control)?;
            sizes
        }
        Action::Copy => {
            control.check()?;
            let len = io::copy(&mut io::BufReader::with_capacity(1 << 20, &mut file), output)?;
            Sizes { original: len, compressed: len }
        }
    };
    let (input, output) =
        (input::label(task.input.as_deref()), task.target.as_ref().map(Target::label));
    Ok(Converted { input, output, sizes, tensor, trailing })
}

fn extract(
    source: &Source,
    part: &Part,
    options: &Options,
    output: impl Write,
    control: &Control,
) -> Result<(Sizes, Option<tw::Tensor>)> {
    let mut file = &source.file;
    ensure!(file.stream_position().is_ok(), "--range and --tensor need a file, not a pipe");
    let archive = options.open(file.try_clone()?, control)?;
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
