//! A run-time layout beside the derived key that it was read from.

use std::hint::black_box;
use std::time::{Duration, SystemTime};

use rowkey::dynamic::DynamicKey;
use rowkey::{KeyField, RowKey};

use crate::data::{self, generate, into_slice, total, word, written};
use crate::harness::{Contender, Table, Target};

#[derive(RowKey)]
struct Fixed(u32, u64, i64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(0)))]
struct Salted(u64, #[rowkey(desc)] i64);

#[derive(RowKey)]
struct Short(String, i64, u32);

#[derive(RowKey)]
struct Mixed(u32, String, String, i64, [u8; 16]);

#[derive(RowKey)]
#[rowkey(text, separator = "_", salt(buckets = 16, by(0)))]
struct Text(
    #[rowkey(reverse, width = 11)] u64,
    #[rowkey(reverse_timestamp)] i64,
);

#[derive(KeyField)]
struct Version(u16, u8);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16))]
struct Nested(
    Option<String>,
    Version,
    #[rowkey(desc, unit = millis)] SystemTime,
    f64,
);

fn compare<K: RowKey>(table: &mut Table, name: &str, keys: Vec<K>) {
    let (bytes, dynamic) = (data::encoded(&keys), black_box(DynamicKey::new(K::LAYOUT)));
    let values = Vec::from_iter(bytes.iter().flat_map(|key| dynamic.decode(key).unwrap()));
    let lists = Vec::from_iter(values.chunks(K::LAYOUT.fields().len()));
    let ours = into_slice("rowkey", &lists, &bytes, |list, buf| {
        dynamic.encode_into(list, buf).unwrap()
    });
    table.row(
        &format!("run time, {name}: encode_into"),
        Target::Within(5.0),
        [ours, data::encode_into("derived", &keys, &bytes)],
    );
    let ours = Contender::each("rowkey", &lists, total(&bytes), |list| {
        written(&dynamic.encode(list).unwrap())
    });
    table.row(
        &format!("run time, {name}: encode"),
        Target::None,
        [ours, data::encode("derived", &keys, &bytes)],
    );
    let count = bytes.len() as u64;
    let ours = Contender::each("rowkey", &bytes, count, |key| {
        black_box(dynamic.decode(key)).is_ok().into()
    });
    let derived = Contender::each("derived", &bytes, count, |key| {
        black_box(K::decode(key)).is_ok().into()
    });
    table.row(
        &format!("run time, {name}: decode"),
        Target::None,
        [ours, derived],
    );
}

pub fn run(table: &mut Table) {
    use data::{phone, unix_seconds};
    compare(
        table,
        "salted",
        generate(|rng| Salted(phone(rng), unix_seconds(rng))),
    );
    compare(
        table,
        "fixed",
        generate(|rng| Fixed(rng.u32(..), rng.u64(..), rng.i64(..))),
    );
    compare(
        table,
        "short string",
        generate(|rng| Short(phone(rng).to_string(), unix_seconds(rng), rng.u32(..))),
    );
    compare(
        table,
        "mixed",
        generate(|rng| {
            Mixed(
                rng.u32(..),
                word(rng, 8..=24),
                word(rng, 4..=16),
                unix_seconds(rng),
                rng.u128(..).to_le_bytes(),
            )
        }),
    );
    compare(
        table,
        "text",
        generate(|rng| Text(phone(rng), unix_seconds(rng))),
    );
    compare(
        table,
        "nested",
        generate(|rng| {
            let at = SystemTime::UNIX_EPOCH + Duration::from_secs(unix_seconds(rng) as u64);
            Nested(
                Some(word(rng, 4..=16)),
                Version(rng.u16(..), rng.u8(..)),
                at,
                rng.f64(),
            )
        }),
    );
}
