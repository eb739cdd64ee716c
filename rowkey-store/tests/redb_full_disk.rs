//! A limit on the size of files stands for a full disk. It holds for the whole process, so this is its only test.

#![cfg(all(feature = "redb", unix))]

use rowkey::RowKey;
use rowkey_store::{Schema, Store, Table};
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

#[derive(RowKey)]
struct Id(u32);

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Note {
    text: String,
}

#[tokio::test]
async fn a_writer_stores_its_rows_once_there_is_space_again() {
    // The signal would otherwise end the process before the write could fail.
    let _caught = signal(SignalKind::from_raw(Signal::XFSZ.as_raw())).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let store = Store::open(&format!("redb:{}", file.path().display()))
        .await
        .unwrap();
    let table: Table<Id, Note> = store
        .create_table("notes", &Schema::of::<Id>())
        .await
        .unwrap();
    let note = Note {
        text: "x".repeat(10_000),
    };
    table.put(&Id(0), &note).await.unwrap();

    let (unlimited, current) = (
        getrlimit(Resource::Fsize),
        Some(file.path().metadata().unwrap().len()),
    );
    setrlimit(
        Resource::Fsize,
        Rlimit {
            current,
            ..unlimited
        },
    )
    .unwrap();
    let mut writer = table.writer();
    for id in 1..1000 {
        writer.put(&Id(id), &note).await.unwrap();
    }
    let (first, second) = (writer.flush().await, writer.flush().await);
    let meanwhile = table.get(&Id(0)).await;
    setrlimit(Resource::Fsize, unlimited).unwrap();

    assert!(first.is_err() && second.is_err());
    assert_eq!(meanwhile.unwrap(), Some(note));
    writer.flush().await.unwrap();
    assert_eq!(table.scan(&Id::scan()).to_vec().await.unwrap().len(), 1000);
}
