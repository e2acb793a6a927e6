//! Splitting and merging.

use treewise::UBig;
use treewise::shard::{Shard, ShardCount, merge, read_counts};

fn part(shard: &str, count: u64) -> ShardCount {
    ShardCount {
        count: count.into(),
        eighths: 0,
        problem: "job".into(),
        split: 1,
        shard: shard.parse().unwrap(),
    }
}

#[test]
fn ranges_tile_the_whole_evenly() {
    for (total, count) in [(0u32, 3), (2, 5), (100, 7)] {
        let mut next = UBig::ZERO;
        for index in 1..=count {
            let range = Shard::new(index, count).unwrap().range(&total.into());
            assert_eq!(range.start, next);
            assert!(&range.end - range.start <= u64::from(total).div_ceil(count).into());
            next = range.end;
        }
        assert_eq!(next, total.into());
    }
}

#[test]
fn malformed_shards_are_refused() {
    for text in ["0/4", "5/4", "1/0", "3", "a/b", "-1/2"] {
        assert!(text.parse::<Shard>().is_err(), "{text}");
    }
}

#[test]
fn stored_results_add_up_past_64_bits() {
    let stored = br#"{"count":"18446744073709551615","problem":"job","split":1,"shard":"2/2"}
        {"count":"2","problem":"job","split":1,"shard":"1/2"}"#;
    let whole = merge(&read_counts(stored).unwrap()).unwrap();
    assert_eq!(
        (whole.count.to_string().as_str(), whole.shard),
        ("18446744073709551617", Shard::WHOLE)
    );
}

#[test]
fn wrong_merges_name_their_cause() {
    for (second, cause) in [
        (part("3/3", 1), "2/3 is missing"),
        (part("1/3", 1), "1/3 is repeated"),
        (part("2/2", 1), "different divisions"),
        (ShardCount { split: 2, ..part("2/3", 1) }, "split versions"),
        (ShardCount { problem: "other".into(), ..part("2/3", 1) }, "different problems"),
    ] {
        let message = merge(&[part("1/3", 1), second]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn eighths_are_shown_and_must_add_up_to_a_whole() {
    let share = |shard, eighths| ShardCount { eighths, ..part(shard, 5) };
    assert_eq!(share("1/2", 3).to_string(), "5.375");
    assert_eq!(merge(&[share("1/2", 3), share("2/2", 5)]).unwrap().to_string(), "11");
    let message = merge(&[share("1/2", 3), share("2/2", 4)]).unwrap_err().to_string();
    assert!(message.contains("whole number"), "{message}");
}
