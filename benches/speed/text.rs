//! Text keys beside what people write by hand: `format!`, then `split` and `parse`.

use std::io::Write;

use rowkey::RowKey;

use crate::data::{self, Digest, digest_of, generate, into_vec, total, written};
use crate::harness::{Contender, Table, Target};

#[derive(RowKey)]
#[rowkey(text, separator = "_", salt(buckets = 16, by(phone), hash = modulo))]
struct Modulo {
    #[rowkey(reverse, width = 11)]
    phone: u64,
    #[rowkey(reverse_timestamp)]
    at: i64,
}
digest_of!(Modulo { phone, at });

#[derive(RowKey)]
#[rowkey(text, separator = "_", salt(buckets = 16, by(phone)))]
struct Hashed {
    #[rowkey(reverse, width = 11)]
    phone: u64,
    #[rowkey(reverse_timestamp)]
    at: i64,
}
digest_of!(Hashed { phone, at });

/// The quickest way by hand, since it needs no second `String`.
fn reversed(mut phone: u64) -> u64 {
    let mut reversed = 0;
    for _ in 0..11 {
        (reversed, phone) = (reversed * 10 + phone % 10, phone / 10);
    }
    reversed
}

fn parse(key: &[u8]) -> Option<Modulo> {
    let mut parts = std::str::from_utf8(key).ok()?.split('_');
    let salt: u64 = parts.next()?.parse().ok()?;
    let (phone, at) = (
        reversed(parts.next()?.parse().ok()?),
        i64::MAX - parts.next()?.parse::<i64>().ok()?,
    );
    (salt == phone % 16).then_some(Modulo { phone, at })
}

/// The hand-written side salts by `phone % 16`, which spares it the hash that rowkey's default pays for.
pub fn run(table: &mut Table) {
    let plain = generate(|rng| Modulo {
        phone: data::phone(rng),
        at: data::unix_seconds(rng),
    });
    let hashed: Vec<_> = plain
        .iter()
        .map(|&Modulo { phone, at }| Hashed { phone, at })
        .collect();
    let (plain_keys, hashed_keys) = (data::encoded(&plain), data::encoded(&hashed));

    let formatted = || {
        Contender::each("format!", &plain, total(&plain_keys), |key| {
            written(
                format!(
                    "{:02}_{:011}_{:019}",
                    key.phone % 16,
                    reversed(key.phone),
                    i64::MAX - key.at
                )
                .as_bytes(),
            )
        })
    };
    let reused = || {
        into_vec("write!", &plain, &plain_keys, |key, out| {
            write!(
                out,
                "{:02}_{:011}_{:019}",
                key.phone % 16,
                reversed(key.phone),
                i64::MAX - key.at
            )
            .unwrap();
        })
    };
    let parsed = || {
        Contender::each("split and parse", &plain_keys, total(&plain), |key| {
            parse(key).unwrap().digest()
        })
    };

    table.row(
        "text: encode_into",
        Target::Faster(8.0),
        [
            data::encode_into("rowkey", &hashed, &hashed_keys),
            formatted(),
            reused().aside(),
        ],
    );
    table.row(
        "text: encode",
        Target::Faster(3.0),
        [data::encode("rowkey", &hashed, &hashed_keys), formatted()],
    );
    table.row(
        "text: decode",
        Target::Faster(5.0),
        [
            data::decode::<Hashed>("rowkey", &hashed_keys, total(&hashed)),
            parsed(),
        ],
    );
    table.row(
        "text, same salt: encode_into",
        Target::Faster(8.0),
        [
            data::encode_into("rowkey", &plain, &plain_keys),
            formatted(),
            reused().aside(),
        ],
    );
    table.row(
        "text, same salt: decode",
        Target::Faster(5.0),
        [
            data::decode::<Modulo>("rowkey", &plain_keys, total(&plain)),
            parsed(),
        ],
    );
    let both = [
        data::encode("rowkey", &hashed, &hashed_keys),
        data::encode_into("encode_into", &hashed, &hashed_keys),
    ];
    table.row("text: encode, by value", Target::Within(2.0), both);
}
