//! Faults that other key libraries have shipped. Each test is the smallest case of one kind.

#![allow(dead_code, reason = "each key uses only some of its methods")]

use std::collections::BTreeSet;
use std::fmt::Debug;

use rowkey::{Cause, KeyField, RowKey, Scan};

/// A key that decodes to itself.
trait Owned: for<'k> RowKey<Key<'k> = Self> + PartialEq + Debug {}
impl<K: for<'k> RowKey<Key<'k> = K> + PartialEq + Debug> Owned for K {}

/// Stores `rows` and scans them. The same scan backwards must give the same rows, reversed.
fn select<K: Owned>(scan: impl Into<Scan<K>>, rows: &[K]) -> Vec<K> {
    let table: BTreeSet<Vec<u8>> = rows
        .iter()
        .map(|row| row.encode().unwrap().into())
        .collect();
    let read = |scan: &Scan<K>| -> Vec<K> {
        let keys = scan.merge(|range| table.range::<[u8], _>(range));
        keys.map(|key| K::decode(key).unwrap()).collect()
    };
    let scan = scan.into();
    let forwards = read(&scan);
    assert!(read(&scan.backwards()).iter().eq(forwards.iter().rev()));
    forwards
}

fn bounds<K: RowKey>(scan: impl Into<Scan<K>>) -> Vec<(Vec<u8>, Option<Vec<u8>>)> {
    let ranges = scan.into().ranges();
    ranges
        .map(|range| (range.start().into(), range.end().map(Vec::from)))
        .collect()
}

#[derive(RowKey, Debug, PartialEq)]
struct Raw(#[rowkey(raw)] Vec<u8>);

#[derive(RowKey, Debug, PartialEq)]
struct Named(String, u8);

#[derive(RowKey, Debug, PartialEq)]
struct Pair {
    tenant: u8,
    seq: u64,
}

fn pair((tenant, seq): (u8, u64)) -> Pair {
    Pair { tenant, seq }
}

fn named((name, number): (&str, u8)) -> Named {
    Named(name.into(), number)
}

#[test]
fn a_prefix_that_ends_in_ff() {
    let rows = [&[1, 0xFE][..], &[1, 0xFF], &[1, 0xFF, 5], &[2]].map(|bytes| Raw(bytes.into()));
    let scan = Raw::scan().field_0_starts_with([1, 0xFF]);
    assert_eq!(select(&scan, &rows), rows[1..3]);
    assert_eq!(bounds(scan), [(vec![1, 0xFF], Some(vec![2]))]);
}

#[test]
fn an_all_ff_prefix_has_no_end() {
    #[derive(RowKey)]
    struct Key(#[rowkey(desc)] u16, u8);
    assert_eq!(bounds(Key::scan().field_0(0)), [(vec![0xFF, 0xFF], None)]);
}

#[test]
fn a_prefix_has_no_made_up_end() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text)]
    struct Key(String);
    let rows = ["foo", "foo.a", "foo.~x", "foo.é", "foo/"].map(|text| Key(text.into()));
    assert_eq!(
        select(Key::scan().field_0_starts_with("foo."), &rows),
        rows[1..4]
    );
}

#[test]
fn an_unpadded_id_is_closed() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_")]
    struct Key(#[rowkey(unpadded)] u32, #[rowkey(unpadded)] u32);
    let rows = [Key(123, 5), Key(123, 56), Key(1234, 5), Key(12, 35)];
    assert_eq!(select(Key::scan().field_0(123), &rows), rows[..2]);
    assert_eq!(
        select(Key::scan().field_0(123).field_1(5), &rows),
        rows[..1]
    );
}

#[test]
fn strings_do_not_run_together() {
    #[derive(RowKey)]
    struct Key<'a>(&'a str, &'a str);
    assert_ne!(
        Key("A", "Bc").encode().unwrap(),
        Key("AB", "c").encode().unwrap()
    );
}

#[test]
fn strings_do_not_sort_by_length() {
    let rows = [("a", 255), ("aa", 0), ("b", 2)].map(named);
    assert_eq!(select(Named::scan(), &rows), rows);
}

#[test]
fn an_escape_leaves_no_state_behind() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(Vec<u8>, u32, String);
    let rows = [
        Key(vec![1], 0x0100_0002, "x".into()),
        Key(vec![5], 0x0100_0002, "x".into()),
    ];
    assert_eq!(select(Key::scan(), &rows), rows);
}

#[test]
fn equals_is_not_starts_with() {
    let rows = [("a", 1), ("al", 1), ("b", 1)].map(named);
    assert_eq!(select(Named::scan().field_0("a"), &rows), rows[..1]);
    assert_eq!(
        select(Named::scan().field_0_starts_with("a"), &rows),
        rows[..2]
    );
}

#[test]
fn an_inclusive_end_takes_in_every_later_field() {
    let rows = [(4, u64::MAX), (5, 0), (7, 0), (7, u64::MAX), (8, 0)].map(pair);
    assert_eq!(select(Pair::scan().tenant_in(5..=7), &rows), rows[1..4]);
}

#[test]
fn an_open_end_stays_in_its_prefix() {
    let rows = [(0, 9), (1, 4), (1, 5), (1, u64::MAX), (2, 0)].map(pair);
    assert_eq!(
        select(Pair::scan().tenant(1).seq_in(5..), &rows),
        rows[2..4]
    );
    assert_eq!(
        select(Pair::scan().tenant(1).seq_in(..5), &rows),
        rows[1..2]
    );
}

#[test]
#[expect(clippy::reversed_empty_ranges)]
fn an_empty_range_asks_the_store_nothing() {
    let last = pair((7, u64::MAX)).encode().unwrap();
    let scans = [
        Pair::scan().tenant_in(5..5),
        Pair::scan().tenant_in(9..3),
        Pair::scan().tenant_any_of([0_u8; 0]).into(),
        Pair::scan().tenant(7).resume_after(&last),
        Pair::scan().resume_after(&pair((255, u64::MAX)).encode().unwrap()),
        Pair::scan()
            .tenant(7)
            .seq_in(3..9)
            .backwards()
            .resume_after(&pair((7, 3)).encode().unwrap()),
    ];
    for scan in scans {
        assert_eq!(bounds(&scan), []);
        assert_eq!(
            scan.merge(|range| -> Vec<Vec<u8>> { panic!("opened {range:?}") })
                .count(),
            0
        );
    }
}

#[test]
fn a_backwards_scan_keeps_its_ends() {
    let rows = [(1, 4), (1, 5), (1, 6), (1, 7)].map(pair);
    let scan = Pair::scan().tenant(1).seq_in(5..7).backwards();
    assert_eq!(select(scan, &rows), [(1, 6), (1, 5)].map(pair));
}

#[test]
fn descending_strings_put_the_longer_first() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(#[rowkey(desc)] String, u8);
    let rows: Vec<_> = ["b", "ab", "a", ""]
        .iter()
        .flat_map(|text| [0, 255].map(|next| Key(text.to_string(), next)))
        .collect();
    assert_eq!(select(Key::scan(), &rows), rows);
}

#[test]
fn descending_is_the_reverse_of_ascending_for_every_type() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(
        #[rowkey(desc, width = 3, pad = b' ')] String,
        #[rowkey(desc)] f64,
        #[rowkey(desc)] Option<u8>,
    );
    let mut rows = Vec::new();
    for text in ["b", "ab", "a", ""] {
        for float in [f64::INFINITY, 1.5, 0.0, -1.5, f64::NEG_INFINITY] {
            rows.extend([Some(255), Some(0), None].map(|option| Key(text.into(), float, option)));
        }
    }
    assert_eq!(select(Key::scan(), &rows), rows);
}

#[test]
fn newest_first_takes_its_ends_unswapped() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(#[rowkey(reverse_timestamp)] i64);
    assert_eq!(
        select(Key::scan().field_0_in(10..30), &[10, 20, 30].map(Key)),
        [20, 10].map(Key)
    );
}

#[test]
fn negative_numbers_come_first() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(i32);
    let rows = [-11, -10, -1, 0, 10, 11].map(Key);
    assert_eq!(select(Key::scan().field_0_in(-10..=10), &rows), rows[1..5]);
}

/// Every row comes back once and in order, every bucket has some, and `key()` has the salt too.
macro_rules! salted {
    ($($test:ident: $buckets:literal, $($salt:meta),*;)*) => {$(
        #[test]
        fn $test() {
            #[derive(RowKey, Debug, PartialEq)]
            #[rowkey(text, separator = "_", salt($($salt),*))]
            struct Key {
                id: u64,
            }
            let rows: Vec<_> = (0..10_000).map(|id| Key { id: id * 1_000_003 }).collect();
            assert_eq!(select(Key::scan(), &rows), rows);
            let keys = rows.iter().map(|row| row.encode().unwrap());
            let used: BTreeSet<_> = keys.map(|key| Key::LAYOUT.bucket_of(&key).unwrap()).collect();
            assert!(used.into_iter().eq(0..$buckets));
            assert_eq!(Key::scan().id(rows[99].id).key(), rows[99].encode());
        }
    )*};
}

fn top_bit_set(id: u64) -> u32 {
    id as u32 | 1 << 31
}

salted! {
    no_row_is_lost_in_one_bucket: 1, buckets = 1;
    no_row_is_lost_in_five_buckets: 5, buckets = 5;
    no_row_is_lost_in_256_buckets: 256, buckets = 256;
    no_row_is_lost_to_java_abs: 7, buckets = 7, hash = java_string;
    no_row_is_lost_to_java_mask: 7, buckets = 7, hash = java_array, reduce = mask;
    no_row_is_lost_to_java_floor_mod: 7, buckets = 7, hash = java_array, reduce = floor_mod;
    no_row_is_lost_to_modulo: 7, buckets = 7, hash = modulo, by(id);
    no_row_is_lost_to_a_custom_hash: 7, buckets = 7, hash = custom(top_bit_set), by(id);
    no_row_is_lost_to_md5: 16, md5_prefix = 1;
}

#[test]
fn the_most_negative_hash_has_a_bucket() {
    #[derive(RowKey)]
    #[rowkey(text, separator = "_", salt(buckets = 10, hash = java_string))]
    struct Key<'a>(&'a str);
    // Its `hashCode` is -2,147,483,648.
    assert_eq!(
        Key("polygenelubricants").encode().unwrap(),
        "8_polygenelubricants"
    );
}

#[test]
fn the_default_hash_is_the_published_murmur3() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 65536))]
    struct Key<'a>(#[rowkey(raw)] &'a str);
    let known = [
        ("test", 0xBA6B_D213_u32),
        ("Hello, world!", 0xC036_3E43),
        ("The quick brown fox jumps over the lazy dog", 0x2E4F_F723),
    ];
    for (text, hash) in known {
        assert_eq!(Key(text).encode().unwrap()[..2], hash.to_be_bytes()[2..]);
    }
}

#[test]
fn order_holds_across_buckets() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 4))]
    struct Key(u32);
    let table: BTreeSet<_> = (0..100).map(|id| Key(id).to_array()).collect();
    let rows = Key::scan().merge(|range| table.range::<[u8], _>(range));
    assert!(rows.take(10).map(|key| Key::read_0(key).unwrap()).eq(0..10));
}

#[test]
fn a_changed_layout_has_another_fingerprint() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 4))]
    struct Original(u8, u64);
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 8))]
    struct MoreBuckets(u8, u64);
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 4))]
    struct Swapped(u64, u8);
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 4))]
    struct Descending(u8, #[rowkey(desc)] u64);
    let layouts = [
        Original::LAYOUT,
        MoreBuckets::LAYOUT,
        Swapped::LAYOUT,
        Descending::LAYOUT,
    ];
    assert_eq!(
        BTreeSet::from(layouts.map(rowkey::Layout::fingerprint)).len(),
        4
    );
}

#[test]
fn reordering_variants_moves_no_tag() {
    #[derive(KeyField)]
    enum Before {
        Call = 1,
        Text = 2,
    }
    #[derive(KeyField)]
    enum After {
        Text = 2,
        Call = 1,
    }
    #[derive(RowKey)]
    struct Old(Before, Before);
    #[derive(RowKey)]
    struct New(After, After);
    assert_eq!(Old(Before::Call, Before::Text).to_array(), [1, 2]);
    assert_eq!(New(After::Call, After::Text).to_array(), [1, 2]);
    assert_eq!(Old::LAYOUT.fingerprint(), New::LAYOUT.fingerprint());
}

#[test]
fn short_and_long_keys_are_errors() {
    #[derive(RowKey, Debug)]
    #[rowkey(prefix = "p", salt(buckets = 4))]
    struct Key(String, Option<i64>, #[rowkey(desc)] Vec<u8>);
    let key = Key("a\0é".into(), Some(-1), vec![1, 0xFF])
        .encode()
        .unwrap();
    for len in 0..key.len() {
        assert!(Key::decode(&key[..len]).is_err(), "{len} bytes");
    }
    let error = Key::decode(&[&key[..], &[0]].concat()).unwrap_err();
    assert_eq!(
        (error.cause(), error.offset()),
        (Cause::TRAILING_BYTES, key.len())
    );
}

#[test]
fn binary_bounds_stay_binary() {
    let expected = [(vec![0, 0, 0, 0x80], Some(vec![0, 0, 0, 0x81]))];
    assert_eq!(
        bounds(Raw::scan().field_0_starts_with([0, 0, 0, 0x80])),
        expected
    );
}

#[test]
fn a_cut_off_boundary_can_be_read() {
    let shown = Pair::explain(&[7, 0x00, 0xFF]).to_string();
    assert!(
        shown.starts_with(r#"Pair { tenant: 7 } then "\x00\xFF""#),
        "{shown}"
    );
}

#[test]
fn padding_does_not_pass_for_the_end_of_a_prefix() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(#[rowkey(width = 4, pad = b' ')] String);
    let rows = ["ab", "ab c", "abc"].map(|text| Key(text.into()));
    let scan = Key::scan().field_0_starts_with("ab ");
    assert_eq!(select(scan, &rows), rows[1..2]);
}
