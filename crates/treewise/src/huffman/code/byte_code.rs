//! Fast coding of bytes with a given code.

use std::ops::Range;
use std::sync::OnceLock;

use super::bits::{Bits, MAX_PUT, Writer};
use super::prefix::{BATCH, Code};
use super::{in_parts, lanes};
use crate::huffman::buffers::result_buffer;
use crate::huffman::packer::{self, Packer};
use crate::simd::{Simd, compiled_for};
use crate::{Control, Error, InputKind, Result};

/// The fewest bytes for which building the tables pays.
const WORTH_TABLES: usize = 128;
const BYTES_FOR_A_THREAD: usize = 1 << 19;
/// The most bits of a pair in the table.
const PAIR_BITS: u32 = 24;
/// The length that stands for a pair that is not in the table. It passes [`MAX_PUT`], and four of
/// them still fit a byte.
const NO_PAIR: u32 = 63;

/// For two bytes, read as a little-endian number: their words above their length in the low byte.
type Pairs = [u32; 1 << 16];

/// A [`Code`] whose symbols are bytes. Keep it between calls: it builds its tables once.
#[derive(Clone, Debug)]
pub struct ByteCode {
    code: Code,
    bytes: Vec<u8>,
    symbols: [Option<u8>; 256],
    longest: usize,
    pairs: OnceLock<Box<Pairs>>,
    packer: OnceLock<Box<Packer<true>>>,
    runs: OnceLock<Box<lanes::Table>>,
}

impl ByteCode {
    /// Symbol `i` of `code` stands for `bytes[i]`. Each symbol needs a byte of its own. O(k).
    ///
    /// # Errors
    ///
    /// If a byte repeats, or there are not as many bytes as words.
    pub fn new(code: Code, bytes: Vec<u8>) -> Result<Self> {
        let mut symbols = [None; 256];
        let mut numbered = bytes.iter().enumerate();
        let repeats =
            numbered.any(|(at, &byte)| symbols[usize::from(byte)].replace(at as u8).is_some());
        if repeats || bytes.len() != code.lengths().len() {
            return Err(Error::invalid("each code word needs a byte of its own"));
        }
        let longest = code.lengths().max().unwrap_or(0);
        let (pairs, packer, runs) = Default::default();
        Ok(Self { code, bytes, symbols, longest, pairs, packer, runs })
    }

    /// The words of `message`, one after another. O(n), on the
    /// current rayon pool if it is large.
    ///
    /// # Errors
    ///
    /// At a symbol that has no word, or when `control` stops it.
    pub fn encode(&self, message: &[u8], control: &Control) -> Result<Bits<'static>> {
        self.encode_with(Simd::active(), message, control)
    }

    /// The bytes that `bits` spell. O(n), on
    /// the current rayon pool if they are many.
    ///
    /// # Errors
    ///
    /// Where the bits spell no symbol or end inside a word, or when `control` stops it.
    pub fn decode(&self, bits: &Bits, control: &Control) -> Result<Vec<u8>> {
        self.decode_with(Simd::active(), bits, control)
    }

    fn decode_with(&self, simd: Simd, bits: &Bits, control: &Control) -> Result<Vec<u8>> {
        if bits.len() / 8 < WORTH_TABLES || self.longest > lanes::MAX_WORD {
            let mut message = Vec::with_capacity(bits.len() / 3);
            self.code
                .decode_each(bits, control, |symbol| message.push(self.bytes[symbol as usize]))?;
            return Ok(message);
        }
        let table = self.runs.get_or_init(|| lanes::Table::new(&self.code, &self.bytes));
        lanes::decode(lanes::Source {
            simd,
            table,
            reader: self.code.reader(bits),
            alphabet: &self.bytes,
            control,
        })
    }

    fn encode_with(&self, simd: Simd, message: &[u8], control: &Control) -> Result<Bits<'static>> {
        if message.len() < WORTH_TABLES {
            let mut writer = Writer::new(vec![0; message.len() + 8]);
            self.write_singly(message, 0, &mut writer)?;
            return Ok(writer.finish());
        }
        let bytes_for_each = self.mean_length(message, 1024) / 8.0 * 1.1;
        let write_part = |part: Range<usize>| -> Result<Writer> {
            // The first part's buffer will take in the others.
            let room = if part.start == 0 { message.len() } else { part.len() };
            let room = (room as f64 * bytes_for_each) as usize
                + 2 * part.len().min(BATCH)
                + 4 * packer::STEP;
            let mut writer = Writer::new(result_buffer(room as u64, control)?);
            for (batch, start) in message[part.clone()].chunks(BATCH).zip(part.step_by(BATCH)) {
                control.check()?;
                self.write_batch(simd, batch, start, &mut writer)?;
            }
            Ok(writer)
        };
        let mut parts = in_parts(message.len(), BYTES_FOR_A_THREAD, write_part).into_iter();
        let mut whole = parts.next().expect("there is at least one part")?;
        for part in parts {
            let part = part?.finish();
            compiled_for(
                simd,
                #[inline(always)]
                || whole.append(&part),
            );
        }
        Ok(whole.finish())
    }

    /// Writes `batch`, which is at offset `start` of its message.
    fn write_batch(
        &self,
        simd: Simd,
        batch: &[u8],
        start: usize,
        writer: &mut Writer,
    ) -> Result<()> {
        if packer::runs_at(simd) {
            let packer = self.packer.get_or_init(|| Box::new(self.packer()));
            let pack = |bytes: &[u8], writer: &mut Writer| writer.pack(simd, packer, bytes);
            return self.write_steps(packer::STEP, pack, batch, start, writer);
        }
        // As many bytes at a time as nearly always fit one write.
        match self.mean_length(batch, 64) {
            ..5.4 => self.write_groups::<8>(simd, batch, start, writer),
            ..8.3 => self.write_groups::<6>(simd, batch, start, writer),
            _ => self.write_groups::<4>(simd, batch, start, writer),
        }
    }

    /// The bits for a byte, judged by at most about `samples` of `message`.
    fn mean_length(&self, message: &[u8], samples: usize) -> f64 {
        let sample = message.iter().step_by((message.len() / samples).max(32) | 1);
        let symbols = sample.clone().filter_map(|&byte| self.symbols[usize::from(byte)]);
        let bits: usize = symbols.map(|symbol| self.code.length(symbol.into())).sum();
        bits as f64 / sample.len() as f64
    }

    /// Each byte whose word has at most `limit` bits, with those bits and their number.
    fn short_words(&self, limit: u32) -> impl Iterator<Item = (u8, (u32, u32))> {
        let numbered = self.bytes.iter().zip(0..);
        numbered.filter_map(move |(&byte, at)| Some((byte, self.code.short_word(at, limit)?)))
    }

    fn packer(&self) -> Packer<true> {
        let words = self.short_words(packer::MAX_WORD);
        Packer::new(
            words
                .map(|(byte, (word, len))| (byte, (word.reverse_bits() >> (32 - len)) as u16, len)),
        )
    }

    fn pair_table(&self) -> Box<Pairs> {
        let mut pairs = vec![NO_PAIR; 1 << 16];
        let words: Vec<_> = self.short_words(PAIR_BITS).collect();
        for &(second, (tail, tail_len)) in &words {
            for &(first, (head, head_len)) in
                words.iter().filter(|(_, word)| word.1 + tail_len <= PAIR_BITS)
            {
                pairs[usize::from(u16::from_le_bytes([first, second]))] =
                    (head << tail_len | tail) << 8 | (head_len + tail_len);
            }
        }
        pairs.try_into().expect("it has an entry for each pair")
    }

    fn write_singly(&self, part: &[u8], start: usize, writer: &mut Writer) -> Result<()> {
        for (at, &byte) in part.iter().enumerate() {
            let unknown = || {
                InputKind::NotFound
                    .because(format!("byte {}: the code has no symbol {byte:#04x}", start + at + 1))
            };
            self.code.write(self.symbols[usize::from(byte)].ok_or_else(unknown)?.into(), writer);
        }
        Ok(())
    }

    fn write_groups<const GROUP: usize>(
        &self,
        simd: Simd,
        batch: &[u8],
        start: usize,
        writer: &mut Writer,
    ) -> Result<()> {
        let pairs = self.pairs.get_or_init(|| self.pair_table());
        let write = |bytes: &[u8], writer: &mut Writer| {
            writer.reserve(bytes.len() / 2 * PAIR_BITS as usize);
            GROUP
                * compiled_for(
                    simd,
                    #[inline(always)]
                    || write_known::<GROUP>(pairs, bytes.as_chunks().0, writer),
                )
        };
        self.write_steps(GROUP, write, batch, start, writer)
    }

    /// Lets `write` take as many bytes as it can, and writes the `step` at which it stops singly.
    fn write_steps(
        &self,
        step: usize,
        write: impl Fn(&[u8], &mut Writer) -> usize,
        batch: &[u8],
        start: usize,
        writer: &mut Writer,
    ) -> Result<()> {
        let mut done = 0;
        while done < batch.len() {
            done += write(&batch[done..], writer);
            let misfit = &batch[done..batch.len().min(done + step)];
            self.write_singly(misfit, start + done, writer)?;
            done += misfit.len();
        }
        Ok(())
    }
}

/// Writes groups until one has a pair that is not in the table, and returns how many.
#[inline(always)]
fn write_known<const GROUP: usize>(
    pairs: &Pairs,
    groups: &[[u8; GROUP]],
    writer: &mut Writer,
) -> usize {
    let (mut cursor, bytes) = (writer.cursor, &mut writer.bytes[..]);
    let entry = |pair: &[u8; 2]| pairs[usize::from(u16::from_le_bytes(*pair))];
    let mut rest = groups;
    while let [group, later @ ..] = rest {
        let (mut word, mut sum) = (0_u64, 0_u32);
        for entry in group.as_chunks().0.iter().map(entry) {
            word = word.wrapping_shl(entry) | u64::from(entry >> 8);
            sum = sum.wrapping_add(entry);
        }
        if sum % 256 <= MAX_PUT {
            cursor.put(bytes, word, sum % 256);
        } else {
            // Loaded afresh, so that the common case keeps no entries in registers.
            let entries = std::hint::black_box(group).as_chunks().0.iter().map(entry);
            if entries.clone().any(|entry| entry == NO_PAIR) {
                break;
            }
            entries.for_each(|entry| cursor.put(bytes, (entry >> 8).into(), entry % 256));
        }
        rest = later;
    }
    writer.cursor = cursor;
    groups.len() - rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::huffman::code::{Decimal, Method};

    /// Codes that fall into step fast, slowly or never, and that have long words or gaps.
    fn codes() -> Vec<Code> {
        let weighted = |weights: Vec<u64>| {
            let weights: Vec<Decimal> = weights.into_iter().map(Into::into).collect();
            Code::from_weights(&weights, Method::Textbook).unwrap()
        };
        let written = |words: &str| Code::new(words.split(' ').map(Into::into).collect()).unwrap();
        vec![
            weighted((1..=200).map(|rank| 1_000_000 / (rank * rank)).collect()),
            weighted((0..64).rev().map(|shift| 1 << shift).collect()),
            weighted(vec![1; 256]),
            weighted(vec![1; 255]),
            weighted(vec![1; 8]),
            weighted(vec![1]),
            written("000 001 010 011 100 101 110 1110 1111"),
            written("00 010 0111 110"),
        ]
    }

    #[test]
    fn every_level_agrees_with_coding_one_symbol_at_a_time() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(compare_with_coding_one_symbol_at_a_time);
    }

    fn compare_with_coding_one_symbol_at_a_time() {
        let (mut random, control) = (Random::new(1), Control::new());
        for (code, len) in codes()
            .iter()
            .flat_map(|code| [0, 9, 700, 5000, 40_000, 1_600_000].map(|len| (code, len)))
        {
            let count = code.words().len();
            let mut alphabet: Vec<u8> = (0..=255).collect();
            random.shuffle(&mut alphabet);
            let coder = ByteCode::new(code.clone(), alphabet[..count].to_vec()).unwrap();
            let spell =
                |symbols: &[u32]| Vec::from_iter(symbols.iter().map(|&s| alphabet[s as usize]));
            let mut symbols = vec![];
            while symbols.len() < len {
                let common = 1 + random.below(count);
                symbols.extend((0..1 + random.below(len / 3)).map(|_| random.below(common) as u32));
            }
            let bits = code.encode(&symbols, &control).unwrap();
            let mut damaged = bits.as_bytes()[..bits.len() / 8].to_vec();
            damaged
                .iter_mut()
                .skip(random.below(len / 8 + 1))
                .step_by(1001)
                .for_each(|byte| *byte ^= 0x5a);
            let damaged = Bits::new(&damaged, damaged.len() * 8).unwrap();
            let expected = code.decode(&damaged, &control).map(|symbols| spell(&symbols));
            for simd in Simd::available() {
                assert!(coder.encode_with(simd, &spell(&symbols), &control).unwrap() == bits);
                assert!(coder.decode_with(simd, &bits, &control).unwrap() == spell(&symbols));
                let found = coder.decode_with(simd, &damaged, &control);
                assert!(
                    found.as_ref().map_err(Error::to_string)
                        == expected.as_ref().map_err(Error::to_string)
                );
            }
        }
    }
}
