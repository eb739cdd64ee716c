use std::collections::HashMap;
use std::fmt::Debug;

use super::*;
use crate::raw::Cell;

fn codec<V: Serialize + DeserializeOwned>(numbers: Numbers) -> Result<Codec<V>> {
    Codec::new(numbers, "d", &[Family::new("d"), Family::new("e")])
}

fn encode<V: Serialize + DeserializeOwned>(numbers: Numbers, value: &V) -> Result<Rows> {
    let mut rows = Rows::default();
    rows.push_key(b"k");
    codec(numbers)?.encode(value, &mut rows)?;
    Ok(rows)
}

/// The cells as text, after checking that they read back as the value.
fn cells<V: Serialize + DeserializeOwned + PartialEq + Debug>(
    numbers: Numbers,
    value: V,
) -> String {
    let rows = encode(numbers, &value).unwrap();
    assert_eq!(
        codec::<V>(numbers).unwrap().decode(rows.row(0)).unwrap(),
        value
    );
    let show = |cell: Cell<'_>| match cell.value {
        Some(value) => format!("{}={}", cell.column.escape_ascii(), value.escape_ascii()),
        None => format!("{} cleared", cell.column.escape_ascii()),
    };
    rows.row(0).cells().map(show).collect::<Vec<_>>().join(", ")
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct One<T> {
    x: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Missed,
}

#[test]
fn each_type_has_the_bytes_that_java_gives_it() {
    fn both<T: Serialize + DeserializeOwned + PartialEq + Debug>(
        x: fn() -> T,
        binary: &str,
        text: &str,
    ) {
        assert_eq!(
            cells(Numbers::Binary, One { x: x() }),
            format!("d:x={binary}")
        );
        assert_eq!(cells(Numbers::Text, One { x: x() }), format!("d:x={text}"));
    }
    both(|| -2i16, r"\xff\xfe", "-2");
    both(|| 258u32, r"\x00\x00\x01\x02", "258");
    both(
        || i64::MIN,
        r"\x80\x00\x00\x00\x00\x00\x00\x00",
        "-9223372036854775808",
    );
    both(|| 1.0f32, r"?\x80\x00\x00", "1.0");
    both(
        || f64::NEG_INFINITY,
        r"\xff\xf0\x00\x00\x00\x00\x00\x00",
        "-Infinity",
    );
    both(|| true, r"\xff", "true");
    both(|| 'é', r"\xc3\xa9", r"\xc3\xa9");
    both(|| Some(String::new()), "", "");
    both(|| vec![0u8, 255], r"\x00\xff", r"\x00\xff");
    both(|| [1u8, 2], r"\x01\x02", r"\x01\x02");
    both(|| Kind::Missed, "Missed", "Missed");
}

#[test]
fn a_column_without_a_value_is_cleared_and_an_empty_row_is_marked() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sparse {
        #[serde(rename = "e:a", skip_serializing_if = "Option::is_none")]
        a: Option<u8>,
        #[serde(alias = "old")]
        b: Option<u8>,
    }
    assert_eq!(
        cells(
            Numbers::Text,
            Sparse {
                a: None,
                b: Some(1)
            }
        ),
        "e:a cleared, d:b=1, d:old cleared"
    );
    assert_eq!(
        cells(Numbers::Text, Sparse { a: None, b: None }),
        "e:a cleared, d:b cleared, d:old cleared, e:_rowkey="
    );
    assert_eq!(cells(Numbers::Text, ()), "d:_rowkey=");
}

#[test]
fn nested_values_go_through_json() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Nested {
        #[serde(with = "crate::json")]
        x: Vec<f64>,
    }
    assert_eq!(cells(Numbers::Binary, Nested { x: vec![1.5] }), "d:x=[1.5]");
    assert!(encode(Numbers::Binary, &Nested { x: vec![f64::NAN] }).is_err());
}

#[test]
fn what_would_not_come_back_is_refused_with_its_cause() {
    #[derive(Serialize, Deserialize)]
    struct Elsewhere {
        #[serde(rename = "z:x")]
        x: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Twice {
        x: u8,
        #[serde(rename = "d:x")]
        y: u8,
    }
    for (outcome, cause) in [
        (
            encode(Numbers::Binary, &One { x: vec![1u32] }),
            "column `d:x`: this type has no plain bytes",
        ),
        (
            encode(Numbers::Binary, &One { x: One { x: 1 } }),
            "rowkey_store::json",
        ),
        (
            encode(
                Numbers::Binary,
                &One {
                    x: Some(None::<u8>),
                },
            ),
            "Some(None)",
        ),
        (encode(Numbers::Binary, &5u8), "a struct with named fields"),
        (
            encode(Numbers::Binary, &HashMap::<String, u8>::new()),
            "a struct with named fields",
        ),
        (
            encode(Numbers::Binary, &Elsewhere { x: 0 }),
            "no column family `z`",
        ),
        (
            encode(Numbers::Binary, &Twice { x: 0, y: 0 }),
            "two fields share it",
        ),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_cell_of_another_type_or_a_cut_row_is_an_error() {
    let rows = encode(Numbers::Binary, &One { x: 7u32 }).unwrap();
    let row = rows.row(0);
    let error = codec::<One<u64>>(Numbers::Binary)
        .unwrap()
        .decode(row)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"column `d:x`: expected a binary u64 of 8 bytes, found 4 bytes: "\x00\x00\x00\x07""#
    );
    assert!(
        codec::<One<u32>>(Numbers::Text)
            .unwrap()
            .decode(row)
            .is_err()
    );
    assert!(
        codec::<One<Vec<u32>>>(Numbers::Binary)
            .unwrap()
            .decode(row)
            .is_err()
    );
    assert!(
        codec::<One<[u8; 3]>>(Numbers::Binary)
            .unwrap()
            .decode(row)
            .is_err()
    );
    for len in 1..row.packed.len() {
        let cut = Row {
            packed: &row.packed[..len],
            ..row
        };
        assert!(
            codec::<One<Option<u32>>>(Numbers::Binary)
                .unwrap()
                .decode(cut)
                .is_err()
        );
    }
}

#[test]
fn packed_cells_keep_their_stored_form() {
    let rows = encode(Numbers::Binary, &One { x: vec![7u8; 200] }).unwrap();
    assert_eq!(
        rows.row(0).packed,
        [&b"\x03d:x\xc9\x01"[..], &[7; 200]].concat()
    );
    let rows = encode(Numbers::Binary, &One { x: None::<u8> }).unwrap();
    assert_eq!(rows.row(0).packed, b"\x03d:x\x00\x09d:_rowkey\x01");
}
