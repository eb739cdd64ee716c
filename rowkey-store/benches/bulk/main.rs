//! Ten million shuffled rows: a bulk load beside the Java client's puts. `scripts/bench-bulk` runs it.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use rowkey::{RowKey, Splits};
use rowkey_store::bulk::Options;
use rowkey_store::{Family, Numbers, Result, Schema, Store};
use serde::{Deserialize, Serialize};

const ROWS: u64 = 10_000_000;
const FIRST_PHONE: u64 = 13_800_000_000;

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct Sighting {
    #[rowkey(width = 11)]
    phone: u64,
    #[rowkey(width = 14)]
    time: u64,
}

#[derive(Serialize, Deserialize)]
struct Position {
    lg: u64,
    lt: u64,
}

/// The same rows as in `Puts.java`: about a million phones, in a scattered order.
fn rows(count: u64) -> impl Iterator<Item = (Sighting, Position)> {
    (0..count).map(|n| {
        let phone = FIRST_PHONE + (n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 44);
        let position = Position {
            lg: 116_000_000 + n % 1_000_000,
            lt: 39_000_000 + n % 999_983,
        };
        (
            Sighting {
                phone,
                time: 20_210_000_000_000 + n,
            },
            position,
        )
    })
}

fn schema() -> Schema {
    let points = (1..16).map(|region| (FIRST_PHONE + (region << 16)).to_string());
    let schema = Schema::of::<Sighting>()
        .family(Family::new("info"))
        .numbers(Numbers::Text);
    schema.splits(Splits::from_points(points).unwrap())
}

/// Seconds, for a table that exists and is empty.
async fn load(store: &Store, name: &str, count: u64) -> Result<f64> {
    let schema = schema();
    store.create_untyped(name, &schema).await?;
    let started = Instant::now();
    store
        .bulk_load::<Sighting, Position>(name, &schema, Options::default(), rows(count))
        .await?;
    Ok(started.elapsed().as_secs_f64())
}

async fn check_and_drop(store: &Store, name: &str, count: u64) -> Result<()> {
    let regions = store.count_rows(name).await?;
    assert_eq!(regions.iter().map(|(_, rows)| rows).sum::<u64>(), count);
    store.drop_table(name).await
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse()
            .ok()
    });
    kib.map_or("unknown".to_owned(), |kib: u64| {
        format!("{} MiB", kib >> 10)
    })
}

async fn on_hbase() -> Result<()> {
    let store = Store::open(&common::cluster("url", &[])).await?;
    let mut java = common::Java::start("benches/bulk/Puts.java");
    // The first size also warms up the server and the Java client.
    for count in [ROWS / 10, ROWS / 1000, ROWS] {
        let ours = load(&store, "loaded", count).await?;
        let memory = peak_memory();
        check_and_drop(&store, "loaded", count).await?;
        store.create_untyped("put", &schema()).await?;
        let theirs: f64 = java.ask(&format!("put {count}"))[0].parse().unwrap();
        check_and_drop(&store, "put", count).await?;
        let ratio = theirs / ours;
        println!(
            "HBase, {count:>8} rows: load {ours:.2} s within {memory}, Java's puts {theirs:.2} s: {ratio:.1} times as long"
        );
    }
    Ok(())
}

async fn on_redb() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&format!("redb:{}/db", folder.path().display())).await?;
    let count = ROWS / 10;
    let loaded = load(&store, "loaded", count).await?;
    check_and_drop(&store, "loaded", count).await?;
    let table = store
        .create_table::<Sighting, Position>("put", &schema())
        .await?;
    let started = Instant::now();
    table.put_all(rows(count)).await?;
    println!(
        "redb,  {count:>8} rows: load {loaded:.2} s, put_all {:.2} s",
        started.elapsed().as_secs_f64()
    );
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    match std::env::var_os("ROWKEY_HBASE_CLUSTER") {
        Some(_) => on_hbase().await?,
        None => println!("scripts/bench-bulk also times HBase"),
    }
    on_redb().await
}
