use std::borrow::Cow;

use rowkey::ArrayString;
use uuid::Uuid;

crate::harness::subject::layouts! {
    decimals(text, separator = "_") [array] { a(): u8 [range], b(desc): u16 [range], c(): u32 [range], d(): u64 [range] }
    signed_decimals(text, separator = "") { a(): i8 [range], b(desc): i64 [range], c(): bool [range] }
    long_decimals(text, separator = "::") { a(): u128 [range], b(desc): i128 [range], c(width = 25): u64 [range] }
    decimal_widths(text, separator = "-") { a(width = 1): u8 [range], b(width = 9, desc): i32 [range], c(width = 16): u64 [range], d(width = 17): u128 [range] }
    hexes(text, separator = "_") { a(hex): u32 [range], b(hex, width = 3, desc): u64 [range], c(hex): u128 [range] }
    reversed_digits(text, separator = "_") { a(reverse, width = 11): u64 [ends], b(reverse, desc, width = 3): i16 [ends], c(reverse, hex, width = 18): u128 [ends] }
    unpadded(text, separator = "_") { a(unpadded): u64 [], b(unpadded, hex): u32 [], c(unpadded): i128 [] }
    text_newest_first(text, separator = "_") { a(reverse_timestamp): i64 [range], b(reverse_timestamp(base = 9999999999), width = 10): u64 [range], c(reverse_timestamp, hex): i64 [range] }
    text_arrays(text, separator = "/") [array] { a(desc): [u8; 5] [range], b(): Uuid [range], c(hex, desc): Uuid [range] }
    text_strings<'a>(text, separator = "_") { a(): &'a str [starts], b(): String [starts], c(): Cow<'a, str> [range starts] }
    only_string(text) { a(): String [range starts] }
    multibyte_separator(text, separator = "é") { a(): String [starts], b(): ArrayString<9> [starts], c(): u8 [range] }
    text_widths(text, separator = "") { a(width = 2): String [range starts], b(width = 6, pad = b' '): ArrayString<6> [range starts], c(): ArrayString<5> [range starts] }
    text_reversed(text, separator = ":") { a(reverse): String [ends], b(reverse_domain): String [under], c(reverse): String [ends] }
    last_domain(text, separator = ".") { a(width = 2): u8 [range], b(reverse_domain, width = 8, pad = b' '): String [under], c(reverse_domain): String [] }
    text_literals(text, separator = "_", prefix = "log", suffix = "~") { a(before = "/"): String [starts], b(before = ":TIME:", width = 4): u32 [range], c(): String [starts] }
    binary_in_text(text, separator = "_") { a(binary, desc): String [range starts], b(binary): Option<f32> [range], c(raw): Vec<u8> [range starts] }
    tight_text(text, separator = "_", max_len = 9) { a(): String [starts], b(unpadded): u32 [], c(): String [range starts] }
}
