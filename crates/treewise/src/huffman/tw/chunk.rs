//! A chunk's payload: its whole elements or records as arrays, and the bytes around them.

use super::array::{BlockReader, BlockWriter, Checksum, MAX_NESTING, Observer, invalid};
use super::base::Reference;
use super::frame::{Header, MAX_GROWTH, Shape, damaged};
use super::records::Records;
use super::sample::find_noise;
use super::spare::Spare;
use super::{Element, delta};
use crate::Result;

/// The elements in a piece, and so the bytes in a block of a dense chunk.
const PIECE: usize = 128 << 10;

/// What content consists of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Items {
    Elements(Element),
    Records(Records),
}

impl Items {
    pub fn width(self) -> usize {
        match self {
            Self::Elements(element) => element.width(),
            Self::Records(records) => records.width.into(),
        }
    }
}

/// A chunk to be written.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub content: &'a [u8],
    pub items: Items,
    /// The bytes before the first whole item. Less than its width.
    pub lead: usize,
    /// As many bytes of a base, and where they are from.
    pub base: Option<(Reference, &'a [u8])>,
    pub starts_run: bool,
    pub last: bool,
}

/// Writes the chunk, with a checksum that is not yet linked, and returns its length.
pub fn encode(draft: Draft<'_>, output: &mut [u8]) -> usize {
    let alone = |output: &mut [u8]| {
        let draft = Draft { base: None, ..draft };
        let written = write(draft, MAX_NESTING, output).or_else(|| write(draft, 0, output));
        written.expect("a dense chunk stays within the bound")
    };
    let Some(len) = draft.base.and_then(|_| write(draft, MAX_NESTING, output)) else {
        return alone(output);
    };
    // Alone, planes of noise are stored whole, so a delta that is smaller needs no rival.
    let (width, content_len) = (draft.items.width(), draft.content.len());
    let noise = match draft.items {
        Items::Elements(element) => {
            find_noise(element, draft.content.get(draft.lead..).unwrap_or(&[]))
        }
        Items::Records(_) => <_>::default(),
    };
    let stored = content_len / width * noise.iter().filter(|&&noise| noise).count();
    if len <= stored.max(content_len / 64) {
        return len;
    }
    let mut rival = Spare::new(content_len + super::frame::MAX_OVERHEAD);
    let rival_len = alone(&mut rival);
    if rival_len <= len {
        output[..rival_len].copy_from_slice(&rival[..rival_len]);
    }
    len.min(rival_len)
}

/// Gives `None` if the payload would grow too much.
fn write(draft: Draft<'_>, nesting: usize, output: &mut [u8]) -> Option<usize> {
    let Draft { content, items, base, starts_run, last, .. } = draft;
    let (element, lead) = match items {
        Items::Elements(element) if !content.is_empty() => (Some(element), draft.lead),
        Items::Records(_) if base.is_none() && !content.is_empty() => (None, draft.lead),
        _ => (Some(Element::Byte), 0),
    };
    let shape = Shape { element, delta: base.is_some(), starts_run, last, len: content.len() };
    let (header, payload) = output.split_at_mut(shape.header_len());
    let room = (content.len() + MAX_GROWTH).min((1 << (8 * shape.field_len())) - 1);
    let mut blocks = BlockWriter::new(&mut payload[..room], shape.field_len(), nesting);
    if let Some((reference, bytes)) = base {
        blocks.put(&reference.to_bytes(bytes))?;
    }
    let items = element.map_or(items, Items::Elements);
    if let Items::Records(Records { width, apart }) = items {
        blocks.put(&[width, apart])?;
    }
    let whole = whole_items(content.len(), lead.min(content.len()), items.width());
    let (before, middle, after) =
        (&content[..whole.start], &content[whole.clone()], &content[whole.end..]);
    if items.width() > 1 {
        blocks.put(&[before.len() as u8])?;
    }
    blocks.put(before)?;
    blocks.put(after)?;
    let mut checksum = Checksum(0);
    checksum.add(before);
    match (items, base) {
        (Items::Elements(element), None) => {
            for piece in middle.chunks(PIECE * element.width()) {
                blocks.array(element, piece, &mut |span| checksum.add(span))?;
            }
        }
        (Items::Elements(element), Some((_, base))) => {
            checksum.add(middle);
            delta::encode(element, middle, &base[whole], &mut blocks)?;
        }
        (Items::Records(records), _) => {
            checksum.add(middle);
            records.encode(middle, &mut blocks)?;
        }
    }
    checksum.add(after);
    let payload_len = room - blocks.free.len();
    shape.write_header(payload_len, checksum.value(), header);
    Some(header.len() + payload_len)
}

fn whole_items(len: usize, lead: usize, width: usize) -> std::ops::Range<usize> {
    lead..len - (len - lead) % width
}

/// Fills `content`, which has the header's length, and checks it.
pub fn decode(header: &Header, payload: &[u8], content: &mut [u8]) -> Result<()> {
    decode_observed(header, payload, content, &mut |_, _| {})
}

/// Like [`decode`], and shows `observe` each block.
pub fn decode_observed(
    header: &Header,
    payload: &[u8],
    content: &mut [u8],
    observe: &mut Observer<'_>,
) -> Result<()> {
    let mut check = |payload, base: Option<&[u8]>, content: &mut [u8]| {
        let cause = match read(header, payload, base, content, observe) {
            Ok(checksum) if checksum == header.checksum => return Ok(()),
            Ok(_) => "the chunk's checksum is wrong".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(damaged(header.position, cause))
    };
    let Some(bases) = header.bases.as_deref().filter(|_| header.shape.delta) else {
        return check(payload, None, content);
    };
    let (stored, payload) = payload.split_first_chunk().unzip();
    let reference = stored.map(Reference::from_bytes);
    let reference = reference.filter(|reference| bases.holds(*reference, content.len()));
    let reference = reference.ok_or_else(|| damaged(header.position, "it points past its base"))?;
    bases.with_bytes(reference, content.len(), |base| {
        // The base is hashed only to tell whose fault a failure is.
        check(payload.unwrap_or_default(), Some(base), content).map_err(|damage| {
            if stored == Some(&reference.to_bytes(base)) {
                damage
            } else {
                bases.differs(reference)
            }
        })
    })?
}

fn read(
    header: &Header,
    payload: &[u8],
    base: Option<&[u8]>,
    content: &mut [u8],
    observe: &mut Observer<'_>,
) -> Result<u32> {
    let Shape { element, len, .. } = header.shape;
    let block_count = element
        .filter(|_| header.version == 1)
        .map(|element| (len / element.width()).div_ceil(PIECE) * element.width());
    let mut blocks = BlockReader::new(payload, header.shape.field_len(), block_count, observe);
    let items = match element {
        Some(element) => Items::Elements(element),
        None => Items::Records(Records::from_bytes(blocks.take_array()?)?),
    };
    let has_lead = header.version > 1 && items.width() > 1;
    let lead = if has_lead { usize::from(blocks.take(1)?[0]) } else { 0 };
    if lead >= items.width() || lead > len {
        return Err(invalid("its first element starts too late"));
    }
    let whole = whole_items(len, lead, items.width());
    let (before, rest) = content.split_at_mut(lead);
    let (middle, after) = rest.split_at_mut(whole.len());
    before.copy_from_slice(blocks.take(before.len())?);
    after.copy_from_slice(blocks.take(after.len())?);
    let mut checksum = Checksum(header.seed);
    checksum.add(before);
    match (items, base) {
        (Items::Elements(element), None) => {
            for piece in middle.chunks_mut(PIECE * element.width()) {
                blocks.array(element, piece, &mut |span| checksum.add(span))?;
            }
        }
        (Items::Elements(element), Some(base)) => {
            delta::decode(element, &mut blocks, &base[whole], middle, &mut |span| {
                checksum.add(span)
            })?;
        }
        (Items::Records(records), _) => {
            records.decode(&mut blocks, middle)?;
            checksum.add(middle);
        }
    }
    if !blocks.rest.is_empty() {
        return Err(invalid("the chunk is longer than its blocks"));
    }
    checksum.add(after);
    Ok(checksum.value())
}
