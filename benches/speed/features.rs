//! What each salt, attribute and format costs beside the same key without it. No peer has these.

use rowkey::{ArrayString, Bucket, RowKey};

use crate::data::{self, digest_of, generate, total, word};
use crate::harness::{Table, Target};

/// Times `$with` against `$without`, two keys of the same fields.
macro_rules! compare {
    ($table:ident, $name:literal, $target:expr, $plain:literal, $with:ident, $without:ident, $fields:tt) => {{
        let (with, without) = (generate(|rng| make!(rng, $with $fields)), generate(|rng| make!(rng, $without $fields)));
        let (with_keys, without_keys) = (data::encoded(&with), data::encoded(&without));
        let writers = [data::encode_into("rowkey", &with, &with_keys), data::encode_into($plain, &without, &without_keys)];
        $table.row(concat!($name, ": encode_into"), $target, writers);
        let readers = [data::decode::<$with>("rowkey", &with_keys, total(&with)), data::decode::<$without>($plain, &without_keys, total(&without))];
        $table.row(concat!($name, ": decode"), $target, readers);
    }};
}

macro_rules! make {
    ($rng:ident, $type:ident { $($field:ident: $make:expr),* }) => { $type { $($field: $make($rng)),* } };
}

/// A phone and a time, with these attributes on the struct, the phone and the time.
macro_rules! call {
    ($table:ident, $name:literal, [$($key:tt)*], [$($phone:tt)*], [$($at:tt)*]) => {{
        #[derive(RowKey)]
        #[rowkey($($key)*)]
        struct With {
            #[rowkey($($phone)*)]
            phone: u64,
            #[rowkey($($at)*)]
            at: i64,
        }
        digest_of!(With { phone, at });
        compare!($table, $name, Target::None, "plain", With, Call, { phone: data::phone, at: data::unix_seconds });
    }};
}

#[derive(RowKey)]
struct Call {
    phone: u64,
    at: i64,
}
digest_of!(Call { phone, at });

fn own_hash(phone: u64) -> u32 {
    (phone.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

pub fn run(table: &mut Table) {
    call!(
        table,
        "salt, murmur3",
        [salt(buckets = 16, by(phone))],
        [],
        []
    );
    call!(table, "salt, whole key", [salt(buckets = 16)], [], []);
    call!(
        table,
        "salt, month",
        [salt(buckets = 16, by(phone, month(at)))],
        [],
        [unit = seconds]
    );
    call!(
        table,
        "salt, modulo",
        [salt(buckets = 10, by(phone), hash = modulo)],
        [],
        []
    );
    call!(
        table,
        "salt, java_array",
        [salt(buckets = 16, hash = java_array)],
        [],
        []
    );
    call!(
        table,
        "salt, java_string",
        [
            text,
            separator = "_",
            salt(buckets = 16, hash = java_string)
        ],
        [width = 11],
        [width = 10]
    );
    call!(
        table,
        "salt, custom",
        [salt(buckets = 16, by(phone), hash = custom(own_hash))],
        [],
        []
    );
    call!(table, "salt, md5", [salt(md5_prefix = 2)], [], []);
    stored_bucket(table);
    call!(table, "desc number", [], [desc], [desc]);
    call!(table, "reverse", [], [reverse], [reverse_timestamp]);
    call!(table, "reverse_bits", [], [reverse_bits], []);
    call!(
        table,
        "date",
        [],
        [],
        [unit = seconds, date = "%Y%m%d%H%M%S"]
    );
    reversed_strings(table);
    formats(table);
}

fn stored_bucket(table: &mut Table) {
    #[derive(RowKey)]
    struct Stored {
        #[rowkey(bucket)]
        bucket: Bucket<16>,
        phone: u64,
    }
    #[derive(RowKey)]
    struct Plain {
        bucket: u8,
        phone: u64,
    }
    digest_of!(Stored { phone });
    digest_of!(Plain { phone });

    trait Draw {
        fn draw(rng: &mut fastrand::Rng) -> Self;
    }
    impl Draw for u8 {
        fn draw(rng: &mut fastrand::Rng) -> Self {
            rng.u8(..16)
        }
    }
    impl Draw for Bucket<16> {
        fn draw(rng: &mut fastrand::Rng) -> Self {
            Self::new(u8::draw(rng).into())
        }
    }
    compare!(table, "salt, Bucket", Target::None, "plain", Stored, Plain, { bucket: Draw::draw, phone: data::phone });
}

fn reversed_strings(table: &mut Table) {
    macro_rules! host {
        ($($name:ident: [$($attr:tt)*]),*) => {$(
            #[derive(RowKey)]
            struct $name {
                #[rowkey($($attr)*)]
                host: ArrayString<24>,
            }
            digest_of!($name { host });
        )*};
    }
    host!(Plain: [], Reversed: [reverse], Domain: [reverse_domain]);

    let host = |rng: &mut _| {
        ArrayString::from(&format!("{}.{}.com", word(rng, 3..=8), word(rng, 4..=10))).unwrap()
    };
    let values = generate(|rng| Plain { host: host(rng) });
    let keys = data::encoded(&values);
    let both = [
        data::encode("rowkey", &values, &keys),
        data::encode_into("encode_into", &values, &keys),
    ];
    table.row(
        "bounded string: encode, by value",
        Target::Within(2.0),
        both,
    );
    compare!(table, "reverse string", Target::None, "plain", Reversed, Plain, { host: host });
    compare!(table, "reverse_domain", Target::None, "plain", Domain, Plain, { host: host });
}

fn formats(table: &mut Table) {
    macro_rules! event {
        ($($name:ident: [$($format:tt)*]),*) => {$(
            #[derive(RowKey)]
            #[rowkey($($format)*)]
            struct $name<'a> {
                tenant: i32,
                user: &'a str,
                at: i64,
            }
            digest_of!($name<'_> { tenant, user, at });
        )*};
    }
    event!(Binary: [], Java: [java_bytes], Ordered: [ordered_bytes], Phoenix: [phoenix], SaltedBinary: [salt(buckets = 16)], SaltedPhoenix: [phoenix, salt(buckets = 16)]);

    let (tenant, user) = (
        |rng: &mut fastrand::Rng| rng.i32(..),
        |rng: &mut _| &*word(rng, 8..=24).leak(),
    );
    macro_rules! against {
        ($name:literal, $with:ident, $without:ident) => {
            compare!(table, $name, Target::Within(1.5), "default format", $with, $without, { tenant: tenant, user: user, at: data::unix_seconds })
        };
    }
    against!("java_bytes", Java, Binary);
    against!("ordered_bytes", Ordered, Binary);
    against!("phoenix", Phoenix, Binary);
    against!("phoenix, salted", SaltedPhoenix, SaltedBinary);
}
