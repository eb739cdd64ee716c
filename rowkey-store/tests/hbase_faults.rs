//! Writers and scans that run through a cluster's faults. `scripts/test-hbase` starts the two servers that they need.

#![cfg(feature = "hbase")]

mod common;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{scope, sleep};
use std::time::Duration;

use common::{Java, cluster};
use rowkey::RowKey;
use rowkey_store::blocking::{Store, Table};
use rowkey_store::{Error, Family, Schema};
use serde::{Deserialize, Serialize};

#[derive(RowKey, Debug, PartialEq)]
#[rowkey(salt(buckets = 4))]
struct Sequence {
    n: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Payload {
    twice: u64,
    odd: Option<bool>,
}

fn row(n: u32) -> (Sequence, Payload) {
    (
        Sequence { n },
        Payload {
            twice: u64::from(n) * 2,
            odd: (n % 2 == 1).then_some(true),
        },
    )
}

const STORED_FIRST: u32 = 300_000;
/// More than a scan holds and has asked for, so that each fault meets open scanners.
const READ_PER_FAULT: usize = 50_000;
/// The script lets scanners expire after 3 seconds, and the server looks every second.
const SCANNER_EXPIRY: Duration = Duration::from_secs(5);

struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

#[test]
#[ignore = "needs HBase with two region servers: run scripts/test-hbase"]
fn no_acknowledged_row_is_lost_or_repeated() {
    let mut java = Java::start("tests/java/Judge.java");
    assert_eq!(java.ask("servers faults"), ["2"]);
    let store = Store::open(&cluster("url", &[])).unwrap();
    assert!(matches!(
        store.drop_table("faults"),
        Ok(()) | Err(Error::TableNotFound(_))
    ));
    // With room for versions, a put that was applied twice would show.
    let schema = Schema::of::<Sequence>()
        .regions(4)
        .family(Family::new("d").versions(3));
    let table: Table<Sequence, Payload> = store.create_table("faults", &schema).unwrap();
    table.put_all((0..STORED_FIRST).map(row)).unwrap();

    let (acknowledged, stop) = (AtomicU32::new(STORED_FIRST), AtomicBool::new(false));
    let slow_batches = Mutex::new(Vec::new());
    scope(|threads| {
        let _stop = StopOnDrop(&stop);
        let writer = threads.spawn(|| {
            while !stop.load(Ordering::SeqCst) {
                let (next, started) = (
                    acknowledged.load(Ordering::SeqCst),
                    std::time::Instant::now(),
                );
                table.put_all((next..next + 100).map(row)).unwrap();
                acknowledged.store(next + 100, Ordering::SeqCst);
                if started.elapsed() > Duration::from_millis(300) {
                    slow_batches.lock().unwrap().push(next..next + 100);
                }
                sleep(Duration::from_millis(10));
            }
        });

        let scan = Sequence::scan().n_in(..STORED_FIRST);
        let (mut up, mut down) = (table.scan(&scan), table.scan(&scan.backwards()));
        let (mut expected_up, mut expected_down) =
            ((0..STORED_FIRST).map(row), (0..STORED_FIRST).rev().map(row));
        let mut read_on = |after: &str| {
            for _ in 0..READ_PER_FAULT {
                assert_eq!(
                    up.next().map(Result::unwrap),
                    expected_up.next(),
                    "after {after}"
                );
                assert_eq!(
                    down.next().map(Result::unwrap),
                    expected_down.next(),
                    "after {after}"
                );
            }
            let before = acknowledged.load(Ordering::SeqCst);
            while acknowledged.load(Ordering::SeqCst) == before {
                assert!(!writer.is_finished(), "the writer failed after {after}");
                sleep(Duration::from_millis(10));
            }
        };

        read_on("the start");
        java.ask(&format!("split faults 01{:08x}", STORED_FIRST / 2));
        read_on("a split");
        java.ask("move faults");
        read_on("a move");
        java.ask("compact faults");
        read_on("a major compaction");
        sleep(SCANNER_EXPIRY);
        read_on("the scanners expired");
        let servers: Vec<_> = table
            .regions()
            .unwrap()
            .into_iter()
            .map(|region| region.server)
            .collect();
        assert!(
            servers.len() == 5 && servers.iter().any(|server| *server != servers[0]),
            "{servers:?}"
        );
        cluster("kill-server", &["1"]);
        read_on("a server was killed");
        assert!(up.next().is_none() && down.next().is_none());
    });

    let found: Vec<_> = table.scan(&Sequence::scan()).map(Result::unwrap).collect();
    assert!(
        found
            .into_iter()
            .eq((0..acknowledged.into_inner()).map(row))
    );
    let retried = slow_batches.lock().unwrap().clone();
    assert!(!retried.is_empty(), "the kill must have held up a batch");
    for (key, value) in retried.into_iter().flatten().map(row) {
        assert_eq!(table.versions(&key, 3).unwrap(), [value]);
    }
}
