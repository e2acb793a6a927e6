//! gzip output, against flate2, and gzip input.

use std::io::{self, Read, Write};

use flate2::Compression;
use treewise::huffman::gzip;
use treewise::{Control, Error, Random};

use crate::inputs::*;

fn check(input: &[u8]) -> Vec<u8> {
    let control = &Control::new();
    let compressed = gzip::compress(input, control).unwrap();
    let (mut restored, mut streamed) = (Vec::new(), Vec::new());
    let mut decoder = flate2::bufread::GzDecoder::new(&compressed[..]);
    decoder.read_to_end(&mut restored).unwrap();
    assert!(restored == input && decoder.into_inner().is_empty());
    assert!(compressed.len() <= input.len() + input.len() / 4000 + 30);
    gzip::compress_stream(trickle(input), &mut streamed, None, control).unwrap();
    assert!(streamed == compressed);
    restored.fill(1);
    assert_eq!(gzip::decompress_into(&compressed, &mut restored, control).unwrap(), input.len());
    assert!(restored == input);
    compressed
}

fn by_flate2(input: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::GzBuilder::new().filename("a").write(Vec::new(), Compression::fast());
    encoder.write_all(input).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn zlib_reads_every_kind_and_length() {
    for len in (0..300).chain([32_767, 32_768, 65_535, 65_536, 131_073, MIB - 1, MIB, MIB + 1]) {
        for input in [mixed(len, len as u64), skewed(len, 1), noise(len, 1), vec![0; len]] {
            check(&input);
        }
    }
    let input = mixed(5 * MIB, 1);
    assert!(with_threads(1, || check(&input)) == with_threads(3, || check(&input)));
}

#[test]
fn sizes_are_near_the_entropy() {
    assert!(check(&skewed(MIB, 1)).len() < MIB / 4 * 103 / 100);
}

#[test]
fn members_and_padding_are_read_as_gzip_reads_them() {
    let (parts, control) = ([mixed(MIB, 1), Vec::new(), mixed(MIB + 9, 2)], &Control::new());
    let data =
        [by_flate2(&parts[0]), by_flate2(&parts[1]), check(&parts[2]), vec![0; 512]].concat();
    assert!(gzip::decompress(&data, control).unwrap() == parts.concat());
    let mut restored = Vec::new();
    let sizes = gzip::decompress_stream(trickle(&data), &mut restored, None, control).unwrap();
    assert!(restored == parts.concat() && sizes.compressed == data.len() as u64);
    let short = gzip::decompress_into(&data, &mut restored[1..], control);
    assert!(matches!(short, Err(Error::Limit(_))));
    for trailing in [&b"x"[..], b"\x1f\x8c", b"something else"] {
        let (longer, mut restored) = ([&data[..], trailing].concat(), Vec::new());
        assert!(gzip::decompress(&longer, control).unwrap_err().to_string().contains("follows"));
        let (_, found) =
            gzip::decompress_members(trickle(&longer), &mut restored, None, control).unwrap();
        assert!(restored == parts.concat() && found == Some(data.len() as u64));
    }
    let cut = [&data[..], b"\x1f\x8b"].concat();
    assert!(gzip::decompress_members(&cut[..], io::sink(), None, control).is_err());
    assert!(matches!(
        gzip::decompress(&data, &Control::new().max_memory(MIB)),
        Err(Error::GaveUp(_))
    ));
    let failed = gzip::decompress_stream(data[..999].chain(Broken), io::sink(), None, control);
    assert!(matches!(failed, Err(Error::Io(_))));
}

#[test]
fn damage_gives_an_error_or_the_content() {
    let (content, control, mut random) = (mixed(2000, 3), &Control::new(), Random::new(1));
    let compressed = by_flate2(&content);
    for len in 0..compressed.len() {
        assert!(matches!(gzip::decompress(&compressed[..len], control), Err(Error::Input(_))));
        let mut data = compressed.clone();
        data[len] ^= 1 << random.below(8);
        assert!(gzip::decompress(&data, control).ok().is_none_or(|read| read == content));
        let mut exact = vec![0; content.len()];
        assert!(gzip::decompress_into(&data, &mut exact, control).is_err() || exact == content);
        assert!(gzip::decompress_into(&compressed[..len], &mut exact, control).is_err());
    }
}
