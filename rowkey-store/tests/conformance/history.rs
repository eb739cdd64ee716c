//! Tasks in several processes work on a few keys through faults, and a checker must find every key's history
//! linearizable. `ROWKEY_HISTORY_SECONDS` lengthens each run, and `ROWKEY_SEED` varies it.

#![allow(dead_code, reason = "only some stores have other processes")]

mod checker;
pub mod worker;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use checker::{Operation, Record};
use rowkey::RowKey;
use rowkey_store::{Schema, Store, Table};
use serde::{Deserialize, Serialize};
use worker::{Job, Process, Work, now};

use crate::fresh;

#[derive(RowKey, Clone, Copy, Debug, PartialEq)]
#[rowkey(salt(buckets = 4))]
pub struct Slot(pub u32);

/// Each write's number is in some of the fields, so a mix of two writes is a value that none wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub a: Option<String>,
    pub b: Option<i64>,
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|text| text.parse().expect(name))
}

pub struct Run {
    pub table: Table<Slot, Pair>,
    pub seed: u64,
    log: tempfile::NamedTempFile,
}

impl Run {
    pub async fn new(store: &Store, name: &str, schema: &Schema) -> Self {
        Self {
            table: fresh(store, name, schema).await,
            seed: setting("ROWKEY_SEED").unwrap_or(1),
            log: tempfile::NamedTempFile::new().unwrap(),
        }
    }

    pub fn length(seconds: u64) -> Duration {
        Duration::from_secs(setting("ROWKEY_HISTORY_SECONDS").unwrap_or(seconds))
    }

    /// Starts three processes, whose clocks are right, an hour slow and an hour fast.
    pub fn start(&self, url: &str) -> Vec<Process> {
        self.start_with(url, &[])
    }

    pub fn start_with(&self, url: &str, environment: &[(&str, &str)]) -> Vec<Process> {
        let job = |process| Job {
            url: url.to_owned(),
            table: self.table.name().to_owned(),
            work: Work::History {
                log: self.log_path(),
                process,
                seed: self.seed,
            },
        };
        [0, -1, 1]
            .into_iter()
            .zip(0..)
            .map(|(hours, process)| Process::start(&job(process), hours, environment))
            .collect()
    }

    /// Waits for that long, and on a slow machine until there is a history worth checking.
    pub async fn go_on(&self, seconds: u64) {
        tokio::time::sleep(Self::length(seconds)).await;
        for _ in 0..600 {
            if self.log.path().metadata().unwrap().len() > 200_000 {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    fn log_path(&self) -> PathBuf {
        self.log.path().to_owned()
    }

    /// Ends the processes, reads each key once more, and checks the whole.
    pub async fn check(self, processes: Vec<Process>) {
        Process::stop(processes);
        let mut keys: BTreeMap<u32, Vec<Record>> = BTreeMap::new();
        for line in std::fs::read_to_string(&self.log).unwrap().lines() {
            let record: Record = serde_json::from_str(line).unwrap();
            keys.entry(record.key).or_default().push(record);
        }
        let records = || keys.values().flatten();
        let (all, unsure) = (
            records().count(),
            records().filter(|record| !record.acknowledged).count(),
        );
        let failed = records().filter(|record| record.error.is_some()).count();
        println!(
            "{all} operations on {} keys; {failed} failed and {} were cancelled",
            keys.len(),
            unsure - failed
        );
        assert!(
            all - unsure > 200.max(unsure),
            "too few operations succeeded to prove anything"
        );

        for (key, mut records) in keys {
            let (called, last) = (now(), self.table.get(&Slot(key)).await.unwrap());
            records.push(Record {
                key,
                operation: Operation::Get(last),
                called,
                returned: now(),
                acknowledged: true,
                ..Record::default()
            });
            if !checker::is_linearizable(&records) {
                records.sort_by_key(|record| record.called);
                records.iter().for_each(|record| eprintln!("{record:?}"));
                panic!("the history of key {key} is not linearizable");
            }
        }
    }
}

pub async fn the_tasks_of_one_process_are_linearizable(store: Store) {
    let run = Run::new(&store, "history_of_tasks", &Schema::of::<Slot>()).await;
    let stop = run.go_on(1);
    worker::make_history(&run.table, &run.log_path(), 0, run.seed, stop).await;
    run.check(Vec::new()).await;
}
