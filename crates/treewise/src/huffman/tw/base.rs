//! The files that a delta is made against, and restored with.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::array::Checksum;
use super::frame::BASES;
use super::spare::Spare;
use super::storage::{ReadAt, read_vec, slice_at};
use super::{Archive, Options, Tensor, safetensors};
use crate::text::printable;
use crate::{Control, Error, InputKind, Result, Setting};

/// The most files in one base.
pub const MAX_BASE_FILES: usize = 4096;
const MAX_NAME: usize = u8::MAX as usize;

/// An earlier version of some content, against which only the changes are stored. Cloning is O(1).
///
/// Tensors of safetensors files are matched by name, dtype and shape; other content by position.
/// A base that is itself `.tw` data stands for its content.
///
/// ```
/// use treewise::Control;
/// use treewise::huffman::tw::{self, Base, InMemory, Options};
///
/// let control = Control::new();
/// let old: Vec<u8> = (0..9000).flat_map(|n| (n as f32).sqrt().to_le_bytes()).collect();
/// let mut new = old.clone();
/// new[400] ^= 1;
/// let options = Options::new().base(Base::new("old", InMemory(old), None, &control)?);
/// let delta = options.compress(&new, &control)?;
/// assert!(delta.len() < new.len() / 100);
/// assert_eq!(options.decompress(&delta, &control)?, new);
/// assert!(tw::decompress(&delta, &control).is_err());
/// # Ok::<(), treewise::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "delta", alias = "diff", alias = "patch")]
pub struct Base {
    files: Arc<[Arc<File>]>,
}

/// A file that a delta needs, as the delta records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BaseFile {
    /// What it was called when the delta was made.
    pub name: String,
    /// The length of its uncompressed content.
    pub size: u64,
}

impl BaseFile {
    fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}

impl fmt::Display for BaseFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({} bytes)", printable(&self.name), self.size)
    }
}

struct File {
    label: BaseFile,
    content: Content,
    tensors: Vec<Tensor>,
}

enum Content {
    Plain(Box<dyn ReadAt>),
    Compressed(Box<Archive>),
}

impl Base {
    /// The base in `source`. A delta records `name`, to say what it needs. If `source` is a delta
    /// itself, `earlier` is its base. O(its index and its safetensors header).
    ///
    /// # Errors
    /// If `source` cannot be read, or is `.tw` data that is damaged or lacks its base.
    pub fn new(
        name: &str,
        source: impl ReadAt + 'static,
        earlier: Option<Self>,
        control: &Control,
    ) -> Result<Self> {
        let size = source.size()?;
        let (content, size, tensors) = if super::is_tw(&read_vec(&source, 0..size.min(3))?) {
            let archive = Options::new().base(earlier).open(source, control)?;
            let (size, tensors) = (archive.content_len(), archive.tensors(control)?.to_vec());
            (Content::Compressed(Box::new(archive)), size, tensors)
        } else {
            let tensors = safetensors::read_tensors(size, |len| Ok(read_vec(&source, 0..len)?))?;
            (Content::Plain(Box::new(source)), size, tensors)
        };
        let name = name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME))..].to_owned();
        let file = File { label: BaseFile { name, size }, content, tensors };
        Ok(Self { files: [Arc::new(file)].into() })
    }

    /// The `shards` of one model as one base, or `None` if there are none. A delta needs only those
    /// that it shares a tensor with, and finds them again by the last part of their names.
    ///
    /// # Errors
    /// [`Error::Limit`] for more than 4,096 files.
    pub fn join(shards: impl IntoIterator<Item = Self>) -> Result<Option<Self>> {
        let files: Arc<[_]> = shards.into_iter().flat_map(|shard| shard.files.to_vec()).collect();
        if files.len() > MAX_BASE_FILES {
            return Err(Error::Limit(format!("a base has at most {MAX_BASE_FILES} files")));
        }
        Ok((!files.is_empty()).then_some(Self { files }))
    }

    pub(super) fn max_list_len(&self) -> usize {
        7 + self.files.iter().map(|file| 9 + file.label.name.len()).sum::<usize>()
    }

    pub(super) fn matcher(&self) -> Matcher<'_> {
        let mut tensors = HashMap::new();
        for file in self.files.iter() {
            for tensor in file.tensors.iter().filter(|tensor| tensor.range.end <= file.label.size) {
                tensors.entry(Matcher::key(tensor)).or_insert((file, tensor.range.start));
            }
        }
        Matcher { base: self, tensors, used: Vec::new() }
    }
}

impl fmt::Debug for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.files.iter().map(|file| &file.label)).finish()
    }
}

/// A place in one of a stream's base files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    file: u16,
    offset: u64,
}

impl Reference {
    pub fn after(self, len: u64) -> Self {
        Self { offset: self.offset + len, ..self }
    }

    /// As a delta chunk stores it, with the checksum of the `bytes` that lie there.
    pub fn to_bytes(self, bytes: &[u8]) -> [u8; 14] {
        let (mut stored, mut checksum) = ([0; 14], Checksum(0));
        checksum.add(bytes);
        stored[..2].copy_from_slice(&self.file.to_le_bytes());
        stored[2..10].copy_from_slice(&self.offset.to_le_bytes());
        stored[10..].copy_from_slice(&checksum.value().to_le_bytes());
        stored
    }

    pub fn from_bytes(&[low, high, offset @ .., _, _, _, _]: &[u8; 14]) -> Self {
        Self { file: u16::from_le_bytes([low, high]), offset: u64::from_le_bytes(offset) }
    }
}

/// A tensor's name, dtype, shape and length.
type Key = (String, String, Vec<u64>, u64);

/// Finds the counterparts of new content in a base, and numbers the files that hold them.
pub struct Matcher<'a> {
    base: &'a Base,
    tensors: HashMap<Key, (&'a Arc<File>, u64)>,
    used: Vec<Arc<File>>,
}

impl Matcher<'_> {
    fn key(Tensor { name, dtype, shape, range }: &Tensor) -> Key {
        (name.clone(), dtype.clone(), shape.clone(), range.end - range.start)
    }

    pub fn has_tensors(&self) -> bool {
        !self.tensors.is_empty()
    }

    pub fn find(&mut self, tensor: &Tensor) -> Option<Reference> {
        let (file, offset) = *self.tensors.get(&Self::key(tensor))?;
        Some(self.refer(file, offset))
    }

    /// The start and length of a base that is one file.
    pub fn whole(&mut self) -> Option<(Reference, u64)> {
        let [file] = &*self.base.files else { return None };
        Some((self.refer(file, 0), file.label.size))
    }

    fn refer(&mut self, file: &Arc<File>, offset: u64) -> Reference {
        let number = self.used.iter().position(|used| Arc::ptr_eq(used, file));
        let number = number.unwrap_or_else(|| {
            self.used.push(file.clone());
            self.used.len() - 1
        });
        Reference { file: number as u16, offset }
    }

    /// The files referred to, if any.
    pub fn used(self) -> Option<Bound> {
        let needed = self.used.iter().map(|file| file.label.clone()).collect();
        (!self.used.is_empty()).then_some(Bound { needed, files: self.used })
    }
}

/// The base files that a stream lists, and the open file for each.
pub struct Bound {
    pub needed: Vec<BaseFile>,
    files: Vec<Arc<File>>,
}

impl Bound {
    pub fn new(needed: Vec<BaseFile>, base: Option<&Base>) -> Result<Self> {
        let Some(Base { files: given }) = base else { return Err(missing(&needed)) };
        let find = |wanted: &BaseFile| {
            // A lone file may have been renamed.
            let is_alone = needed.len() == 1 && given.len() == 1;
            let is_named = |file: &&Arc<File>| file.label.file_name() == wanted.file_name();
            match given.iter().find(|file| is_alone || is_named(file)) {
                Some(file) if file.label.size == wanted.size => Ok(file.clone()),
                Some(file) => Err(wrong(wanted, format_args!("not against {}", file.label))),
                None => Err(wrong(wanted, "which this base does not have")),
            }
        };
        let files = needed.iter().map(find).collect::<Result<_>>()?;
        Ok(Self { needed, files })
    }

    pub fn without_files(needed: Vec<BaseFile>) -> Self {
        Self { needed, files: Vec::new() }
    }

    pub fn has_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// Appends the list to a stream's signature and version.
    pub fn write_list(&self, preamble: &mut Vec<u8>) {
        preamble.push(BASES);
        preamble.extend((self.needed.len() as u16).to_le_bytes());
        for BaseFile { name, size } in &self.needed {
            preamble.extend(size.to_le_bytes());
            preamble.push(name.len() as u8);
            preamble.extend(name.as_bytes());
        }
        preamble.extend(crc32fast::hash(preamble).to_le_bytes());
    }

    pub fn holds(&self, Reference { file, offset }: Reference, len: usize) -> bool {
        let end = offset.checked_add(len as u64);
        self.needed.get(usize::from(file)).zip(end).is_some_and(|(file, end)| end <= file.size)
    }

    /// Gives `work` the `len` bytes at `place`, which it [holds](Self::holds). Starts no threads.
    pub fn with_bytes<T>(
        &self,
        place: Reference,
        len: usize,
        work: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let file = self.files.get(usize::from(place.file)).ok_or_else(|| missing(&self.needed))?;
        if let Content::Plain(source) = &file.content
            && let Some(bytes) = source.in_memory()
        {
            return Ok(work(slice_at(bytes, place.offset, len)?));
        }
        let mut bytes = Spare::new(len);
        let read = match &file.content {
            Content::Plain(source) => {
                source.read_exact_at(place.offset, &mut bytes).map_err(Error::Io)
            }
            Content::Compressed(archive) => archive.read_on_this_thread(place.offset, &mut bytes),
        };
        read.map_err(|error| error.in_file(format!("base {}", printable(&file.label.name))))?;
        Ok(work(&bytes))
    }

    /// The error for a base file that has the right size, but other bytes at `place`.
    pub fn differs(&self, place: Reference) -> Error {
        let (file, offset) = (usize::from(place.file), place.offset);
        let given = printable(&self.files[file].label.name);
        wrong(&self.needed[file], format_args!("from which {given} differs after byte {offset}"))
    }
}

fn missing(needed: &[BaseFile]) -> Error {
    let others = match needed.len() - 1 {
        0 => String::new(),
        others => format!(" and {others} more files"),
    };
    let cause = format!("this holds only the changes from {}{others}", needed[0]);
    InputKind::NotFound.because(cause).remedy("to name that base", "base", Setting::Any)
}

fn wrong(wanted: &BaseFile, detail: impl fmt::Display) -> Error {
    InputKind::Invalid.because(format!("wrong base: the delta was made against {wanted}, {detail}"))
}
