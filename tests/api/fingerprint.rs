use std::borrow::Cow;
use std::collections::HashMap;
use std::time::SystemTime;

use rowkey::{ArrayString, Bucket, Displayed, KeyField, RowKey};

/// Each layout's source, with its fingerprint.
macro_rules! fingerprints {
    ($(($($key:meta),*) $(<$life:lifetime>)? { $($fields:tt)* })*) => {
        [$({
            #[derive(RowKey)]
            #[rowkey($($key),*)]
            struct Key $(<$life>)? { $($fields)* }
            (stringify!($($key),* $($fields)*), Key::LAYOUT.fingerprint())
        }),*]
    };
}

fn assert_same(layouts: &[(&str, u64)]) {
    for (source, fingerprint) in layouts {
        assert_eq!(*fingerprint, layouts[0].1, "{source}");
    }
}

#[test]
fn names_holders_and_budgets_leave_it_alone() {
    #[derive(KeyField)]
    struct Id(u32);
    assert_same(&fingerprints! {
        (salt(buckets = 4, by(a))) { a: u32, b: String }
        (salt(buckets = 4, by(id))) <'a> { id: Id, name: &'a str }
        (salt(buckets = 4, by(a), hash = murmur3)) <'a> { a: u32, b: Cow<'a, str> }
        (salt(buckets = 4, by(a)), max_len = 20) { #[rowkey(width = 4)] a: u32, b: ArrayString<30> }
        (salt(buckets = 4, by(a)), key = OnlyKey) { #[rowkey(order = 1)] b: String, other: f64, #[rowkey(order = 0)] a: u32 }
    });
}

#[test]
fn another_time_library_leaves_it_alone() {
    assert_same(&fingerprints! {
        () { at: SystemTime }
        () { at: jiff::Timestamp }
        () { at: chrono::DateTime<chrono::Utc> }
    });
}

#[test]
fn whatever_changes_the_meaning_of_bytes_changes_it() {
    #[derive(KeyField)]
    enum Low {
        A = 1,
    }
    #[derive(KeyField)]
    enum High {
        A = 2,
    }
    let layouts = fingerprints! {
        () { a: u64 }
        () { a: i64 }
        () { a: f64 }
        () { a: Option<u64> }
        () { a: u32, b: u32 }
        () { a: Low }
        () { a: High }
        (text) { a: u64 }
        (java_bytes) { a: i64 }
        (ordered_bytes) { a: i64 }
        (phoenix) { a: i64 }
        (prefix = "a") { a: u64 }
        (suffix = "a") { a: u64 }
        (text, separator = "_") { a: u8, b: u8 }
        (text, separator = "-") { a: u8, b: u8 }
        () { #[rowkey(desc)] a: u64 }
        () { #[rowkey(reverse)] a: u64 }
        () { #[rowkey(reverse_bits)] a: u64 }
        () { #[rowkey(reverse_timestamp)] a: u64 }
        () { #[rowkey(reverse_timestamp(base = 9))] a: u64 }
        () { #[rowkey(width = 7)] a: u64 }
        () { #[rowkey(hex)] a: u64 }
        () { #[rowkey(with = Displayed)] a: u64 }
        (text) { #[rowkey(unpadded)] a: u64 }
        () { #[rowkey(unit = seconds)] a: SystemTime }
        () { #[rowkey(unit = millis)] a: SystemTime }
        () { #[rowkey(unit = millis, floor = day)] a: SystemTime }
        () { #[rowkey(unit = millis, floor = day, utc_offset = "+01:00")] a: SystemTime }
        () { #[rowkey(date = "%Y%m")] a: SystemTime }
        () { #[rowkey(date = "%Y-%m")] a: SystemTime }
        () { a: String }
        () { #[rowkey(raw)] a: String }
        () { #[rowkey(reverse_domain)] a: String }
        () { #[rowkey(width = 4, pad = 0)] a: String }
        () { #[rowkey(width = 4, pad = b' ')] a: String }
        () { #[rowkey(bucket)] salt: Bucket<7>, a: u8, b: u8 }
        (salt(buckets = 7)) { a: u8, b: u8 }
        (salt(buckets = 7, by(a))) { a: u8, b: u8 }
        (salt(buckets = 7, by(b))) { a: u8, b: u8 }
        (salt(buckets = 7, by(a), hash = modulo)) { a: u8, b: u8 }
        (salt(buckets = 7, hash = java_array)) { a: u8, b: u8 }
        (salt(buckets = 7, hash = java_array, reduce = mask)) { a: u8, b: u8 }
        (salt(md5_prefix = 1)) { a: u8, b: u8 }
        (salt(md5_prefix = 2)) { a: u8, b: u8 }
        (salt(buckets = 7, by(day(a)))) { a: SystemTime }
        (salt(buckets = 7, by(month(a)))) { a: SystemTime }
    };
    let mut seen = HashMap::new();
    for (source, fingerprint) in layouts {
        assert_eq!(
            seen.insert(fingerprint, source),
            None,
            "has the fingerprint of {source}"
        );
    }
}
