use rowkey::Displayed;

use crate::harness::user_types::*;

crate::harness::subject::layouts! {
    newtypes<'a>() { a(width = 2, desc): Id [range], b(): Name<'a> [range starts], c(reverse_domain): Name<'a> [under] }
    structs() { a(): Version [range], b(desc): Address [range], c(): Option<Label> [range] }
    mixed_directions(salt(buckets = 4, by(a))) { a(): Mixed [], b(desc): Mixed [], c(desc): Version [range] }
    enums() { a(desc): Sensor [range], b(): Owner [range], c(desc): Owner [range] }
    text_composites(text, separator = "_") { a(): Sensor [], b(desc): Version [range], c(): Label [], d(): Sensor [] }
    last_text_struct(text, separator = ".") { a(reverse, width = 10): Id [ends], b(): Label [range] }
    ordered_struct(ordered_bytes) { a(desc): Label [range], b(): Label [range] }
    fixed_codec() { a(with = Tenths): i16 [range], b(with = Tenths, desc): i16 [range], c(with = Displayed): i64 [] }
    variable_codec() { a(with = Verbatim): Blob [range], b(with = Verbatim, desc): Blob [range] }
    text_codecs(text, separator = "-") { a(with = Displayed): i32 [], b(with = Displayed): i8 [] }
}

/// A whole record, with its key's fields declared out of order.
pub mod record {
    #[derive(rowkey::RowKey)]
    #[rowkey(key = OnlyKey, salt(buckets = 4, by(a)))]
    pub struct Key {
        #[rowkey(order = 2, desc)]
        c: i64,
        #[expect(dead_code, reason = "no part of the key")]
        notes: Vec<String>,
        #[rowkey(order = 0)]
        a: String,
        #[rowkey(order = 1)]
        b: Option<u8>,
    }

    crate::harness::subject::subject! {
        record(salt(buckets = 4, by(a))) [] { a(): String [range starts], b(): Option<u8> [range], c(desc): i64 [range] } { notes }
    }
}
