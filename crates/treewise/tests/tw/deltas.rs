//! Content that is stored as its changes from a base.

use std::io::{self, Read};

use treewise::huffman::tw::{self, Base, Element, InMemory, Options};
use treewise::{Control, Random};

use crate::inputs::*;

pub fn base(name: &str, content: &[u8]) -> Base {
    Base::new(name, InMemory(content.to_vec()), None, &Control::new()).unwrap()
}

/// f32 `values` after a step of training, as their top `width` bytes.
fn stepped(values: &[u8], rate: f32, width: usize) -> Vec<u8> {
    let mut random = Random::new(9);
    let step =
        |value: &[u8; 4]| f32::from_le_bytes(*value) + random.bits() as i32 as f32 / 2e9 * rate;
    let values = values.as_chunks().0.iter().map(step);
    values.flat_map(|value| value.to_le_bytes().into_iter().skip(4 - width)).collect()
}

/// The delta, once every way in has given it and every way out the content.
fn check(content: &[u8], options: &Options) -> Vec<u8> {
    let control = &Control::new();
    let delta = options.compress(content, control).unwrap();
    let (mut streamed, mut writer) = (Vec::new(), options.writer(Vec::new()));
    options.compress_stream(trickle(content), &mut streamed, None, control).unwrap();
    io::copy(&mut trickle(content), &mut writer).unwrap();
    assert!(streamed == delta && writer.finish().unwrap() == delta);

    assert!(options.decompress(&delta, control).unwrap() == content);
    let (mut written, mut read) = (Vec::new(), Vec::new());
    options.decompress_stream(trickle(&delta), &mut written, None, control).unwrap();
    options.reader(&delta[..]).read_to_end(&mut read).unwrap();
    assert!(written == content && read == content);
    let (archive, third) =
        (options.open(InMemory(delta.clone()), control).unwrap(), content.len() / 3);
    assert!(archive.read(third as u64..content.len() as u64, control).unwrap() == content[third..]);
    delta
}

#[test]
fn a_training_step_takes_a_small_part_of_the_model() {
    let values = weights(300_000, 4, 1);
    for (dtype, width, most) in [("BF16", 2, 4), ("F32", 4, 44)] {
        let [old, new] = [0.0, 1e-5]
            .map(|rate| safetensors(&[("w", dtype, &[300_000], stepped(&values, rate, width))]));
        let options = Options::new().base(base("old", &old));
        let delta = with_threads(1, || check(&new, &options));
        assert!(delta.len() < new.len() * most / 100, "{dtype}: {}", delta.len());
        assert!(with_threads(3, || check(&new, &options)) == delta);
        assert!(check(&old, &options).len() < 500);
    }
}

#[test]
fn rows_that_hardly_moved_and_zeros_that_stayed_cost_little() {
    let old = pruned(200 * 768, 4, 10, 1);
    let [far, near] = [1e-3, 1e-8].map(|rate| stepped(&old, rate, 4));
    let size = |moves_far: fn(usize) -> bool| {
        let rows =
            (0..200).map(|row| &(if moves_far(row) { &far } else { &near })[3072 * row..][..3072]);
        let mut new = rows.collect::<Vec<_>>().concat();
        let zeros = new.chunks_mut(4).zip(old.chunks(4)).filter(|(_, old)| old == &[0; 4]);
        zeros.for_each(|(new, _)| new.fill(0));
        check(&new, &Options::new().element(Element::F32).base(base("old", &old))).len()
    };
    let (far, near, both) = (size(|_| true), size(|_| false), size(|row| row % 2 == 0));
    assert!(far < old.len() * 60 / 100 && near < old.len() * 17 / 100, "{far} {near}");
    assert!(2 * both < (far + near) * 115 / 100, "{far} {near} {both}");
}

#[test]
fn weight_decay_alone_takes_about_a_bit_for_each_float() {
    let old = weights(50_000, 4, 1);
    let decayed = |value: &[u8; 4]| (f32::from_le_bytes(*value) * (1.0 - 2e-7)).to_le_bytes();
    let new: Vec<_> = old.as_chunks().0.iter().flat_map(decayed).collect();
    let delta = check(&new, &Options::new().element(Element::F32).base(base("old", &old)));
    assert!(delta.len() < new.len() * 2 / 32, "{}", delta.len());
}

#[test]
fn signed_integers_are_not_taken_for_f16() {
    let mut random = Random::new(1);
    let old: Vec<i16> = (0..50_000).map(|_| random.below(8000) as i16 - 4000).collect();
    let new: Vec<_> =
        old.iter().flat_map(|old| (old + random.below(3) as i16).to_le_bytes()).collect();
    let old: Vec<_> = old.iter().flat_map(|old| old.to_le_bytes()).collect();
    let delta = check(&new, &Options::new().element(Element::Bits16).base(base("old", &old)));
    assert!(delta.len() < new.len() * 16 / 100, "{}", delta.len());
}

#[test]
fn tensors_are_matched_across_order_shards_and_compression() {
    let tensor = |name, shape, seed| (name, "F32", shape, weights(20_000, 4, seed));
    let [a, b, c] =
        [("a", 1), ("b", 2), ("c", 3)].map(|(name, seed)| tensor(name, &[20_000][..], seed));
    let (added, reshaped) = (tensor("new", &[20_000], 4), tensor("c", &[100, 200], 3));
    let new = safetensors(&[b.clone(), ("odd", "U8", &[1], vec![7]), added, a.clone(), reshaped]);
    let shards = [
        ("x/1", safetensors(&[c])),
        ("x/2", safetensors(&[a])),
        ("x/3", compress(&safetensors(&[b]))),
    ];
    let options = |shards: &[(&str, Vec<u8>)]| {
        Options::new().base(Base::join(shards.iter().map(|(name, file)| base(name, file))).unwrap())
    };
    let (delta, control) = (check(&new, &options(&shards)), &Control::new());
    assert!((45..55).contains(&(100 * delta.len() / compress(&new).len())));
    let found = tw::inspect(&delta[..], None, control).unwrap();
    assert!(found.bases.iter().map(|file| &file.name).eq(["x/3", "x/2"]));
    assert_eq!((found.unchecked_chunks, found.tensors.len()), (2, 5));
    assert_eq!(options(&shards).inspect(&delta[..], None, control).unwrap().unchecked_chunks, 0);
    assert!(options(&shards[1..]).decompress(&delta, control).unwrap() == new);
    let error = options(&shards[..2]).decompress(&delta, control).unwrap_err().to_string();
    assert!(error.contains("x/3"), "{error}");
    // With nothing in common, no base is needed.
    assert!(check(&new, &options(&shards[..1])) == compress(&new));
}

#[test]
fn other_content_is_matched_by_position_whatever_the_lengths() {
    let values = weights(300_000, 4, 1);
    let [old, new] = [0.0, 1e-6].map(|rate| [&b"odd"[..], &stepped(&values, rate, 4)].concat());
    for len in [0, 5, 600_001, old.len()] {
        let shared = check(&new, &Options::new().base(base("old", &old[..len]))).len();
        assert!(shared < compress(&new).len() + 200 - len * 2 / 5, "{len}: {shared}");
        check(&new[..len], &Options::new().base(base("old", &old)));
    }
}

#[test]
fn any_bytes_against_any_others_come_back_and_cost_no_more_than_alone() {
    let mut random = Random::new(1);
    for element in Element::ALL {
        for len in [1, 63, 64, 65, 2049, 9000, 33_001] {
            let old = mixed(len * element.width() + random.below(3), random.bits());
            let mut near = old.clone();
            (0..=len / 9).for_each(|_| near[random.below(old.len())] ^= 1 << random.below(8));
            for new in [near, noise(old.len(), 1), vec![0; old.len()]] {
                let alone = Options::new().element(element);
                let delta = check(&new, &alone.clone().base(base("old", &old)));
                assert!(
                    delta.len()
                        <= alone.compress(&new, &Control::new()).unwrap().len()
                            + 130
                            + new.len() / 64
                );
            }
        }
    }
}

#[test]
fn a_base_may_be_a_delta_itself() {
    let (values, control) = (weights(50_000, 4, 1), &Control::new());
    let [first, second, third] = [0.0, 1e-6, 2e-6].map(|rate| stepped(&values, rate, 4));
    let earlier = base("first", &compress(&first));
    let delta = InMemory(check(&second, &Options::new().base(earlier.clone())));
    assert!(
        Base::new("second", delta.clone(), None, control)
            .unwrap_err()
            .to_string()
            .contains("first")
    );
    let chained = Options::new().base(Base::new("second", delta, Some(earlier), control).unwrap());
    assert!(
        check(&third, &chained) == check(&third, &Options::new().base(base("second", &second)))
    );
}

#[test]
fn a_wrong_or_missing_base_is_named_and_damage_never_gives_wrong_bytes() {
    let (values, control) = (weights(9000, 4, 1), &Control::new());
    let [old, new] = [0.0, 1e-5].map(|rate| stepped(&values, rate, 2));
    let options = Options::new().base(base("run/old", &old));
    let delta = check(&new, &options);
    let mut changed = old.clone();
    changed[7000] ^= 1;
    for (given, cause) in [
        (None, "only the changes from run/old (18000 bytes)"),
        (Some(base("short", &old[1..])), "not against short (17999 bytes)"),
        (Some(base("changed", &changed)), "from which changed differs"),
    ] {
        let (options, mut written) = (Options::new().base(given), Vec::new());
        let error = options
            .decompress_stream(&delta[..], &mut written, None, control)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(cause) && error.contains("run/old") && written.is_empty(),
            "{error}"
        );
    }
    for bit in (0..8 * delta.len()).step_by(3) {
        let mut damaged = delta.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(options.decompress(&damaged, control).ok().is_none_or(|content| content == new));
    }
}
