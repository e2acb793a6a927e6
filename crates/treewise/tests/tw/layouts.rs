//! Types that are found by trial, sparse arrays, stable chunks and the index.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use treewise::huffman::tw::{self, Element, InMemory, Options, ReadAt, Writer};
use treewise::{Control, Random};

use crate::inputs::*;
use crate::round_trips::check;

#[test]
fn arrays_at_any_alignment_are_found_without_their_types() {
    let doubles = |values: Vec<u8>| -> Vec<u8> {
        values
            .as_chunks()
            .0
            .iter()
            .flat_map(|v| f64::from(f32::from_le_bytes(*v)).to_le_bytes())
            .collect()
    };
    // Multiplying by a mask leaves each zero its sign.
    let mut masked = pruned(400_000, 2, 90, 7);
    masked.chunks_mut(2).zip(noise(400_000, 8)).for_each(|(value, sign)| value[1] |= sign & 0x80);
    let arrays = [
        (weights(200_000, 4, 1), Element::F32),
        (weights(150_000, 4, 2), Element::F32),
        (weights(300_000, 2, 3), Element::Bf16),
        (skewed(300_000, 4), Element::Byte),
        (pruned(400_000, 2, 90, 5), Element::Bf16),
        (doubles(weights(60_000, 4, 6)), Element::Bits64),
        (masked, Element::Bf16),
    ];
    let told = |(array, element): &(Vec<u8>, _)| {
        tw::compress(array, Some(*element), &Control::new()).unwrap().len()
    };
    let (typed, mut file) = (arrays.iter().map(told).sum::<usize>(), Vec::new());
    for (index, array) in arrays.iter().enumerate() {
        let found = compress(&[&vec![1; index][..], &array.0].concat()).len();
        assert!(found < told(array) * 101 / 100, "{index}: {found} against {}", told(array));
        file.extend(b"a name of odd length.".iter().chain(&array.0));
    }
    let compressed = compress(&file);
    assert!(compressed.len() < typed * 101 / 100);
    assert!(tw::decompress(&compressed, &Control::new()).unwrap() == file);
}

#[test]
fn the_scales_of_quantised_blocks_are_coded_apart() {
    for width in [18, 22, 34] {
        let file = [&b"header."[..], &quantised(40_000, width)].concat();
        let compressed = check(&file, None);
        assert!(compressed.len() < file.len() - 40_000 * 5 / 8, "{width}: {}", compressed.len());
    }
}

#[test]
fn sparse_arrays_come_near_their_entropy() {
    for (width, element, bits) in [(2, Element::Bf16, 11.0), (4, Element::F32, 27.0)] {
        for percent in [20, 50, 90, 99] {
            let (count, kept) = (140_001, 1.0 - percent as f64 / 100.0);
            let places = -kept * kept.log2() - (1.0 - kept) * (1.0 - kept).log2();
            let mut values = pruned(count, width, percent, 1);
            let size = check(&values, Some(element)).len() as f64;
            assert!(
                size < 200.0 + 1.04 * (places + kept * bits) * count as f64 / 8.0,
                "{width}, {percent}%"
            );
            // Multiplying by a mask leaves zeros of both signs.
            let zeros =
                values.chunks_mut(width).filter(|value| value.iter().all(|&byte| byte == 0));
            zeros.zip(noise(count, 2)).for_each(|(zero, sign)| zero[width - 1] = sign & 0x80);
            let signs = (1.0 - kept) * count as f64 / 8.0;
            assert!((check(&values, Some(element)).len() as f64) < 1.04 * (size + signs));
        }
    }
}

#[test]
fn sparse_arrays_of_every_width_and_length_come_back() {
    let mut random = Random::new(1);
    for element in Element::ALL {
        for len in (127..137).chain([1024, 65_503, 131_073]) {
            let fill = [[0; 8], random.bits().to_le_bytes()][len % 2];
            let mut values = fill[..element.width()].repeat(len);
            for _ in 0..len >> random.below(12) {
                values[random.below(len * element.width())] = random.bits() as u8;
            }
            check(&values, Some(element));
        }
    }
}

#[test]
fn a_writer_takes_each_arrays_type() {
    let arrays = [(weights(1500, 4, 1), Element::F32), (weights(3000, 2, 2), Element::Bf16)];
    let mut writer = Writer::new(Vec::new(), None);
    for (array, element) in arrays.iter().cycle().take(400) {
        writer.write_all(b"x").unwrap();
        writer.write_array(array, *element).unwrap();
    }
    let (compressed, control) = (writer.finish().unwrap(), &Control::new());
    let content = [b"x", &arrays[0].0[..], b"x", &arrays[1].0].concat().repeat(200);
    assert!(tw::decompress(&compressed, control).unwrap() == content);
    assert!(compressed.len() < compress(&content).len() * 95 / 100);
}

#[test]
fn an_unchanged_tensor_gives_unchanged_bytes_wherever_it_stands() {
    let tensor = ("w", "BF16", &[1_300_000][..], weights(1_300_000, 2, 1));
    let small = ("bias", "BF16", &[4][..], weights(4, 2, 2));
    let first = compress(&safetensors(std::slice::from_ref(&tensor)));
    let other = ("a longer header", "BF16", &[70_001][..], weights(70_001, 2, 3));
    let second = compress(&safetensors(&[other, tensor, small]));
    // All but the safetensors header, the tensor's first chunk header and the index.
    let stable = &first[200..first.len() - 90];
    let start = second.windows(32).position(|window| *window == stable[..32]).unwrap();
    assert!(second[start..].starts_with(stable));
}

struct Counting(InMemory<Vec<u8>>, Arc<Mutex<Vec<usize>>>);

impl ReadAt for Counting {
    fn size(&self) -> io::Result<u64> {
        self.0.size()
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.lock().unwrap().push(buffer.len());
        self.0.read_exact_at(offset, buffer)
    }
}

#[test]
fn one_tensor_takes_three_reads_and_threads_share_an_archive() {
    let (file, reads, control) = (model(900), Arc::default(), &Control::new());
    let source = Counting(InMemory(compress(&file)), Arc::clone(&reads));
    let archive = Options::new().open(source, control).unwrap();
    let half = archive.tensor("half", control).unwrap();
    assert!(archive.read(half.range, control).unwrap() == weights(90_000, 2, 5));
    let reads = reads.lock().unwrap().clone();
    assert!(reads.len() == 3 && reads.iter().sum::<usize>() < 180_000 + (66 << 10), "{reads:?}");
    std::thread::scope(|scope| {
        for mut random in (0..4).map(Random::new) {
            let (archive, file) = (&archive, &file);
            scope.spawn(move || {
                let mut parts =
                    [0; 20].map(|_| (random.below(file.len() - 9000), vec![0; random.below(9000)]));
                let rooms = parts.iter_mut().map(|(start, room)| (*start as u64, &mut room[..]));
                archive.read_many(rooms, control).unwrap();
                assert!(parts.iter().all(|(start, room)| file[*start..].starts_with(room)));
            });
        }
    });
}
