//! Checkpoints and the results of shards.

#![no_main]

use treewise::{queens, shard};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = queens::Checkpoint::parse(data);
    if let Ok(parts) = shard::read_counts(data)
        && let Ok(whole) = shard::merge(&parts)
    {
        assert_eq!(parts.len() as u64, parts[0].shard.count());
        assert_eq!(whole.shard, shard::Shard::WHOLE);
    }
});
