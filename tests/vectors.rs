//! Keys whose bytes are known from outside: the conventions that existing tables follow.

use rowkey::{RowKey, Splits};

/// Checks both directions.
macro_rules! assert_key {
    ($type:ident { $($field:ident: $value:expr),* }, $bytes:expr) => {{
        let value = $type { $($field: $value),* };
        assert_eq!(value.encode().unwrap(), $bytes);
        assert_eq!($type::decode($bytes.as_ref()), Ok(value));
    }};
}

fn points(splits: Splits) -> Vec<String> {
    splits
        .points()
        .map(|point| String::from_utf8(point.to_vec()).unwrap())
        .collect()
}

#[test]
fn modulo_salt() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_", salt(buckets = 10, hash = modulo, by(phone)))]
    struct Key {
        #[rowkey(width = 11)]
        phone: u64,
    }
    assert_key!(Key { phone: 18518885160 }, "0_18518885160");
    assert_eq!(
        points(Key::splits(10).unwrap()),
        ["1", "2", "3", "4", "5", "6", "7", "8", "9"]
    );
}

#[test]
fn reversed_number() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text)]
    struct Key {
        #[rowkey(reverse, width = 11)]
        phone: u64,
    }
    assert_key!(Key { phone: 18518885160 }, "06158881581");
    assert_eq!(
        points(Key::splits(10).unwrap()),
        ["1", "2", "3", "4", "5", "6", "7", "8", "9"]
    );
}

#[test]
fn reversed_string() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text)]
    struct Key {
        #[rowkey(reverse)]
        phone: String,
    }
    assert_key!(
        Key {
            phone: "183XXXX5028".into()
        },
        "8205XXXX381"
    );
}

#[test]
fn text_reverse_timestamp() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_")]
    struct Key {
        #[rowkey(width = 6)]
        user: u32,
        #[rowkey(reverse_timestamp)]
        at: i64,
    }
    assert_key!(
        Key {
            user: 1,
            at: 1631929041
        },
        "000001_9223372035222846766"
    );
}

#[test]
fn md5_prefix() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_", salt(md5_prefix = 32))]
    struct Key {
        #[rowkey(width = 8)]
        day: u32,
        #[rowkey(width = 5)]
        id: u32,
    }
    let key = "37410b3a3a683b1dbeaf165b750bf7ed_20210918_10001";
    assert_key!(
        Key {
            day: 20210918,
            id: 10001
        },
        key
    );
    assert_eq!(Key::scan().day(20210918).id(10001).key().unwrap(), key);
}

#[test]
fn modulo_of_phone_and_month() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_", salt(buckets = 10, hash = modulo, by(phone, month(at)), allow_hotspot))]
    struct Key {
        #[rowkey(width = 11)]
        phone: u64,
        #[rowkey(reverse_timestamp, unit = seconds)]
        at: i64,
    }
    assert_key!(
        Key {
            phone: 18518885161,
            at: 1581724800
        },
        "2_18518885161_9223372035273051007"
    );
}

#[test]
fn java_string_salt() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_", salt(buckets = 6, width = 2, hash = java_string))]
    struct Key<'a> {
        name: &'a str,
    }
    assert_key!(Key { name: "rowkey1" }, "02_rowkey1");
    assert_eq!(
        points(Key::guarded_splits().unwrap()),
        ["00|", "01|", "02|", "03|", "04|", "05|"]
    );
}

#[test]
fn murmur3_of_a_reversed_phone() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text, separator = "_", salt(buckets = 16, by(phone)))]
    struct Key {
        #[rowkey(reverse, width = 11)]
        phone: u64,
        #[rowkey(reverse_timestamp)]
        at: i64,
    }
    assert_key!(
        Key {
            phone: 18518885160,
            at: 1631929041
        },
        "05_06158881581_9223372035222846766"
    );
}

#[test]
fn binary_reverse_timestamp() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key {
        #[rowkey(reverse_timestamp)]
        at: i64,
    }
    assert_key!(
        Key { at: 1700000000000 },
        [0x7F, 0xFF, 0xFE, 0x74, 0x30, 0x1A, 0x97, 0xFF]
    );
}

#[test]
fn escaped_string_and_negative_integer() {
    #[derive(RowKey, Debug, PartialEq)]
    struct Key(String, i32);
    let bytes = [0x61, 0x01, 0x01, 0x00, 0x7F, 0xFF, 0xFF, 0xFF];
    assert_eq!(Key("a\0".into(), -1).encode().unwrap(), bytes);
    assert_eq!(Key::decode(&bytes), Ok(Key("a\0".into(), -1)));
}
