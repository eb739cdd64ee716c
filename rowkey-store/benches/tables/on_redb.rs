use redb::{Database, ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition};
use rowkey::{RowKey, Scan};
use rowkey_store::Store;

use crate::{
    Call, Calls, PAGE_SIZE, PAGES, ROWS, add, call, create, pages, report, scan, time, write,
};

const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("bench");
/// What the typed table stores ahead of the duration.
const CELL_HEAD: &[u8; 12] = b"\x0ad:duration\x05";
const GETS: u64 = 200_000;

pub async fn run() {
    let mut rounds = [const { Vec::new() }; 6];
    for _ in 0..3 {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&format!("redb:{}", folder.path().join("typed").display()))
            .await
            .unwrap();
        let table = create(&store, "bench").await;
        let database = Database::create(folder.path().join("by-hand")).unwrap();
        rounds[0].push((
            time(write(&table)).await,
            time(async { write_by_hand(&database) }).await,
        ));
        for _ in 0..5 {
            let all = async { scan_by_hand(&database, &Call::scan(), usize::MAX) };
            rounds[1].push((time(scan(&table)).await, time(all).await));
            rounds[2].push((
                time(pages(&table)).await,
                time(async { pages_by_hand(&database) }).await,
            ));
            let one_by_one = async {
                (0..GETS)
                    .map(|n| get_by_hand(&snapshot(&database), n))
                    .sum()
            };
            rounds[3].push((time(gets(&table)).await, time(one_by_one).await));
            let in_one_snapshot = async {
                let table = snapshot(&database);
                (0..GETS).map(|n| get_by_hand(&table, n)).sum()
            };
            rounds[4].push((time(get_many(&table)).await, time(in_one_snapshot).await));
        }
        rounds[5].push((
            time(write(&table)).await,
            time(async { write_by_hand(&database) }).await,
        ));
    }
    println!("milliseconds, rowkey-store / redb by hand");
    report("write all rows", 1, &rounds[0]);
    report("write them again", 1, &rounds[5]);
    report("merged scan of all rows", 1, &rounds[1]);
    report("page", PAGES, &rounds[2]);
    report("1,000 gets", GETS / 1000, &rounds[3]);
    report("1,000 keys of get_many", GETS / 1000, &rounds[4]);
}

async fn gets(table: &Calls) -> u64 {
    let mut sum = 0;
    for (key, _) in (0..GETS).map(call) {
        sum += table.get(&key).await.unwrap().unwrap().duration as u64;
    }
    sum
}

async fn get_many(table: &Calls) -> u64 {
    let found = table.get_many((0..GETS).map(|n| call(n).0)).await.unwrap();
    found
        .into_iter()
        .map(|details| details.unwrap().duration as u64)
        .sum()
}

/// Sorted and in one transaction, which is redb's fastest way.
fn write_by_hand(database: &Database) -> u64 {
    let mut rows: Vec<_> = (0..ROWS)
        .map(call)
        .map(|(call, details)| (call.encode().unwrap(), details.duration))
        .collect();
    rows.sort_unstable();
    let transaction = database.begin_write().unwrap();
    let mut table = transaction.open_table(TABLE).unwrap();
    let mut cells = [0; 16];
    cells[..12].copy_from_slice(CELL_HEAD);
    for (key, duration) in rows {
        cells[12..].copy_from_slice(&duration.to_be_bytes());
        table.insert(&*key, &cells[..]).unwrap();
    }
    drop(table);
    transaction.commit().unwrap();
    0
}

fn snapshot(database: &Database) -> ReadOnlyTable<&'static [u8], &'static [u8]> {
    database.begin_read().unwrap().open_table(TABLE).unwrap()
}

fn duration(cells: &[u8]) -> i32 {
    i32::from_be_bytes(cells.strip_prefix(CELL_HEAD).unwrap().try_into().unwrap())
}

fn get_by_hand(table: &ReadOnlyTable<&[u8], &[u8]>, n: u64) -> u64 {
    duration(
        table
            .get(&*call(n).0.encode().unwrap())
            .unwrap()
            .unwrap()
            .value(),
    ) as u64
}

fn scan_by_hand(database: &Database, scan: &Scan<Call>, limit: usize) -> u64 {
    let table = snapshot(database);
    let rows = scan.try_merge(|range| table.range(range.bounds()), |row| row.0.value());
    rows.take(limit)
        .map(Result::unwrap)
        .fold(0, |sum, (key, cells)| {
            add(
                sum,
                &Call::decode(key.value()).unwrap(),
                duration(cells.value()),
            )
        })
}

fn pages_by_hand(database: &Database) -> u64 {
    let page = |(from, _): (Call, _)| {
        scan_by_hand(database, &Call::scan().caller_in(from.caller..), PAGE_SIZE)
    };
    (0..PAGES).map(call).map(page).fold(0, u64::wrapping_add)
}
