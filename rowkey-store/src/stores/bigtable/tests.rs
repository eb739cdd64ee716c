//! What the emulator does not enforce is tested against a mock. No test here reads a `bigtable://` URL to connect.

mod emulator;
mod mock;
mod rules;

use super::*;
use crate::raw::Want;

/// A store at a server on loopback.
async fn store_at(host: &str) -> BigtableStore {
    BigtableStore {
        connection: Arc::new(Connection::to_emulator(host).await.unwrap()),
        instance: "projects/p/instances/i".to_owned(),
    }
}

fn puts(keys: impl IntoIterator<Item: AsRef<[u8]>>) -> Rows {
    let mut rows = Rows::default();
    for key in keys {
        rows.push_key(key.as_ref());
        rows.push_column(b"d", b"q", Some(b"v"));
    }
    rows
}

async fn scan_all(table: &dyn RawTable, range: RangeScan, rows: usize) -> Result<Rows> {
    let (mut reader, mut all) = (table.scan(range), Rows::default());
    while !reader.is_done() {
        let want = Want {
            rows,
            bytes: 1 << 20,
            last: false,
        };
        reader
            .read(want)
            .await?
            .iter()
            .for_each(|row| all.push(row));
    }
    Ok(all)
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T>, cause: &str) {
    let message = outcome.map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn urls() {
    assert_eq!(
        instance_path("bigtable://example.com:shop/eu-1/").unwrap(),
        "projects/example.com:shop/instances/eu-1"
    );
    for rest in [
        "",
        "//",
        "//p",
        "//p/",
        "///i",
        "//p/i/table",
        "//p/i?x=1",
        "p/i",
        "//p q/i",
    ] {
        assert_fails(
            instance_path(&format!("bigtable:{rest}")),
            "bigtable://project/instance",
        );
    }
}

#[tokio::test]
async fn a_malformed_emulator_host_is_refused() {
    for host in ["", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:1 "] {
        assert_fails(Connection::to_emulator(host).await, "must be host:port");
    }
}
