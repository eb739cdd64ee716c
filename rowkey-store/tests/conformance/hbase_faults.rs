//! Writes while region servers freeze and die. These tests must run one at a time.

use std::time::{Duration, Instant};

use futures_util::future::{join_all, try_join_all};
use rowkey::RowKey;
use rowkey_store::{Error, Family, Schema, Store, Table};
use tokio::time::sleep;

use crate::common::{Java, cluster};
use crate::fresh;
use crate::history::worker::{Process, Work};
use crate::history::{Pair, Run, Slot};
use crate::processes::{pair, pairs, start};

const FREEZE: Duration = Duration::from_secs(3);
/// Long enough for a write's reply to count as lost, and too short for the script's ZooKeeper to give the server up.
const LONG_FREEZE: Duration = Duration::from_secs(16);

/// Has the servers stopped with SIGSTOP for as long as it lives.
struct Frozen(&'static [&'static str]);

impl Frozen {
    fn new(servers: &'static [&'static str]) -> Self {
        servers
            .iter()
            .for_each(|server| drop(cluster("freeze-server", &[server])));
        Self(servers)
    }
}

impl Drop for Frozen {
    fn drop(&mut self) {
        self.0
            .iter()
            .for_each(|server| drop(cluster("thaw-server", &[server])));
    }
}

pub async fn processes_are_linearizable_through_faults(url: String) {
    let schema = Schema::of::<Slot>().regions(4);
    let run = Run::new(&Store::open(&url).await.unwrap(), "history", &schema).await;
    let (mut java, mut random) = (
        Java::start("tests/java/Judge.java"),
        fastrand::Rng::with_seed(run.seed),
    );
    assert_eq!(java.ask("servers history"), ["2"]);
    let processes = run.start(&format!("{url}?deadline=2"));
    let began = Instant::now();
    for round in 0.. {
        let servers: &[&str] = [&["1"], &["2"]][random.usize(..2)];
        for fault in ["freeze", "move", "split", "kill"] {
            sleep(Duration::from_millis(random.u64(1000..3000))).await;
            match fault {
                "freeze" => {
                    let _frozen = Frozen::new(servers);
                    sleep(FREEZE).await;
                }
                "move" => drop(java.ask("move history")),
                // A region splits again only once it has been compacted.
                "split" if round < 4 => {
                    drop(java.ask(&format!("split history {round:02x}{:08x}", 3 + round)))
                }
                "split" => drop(java.ask("flush history")),
                _ => drop(cluster("start-server", servers)),
            }
        }
        // This returns once every region is served again.
        run.table.scan(&Slot::scan()).to_vec().await.unwrap();
        if began.elapsed() > Run::length(0) {
            break;
        }
    }
    sleep(Duration::from_secs(4)).await;
    run.check(processes).await;
}

pub async fn a_flush_that_timed_out_undoes_no_later_write(url: String) {
    let store = Store::open(&format!("{url}?deadline=1")).await.unwrap();
    let schema = Schema::of::<Slot>().family(Family::new("d").versions(3));
    fresh::<Slot, Pair>(&Store::open(&url).await.unwrap(), "timed_out", &schema).await;
    let table: Table<Slot, Pair> = store.open_table("timed_out", &schema).await.unwrap();
    let (old, new) = (pair(None, Some(1)), pair(None, Some(2)));
    table.put(&Slot(0), &old).await.unwrap();
    let mut writer = table.writer();
    for key in [1, 2, 3].map(Slot) {
        writer.put(&key, &old).await.unwrap();
    }
    let frozen = Frozen::new(&["1", "2"]);
    writer.flush().await.unwrap_err();
    drop(frozen);

    let patient: Table<Slot, Pair> = Store::open(&url)
        .await
        .unwrap()
        .open_table("timed_out", &schema)
        .await
        .unwrap();
    patient.put(&Slot(1), &new).await.unwrap();
    patient.delete(&Slot(2)).await.unwrap();
    writer.flush().await.unwrap();
    for (key, versions) in [(1, vec![new, old.clone()]), (2, vec![]), (3, vec![old])] {
        assert_eq!(patient.versions(&Slot(key), 3).await.unwrap(), versions);
    }
}

pub async fn a_write_that_waited_in_a_frozen_server_never_lands_over_a_later_one(url: String) {
    let patient = pairs(&url, "given_up").await;
    let store = Store::open(&format!("{url}?deadline=1")).await.unwrap();
    let table: Table<Slot, Pair> = store
        .open_table("given_up", &Schema::of::<Slot>())
        .await
        .unwrap();
    let (keys, old, new) = (
        Vec::from_iter((0..50).map(Slot)),
        pair(None, Some(1)),
        pair(None, Some(2)),
    );
    table.put(&Slot(99), &old).await.unwrap();

    let frozen = Frozen::new(&["1", "2"]);
    let failed = join_all(keys.iter().map(|key| table.put(key, &old))).await;
    assert!(
        failed
            .iter()
            .all(|outcome| matches!(outcome, Err(Error::Unknown(_))))
    );
    let thaw = async {
        sleep(LONG_FREEZE).await;
        drop(frozen);
    };
    let (stored, ()) = tokio::join!(
        try_join_all(keys.iter().map(|key| patient.put(key, &new))),
        thaw
    );
    stored.unwrap();
    assert_eq!(
        patient.get_many(&keys).await.unwrap(),
        vec![Some(new); keys.len()]
    );
}

pub async fn tasks_that_time_out_on_frozen_servers_hold_little_memory(url: String) {
    let table = pairs(&url, "flood").await;
    let flood = start(&url, &table, Work::Flood, 0);
    let _frozen = Frozen::new(&["1", "2"]);
    sleep(LONG_FREEZE).await;
    Process::stop([flood]);
}

pub async fn writes_outlast_a_kill_whatever_the_tables_durability(url: String) {
    let table = pairs(&url, "skips_the_log").await;
    Java::start("tests/java/Judge.java").ask("set skips_the_log DURABILITY SKIP_WAL");
    let store = Store::open(&url).await.unwrap();
    let table: Table<Slot, Pair> = store
        .open_table(table.name(), &Schema::of::<Slot>())
        .await
        .unwrap();
    let server = table.regions().await.unwrap().remove(0).server.unwrap();
    let port =
        std::fs::read_to_string(std::env::var("ROWKEY_HBASE_CLUSTER").unwrap() + "/server1.port")
            .unwrap();
    let server = if server.ends_with(port.trim()) {
        "1"
    } else {
        "2"
    };

    // One key is put without a pause, so that the kill meets a put whose row was written a moment before.
    table
        .put_all((1..100).map(|key| (Slot(key), pair(None, Some(0)))))
        .await
        .unwrap();
    let kill = tokio::task::spawn_blocking(move || cluster("start-server", &[server]));
    let mut count = 0;
    while !kill.is_finished() {
        count += 1;
        table.put(&Slot(0), &pair(None, Some(count))).await.unwrap();
    }
    let rows = table.scan(&Slot::scan()).to_vec().await.unwrap();
    assert_eq!((rows.len(), rows[0].1.b), (100, Some(count)));
}
