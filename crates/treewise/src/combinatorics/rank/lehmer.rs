//! The Lehmer code: each item replaced by how many smaller items were still unused at its turn.
//!
//! Both directions are merge sorts, so time and memory depend on the length alone and not on the
//! number of items to draw from.

/// Up to this length, comparing every pair is quicker.
const SHORT: usize = 64;

pub fn encode(arrangement: &[u32]) -> Vec<u32> {
    let mut digits = arrangement.to_vec();
    if digits.len() <= SHORT {
        for (place, digit) in digits.iter_mut().enumerate() {
            *digit -= arrangement[..place].iter().map(|&x| u32::from(x < *digit)).sum::<u32>();
        }
    } else {
        merge_sort::<false>(arrangement, |place, smaller| digits[place] -= smaller);
    }
    digits
}

pub fn decode(mut digits: Vec<u32>) -> Vec<u32> {
    if digits.len() <= SHORT {
        for place in (0..digits.len()).rev() {
            let used = digits[place];
            digits[place + 1..].iter_mut().for_each(|later| *later += u32::from(*later >= used));
        }
    } else {
        for key in merge_sort::<true>(&digits, |_, _| ()) {
            digits[key as u32 as usize] = (key >> 32) as u32;
        }
    }
    digits
}

/// Sorts `values`, as keys with the value above and the place below. In each merge, `passed` hears
/// of each place of the later run and how many of the earlier run are smaller. With `RAISE`, the
/// later value steps over those, growing by one for each.
fn merge_sort<const RAISE: bool>(values: &[u32], mut passed: impl FnMut(usize, u32)) -> Vec<u64> {
    let mut keys: Vec<u64> =
        values.iter().zip(0..).map(|(&value, place)| u64::from(value) << 32 | place).collect();
    let mut merged = vec![0; keys.len()];
    let mut width = 1;
    while width < keys.len() {
        for (runs, merged) in keys.chunks(2 * width).zip(merged.chunks_mut(2 * width)) {
            let (earlier, later) = runs.split_at(width.min(runs.len()));
            let (mut a, mut b) = (0, 0);
            while b < later.len() {
                let first = earlier.get(a).copied().unwrap_or(u64::MAX);
                let second = later[b] + if RAISE { (a as u64) << 32 } else { 0 };
                let from_later = usize::from(second < first);
                passed(second as u32 as usize, (a * from_later) as u32);
                merged[a + b] = first.min(second);
                (a, b) = (a + 1 - from_later, b + from_later);
            }
            merged[a + b..].copy_from_slice(&earlier[a..]);
        }
        std::mem::swap(&mut keys, &mut merged);
        width *= 2;
    }
    keys
}
