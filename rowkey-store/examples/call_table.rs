//! Stores call records in a pre-split table, and pages through one caller's calls, newest first.
//!
//! The file has the columns caller, callee, time and duration.

use std::collections::HashMap;
use std::process::ExitCode;

use rowkey::RowKey;
use rowkey_store::{Schema, Store, Table};
use serde::{Deserialize, Serialize};

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(caller)))]
struct Call {
    caller: u64,
    #[rowkey(reverse_timestamp)]
    time: i64,
    callee: u64,
}

#[derive(Serialize, Deserialize)]
struct Details {
    duration: i32,
}

#[derive(Deserialize)]
struct Line {
    caller: u64,
    callee: u64,
    time: i64,
    duration: i32,
}

const PAGE_SIZE: usize = 20;

#[tokio::main]
async fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [url, file] = &arguments[..] else {
        eprintln!(
            "usage: call_table URL FILE.csv\nURL is redb:PATH, hbase://host:port or bigtable://project/instance"
        );
        return ExitCode::from(2);
    };
    match run(url, file).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("call_table: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(url: &str, file: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut lines = rowkey_input::Rows::<Line>::open(file)?;
    let store = Store::open(url).await?;
    let schema = Schema::of::<Call>().regions(16);
    let calls: Table<Call, Details> = store.open_or_create_table("calls", &schema).await?;

    let mut writer = calls.writer();
    let mut counts: HashMap<u64, u64> = HashMap::new();
    let written = async {
        while let Some(line) = lines.next() {
            let Line {
                caller,
                callee,
                time,
                duration,
            } = line?;
            let call = Call {
                caller,
                time,
                callee,
            };
            call.encode()
                .map_err(|e| lines.error_in(e.field(), e.cause()))?;
            writer.put(&call, &Details { duration }).await?;
            *counts.entry(caller).or_default() += 1;
        }
        Ok::<(), Box<dyn std::error::Error>>(())
    }
    .await;
    // Flushed first, so that the calls above a bad line are stored.
    writer.flush().await?;
    written?;

    let regions = store.count_rows("calls").await?;
    let (read, stored) = (
        counts.values().sum::<u64>(),
        regions.iter().map(|(_, rows)| rows).sum::<u64>(),
    );
    println!(
        "stored {read} calls; the table `calls` has {stored} rows in {} regions",
        regions.len()
    );

    let Some((caller, _)) = counts
        .into_iter()
        .max_by_key(|&(caller, count)| (count, caller))
    else {
        return Ok(());
    };
    let scan = Call::scan().caller(caller);
    let mut cursor = None;
    for number in 1.. {
        let page = calls.page(&scan, PAGE_SIZE, cursor.as_ref()).await?;
        println!("caller {caller}, page {number}");
        for (call, details) in page.rows {
            println!(
                "  at {:>8} to {:>4} for {:>5} s",
                call.time, call.callee, details.duration
            );
        }
        cursor = page.next;
        if cursor.is_none() {
            break;
        }
    }
    Ok(())
}
