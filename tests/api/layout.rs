use rowkey::layout::Direction::{Ascending, Descending};
use rowkey::{Bucket, Cause, RowKey};

use crate::{Call, call};

#[test]
fn describes_each_part() {
    let layout = Call::LAYOUT;
    assert_eq!(
        (layout.name(), layout.format(), layout.prefix()),
        ("Call", "binary", &b"c"[..])
    );
    assert_eq!(
        (layout.min_len(), Call::MAX_LEN, layout.buckets()),
        (9, 32_767, Some(16))
    );
    let fields = layout.fields().iter().enumerate();
    let fields: Vec<_> = fields
        .map(|(index, field)| {
            (
                field.name(),
                layout.offset(index),
                field.width(),
                field.direction(),
            )
        })
        .collect();
    let expected = [
        ("caller", Some(2), Some(2), Ascending),
        ("at", Some(4), Some(4), Descending),
        ("note", Some(8), None, Ascending),
    ];
    assert_eq!(fields, expected);
}

#[test]
fn displays_as_a_table() {
    let fingerprint = Call::LAYOUT.fingerprint();
    let expected = format!(
        r#"Call: binary, 9 to 32767 bytes, fingerprint {fingerprint:016x}
offset   width  part    order       encoding
     0       1  prefix              "c"
     1       1  salt                digits(caller) % 16, 1 byte
     2       2  caller  ascending   u16, binary, 2 bytes
     4       4  at      descending  i32, binary, 4 bytes, desc
     8  varies  note    ascending   string, binary"#
    );
    assert_eq!(Call::LAYOUT.to_string(), expected);
}

#[test]
fn explains_whole_cut_and_foreign_keys() {
    let key = call().encode().unwrap();
    let explain = |bytes: &[u8]| Call::explain(bytes).to_string();
    assert_eq!(
        explain(&key),
        r#"Call { salt: 4, caller: 212, at: 1, note: "hi" }"#
    );
    assert_eq!(
        explain(&key[..6]),
        r#"Call { salt: 4, caller: 212 } then "\x7F\xFF" (cannot decode `at` at byte 4: the key ends too early)"#
    );
    let foreign = Call::explain(b"xyz");
    assert_eq!((foreign.fields().len(), foreign.rest()), (0, &b"xyz"[..]));
}

#[test]
fn a_decode_error_names_the_field_and_the_offset() {
    let key = call().encode().unwrap();
    let faults = [
        (0, b'd', "prefix", 0, Cause::WRONG_LITERAL),
        (1, 5, "salt", 1, Cause::WRONG_SALT),
        (1, 20, "salt", 1, Cause::WRONG_SALT),
        (8, 1, "note", 8, Cause::BAD_ESCAPE),
        (9, 0xC3, "note", 8, Cause::BAD_UTF8),
        (9, 0, "note", 10, Cause::TRAILING_BYTES),
        (10, b'!', "note", 8, Cause::TRUNCATED),
    ];
    for (at, byte, field, offset, cause) in faults {
        let mut bytes = key.to_vec();
        bytes[at] = byte;
        let error = Call::decode(&bytes).unwrap_err();
        assert_eq!(
            (error.field(), error.offset(), error.cause()),
            (field, offset, cause)
        );
        assert_eq!(Call::LAYOUT.verify(&bytes), Err(error));
    }
}

#[test]
fn a_stored_bucket_gives_a_key_many_spellings() {
    #[derive(RowKey)]
    struct Key(#[rowkey(bucket)] Bucket<3>, u8);
    let key = Key(Bucket::new(4), 9).to_array();
    assert_eq!(key, [1, 9]);
    assert!(
        Key::LAYOUT
            .in_every_bucket(&key)
            .eq([[0, 9], [1, 9], [2, 9]])
    );
    assert_eq!(
        Key::scan().field_1(9).key().unwrap_err().cause(),
        Cause::NOT_ONE_KEY
    );
    assert_eq!(Key::scan().field_1(9).buckets([2]).key().unwrap(), [2, 9]);
}
