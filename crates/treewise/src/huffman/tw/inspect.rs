//! Where the bits of a `.tw` file go.

use std::collections::BTreeMap;
use std::io::Read;

use serde::Serialize;

use super::frame::Header;
use super::{BaseFile, Options, Sizes, Tensor, chunk, safetensors};
use crate::huffman::block::histogram;
use crate::{Control, Result};

/// What [`inspect`](super::inspect()) found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The whole file's sizes.
    #[serde(flatten)]
    pub sizes: Sizes,
    /// The entropy of the content in bits, taken block by block. No code for single bytes does
    /// better on these blocks.
    pub entropy_bits: f64,
    /// How many chunks there are.
    pub chunks: u64,
    /// The files that it holds the changes from; none unless it is a delta.
    pub bases: Vec<BaseFile>,
    /// How many chunks were not decoded, for want of their base. They add no blocks or entropy.
    pub unchecked_chunks: u64,
    /// How many blocks there are of each layout, by its name.
    pub blocks: BTreeMap<&'static str, u64>,
    /// The tensors in the order of their data; none unless the content is a safetensors file.
    pub tensors: Vec<TensorCost>,
}

/// What one tensor takes. Tensors that share a chunk divide its cost by their lengths.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TensorCost {
    /// Which tensor it is.
    #[serde(flatten)]
    pub tensor: Tensor,
    /// Its sizes, chunk headers included.
    #[serde(flatten)]
    pub sizes: Sizes,
    /// Its entropy in bits.
    pub entropy_bits: f64,
}

struct ChunkCost {
    header: Header,
    entropy_bits: f64,
    layouts: Vec<&'static str>,
    checked: bool,
}

impl Options {
    /// See [`inspect`](super::inspect()).
    ///
    /// # Errors
    /// As there, and if the base is not the one that the data was made against.
    pub fn inspect(
        &self,
        reader: impl Read + Send,
        expected: Option<u64>,
        control: &Control,
    ) -> Result<Inspection> {
        let mut found = Inspection::default();
        let (mut prefix, mut offset) = (Some(Vec::new()), 0);
        let tally = |content: &[u8], chunks: Vec<ChunkCost>| {
            prefix.take_if(|_| chunks.first().is_some_and(|chunk| !chunk.checked));
            if let Some(start) = &mut prefix {
                start.extend_from_slice(content);
                if start.len() >= safetensors::prefix_needed(start) {
                    let tensors = safetensors::tensors(start).into_iter().flatten();
                    let free =
                        |tensor| TensorCost { tensor, sizes: Sizes::default(), entropy_bits: 0. };
                    found.tensors = tensors.map(free).collect();
                    prefix = None;
                }
            }
            for chunk in chunks {
                found.add(&chunk, offset);
                offset += chunk.header.shape.len as u64;
            }
            Ok(())
        };
        let mut walker = self.walker(reader);
        walker.base_is_optional = true;
        let sizes = self.decode_windows(walker, expected, control, measure, tally)?;
        Ok(Inspection { sizes, ..found })
    }
}

fn measure(header: &Header, payload: &[u8], content: &mut [u8]) -> Result<ChunkCost> {
    let checked =
        !header.shape.delta || header.bases.as_ref().is_some_and(|bases| bases.has_files());
    let mut cost =
        ChunkCost { header: header.clone(), entropy_bits: 0.0, layouts: Vec::new(), checked };
    if !checked {
        content.fill(0);
        return Ok(cost);
    }
    chunk::decode_observed(header, payload, content, &mut |layout, bytes| {
        cost.layouts.push(layout);
        for count in histogram(bytes).into_iter().filter(|&count| count > 0).map(f64::from) {
            cost.entropy_bits += count * (bytes.len() as f64 / count).log2();
        }
    })?;
    Ok(cost)
}

impl Inspection {
    /// Counts the chunk whose content starts at `start`.
    fn add(&mut self, chunk: &ChunkCost, start: u64) {
        self.chunks += 1;
        self.unchecked_chunks += u64::from(!chunk.checked);
        if let Some(bases) = chunk.header.bases.as_ref().filter(|_| chunk.header.shape.last) {
            self.bases.extend_from_slice(&bases.needed);
        }
        self.entropy_bits += chunk.entropy_bits;
        for layout in &chunk.layouts {
            *self.blocks.entry(layout).or_default() += 1;
        }
        let Header { shape, payload_len, .. } = chunk.header;
        let end = start + shape.len as u64;
        let first = self.tensors.partition_point(|cost| cost.tensor.range.end <= start);
        let inside = |cost: &&mut TensorCost| cost.tensor.range.start < end;
        for cost in self.tensors[first..].iter_mut().take_while(inside) {
            let overlap = cost.tensor.range.end.min(end) - cost.tensor.range.start.max(start);
            let share = overlap as f64 / shape.len.max(1) as f64;
            cost.sizes.original += overlap;
            cost.sizes.compressed +=
                (share * (shape.header_len() + payload_len) as f64).round() as u64;
            cost.entropy_bits += share * chunk.entropy_bits;
        }
    }
}
