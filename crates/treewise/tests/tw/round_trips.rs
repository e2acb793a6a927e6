//! Every way in gives the same bytes, and every way out gives the content back.

use std::io::{self, Cursor, Read, Write};

use treewise::control::Stop;
use treewise::huffman::tw::{self, Archive, Element, Reader, Writer};
use treewise::{Control, Error, Random};

use crate::inputs::*;

pub fn check(input: &[u8], element: Option<Element>) -> Vec<u8> {
    let control = &Control::new();
    let compressed = tw::compress(input, element, control).unwrap();
    assert!(tw::is_tw(&compressed));
    assert!(tw::decompress(&compressed, control).unwrap() == input);

    let mut streamed = Vec::new();
    let sizes = tw::compress_stream(trickle(input), &mut streamed, element, None, control).unwrap();
    assert!(streamed == compressed);
    assert_eq!((sizes.original, sizes.compressed), (input.len() as u64, streamed.len() as u64));
    let mut restored = Vec::new();
    let read = tw::decompress_stream(trickle(&compressed), &mut restored, None, control).unwrap();
    assert!(restored == input && read == sizes);

    let mut writer = Writer::new(Vec::new(), element);
    io::copy(&mut trickle(input), &mut writer).unwrap();
    assert!(writer.finish().unwrap() == compressed);
    restored.clear();
    Reader::new(trickle(&compressed)).read_to_end(&mut restored).unwrap();
    assert!(restored == input);
    compressed
}

#[test]
fn every_element_type_at_every_boundary() {
    for element in Element::ALL {
        let lengths = [1023, 65_503, 65_504, 131_072 * element.width() + 9, MIB - 1, MIB, MIB + 1];
        for len in (0..20).chain(lengths) {
            check(&mixed(len, len as u64), Some(element));
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_thread_count() {
    for input in [mixed(4 * MIB, 1), model(900)] {
        let alone = with_threads(1, || check(&input, None));
        for threads in [2, 5] {
            assert!(with_threads(threads, || check(&input, None)) == alone);
        }
    }
}

#[test]
fn sizes_are_near_the_entropy_and_noise_barely_grows() {
    assert!(compress(&skewed(MIB, 1)).len() < MIB / 4 * 102 / 100);
    assert!(compress(&vec![7; MIB]).len() < 130);
    assert!(compress(&noise(MIB, 1)).len() < MIB + 100);
    assert_eq!(compress(&noise(1024, 1)).len(), 1024 + 16);
    assert_eq!(compress(b"").len(), 13);
}

#[test]
fn a_callers_buffer_is_used_or_refused() {
    let (input, control) = (noise(5000, 1), &Control::new());
    let mut compressed = vec![0xaa; tw::bound(input.len())];
    let refused = tw::compress_into(&input, &mut compressed[1..], None, control);
    assert!(matches!(refused, Err(Error::Limit(_))));
    let len = tw::compress_into(&input, &mut compressed, None, control).unwrap();
    assert_eq!(compressed[..len], compress(&input));
    assert_eq!(tw::decompressed_len(&compressed[..len], control).unwrap(), 5000);
    let mut restored = [0xaa; 5001];
    assert_eq!(tw::decompress_into(&compressed[..len], &mut restored, control).unwrap(), 5000);
    assert_eq!((&restored[..5000], restored[5000]), (&input[..], 0xaa));
    let refused = tw::decompress_into(&compressed[..len], &mut restored[..4999], control);
    assert!(matches!(refused, Err(Error::Limit(_))));
}

#[test]
fn any_range_of_joined_streams_can_be_read() {
    let parts = [mixed(2 * MIB + 5, 1), Vec::new(), model(300), b"end".to_vec()];
    let joined: Vec<u8> = parts.iter().flat_map(|part| compress(part)).collect();
    let (content, control) = (parts.concat(), &Control::new());
    assert!(tw::decompress(&joined, control).unwrap() == content);
    let mut restored = Vec::new();
    Reader::new(&joined[..]).read_to_end(&mut restored).unwrap();
    assert!(restored == content);

    let archive = Archive::new(Cursor::new(joined), control).unwrap();
    let (len, mut random) = (content.len(), Random::new(1));
    assert_eq!(archive.content_len(), len as u64);
    let random_ranges = (0..60).map(|_| {
        let (start, most) = (random.below(len), 1 << random.below(23));
        start..len.min(start + random.below(most))
    });
    for range in random_ranges.chain([0..len, len..len, MIB..2 * MIB]) {
        let (wide, mut copied) = (range.start as u64..range.end as u64, Vec::new());
        archive.copy(wide.clone(), &mut copied, control).unwrap();
        assert!(archive.read(wide, control).unwrap() == copied && copied == content[range]);
    }
    assert!(archive.read(1..len as u64 + 1, control).is_err());
    assert!(archive.read_into(u64::MAX, &mut [0], control).is_err());
}

#[test]
fn flushed_content_reaches_a_reader_before_the_stream_ends() {
    let input = weights(50_000, 4, 1);
    let mut sent = Vec::new();
    let mut writer = Writer::new(&mut sent, Some(Element::F32));
    for part in [&input[..1001], &input[1001..]] {
        writer.write_all(part).unwrap();
        writer.flush().unwrap();
    }
    drop(writer);
    assert!(sent.len() < input.len() * 87 / 100, "the planes line up again after the flush");
    let (mut reader, mut received) = (Reader::new(&sent[..]), vec![0; input.len()]);
    reader.read_exact(&mut received).unwrap();
    assert!(received == input);
    for _ in 0..2 {
        assert!(reader.read(&mut [0]).unwrap_err().to_string().contains("cut short"));
    }
}

#[test]
fn streams_nest_without_deadlock() {
    let input = mixed(5 * MIB, 2);
    let (compressed, mut writer) = (compress(&input), Writer::new(Vec::new(), None));
    with_threads(3, || {
        tw::compress_stream(Reader::new(&compressed[..]), &mut writer, None, None, &Control::new())
    })
    .unwrap();
    assert!(tw::decompress(&writer.finish().unwrap(), &Control::new()).unwrap() == compressed);
}

#[test]
fn failures_of_the_reader_writer_or_budget_come_back() {
    let (input, control) = (mixed(4 * MIB, 3), &Control::new());
    let compressed = compress(&input);
    let cancelled = Control::new();
    cancelled.cancel();
    for threads in [1, 3] {
        with_threads(threads, || {
            let full = &mut vec![0; MIB][..];
            for failed in [
                tw::compress_stream(input.chain(Broken), io::sink(), None, None, control),
                tw::compress_stream(&input[..], &mut *full, None, None, control),
                tw::decompress_stream(compressed[..MIB].chain(Broken), io::sink(), None, control),
                tw::decompress_stream(&compressed[..], full, None, control),
            ] {
                assert!(matches!(failed, Err(Error::Io(_))), "{failed:?}");
            }
            for stopped in
                [tw::compress(&input, None, &cancelled), tw::decompress(&compressed, &cancelled)]
            {
                assert!(matches!(stopped, Err(Error::GaveUp(Stop::Cancelled))));
            }
        });
    }
    let too_large = tw::decompress(&compressed, &Control::new().max_memory(MIB));
    assert!(matches!(too_large, Err(Error::GaveUp(Stop::Memory))));
}
