//! Bulk loads against a `BTreeMap`. `scripts/test-bulk` runs those that need HBase or HDFS.

#![cfg(all(feature = "redb", feature = "hdfs"))]

#[path = "../common/mod.rs"]
mod common;
mod every_store;
mod files;
mod hbase;
mod interrupted;

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use common::Java;
use fastrand::Rng;
use rowkey::RowKey;
use rowkey_store::bulk::{Options, Report};
use rowkey_store::{Error, Family, Numbers, Result, Schema, Store, Table};
use serde::{Deserialize, Serialize};

#[derive(RowKey, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(#[rowkey(raw)] Vec<u8>);

/// The fields are in another order than their columns, and any may be missing.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Reading {
    note: Option<String>,
    #[serde(rename = "x:extra")]
    extra: Option<u32>,
    count: Option<u32>,
}

type Model = BTreeMap<Key, Reading>;

fn schema() -> Schema {
    Schema::of::<Key>()
        .family(Family::new("d"))
        .family(Family::new("x"))
        .numbers(Numbers::Text)
}

/// The keys have every length modulo four and any bytes, and the short ones repeat.
fn random_rows(seed: u64, count: u32) -> Vec<(Key, Reading)> {
    let mut rng = Rng::with_seed(seed);
    let row = |number| {
        let key = (0..rng.usize(1..=12)).map(|_| rng.u8(..)).collect();
        let note = rng.bool().then(|| "n".repeat(rng.usize(..200)));
        (
            Key(key),
            Reading {
                note,
                extra: rng.bool().then(|| rng.u32(..)),
                count: (number % 4 > 0).then_some(number),
            },
        )
    };
    (0..count).map(row).collect()
}

fn model(rows: &[(Key, Reading)]) -> Model {
    rows.iter().cloned().collect()
}

/// So little memory that the rows are sorted on disk in several passes.
fn options() -> Options {
    Options::default().memory(1 << 20).threads(2)
}

async fn load(
    store: &Store,
    name: &str,
    options: Options,
    rows: &[(Key, Reading)],
) -> Result<Report> {
    store
        .bulk_load::<Key, Reading>(name, &schema(), options, rows)
        .await
}

async fn open(store: &Store, name: &str) -> Table<Key, Reading> {
    store.open_table(name, &schema()).await.unwrap()
}

async fn assert_holds(store: &Store, name: &str, expected: &Model) {
    let mut scan = open(store, name).await.scan(&Key::scan());
    let mut expected = expected.clone().into_iter();
    while let Some(row) = scan.try_next().await.unwrap() {
        assert_eq!(Some(row), expected.next());
    }
    assert_eq!(expected.next(), None);
}

/// The cluster, without the table `name`.
async fn cluster_without(name: &str) -> Store {
    let store = Store::open(&common::cluster("url", &[])).await.unwrap();
    assert!(matches!(
        store.drop_table(name).await,
        Ok(()) | Err(Error::TableNotFound(_))
    ));
    store
}

fn ask_java(command: &str) -> Vec<String> {
    static ADMIN: LazyLock<Mutex<Java>> =
        LazyLock::new(|| Java::start("tests/java/Judge.java").into());
    static BULK: LazyLock<Mutex<Java>> =
        LazyLock::new(|| Java::start("tests/java/BulkJudge.java").into());
    let is_admin = command.starts_with("split") || command.starts_with("compact");
    if is_admin { &ADMIN } else { &BULK }
        .lock()
        .unwrap()
        .ask(command)
}

/// The note of a row that was put. Unlike a loaded one, it has cells for its `None`s.
const PUT: &str = "newer";

/// HBase's own client finds exactly these rows, by scan in both directions and by get.
fn assert_java_finds(name: &str, expected: &Model) {
    let found = ask_java(&format!("rows {name}"));
    for (found, (key, row)) in found.iter().zip(expected) {
        let cells = [
            ("d:count", row.count.map(|count| count.to_string())),
            ("d:note", row.note.clone()),
            ("x:extra", row.extra.map(|extra| extra.to_string())),
        ];
        let print = |(column, value)| match value {
            Some(value) => format!(" {column}={value}"),
            None if row.note.as_deref() == Some(PUT) => format!(" {column}= {column}\0="),
            None => String::new(),
        };
        let cells: String = cells.into_iter().map(print).collect();
        // The cell that stands for a row without values stays under a later put.
        let found = found.replace(" d:_rowkey=", "");
        assert_eq!(found, hex::encode(&key.0) + &cells);
    }
    assert_eq!(found.len(), expected.len());
}

fn names_in(folder: &std::path::Path) -> Vec<String> {
    let name = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.unwrap().file_name().into_string().unwrap()
    };
    let mut names: Vec<_> = folder.read_dir().unwrap().map(name).collect();
    names.sort();
    names
}

fn hdfs_folder(name: &str) -> String {
    format!(
        "{}/{name}",
        std::env::var("ROWKEY_HDFS_URL").expect("ROWKEY_HDFS_URL must name HDFS")
    )
}
