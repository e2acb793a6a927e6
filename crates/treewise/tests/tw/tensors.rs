//! safetensors files and raw arrays.

use std::io::Cursor;

use treewise::Control;
use treewise::huffman::tw::{self, Archive, Element};

use crate::inputs::*;

fn open(input: &[u8]) -> Archive<Cursor<Vec<u8>>> {
    Archive::new(Cursor::new(compress(input)), &Control::new()).unwrap()
}

#[test]
fn a_model_is_recognised_and_shrinks_as_its_arrays_do() {
    for (dtype, width, most) in [("BF16", 2, 68), ("F32", 4, 84)] {
        let array = weights(300_000, width, 1);
        let size = |element| tw::compress(&array, element, &Control::new()).unwrap().len();
        let typed = size(Some(dtype.parse().unwrap()));
        assert!(typed < array.len() * most / 100 && typed < size(Some(Element::Byte)) * 95 / 100);
        let file = safetensors(&[("odd", "U8", &[1], vec![0]), ("w", dtype, &[300_000], array)]);
        assert!(compress(&file).len() < typed + 400);
    }
}

#[test]
fn element_types_go_by_their_usual_names() {
    let names = ["U8", "float16", "int32", "F64", "BFloat16", "fp32"];
    assert_eq!(names.map(|name| name.parse::<Element>().unwrap()), Element::ALL);
    assert!("f128".parse::<Element>().unwrap_err().to_string().contains("bf16"));
}

#[test]
fn one_tensor_is_read_while_the_others_are_damaged() {
    let control = &Control::new();
    let mut compressed = compress(&model(200));
    compressed[100_000] ^= 1;
    let archive = Archive::new(Cursor::new(compressed), control).unwrap();
    assert_eq!(archive.tensors(control).unwrap().len(), 9);
    let dense = archive.tensor("dense", control).unwrap();
    assert_eq!((&dense.dtype[..], &dense.shape[..]), ("F32", &[200, 400][..]));
    assert!(archive.read(dense.range, control).unwrap() == weights(80_000, 4, 3));
    assert!(archive.tensor("empty", control).unwrap().range.is_empty());
    let embedding = archive.tensor("embedding", control).unwrap();
    assert!(archive.read(embedding.range, control).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_header_length_near_the_largest_number_is_just_data() {
    let control = &Control::new();
    for len in [u64::MAX, u64::MAX - 7] {
        let file = [&len.to_le_bytes()[..], b"{}"].concat();
        let packed = tw::compress(&file, None, control).unwrap();
        assert_eq!(tw::decompress(&packed, control).unwrap(), file);
    }
}

#[test]
fn a_malformed_header_is_just_data() {
    let entry = |shape: &str, start: u64, end: u64| {
        format!(r#"{{"dtype":"F32","shape":{shape},"data_offsets":[{start},{end}]}}"#)
    };
    let one = |entry: String| format!(r#"{{"a":{entry}}}"#);
    let whole = entry("[1000]", 0, 4000);
    for (header, refusal) in [
        ("{not json".into(), "no safetensors"),
        (one(entry("[1000]", 4000, 0)), "no safetensors"),
        (one(entry("[1000]", 0, u64::MAX)), "no safetensors"),
        (one(entry(&"[".repeat(100_000), 0, 4000)), "no safetensors"),
        (format!(r#"{{"a":{whole},"b":{whole}}}"#), "no safetensors"),
        (format!(r#"{{"b":{whole}}}"#), "no tensor is called"),
        (format!(r#"{{"a":{whole},"a":{}}}"#, entry("[1]", 4000, 4004)), "several"),
        (one(entry("[1000000]", 0, 4_000_000)), "past the end"),
        (one(entry("[999]", 0, 3999)), "do not fit"),
        (one(entry(&format!("{:?}", [u64::MAX; 3]), 0, 4000)), "do not fit"),
    ] {
        let (file, control) = (with_header(&header, &mixed(5001, 1)), &Control::new());
        let archive = open(&file);
        assert!(archive.read(0..archive.content_len(), control).unwrap() == file);
        let error = archive.tensor("a", control).unwrap_err().to_string();
        assert!(error.contains(refusal), "{error}");
    }
}

#[test]
fn the_bound_holds_for_many_small_tensors_of_noise() {
    let names: Vec<_> = (0..2000).map(|index| index.to_string()).collect();
    let tensors = names.iter().zip(0..).map(|(name, index)| match index % 2 {
        0 => (&name[..], "F64", &[128][..], noise(1024, index)),
        _ => (&name[..], "U8", &[1][..], vec![0]),
    });
    let file = safetensors(&tensors.collect::<Vec<_>>());
    assert!(tw::decompress(&compress(&file), &Control::new()).unwrap() == file);
}

#[test]
fn inspection_accounts_for_every_tensor() {
    let file = model(500);
    let compressed = compress(&file);
    let found = tw::inspect(trickle(&compressed), None, &Control::new()).unwrap();
    assert_eq!(found.sizes.original, file.len() as u64);
    assert_eq!(found.sizes.compressed, compressed.len() as u64);
    let used = 8.0 * compressed.len() as f64;
    assert!((0.97 * used..used).contains(&found.entropy_bits));
    assert!(found.blocks["stored"] > 0 && found.blocks["single-byte"] > 0);
    let listed = found.tensors.iter().map(|cost| &cost.tensor);
    assert!(listed.eq(open(&file).tensors(&Control::new()).unwrap()));
    let in_tensors: u64 = found.tensors.iter().map(|cost| cost.sizes.compressed).sum();
    assert!((1..1000).contains(&(found.sizes.compressed - in_tensors)));
    let quantised = found.tensors.iter().find(|cost| cost.tensor.name == "quantised").unwrap();
    assert!((quantised.entropy_bits / quantised.sizes.original as f64 - 2.0).abs() < 0.05);
}
