//! What the emulator does not enforce is tested against a mock. No test here reads a `bigtable://` URL to connect.

mod emulator;
mod mock;
mod rules;

use super::*;
use crate::raw::Want;

/// A store at a server on loopback.
async fn store_at(host: &str) -> BigtableStore {
    BigtableStore::new(
        Connection::to_emulator(host).await.unwrap(),
        "projects/p/instances/i",
    )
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
    let parse = |url| {
        parse_url(url)
            .map(|(instance, profile)| format!("{instance} {profile}"))
            .unwrap()
    };
    assert_eq!(
        parse("bigtable://example.com:shop/eu-1/"),
        "projects/example.com:shop/instances/eu-1 "
    );
    assert_eq!(
        parse("bigtable://p/i?app_profile=one-1"),
        "projects/p/instances/i one-1"
    );
    for rest in [
        "",
        "//",
        "//p",
        "//p/",
        "///i",
        "//p/i/table",
        "//p/i?x=1",
        "//p/i?app_profile=",
        "//p/i?app_profile=a&b",
        "p/i",
        "//p q/i",
    ] {
        assert_fails(
            parse_url(&format!("bigtable:{rest}")),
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
