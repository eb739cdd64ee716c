//! A call log in redb: where each key sends its writes, and the scans that each can answer.
//!
//! ```text
//! cargo run --release --example call_log
//! cargo run --release --example call_log -- calls.csv --caller 212
//! ```
//!
//! The CSV has the columns `caller`, `callee`, `time` and `duration`. Without one, the calls are made up.

use std::path::Path;
use std::process::ExitCode;

use redb::{Database, ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition};
use rowkey::{KeyBuf, RowKey, Scan, Splits};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: call_log [CALLS.csv] [--caller ID]";
const REGIONS: usize = 8;
const PAGE: usize = 5;

/// The obvious key. Each new call sorts last, so one region takes every write.
#[derive(RowKey)]
struct TimeFirst {
    time: i64,
    /// The call's place in the log. Two calls can agree in all else, and must not share a key.
    serial: u64,
}

/// The same key behind a salt. Writes spread, and a scan merges the buckets back into time order.
#[derive(RowKey)]
#[rowkey(salt(buckets = 8))]
struct ByTime {
    time: i64,
    serial: u64,
}

/// The salt depends on the caller alone, so one caller's calls are one range, newest first.
#[derive(RowKey)]
#[rowkey(salt(buckets = 8, by(caller)))]
struct ByCaller {
    caller: u64,
    #[rowkey(reverse_timestamp)]
    time: i64,
    serial: u64,
}

#[derive(serde::Deserialize)]
struct Call {
    caller: u64,
    callee: u64,
    time: i64,
    duration: i64,
}

/// Each key type has a table of its own, from the key's bytes to the call.
fn table<K: RowKey>() -> TableDefinition<'static, &'static [u8], (u64, u64, i64, i64)> {
    TableDefinition::new(K::LAYOUT.name())
}

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let mut args = pico_args::Arguments::from_env();
    let caller = args
        .opt_value_from_str("--caller")
        .map_err(|error| format!("{error}\n{USAGE}"))?;
    let mut calls = match &args.finish()[..] {
        [] => made_up_calls(),
        [path] if !path.to_string_lossy().starts_with('-') => read_calls(Path::new(path))?,
        _ => return Err(USAGE.into()),
    };
    calls.sort_by_key(|call| call.time);
    let last = calls.last().ok_or("the file has a header but no calls")?;
    let caller = caller.unwrap_or(last.caller);
    let recent = calls.len() - calls.len().div_ceil(10);
    let window = calls[recent].time..=last.time;

    let folder = tempfile::tempdir()?;
    let db = Database::create(folder.path().join("calls.redb"))?;
    println!(
        "Where the last {} writes went, by region",
        calls.len() - recent
    );

    // With no salt, only the data can say where to split, and new rows still go past the last point.
    let keys = store(&db, &calls, |&Call { time, .. }, serial| TimeFirst {
        time,
        serial,
    })?;
    draw(
        &Splits::from_sample(&keys, REGIONS.min(keys.len()))?,
        &keys[recent..],
    );
    let keys = store(&db, &calls, |&Call { time, .. }, serial| ByTime {
        time,
        serial,
    })?;
    draw(&ByTime::splits(REGIONS)?, &keys[recent..]);
    let keys = store(&db, &calls, |&Call { caller, time, .. }, serial| ByCaller {
        caller,
        time,
        serial,
    })?;
    draw(&ByCaller::splits(REGIONS)?, &keys[recent..]);

    show(
        &db,
        &format!("Caller {caller}, newest first"),
        ByCaller::scan().caller(caller).into(),
    )?;
    show(
        &db,
        &format!("Caller {caller} in {window:?}"),
        ByCaller::scan().caller(caller).time_in(window.clone()),
    )?;

    // The last key of a page is all that the next page needs.
    let everyone = ByTime::scan().time_in(window.clone());
    if let Some(cursor) = show(
        &db,
        &format!("Everyone in {window:?}, oldest first"),
        everyone.clone(),
    )? {
        show(
            &db,
            &format!("The rest, after {}", ByTime::explain(&cursor)),
            everyone.resume_after(&cursor),
        )?;
    }

    println!("\nTo create either salted table in HBase's shell:");
    println!(
        "  create 'calls', 'd', {}",
        ByCaller::splits(REGIONS)?.to_shell()
    );
    Ok(())
}

/// Writes each call under the key that `key_of` gives it, and returns the keys in the order written.
fn store<K: RowKey>(
    db: &Database,
    calls: &[Call],
    key_of: impl Fn(&Call, u64) -> K,
) -> Result<Vec<KeyBuf<K::Storage>>> {
    let transaction = db.begin_write()?;
    let mut rows = transaction.open_table(table::<K>())?;
    let mut keys = Vec::new();
    for (call, serial) in calls.iter().zip(0..) {
        let key = key_of(call, serial).encode()?;
        rows.insert(
            key.as_bytes(),
            (call.caller, call.callee, call.time, call.duration),
        )?;
        keys.push(key);
    }
    println!("\n{}: {} rows stored", K::LAYOUT.name(), rows.len()?);
    drop(rows);
    transaction.commit()?;
    Ok(keys)
}

/// Prints the first page of a scan. If more rows follow, it returns the page's last key.
fn show<K: RowKey>(db: &Database, title: &str, scan: Scan<K>) -> Result<Option<KeyBuf>> {
    let stored = db.begin_read()?.open_table(table::<K>())?;
    let rows = || scan.try_merge(|range| stored.range(range.bounds()), |(key, _)| key.value());

    let count = rows().try_fold(0, |count, row| row.map(|_| count + 1))?;
    println!(
        "\n{title}: {count} call(s) in {} range(s)",
        scan.ranges().count()
    );
    let mut cursor = None;
    for row in rows().take(PAGE) {
        let (key, call) = row?;
        let (caller, callee, time, duration) = call.value();
        println!("  at {time}: {caller} to {callee}, duration {duration}");
        cursor = Some(key.value().into());
    }
    Ok(cursor.filter(|_| count > PAGE))
}

fn draw(splits: &Splits, keys: &[impl AsRef<[u8]>]) {
    let mut writes = vec![0_usize; splits.regions()];
    for key in keys {
        writes[splits.region_of(key.as_ref())] += 1;
    }
    for (region, count) in writes.iter().enumerate() {
        println!(
            "  {region} {:<48} {count}",
            "#".repeat((48 * count).div_ceil(keys.len()))
        );
    }
}

fn read_calls(path: &Path) -> Result<Vec<Call>> {
    let mut rows = rowkey_input::Rows::<Call>::open(path)?;
    let mut calls = Vec::new();
    while let Some(call) = rows.next().transpose()? {
        if call.time < 0 {
            return Err(rows.error_in("time", "a time cannot be negative").into());
        }
        calls.push(call);
    }
    Ok(calls)
}

fn made_up_calls() -> Vec<Call> {
    let mut random = fastrand::Rng::with_seed(1);
    let call = |_| Call {
        caller: random.u64(100..300),
        callee: random.u64(100..300),
        time: 1_700_000_000 + random.i64(0..30 * 86_400),
        duration: random.i64(1..900),
    };
    (0..10_000).map(call).collect()
}
