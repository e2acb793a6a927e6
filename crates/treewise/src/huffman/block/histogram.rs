//! Counting bytes.

/// How often each byte occurs in `bytes`, which must be shorter than 4 GiB. O(n).
pub fn histogram(bytes: &[u8]) -> [u32; 256] {
    assert!(u32::try_from(bytes.len()).is_ok(), "a histogram counts less than 4 GiB");
    // Several tables, so that a run of one byte does not wait on one counter.
    let mut tables = [[0u32; 256]; 8];
    let (words, rest) = bytes.as_chunks::<8>();
    for word in words {
        for (table, &byte) in tables.iter_mut().zip(word) {
            table[usize::from(byte)] += 1;
        }
    }
    for &byte in rest {
        tables[0][usize::from(byte)] += 1;
    }
    std::array::from_fn(|byte| tables.iter().map(|table| table[byte]).sum())
}
