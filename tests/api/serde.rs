use rowkey::{Bucket, KeyBuf, RowKey, Splits};
use serde::de::value::{BytesDeserializer, Error};
use serde::{Deserialize, Serialize};
use serde_json::{from_value, json, to_value};

use crate::{Call, PRINTED, call};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Page {
    #[serde(with = "rowkey::serde")]
    after: Call,
}

#[test]
fn a_key_travels_as_text_in_json() {
    let (page, json) = (Page { after: call() }, json!({ "after": PRINTED }));
    assert_eq!(to_value(&page).unwrap(), json);
    assert_eq!(from_value::<Page>(json).unwrap(), page);
    assert_eq!(
        from_value::<KeyBuf>(json!(PRINTED)).unwrap(),
        call().encode().unwrap()
    );
}

#[test]
fn a_key_can_arrive_as_bytes() {
    let key = call().encode().unwrap();
    assert_eq!(
        rowkey::serde::deserialize(BytesDeserializer::<Error>::new(&key)),
        Ok(call())
    );
}

#[test]
fn a_bad_key_is_an_error_that_names_the_field() {
    let error = from_value::<Page>(json!({ "after": r"c\x04\x00" })).unwrap_err();
    assert!(error.to_string().contains("`caller`"), "{error}");
    let after = Call {
        note: "x".repeat(40_000),
        ..call()
    };
    let error = to_value(Page { after }).unwrap_err();
    assert!(error.to_string().contains("`note`"), "{error}");
}

#[test]
fn splits_and_buckets_are_checked_as_they_arrive() {
    let splits = Call::splits(2).unwrap();
    assert_eq!(to_value(&splits).unwrap(), json!([r"c\x08"]));
    assert_eq!(
        from_value::<Splits>(json!([r"c\x08", r"c\x08"])).unwrap(),
        splits
    );
    assert!(from_value::<Splits>(json!([""])).is_err());
    assert_eq!(from_value::<Bucket<4>>(json!(3)).unwrap(), Bucket::new(3));
    assert!(from_value::<Bucket<4>>(json!(4)).is_err());
}

#[test]
fn a_layout_serializes_with_its_fingerprint_as_text() {
    let layout = to_value(Call::LAYOUT).unwrap();
    assert_eq!(
        layout["fingerprint"],
        format!("{:016x}", Call::LAYOUT.fingerprint())
    );
    assert_eq!(layout["buckets"], 16);
    let at = json!({
        "name": "at", "offset": 4, "width": 4, "encoding": "i32, binary, 4 bytes, desc", "direction": "descending", "after": ""
    });
    assert_eq!(layout["fields"][1], at);
}
