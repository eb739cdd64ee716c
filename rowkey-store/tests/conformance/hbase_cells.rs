//! Writes among the cells and markers that other clients leave on HBase.

use std::time::SystemTime;

use rowkey::RowKey;
use rowkey_hbase::{Change, Client, Mutations, Read, SERVER_TIME};
use rowkey_store::bulk::Options;
use rowkey_store::{Family, Schema, Store, Table};

use crate::common::Java;
use crate::history::worker::{Process, Work};
use crate::history::{Pair, Run, Slot};
use crate::processes::{pair, pairs, start};
use crate::{assert_fails, fresh};

async fn raw(url: &str, table: &Table<Slot, Pair>) -> rowkey_hbase::Table {
    Client::connect(url)
        .await
        .unwrap()
        .table(table.name())
        .unwrap()
}

/// Each way to store `b` at the first key. The largest batch asks about its region instead of its rows.
async fn write(table: &Table<Slot, Pair>, way: usize, b: i64) {
    let (key, value) = (Slot(0), pair(None, Some(b)));
    match way % 5 {
        0 => table.put(&key, &value).await.unwrap(),
        1 => table
            .put_all((0..3).map(|key| (Slot(key), value.clone())))
            .await
            .unwrap(),
        2 => table
            .put_all((0..300).map(|key| (Slot(key), value.clone())))
            .await
            .unwrap(),
        3 => drop(table.update(&key, |_| Some(value.clone())).await.unwrap()),
        _ => {
            table.delete(&key).await.unwrap();
            assert_eq!(table.get(&key).await.unwrap(), None);
            match b % 2 {
                0 => assert!(table.insert(&key, &value).await.unwrap()),
                _ => assert_eq!(table.increment(&key, "b", b).await.unwrap(), b),
            }
        }
    }
    assert_eq!(
        table.get(&key).await.unwrap(),
        Some(value),
        "way {}",
        way % 5
    );
}

pub async fn writes_win_over_cells_from_the_future(url: String) {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    // A little ahead, as a busy counter is; a client's clock that is an hour fast; and microseconds.
    for timestamp in [|now| now + 30, |now| now + 3_600_000, |now| now * 1000] {
        let table = pairs(&url, "future").await;
        let (raw, key) = (raw(&url, &table).await, Slot(0).encode().unwrap());
        let mut last = 0;
        for way in 0..15 {
            let mut put = Mutations::default();
            last = (last + 10).max(timestamp(now()));
            put.put(
                &key,
                last,
                [Change {
                    family: b"d",
                    qualifier: b"a",
                    value: Some(b"foreign"),
                }],
            )
            .unwrap();
            raw.write(&put).await.unwrap();
            write(&table, way, way as i64).await;
            write(&table, way + way / 5, -1 - way as i64).await;
        }
    }
}

pub async fn writes_win_over_another_clients_delete_in_their_millisecond(url: String) {
    let table = pairs(&url, "foreign_deletes").await;
    let (raw, key) = (raw(&url, &table).await, Slot(0));
    let mut delete = Mutations::default();
    delete.delete(&key.encode().unwrap(), SERVER_TIME).unwrap();
    for round in 0..300 {
        raw.write_once(&delete).await.1.unwrap();
        match round % 6 {
            4 => assert!(table.insert(&key, &pair(None, Some(round))).await.unwrap()),
            5 => assert_eq!(table.increment(&key, "b", round).await.unwrap(), round),
            way => write(&table, way as usize, round).await,
        }
        assert_eq!(
            table.get(&key).await.unwrap(),
            Some(pair(None, Some(round)))
        );
    }
}

pub async fn writes_win_over_another_clients_marker_on_one_column(url: String) {
    let table = pairs(&url, "foreign_markers").await;
    let (raw, value) = (raw(&url, &table).await, pair(Some("a"), Some(1)));
    for (key, lead) in (0..).step_by(2).zip([0, 300, 60_000]) {
        let (absent, present) = (Slot(key), Slot(key + 1));
        table.put(&present, &Pair::default()).await.unwrap();
        for key in [absent, present] {
            let (now, mut clear) = (
                SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64,
                Mutations::default(),
            );
            let marker = Change {
                family: b"d",
                qualifier: b"b",
                value: None,
            };
            clear
                .put(&key.encode().unwrap(), now + lead, [marker])
                .unwrap();
            raw.write(&clear).await.unwrap();
            if !table.insert(&key, &value).await.unwrap() {
                table.update(&key, |_| Some(value.clone())).await.unwrap();
            }
            assert_eq!(table.get(&key).await.unwrap().as_ref(), Some(&value));
        }
    }

    let mut last = Mutations::default();
    last.delete(&Slot(0).encode().unwrap(), SERVER_TIME - 1)
        .unwrap();
    raw.write(&last).await.unwrap();
    assert_fails(table.put(&Slot(0), &value).await, &["last timestamp"]);
}

/// Release 0.1 stamped by its own clock, and cleared a column unless its family kept versions.
pub async fn rows_of_the_first_release_keep_their_versions_under_new_ones(url: String) {
    let store = Store::open(&url).await.unwrap();
    let cell = |qualifier: &'static [u8], value: Option<&'static [u8]>| Change {
        family: b"d",
        qualifier,
        value,
    };
    let (empty, one) = (Some(&b""[..]), Some(&b"\0\0\0\0\0\0\0\x01"[..]));
    for (versions, none) in [
        (1, vec![cell(b"a", None)]),
        (4, vec![cell(b"a", empty), cell(b"a\0", empty)]),
    ] {
        let schema = Schema::of::<Slot>().family(Family::new("d").versions(versions));
        let table: Table<Slot, Pair> = fresh(&store, "first_release", &schema).await;
        let (raw, key) = (raw(&url, &table).await, Slot(0).encode().unwrap());
        let (some, mut history) = (vec![cell(b"a", empty)], Vec::new());
        for (timestamp, a, read) in [(1, &some, Some("")), (2, &none, None), (3, &some, Some(""))] {
            let mut put = Mutations::default();
            put.put(&key, timestamp, a.iter().copied().chain([cell(b"b", one)]))
                .unwrap();
            raw.write(&put).await.unwrap();
            history.insert(0, pair(read, Some(1)));
            assert_eq!(table.get(&Slot(0)).await.unwrap().as_ref(), history.first());
        }
        history.insert(0, pair(None, None));
        table.put(&Slot(0), &history[0]).await.unwrap();
        assert_eq!(
            table.versions(&Slot(0), 9).await.unwrap(),
            history[..versions as usize]
        );
    }
}

pub async fn java_shares_rows_and_counters(url: String) {
    let table = pairs(&url, "with_java").await;
    let (mut java, key) = (Java::start("tests/java/Judge.java"), Slot(0));
    let row = hex::encode(key.encode().unwrap());
    for round in 0..20 {
        java.ask(&format!("put with_java {row} a java"));
        assert_eq!(
            table.get(&key).await.unwrap().unwrap().a.as_deref(),
            Some("java")
        );
        // Java's increments take the counter ahead of the clock.
        java.ask(&format!("incr with_java {row} b 50"));
        write(&table, round, round as i64).await;
        assert_eq!(
            table.increment(&key, "b", 5).await.unwrap(),
            round as i64 + 5
        );
        assert_eq!(
            java.ask(&format!("incr with_java {row} b 1")),
            [(round + 6).to_string()]
        );
    }
}

pub async fn rows_that_are_written_once_store_no_nones(url: String) {
    let store = Store::open(&url).await.unwrap();
    let once: Table<Slot, Pair> = fresh(&store, "once", &Schema::of::<Slot>().write_once()).await;
    let raw = raw(&url, &once).await;
    once.put_all((2..500).map(|key| (Slot(key), pair(None, Some(1)))))
        .await
        .unwrap();
    once.put(&Slot(1), &pair(None, Some(1))).await.unwrap();
    let plain: Table<Slot, Pair> = store
        .open_table("once", &Schema::of::<Slot>())
        .await
        .unwrap();
    assert!(plain.insert(&Slot(0), &pair(None, Some(1))).await.unwrap());
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    let keys: Vec<_> = (0..500).map(|key| Slot(key).encode().unwrap()).collect();
    let keys: Vec<&[u8]> = keys.iter().map(|key| &key[..]).collect();
    let rows = raw.get_with(&keys, Read::traces_since(0)).await.unwrap();
    for (key, row) in rows.into_iter().enumerate() {
        let row = row.unwrap();
        assert_eq!(
            (row.cells().count(), row.markers().count()),
            (1, usize::from(key == 0))
        );
    }

    // A row that is written again all the same is still right.
    once.put(&Slot(1), &pair(Some("a"), None)).await.unwrap();
    assert_eq!(
        once.get(&Slot(1)).await.unwrap(),
        Some(pair(Some("a"), None))
    );
}

pub async fn a_load_is_dated_by_the_servers_clock(url: String) {
    let table = pairs(&url, "loaded").await;
    for hours in [-1, 1] {
        write(&table, 0, 0).await;
        Process::stop([start(
            &url,
            &table,
            Work::Load(pair(Some("loaded"), None)),
            hours,
        )]);
        let (value, time) = table.get_stamped(&Slot(0)).await.unwrap().unwrap();
        assert!(value == pair(Some("loaded"), None) && time.elapsed().unwrap().as_secs() < 60);
    }
}

pub async fn writes_during_a_load_win_over_it_whole(url: String) {
    let (table, loaded) = (
        pairs(&url, "during_a_load").await,
        pair(Some("loaded"), Some(0)),
    );
    table.put(&Slot(0), &loaded).await.unwrap();
    let mut loader = table
        .loader(Options::default().overwrite(true))
        .await
        .unwrap();
    let new = pair(None, Some(1));
    table.delete(&Slot(0)).await.unwrap();
    table.delete(&Slot(1)).await.unwrap();
    table.put(&Slot(2), &new).await.unwrap();
    assert!(table.insert(&Slot(3), &new).await.unwrap());
    table.update(&Slot(4), |_| Some(new.clone())).await.unwrap();
    for key in (0..6).map(Slot) {
        loader.put(&key, &loaded).await.unwrap();
    }
    loader.finish().await.unwrap();
    let expected = [
        None,
        None,
        Some(new.clone()),
        Some(new.clone()),
        Some(new),
        Some(loaded),
    ];
    assert_eq!(table.get_many((0..6).map(Slot)).await.unwrap(), expected);
}

pub async fn a_load_is_refused_where_it_would_lose_rows_or_deletes(url: String) {
    let mut java = Java::start("tests/java/Judge.java");
    let table = pairs(&url, "replicated").await;
    java.ask("set-family replicated REPLICATION_SCOPE 1");
    assert_fails(
        table.loader(Options::default()).await,
        &["hbase.replication.bulkload.enabled"],
    );
    let mut loader = table
        .loader(Options::default().replication_checked(true))
        .await
        .unwrap();
    loader.put(&Slot(0), &Pair::default()).await.unwrap();
    assert_eq!(loader.finish().await.unwrap().rows, 1);

    java.ask("set-family replicated NEW_VERSION_BEHAVIOR true");
    let options = Options::default().replication_checked(true).overwrite(true);
    assert_fails(table.loader(options).await, &["NEW_VERSION_BEHAVIOR"]);
}

pub async fn a_family_with_new_version_behavior_is_linearizable(url: String) {
    let run = Run::new(
        &Store::open(&url).await.unwrap(),
        "new_behavior",
        &Schema::of::<Slot>(),
    )
    .await;
    Java::start("tests/java/Judge.java").ask("set-family new_behavior NEW_VERSION_BEHAVIOR true");
    let processes = run.start(&url);
    run.go_on(4).await;
    run.check(processes).await;
}
