//! Damaged data gets an error from every reader: never a panic, never wrong bytes.

use std::io::{self, Cursor, Read, Write};

use treewise::huffman::tw::{self, Archive, Reader, Writer};
use treewise::{Control, Random};

use crate::inputs::*;

/// What each reader makes of `data`.
fn readings(data: &[u8]) -> [Result<Vec<u8>, String>; 4] {
    let control = &Control::new();
    let (mut streamed, mut read) = (Vec::new(), Vec::new());
    let whole = |archive: Archive<_>| archive.read(0..archive.content_len(), control);
    [
        tw::decompress(data, control),
        tw::decompress_stream(data, &mut streamed, None, control).map(|_| streamed),
        Reader::new(data).read_to_end(&mut read).map(|_| read).map_err(Into::into),
        Archive::new(Cursor::new(data), control).and_then(whole),
    ]
    .map(|reading| reading.map_err(|error| error.to_string()))
}

#[track_caller]
fn assert_refused(data: &[u8], cause: &str) {
    for reading in readings(data) {
        let error = reading.map(|content| content.len()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

/// A stream of three chunks of 100 bytes of noise, each 112 bytes long.
fn three_chunks(seed: u64) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), None);
    for index in 0..3 {
        writer.flush().unwrap();
        writer.write_all(&noise(100, seed + index)).unwrap();
    }
    let stream = writer.finish().unwrap();
    assert_eq!(stream.len(), 4 + 3 * 112 + (4 + 3 * 9 + 16));
    stream
}

#[test]
fn every_truncation_is_found() {
    for stream in [three_chunks(0), compress(&skewed(500, 1))] {
        (1..stream.len()).for_each(|len| assert_refused(&stream[..len], "cut short"));
    }
}

#[test]
fn reordered_missing_repeated_and_foreign_chunks_are_found() {
    let (stream, other) = (three_chunks(0), three_chunks(10));
    let (magic, first, second, rest) =
        (&stream[..4], &stream[4..116], &stream[116..228], &stream[228..]);
    assert_refused(&[magic, second, first, rest].concat(), "checksum");
    assert_refused(&[magic, first, rest].concat(), "checksum");
    assert_refused(&[magic, first, first, second, rest].concat(), "checksum");
    assert_refused(&[magic, first, &other[116..228], rest].concat(), "checksum");
}

#[test]
fn no_misplaced_chunk_reaches_the_writer() {
    let tensors = [("a", 1), ("b", 2), ("c", 3)]
        .map(|(name, seed)| (name, "U8", &[MIB as u64][..], noise(MIB, seed)));
    let (file, mut written) = (safetensors(&tensors), Vec::new());
    let mut data = compress(&file);
    let start = |seed| data.windows(32).position(|window| *window == noise(32, seed)).unwrap() - 15;
    let (second, third) = (start(2), start(3));
    data[second..2 * third - second].rotate_left(third - second);
    assert!(tw::decompress_stream(&data[..], &mut written, None, &Control::new()).is_err());
    assert!(file.starts_with(&written) && written.len() < 2 * MIB);
}

#[test]
fn only_the_zeros_that_tar_adds_may_follow_a_stream() {
    let padded = |content: &[u8], record: usize| {
        let mut data = compress(content);
        data.resize(data.len().next_multiple_of(record), 0);
        data
    };
    let archive = skewed(3 * 20_480, 1);
    for record in [512, 10_240, 20_480] {
        let data = padded(&archive, record);
        assert!(readings(&data).into_iter().all(|reading| reading.unwrap() == archive));
        assert!(
            readings(&data.repeat(2))
                .into_iter()
                .all(|reading| reading.unwrap() == archive.repeat(2))
        );
        assert_refused(&data[..data.len() - 1], "zeros follow");
        assert_refused(&[&data[..], &[0; 61_440]].concat(), "zeros follow");
        assert_refused(&[&data[..], b"x"].concat(), "follows its end");
    }
    assert_refused(&padded(&archive[1..], 10_240), "zeros follow");
    let mut wiped = padded(&archive, 10_240);
    wiped[9000..].fill(0);
    assert_refused(&wiped, "damaged");
}

#[test]
fn a_chunk_that_only_claims_to_be_empty_is_found() {
    let (empty, mut emptied) = (compress(b""), compress(&[7; 200]));
    emptied[5] = 0;
    let mut wrong_sum = empty.clone();
    wrong_sum[9] ^= 1;
    for damaged in [emptied, wrong_sum] {
        assert_refused(&damaged, "empty chunk");
        assert_refused(&[&damaged[..], &empty].concat(), "empty chunk");
        assert_refused(&[&damaged[..], &compress(b"more")].concat(), "empty chunk");
    }
}

#[test]
fn other_data_is_named() {
    assert_refused(b"", "empty");
    assert_refused(b"plain text", "not .tw");
    assert_refused(b"\x1f\x8b\x08\0", "gzip");
    assert_refused(b"\x89TW\x03", "version 3");
    assert_refused(&[&compress(b"a")[..], b"more"].concat(), "follows its end");
}

#[test]
fn mutations_give_an_error_or_the_content() {
    let mut random = Random::new(1);
    for content in [model(6), mixed(3000, 1), skewed(40_000, 1), pruned(9000, 2, 97, 1)] {
        let compressed = compress(&content);
        for _ in 0..250 {
            let mut data = compressed.clone();
            for _ in 0..=random.below(3) {
                let reach = data.len() >> random.below(6);
                data[random.below(reach)] ^= 1 << random.below(8);
            }
            // Padding bits may change without harm.
            assert!(readings(&data).into_iter().flatten().all(|reading| reading == content));
        }
    }
}

#[test]
fn mutated_models_come_back_exactly() {
    let (model, mut random, control) = (model(3), Random::new(2), &Control::new());
    for _ in 0..300 {
        let mut file = model.clone();
        file[random.below(700)] = b"0123456789{}[],:\"\0"[random.below(18)];
        file.truncate(random.below(2 * file.len()));
        let compressed = compress(&file);
        assert!(tw::decompress(&compressed, control).unwrap() == file);
        tw::inspect(&compressed[..], None, control).unwrap();
    }
}

#[test]
fn a_false_claim_of_a_huge_size_is_refused_before_any_allocation() {
    let empty_mebibyte = [0x40, 0, 0, 0x10, 0, 0, 0, 0, 0, 0, 0];
    let end = [0x80, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let data = [&b"\x89TW\x01"[..], &empty_mebibyte.repeat(100_000), &end].concat();
    let error = tw::decompressed_len(&data, &Control::new()).unwrap_err().to_string();
    assert!(error.contains("damaged at byte 4:"), "{error}");
}

#[test]
fn a_writer_that_failed_stays_failed() {
    let mut full = [0; 10];
    let mut writer = Writer::new(&mut full[..], None);
    writer.write_all(&noise(100, 1)).unwrap();
    assert_eq!(writer.flush().unwrap_err().kind(), io::ErrorKind::WriteZero);
    assert!(writer.write(b"a").is_err() && writer.finish().is_err());
}
