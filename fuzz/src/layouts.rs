//! Fewer layouts than the law tests have, since each takes long to build with a sanitizer.

/// Between them, these reach every search and copy of `simd.rs`. Each has two strings.
pub mod strings {
    use std::borrow::Cow;

    use rowkey::ArrayString;

    crate::harness::subject::layouts! {
        escaped<'a>() { a(): Cow<'a, str> [range starts], b(desc): String [range starts] }
        borrowed<'a>() { a(): &'a str [range starts], b(raw): &'a str [range starts] }
        reordered() { a(reverse): ArrayString<140> [ends], b(reverse_domain, desc): String [under] }
        bytes(max_len = 200) { a(reverse, desc): Vec<u8> [ends], b(): Vec<u8> [range starts] }
        delimited<'a>(text, separator = "é", suffix = "_") { a(): &'a str [starts], b(): String [starts] }
        padded<'a>() { a(width = 40, pad = b' '): &'a str [range starts], b(width = 9, pad = 0, desc): String [range starts] }
        from_the_end<'a>(java_bytes) { a(): &'a str [], b(width = 2): String [pin] }
        ordered(ordered_bytes) { a(desc): Option<String> [range starts], b(): Vec<u8> [] }
        phoenix(phoenix) { a(): Option<String> [range starts], b(desc): Option<String> [range starts] }
    }
}

pub mod digits {
    use jiff::Timestamp;

    crate::harness::subject::layouts! {
        decimals(text, separator = "_") { a(unpadded): i128 [], b(desc): u64 [range], c(reverse, width = 11): u64 [ends], d(): u128 [range] }
        hexes(text, separator = "") { a(hex, desc): u32 [range], b(): uuid::Uuid [range], c(reverse_timestamp): i64 [range] }
        dates(text, separator = "_") { a(date = "%Y-%m-%dT%H:%M:%S.%3f", desc): Timestamp [range], b(unit = seconds, date = "%Y%m", utc_offset = "+05:30"): u32 [range] }
    }
}

pub mod mixed {
    use std::time::SystemTime;

    use crate::harness::user_types::{Owner, Tenths};

    crate::harness::subject::layouts! {
        scalars(prefix = b"\xFF") { a(desc): Owner [range], b(): Option<char> [range], c(with = Tenths): i16 [range], d(): SystemTime [range] }
        by_day(salt(buckets = 7, by(a, day(b)))) { a(width = 3): u32 [range], b(unit = seconds, floor = hour, utc_offset = "-03:30", desc): i64 [range] }
        stored(max_len = 12) bucket 3 () { a(desc): f32 [range], b(raw): Vec<u8> [range starts] }
        java_numbers(java_bytes) { a(): i16 [range], b(unit = millis, desc): SystemTime [range], c(): bool [range] }
        ordered_numbers(ordered_bytes) { a(): Option<i32> [range], b(desc): f64 [range] }
        phoenix_salted(phoenix, salt(buckets = 4)) { a(desc): Option<String> [range starts], b(): f32 [range], c(desc): SystemTime [range] }
    }
}
