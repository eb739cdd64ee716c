use rowkey_store::Store;

use crate::common::{Java, cluster};
use crate::{PAGES, ROWS, Timing, create, pages, report, scan, time, write};

/// The first rounds warm up both JVMs, and only the best one counts.
const ROUNDS: usize = 5;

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

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        create(&store, "bench").await;
        let peer = java("write", ROWS);
        let table = create(&store, "bench").await;
        rounds.push((time(write(&table)).await, peer));
    }
    report("write all rows", 1, &rounds);

    let table = store
        .open_table("bench", &rowkey_store::Schema::of::<crate::Call>())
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
