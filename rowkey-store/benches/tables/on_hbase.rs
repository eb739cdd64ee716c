use rowkey_store::{Schema, Store, Table};

use crate::common::{Java, cluster};
use crate::{Call, Calls, PAGES, ROWS, Timing, call, create, pages, report, scan, time, write};

/// The first rounds warm up both JVMs, and only the best one counts.
const ROUNDS: usize = 5;

const CALLS: u64 = 10_000;
const SINGLE_CALLS: [(&str, &str); 4] = [
    ("put", "one put"),
    ("insert", "one insert"),
    ("increment", "one increment"),
    ("count", "the same, on one counter"),
];

#[derive(serde::Serialize, serde::Deserialize)]
struct Counter {
    hits: i64,
}

async fn one_by_one(command: &str, calls: &Calls, counters: &Table<Call, Counter>) -> u64 {
    let mut sum = 0;
    for (key, details) in (0..CALLS).map(call) {
        sum += match command {
            "put" => calls.put(&key, &details).await.map(|()| 0),
            "insert" => calls.insert(&key, &details).await.map(i64::from),
            "increment" => counters.increment(&key, "hits", 2).await,
            _ => counters.increment(&call(0).0, "hits", 2).await,
        }
        .unwrap();
    }
    sum as u64
}

pub async fn run() {
    let store = Store::open(&cluster("url", &[])).await.unwrap();
    let mut baseline = Java::start("benches/tables/Baseline.java");
    let mut java = |command: &str, count: u64| {
        let answer = baseline.ask(&format!("{command} bench {count}")).remove(0);
        let [seconds, cpu, checksum] = answer.split(' ').collect::<Vec<_>>()[..] else {
            panic!("Java said {answer}")
        };
        Timing {
            seconds: seconds.parse().unwrap(),
            cpu: cpu.parse().unwrap(),
            checksum: checksum.parse::<i64>().unwrap() as u64,
        }
    };
    println!("milliseconds, rowkey-store / Java client");

    for (command, what) in SINGLE_CALLS {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            create(&store, "bench").await;
            let peer = java(command, CALLS);
            let calls = create(&store, "bench").await;
            let counters = store
                .open_table("bench", &Schema::of::<Call>())
                .await
                .unwrap();
            rounds.push((time(one_by_one(command, &calls, &counters)).await, peer));
        }
        report(what, CALLS, &rounds);
    }

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        create(&store, "bench").await;
        let peer = java("write", ROWS);
        let table = create(&store, "bench").await;
        rounds.push((time(write(&table)).await, peer));
    }
    report("write all rows", 1, &rounds);

    let table = store
        .open_table("bench", &Schema::of::<Call>())
        .await
        .unwrap();
    rounds.clear();
    for _ in 0..2 * ROUNDS {
        rounds.push((time(scan(&table)).await, java("scan", ROWS)));
    }
    report("merged scan of all rows", 1, &rounds);

    rounds.clear();
    let mut async_rounds = Vec::new();
    for _ in 0..ROUNDS {
        let ours = time(pages(&table)).await;
        rounds.push((ours, java("pages", PAGES)));
        async_rounds.push((ours, java("async-pages", PAGES)));
    }
    report("page, Table", PAGES, &rounds);
    report("page, AsyncTable", PAGES, &async_rounds);
    store.drop_table("bench").await.unwrap();
}
