//! What surrounds the laws: key buffers, splits, layouts, fingerprints, merging and serde.

#![allow(dead_code, reason = "each key uses only some of its methods")]

mod codecs;
mod dynamic;
mod fingerprint;
mod key_buf;
mod layout;
mod merge;
mod products;
mod scans;
mod serde;
mod splits;
mod upgrade;

#[derive(rowkey::RowKey, Debug, PartialEq)]
#[rowkey(prefix = "c", salt(buckets = 16, hash = modulo, by(caller)))]
struct Call {
    caller: u16,
    #[rowkey(desc)]
    at: i32,
    note: String,
}

/// As HBase prints [`call`].
const PRINTED: &str = r"c\x04\x00\xD4\x7F\xFF\xFF\xFEhi\x00";

fn call() -> Call {
    Call {
        caller: 212,
        at: 1,
        note: "hi".into(),
    }
}
