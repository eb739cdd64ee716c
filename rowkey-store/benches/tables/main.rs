//! Typed tables beside redb used by hand (`-- redb`) and beside HBase's Java client (`scripts/bench-hbase`).

#[path = "../../tests/common/mod.rs"]
mod common;
mod on_hbase;
mod on_redb;

use std::time::Instant;

use cpu_time::ProcessTime;
use rowkey::RowKey;
use rowkey_store::{Schema, Store, Table};
use serde::{Deserialize, Serialize};

const ROWS: u64 = 1_000_000;
const PAGES: u64 = 2_000;
const PAGE_SIZE: usize = 20;

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(caller)))]
struct Call {
    caller: u64,
    #[rowkey(reverse_timestamp)]
    at: i64,
    callee: u64,
}

#[derive(Serialize, Deserialize)]
struct Details {
    duration: i32,
}

type Calls = Table<Call, Details>;

fn call(n: u64) -> (Call, Details) {
    let caller = n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 30;
    (
        Call {
            caller,
            at: n as i64,
            callee: n % 1000,
        },
        Details {
            duration: (n % 3600) as i32,
        },
    )
}

/// A checksum that depends on the order of the rows.
fn add(sum: u64, call: &Call, duration: i32) -> u64 {
    sum.wrapping_mul(31)
        .wrapping_add(call.caller + call.at as u64 + call.callee + duration as u64)
}

async fn create(store: &Store, name: &str) -> Calls {
    let _ = store.drop_table(name).await;
    store
        .create_table(name, &Schema::of::<Call>().regions(16))
        .await
        .unwrap()
}

async fn write(table: &Calls) -> u64 {
    let mut writer = table.writer();
    for (call, details) in (0..ROWS).map(call) {
        writer.put(&call, &details).await.unwrap();
    }
    writer.flush().await.unwrap();
    0
}

async fn scan(table: &Calls) -> u64 {
    let (mut rows, mut sum) = (table.scan(&Call::scan()), 0);
    while let Some((call, details)) = rows.try_next().await.unwrap() {
        sum = add(sum, &call, details.duration);
    }
    sum
}

async fn pages(table: &Calls) -> u64 {
    let mut sum = 0u64;
    for (from, _) in (0..PAGES).map(call) {
        let page = table
            .page(&Call::scan().caller_in(from.caller..), PAGE_SIZE, None)
            .await
            .unwrap();
        sum = sum.wrapping_add(
            page.rows
                .iter()
                .fold(0, |sum, (call, details)| add(sum, call, details.duration)),
        );
    }
    sum
}

#[derive(Clone, Copy)]
struct Timing {
    seconds: f64,
    cpu: f64,
    checksum: u64,
}

async fn time(work: impl Future<Output = u64>) -> Timing {
    let (started, cpu) = (Instant::now(), ProcessTime::now());
    let checksum = work.await;
    Timing {
        seconds: started.elapsed().as_secs_f64(),
        cpu: cpu.elapsed().as_secs_f64(),
        checksum,
    }
}

/// Prints the best of each side's rounds, in milliseconds for each of `count` operations.
fn report(what: &str, count: u64, rounds: &[(Timing, Timing)]) {
    assert!(
        rounds
            .iter()
            .all(|(ours, peer)| ours.checksum == peer.checksum),
        "{what}: the two read different rows"
    );
    let best = |of: fn(&(Timing, Timing)) -> f64| {
        rounds.iter().map(of).fold(f64::MAX, f64::min) * 1e3 / count as f64
    };
    let (ours, peer, our_cpu, peer_cpu) = (
        best(|r| r.0.seconds),
        best(|r| r.1.seconds),
        best(|r| r.0.cpu),
        best(|r| r.1.cpu),
    );
    println!(
        "{what:<24} time {ours:>9.3} / {peer:>9.3} = {:.2}   cpu {our_cpu:>9.3} / {peer_cpu:>9.3} = {:.2}",
        ours / peer,
        our_cpu / peer_cpu
    );
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    if std::env::args().any(|argument| argument == "hbase") {
        on_hbase::run().await
    } else {
        on_redb::run().await
    }
}
