//! Reading blocks.

use super::bits::{Reader, little_endian};
use super::code::{Code, NARROW, WIDE};
use super::kernels::{Backend, GROUP, Job, Kernels, OVERSHOOT};
use super::planes::{BATCH, PIECE, Planes, prefetch_ahead, prefetch_stream};
use super::split::{Classes, Merging};
use super::{Layout, MAX_BLOCK, MAX_NESTING, at_least, damaged, field_size, tag, too_long};
use crate::simd::Simd;
use crate::{Error, Result};

/// Decodes blocks. It keeps scratch memory between calls.
pub struct Decoder {
    backend: Backend,
    /// The escaped bytes at each depth of nesting.
    escapes: [Vec<u8>; MAX_NESTING],
}

impl Default for Decoder {
    fn default() -> Self {
        Self::new()
    }
}

impl Decoder {
    /// A decoder on the best vector instructions of this CPU.
    pub fn new() -> Self {
        Self::with_simd(Simd::active())
    }

    /// A decoder on `simd`.
    #[doc(hidden)]
    pub fn with_simd(simd: Simd) -> Self {
        Self::with_backend(Backend::new(simd))
    }

    pub(super) fn with_backend(backend: Backend) -> Self {
        Self { backend, escapes: Default::default() }
    }

    /// Fills `output`, which has the content's exact length, from the whole of `block`. O(n).
    ///
    /// # Errors
    ///
    /// A damaged block gives an error or wrong bytes, so keep a checksum beside it. After an
    /// error, `output` holds nothing of use.
    pub fn decode(&mut self, block: &[u8], output: &mut [u8]) -> Result<()> {
        if output.len() > MAX_BLOCK {
            return Err(too_long(output.len()));
        }
        decode(self.backend, block, output, &mut self.escapes)
    }
}

/// Nests once for each of `escapes` at most.
fn decode(
    backend: Backend,
    block: &[u8],
    output: &mut [u8],
    escapes: &mut [Vec<u8>],
) -> Result<()> {
    match (Layout::of(block)?, &block[1..]) {
        (Layout::Stored, body) if body.len() == output.len() => output.copy_from_slice(body),
        (Layout::SingleByte, &[byte]) => output.fill(byte),
        (Layout::Sliced, body) => {
            sliced(backend, block[0] == tag::ESCAPING, body, output, escapes)?
        }
        (Layout::Split, body) => split(backend, body, output, escapes)?,
        _ => return Err(wrong_length()),
    }
    Ok(())
}

fn sliced(
    backend: Backend,
    has_escape: bool,
    mut body: &[u8],
    output: &mut [u8],
    escapes: &mut [Vec<u8>],
) -> Result<()> {
    let (escapes, deeper) = escapes.split_first_mut().ok_or_else(too_deep)?;
    let (mut size, mut escaped) = (body.len(), 0);
    if has_escape {
        let mut field = || {
            let bytes = body.split_off(..field_size(output.len())).ok_or_else(wrong_length)?;
            Ok::<_, Error>(little_endian(bytes) as usize)
        };
        (size, escaped) = (field()?, field()?);
        if escaped > output.len() {
            return Err(wrong_escapes());
        }
        let nested = body.get(size..).ok_or_else(wrong_length)?;
        decode(
            backend,
            nested,
            &mut at_least(escapes, escaped + 2 * GROUP + OVERSHOOT)[..escaped],
            deeper,
        )?;
    }
    let mut reader = Reader::new(body);
    let code = &Code::read(&mut reader, has_escape)?;
    let (size_read, escapes_read) = match code.width() {
        1 => backend.run(Joining::<1> { code, reader, escapes, output }),
        2 => backend.run(Joining::<2> { code, reader, escapes, output }),
        NARROW => backend.run(Joining::<NARROW> { code, reader, escapes, output }),
        _ => backend.run(Joining::<WIDE> { code, reader, escapes, output }),
    }
    .ok_or_else(wrong_escapes)?;
    if size_read != size {
        return Err(wrong_length());
    }
    if escapes_read != escaped {
        return Err(wrong_escapes());
    }
    Ok(())
}

fn split(backend: Backend, body: &[u8], output: &mut [u8], escapes: &mut [Vec<u8>]) -> Result<()> {
    let (_, deeper) = escapes.split_first_mut().ok_or_else(too_deep)?;
    let (output, last) = output.as_chunks_mut::<GROUP>();
    let (table, mut body) = body.split_first_chunk().ok_or_else(wrong_length)?;
    let classes = &Classes::read(table)?;
    let places = body.split_off(..output.len() * GROUP / 2).ok_or_else(wrong_length)?;
    last.copy_from_slice(body.split_off(..last.len()).ok_or_else(wrong_length)?);
    decode(backend, body, output.as_flattened_mut(), deeper)?;
    backend.run(Merging { classes, places: places.as_chunks().0, output });
    Ok(())
}

fn too_deep() -> Error {
    damaged("it nests too deep")
}

fn wrong_length() -> Error {
    damaged("its length does not fit its content")
}

fn wrong_escapes() -> Error {
    damaged("its count of escapes is wrong")
}

/// Reads the levels, and gives the size of the bit stream and the number of `escapes` used, or
/// `None` if those ran out.
struct Joining<'a, const WIDTH: usize> {
    code: &'a Code,
    reader: Reader<'a>,
    /// Followed by room for the padding of the last group, and for [`Kernels::fill`].
    escapes: &'a [u8],
    output: &'a mut [u8],
}

impl<const WIDTH: usize> Job for Joining<'_, WIDTH> {
    type Output = Option<(usize, usize)>;

    #[inline(always)]
    fn run<K: Kernels>(self, kernels: K) -> Self::Output {
        let Self { code, mut reader, escapes, output } = self;
        let table = kernels.byte_table(code);
        let stand_in = code.stand_in();
        let thresholds = &code.thresholds()[..code.longest()];
        let mut planes = Planes::new();
        let mut last_group = [[0; GROUP]];
        let mut escaped = 0;
        for piece in output.chunks_mut(PIECE) {
            let group_count = piece.len().div_ceil(GROUP);
            for level in 0..thresholds.len() {
                let full = planes.mark_present(kernels, level, thresholds, piece.len());
                let (whole, partial) = planes.levels[level].split_at_mut(full);
                reader.take_words(whole.as_flattened_mut().as_chunks_mut().0);
                kernels.deposit(partial, &planes.marks[full..group_count], &mut reader);
            }
            let (groups, rest) = piece.as_chunks_mut();
            let last_group = &mut last_group[..group_count - groups.len()];
            let batches = (0..).step_by(BATCH).zip(groups.chunks_mut(BATCH));
            for (first, groups) in batches.chain([(group_count - 1, &mut *last_group)]) {
                for (group, target) in (first..).zip(groups.iter_mut()) {
                    prefetch_ahead(target.as_ptr());
                    prefetch_stream::<WIDTH>(reader.upcoming(), group);
                    let words = planes.join::<K, WIDTH>(kernels, group);
                    kernels.store_group(&kernels.bytes::<WIDTH>(&table, &words), target);
                }
                if code.has_escape() {
                    escaped += kernels.fill(groups, stand_in, escapes.get(escaped..)?)?;
                }
            }
            rest.copy_from_slice(&last_group.as_flattened()[..rest.len()]);
        }
        // The words that pad the last group are zeros, which may be the escape.
        if code.escape_word() == 0 {
            escaped -= output.len().next_multiple_of(GROUP) - output.len();
        }
        Some((reader.bytes_read(), escaped))
    }
}
