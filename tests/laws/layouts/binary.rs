use std::borrow::Cow;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZero;

use rowkey::ArrayString;
use uuid::Uuid;

crate::harness::subject::layouts! {
    unsigned() [array] { a(): u8 [range], b(desc): u16 [range], c(): u32 [range], d(desc): u64 [range] }
    signed() [array] { a(desc): i8 [range], b(): i16 [range], c(desc): i32 [range], d(): i64 [range] }
    wide_integers() [array] { a(desc): u128 [range], b(): i128 [range], c(): u128 [range] }
    floats() [array] { a(): f32 [range], b(desc): f64 [range], c(desc): bool [range] }
    scalars() { a(): char [range], b(desc): Ipv4Addr [range], c(): Ipv6Addr [range], d(): NonZero<i16> [range] }
    arrays() [array] { a(desc): [u8; 3] [range], b(): Uuid [range], c(reverse): [u8; 5] [] }
    widths() { a(width = 3): u32 [range], b(width = 5, desc): u64 [range], c(width = 9): u16 [range] }
    reversed() { a(reverse_bits): u32 [], b(reverse, desc): i64 [], c(reverse, width = 3): u64 [], d(reverse_bits, desc): u128 [] }
    newest_first() { a(reverse_timestamp): i64 [range], b(reverse_timestamp(base = 70000), width = 3): u32 [range], c(reverse_timestamp): u64 [range] }
    renderings() { a(decimal, width = 4): u32 [range], b(hex, desc): u16 [range], c(java_bytes): i16 [range], d(decimal, unpadded): u64 [] }
    strings() { a(): String [range starts], b(desc): String [range starts], c(): u8 [range] }
    byte_strings() { a(desc): Vec<u8> [range starts], b(): Vec<u8> [range starts] }
    borrowed<'a>() { a(): &'a str [range starts], b(): Cow<'a, [u8]> [range starts], c(raw): &'a str [range starts] }
    cows<'a>() { a(): Cow<'a, str> [range starts], b(desc): Cow<'a, [u8]> [range starts] }
    inline() { a(): ArrayString<6> [range starts], b(desc): ArrayString<20> [range starts] }
    inline_long() { a(reverse): ArrayString<140> [ends], b(desc): ArrayString<130> [range starts] }
    only_raw() { a(raw): Vec<u8> [range starts] }
    exact_width<'a>() { a(width = 3): &'a str [range starts], b(width = 4, desc): Vec<u8> [range starts], c(): u8 [range] }
    padded<'a>() { a(width = 5, pad = b' '): &'a str [range starts], b(width = 4, pad = 0, desc): Vec<u8> [range starts], c(width = 20, pad = b' ', desc): String [range starts] }
    reversed_strings() { a(reverse): String [ends], b(reverse, desc): Vec<u8> [ends], c(reverse, width = 6, pad = b' '): String [ends] }
    domains() { a(reverse_domain): String [under], b(reverse_domain, desc): String [under] }
    padded_domains() { a(reverse_domain, width = 9, pad = 0): String [under], b(reverse_domain, raw): String [under] }
    options() { a(): Option<i16> [range], b(desc): Option<String> [range starts], c(): Option<String> [range starts] }
    attributed_options() { a(reverse_timestamp): Option<i64> [range], b(width = 1, desc): Option<u32> [range], c(reverse_domain): Option<String> [under], d(raw): Option<Vec<u8>> [range starts] }
    literals(prefix = b"u\xFF", suffix = b"\x01") { a(before = "<"): u8 [range], b(before = b"\xFF\xFF", desc): String [range starts], c(desc): u8 [range] }
    raw_before_suffix(prefix = b"\xFF", suffix = "!") { a(desc): u8 [range], b(raw): String [] }
    tight(max_len = 6) { a(): Vec<u8> [range starts], b(desc): Vec<u8> [range starts] }
    tight_with_tail(max_len = 12, suffix = b"\xFF") { a(desc): String [range starts], b(): Option<u32> [range] }
    budget_at_inline_limit(max_len = 128) { a(): String [range starts], b(raw): Vec<u8> [range starts] }
    budget_past_inline_limit(max_len = 136) { a(desc): String [range starts], b(): u16 [range] }
}
