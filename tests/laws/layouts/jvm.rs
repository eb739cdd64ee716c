use std::time::SystemTime;

use jiff::Timestamp;
use rowkey::ArrayString;

crate::harness::subject::layouts! {
    java_integers(java_bytes) [array] { a(): i8 [range], b(desc): i32 [range], c(): i64 [range], d(): u16 [range] }
    java_scalars(java_bytes) [array] { a(): bool [range], b(): f32 [], c(desc): f64 [], d(desc): i16 [range] }
    java_times(java_bytes) { a(unit = millis): SystemTime [range], b(unit = seconds, floor = day, utc_offset = "+08:00", desc): i64 [range], c(reverse_timestamp): i64 [range] }
    java_strings<'a>(java_bytes) { a(width = 3): &'a str [range starts], b(): String [starts], c(before = b"\x00"): i16 [range], d(): Vec<u8> [range starts] }
    java_from_the_end<'a>(java_bytes) { a(): i16 [range], b(): &'a str [], c(): i32 [pin], d(before = "_"): u8 [pin] }
    java_salted(java_bytes, salt(buckets = 5, hash = java_array, by(a))) { a(): String [], b(): i64 [pin] }
    java_salted_negatives(java_bytes, salt(buckets = 3, by(month(b)))) { a(): i32 [range], b(unit = seconds): i64 [range] }

    ordered_integers(ordered_bytes) [array] { a(): i8 [range], b(desc): i16 [range], c(): i32 [range], d(desc): i64 [range] }
    ordered_floats(ordered_bytes) { a(): f32 [range], b(desc): f64 [range], c(unit = millis, reverse_timestamp): Timestamp [range] }
    ordered_strings<'a>(ordered_bytes) { a(): &'a str [range starts], b(desc): String [range starts], c(reverse_domain): String [under] }
    ordered_blobs<'a>(ordered_bytes) { a(): Vec<u8> [], b(desc): Vec<u8> [], c(raw): &'a [u8] [range starts] }
    ordered_nulls(ordered_bytes, salt(buckets = 3, by(a))) { a(desc): Option<String> [range starts], b(): Option<i32> [range], c(desc): Option<f32> [range], d(): Option<String> [range starts] }

    phoenix_integers(phoenix) { a(): i8 [range], b(desc): i64 [range], c(): u32 [range], d(desc): u16 [range] }
    phoenix_scalars(phoenix) { a(): f32 [range], b(desc): f64 [range], c(): bool [range], d(desc): [u8; 2] [range] }
    phoenix_times(phoenix) { a(): Timestamp [range], b(unit = millis, desc): SystemTime [range], c(desc): SystemTime [range] }
    phoenix_strings<'a>(phoenix) { a(): &'a str [range starts], b(desc): String [range starts], c(): String [range starts] }
    phoenix_last_desc(phoenix) { a(width = 4, pad = b' ', desc): String [range starts], b(): String [range starts], c(desc): ArrayString<8> [range starts] }
    phoenix_nulls(phoenix) { a(): Option<String> [range starts], b(): Option<String> [range starts], c(): Option<String> [range starts] }
    phoenix_desc_nulls(phoenix) { a(): String [range starts], b(desc): Option<String> [range starts], c(desc): Option<String> [range starts] }
    phoenix_inner_nulls(phoenix) { a(desc): Option<String> [range starts], b(): Option<String> [range starts], c(): i16 [range], d(): Option<String> [range starts] }
    phoenix_reversed(phoenix) { a(reverse_domain): String [under], b(reverse): Option<String> [ends], c(reverse_domain): Option<String> [under] }
    phoenix_salted(phoenix, salt(buckets = 10)) { a(): Option<String> [range starts], b(desc): Option<String> [range starts] }
    phoenix_budget(phoenix, max_len = 6) { a(): ArrayString<4> [range starts], b(): Option<ArrayString<3>> [range starts], c(desc): Option<String> [range starts] }
}
