use rowkey::{Printable, RowKey, Splits, SplitsError};

use crate::Call;

fn points(splits: Result<Splits, SplitsError>) -> Vec<String> {
    splits
        .unwrap()
        .points()
        .map(|point| Printable(point).to_string())
        .collect()
}

#[test]
fn a_salt_splits_between_buckets_after_the_prefix() {
    assert_eq!(points(Call::splits(4)), [r"c\x04", r"c\x08", r"c\x0C"]);
    assert_eq!(points(Call::splits(3)), [r"c\x05", r"c\x0A"]);
    assert_eq!(Call::splits(1), Ok(Splits::default()));
    assert_eq!(Call::splits(17), Err(SplitsError::TooFewBuckets(16)));
    assert_eq!(Call::splits(0), Err(SplitsError::RegionCount(0)));
}

#[test]
fn every_even_head_fills_its_regions_evenly() {
    macro_rules! check {
        ($(($($key:meta),*) ($($field:meta),*);)*) => {$({
            #[derive(RowKey)]
            #[rowkey($($key),*)]
            struct Key(#[rowkey($($field),*)] u32);
            let splits = Key::splits(6).unwrap();
            let mut rows = vec![0; splits.regions()];
            (0..6_000).for_each(|id| rows[splits.region_of(&Key(id).encode().unwrap())] += 1);
            assert!(rows.len() == 6 && rows.iter().all(|rows| (880..1_120).contains(rows)), "{rows:?} under {}", Key::LAYOUT);
        })*};
    }
    check! {
        (salt(buckets = 300)) ();
        (text, separator = "_", prefix = "p", salt(buckets = 12, width = 3)) ();
        (salt(md5_prefix = 4)) ();
        (text, separator = "_", salt(md5_prefix = 32)) ();
        (phoenix, salt(buckets = 6)) ();
        (text) (reverse, width = 11);
        (text) (reverse, hex, desc);
        (prefix = "p") (reverse, before = "/");
        () (reverse_bits);
    }
}

#[test]
fn any_other_head_needs_a_sample() {
    #[derive(RowKey)]
    struct Key(u8);
    assert_eq!(Key::splits(2), Err(SplitsError::NeedsSample));
    assert!(SplitsError::NeedsSample.to_string().contains("from_sample"));

    let sample = || (0..100).rev().chain(0..50).map(|id| Key(id).to_array());
    assert_eq!(
        Splits::from_sample(sample(), 4),
        Splits::from_points([[25], [50], [75]])
    );
    assert_eq!(
        Splits::from_sample(sample(), 101),
        Err(SplitsError::TooFewKeys(100))
    );
}

#[test]
fn guarded_splits_give_each_bucket_its_region_and_leave_the_last_empty() {
    #[derive(RowKey)]
    #[rowkey(text, separator = "~", salt(buckets = 12))]
    struct Key(u32);
    let splits = Key::guarded_splits().unwrap();
    assert_eq!(splits.regions(), 13);
    for key in (0..200).map(|id| Key(id).encode().unwrap()) {
        assert_eq!(
            Some(splits.region_of(&key) as u32),
            Key::LAYOUT.bucket_of(&key)
        );
    }
    assert_eq!(Call::guarded_splits(), Err(SplitsError::NeedsTextSalt));
}

#[test]
fn points_are_sorted_distinct_and_start_their_regions() {
    let splits = Splits::from_points(["m", "c", "m"]).unwrap();
    assert_eq!(
        ["", "b", "c", "ca", "m", "z"].map(|key| splits.region_of(key.as_bytes())),
        [0, 0, 1, 1, 2, 2]
    );
    assert_eq!(Splits::from_points([""]), Err(SplitsError::PointLength(0)));
    assert_eq!(
        Splits::from_points([[1; 32_768]]),
        Err(SplitsError::PointLength(32_768))
    );
}

#[test]
fn no_point_can_break_out_of_the_shell_statement_or_the_file() {
    let splits = Splits::from_points([&b"a'#{"[..], b"b\\\n\xFF"]).unwrap();
    assert_eq!(
        splits.to_shell(),
        r"SPLITS => ['a\x27\x23\x7B', 'b\x5C\x0A\xFF']"
    );
    assert_eq!(splits.to_file(), "a\\x27\\x23\\x7B\nb\\x5C\\x0A\\xFF\n");

    let every_byte = Splits::from_points((0..=255).map(|byte| [byte])).unwrap();
    assert_eq!(Splits::from_file(&every_byte.to_file()), Ok(every_byte));
}

#[test]
fn a_file_may_come_from_any_editor() {
    assert_eq!(
        points(Splits::from_file("\u{FEFF}b\r\n\r\n  \na\\x00")),
        [r"a\x00", "b"]
    );
    assert_eq!(
        Splits::from_file("a\n\nb\\xff\n"),
        Err(SplitsError::BadEscape(3))
    );
}
