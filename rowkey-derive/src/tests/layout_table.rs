//! The table in the user's rustdoc comes from spelling alone, so each cell is checked against `LAYOUT`.

#![allow(dead_code, reason = "only the layouts are used")]

use std::borrow::Cow;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::{NonZeroI16, NonZeroU64};
use std::time::{Duration, SystemTime};

use rowkey::{ArrayString, Bucket, Displayed, KeyField, Layout, RowKey};

use crate::errors::Errors;
use crate::{attr, expand, model};

/// Returns the parts that have a `?` for their width or direction.
fn compare(source: &str, layout: &Layout) -> Vec<String> {
    let (input, errors): (syn::DeriveInput, _) =
        (syn::parse_str(source).unwrap(), &mut Errors::default());
    let attrs = attr::StructAttrs::parse(&input.attrs, errors);
    let table = expand::docs::layout(&model::Key::new(&input, &attrs, errors).unwrap());
    let documented: Vec<Vec<_>> = table
        .lines()
        .filter(|line| line.starts_with('|'))
        .skip(2)
        .map(|line| {
            line.split('|')
                .skip(1)
                .map(|cell| cell.trim_matches([' ', '`']))
                .collect()
        })
        .collect();
    let printed = layout.to_string();
    assert_eq!(
        documented.len(),
        printed.lines().skip(2).count(),
        "{table}\n{printed}"
    );

    let mut unknown = Vec::new();
    for (row, line) in documented.iter().zip(printed.lines().skip(2)) {
        let [offset, width, part, _, direction, _] = row[..] else {
            panic!("{row:?} is not five cells")
        };
        let field = layout.fields().iter().find(|field| field.name() == part);
        let actual = line
            .split_whitespace()
            .take(2)
            .chain([field.map_or("", |field| field.direction().name())]);
        for (cell, actual) in [offset, width, direction].into_iter().zip(actual) {
            assert!(
                cell == actual || cell == "?",
                "`{part}` differs:\n{table}\n{printed}"
            );
        }
        if width == "?" || direction == "?" {
            unknown.push(part.into());
        }
    }
    unknown
}

macro_rules! layouts {
    ($($test:ident: $key:item => $unknown:expr;)*) => {$(
        #[test]
        fn $test() {
            #[derive(RowKey)]
            $key
            let unknown: &[&str] = &$unknown;
            assert_eq!(compare(stringify!($key), Key::LAYOUT), unknown);
        }
    )*};
}

type Id = u32;

#[derive(KeyField)]
struct QueryString(u8, #[rowkey(desc)] u8);

layouts! {
    binary_numbers:
    #[rowkey(prefix = "a|`", salt(buckets = 257), suffix = b"\xFF")]
    struct Key(
        u8, i128, #[rowkey(desc)] f32, bool, char, Ipv4Addr, Ipv6Addr, NonZeroI16, NonZeroU64, [u8; 3],
        #[rowkey(width = 5)] u64, #[rowkey(reverse)] u16, #[rowkey(reverse_bits)] u32, #[rowkey(reverse_timestamp)] u32,
        #[rowkey(before = ":", hex)] i16, #[rowkey(decimal, desc)] i64, Option<u8>, #[rowkey(desc)] Option<String>,
    ); => [];

    times:
    struct Key(
        SystemTime, #[rowkey(desc)] Duration, #[rowkey(unit = millis)] SystemTime, #[rowkey(unit = seconds, decimal)] SystemTime,
        #[rowkey(date = "%Y-%m")] SystemTime, #[rowkey(unit = seconds, floor = day, reverse_timestamp)] std::time::SystemTime,
    ); => [];

    strings:
    #[rowkey(suffix = "!")]
    struct Key<'a>(
        #[rowkey(bucket)] Bucket<300>, #[rowkey(width = 4, pad = 0)] String, &'a str, &'a [u8], Cow<'a, str>, Cow<'a, [u8]>,
        #[rowkey(desc)] Vec<u8>, ArrayString<4>, #[rowkey(reverse_domain)] String, #[rowkey(raw)] String,
    ); => [];

    text:
    #[rowkey(text, separator = "_", salt(buckets = 101))]
    struct Key(
        u8, i8, u64, i64, u128, bool, [u8; 2], #[rowkey(hex)] u32, #[rowkey(reverse_timestamp)] i64, #[rowkey(binary)] f64,
        #[rowkey(width = 3)] String, #[rowkey(unpadded)] u8, String, #[rowkey(binary)] String, String,
    ); => [];

    md5: #[rowkey(text, separator = "--", salt(md5_prefix = 6))] struct Key { id: u8 } => [];
    java_bytes: #[rowkey(java_bytes)] struct Key(i32, f64, bool, String, #[rowkey(desc)] i64); => [];
    ordered_bytes: #[rowkey(ordered_bytes)] struct Key(i8, #[rowkey(desc)] f32, String, Vec<u8>, #[rowkey(raw)] Vec<u8>); => [];
    phoenix: #[rowkey(phoenix, salt(buckets = 256))] struct Key(u32, f64, SystemTime, #[rowkey(desc)] String, Option<String>); => [];

    types_that_spelling_does_not_show:
    struct Key(u8, Id, QueryString, #[rowkey(with = Displayed)] u8); => ["1", "2", "3"];
}
