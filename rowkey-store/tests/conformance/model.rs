use std::collections::BTreeMap;

use fastrand::Rng;
use futures_util::TryStreamExt;
use rowkey::{RowKey, Scan};
use rowkey_store::{Cursor, Numbers, Schema, Store, Table};

use crate::{Id, Note, fresh, id, note};

type Model = BTreeMap<Id, Note>;

fn random_id(random: &mut Rng) -> Id {
    Id {
        group: [0, 1, 255][random.usize(..3)],
        number: random.i16(-12..12),
    }
}

pub fn random_note(random: &mut Rng) -> Note {
    let text = [None, Some(""), Some("å\0")][random.usize(..3)].map(str::to_owned);
    Note {
        count: random.bool().then(|| random.i64(..)),
        text,
    }
}

pub async fn random_operations_match_a_map(store: Store) {
    for (seed, numbers) in [(1, Numbers::Binary), (2, Numbers::Text)] {
        let table: Table<Id, Note> = fresh(
            &store,
            "model",
            &Schema::of::<Id>().regions(2).numbers(numbers),
        )
        .await;
        let (mut random, mut model) = (Rng::with_seed(seed), Model::new());
        for _ in 0..300 {
            let key = random_id(&mut random);
            match random.u8(..8) {
                0 | 1 => {
                    let value = random_note(&mut random);
                    table.put(&key, &value).await.unwrap();
                    model.insert(key, value);
                }
                2 => {
                    table.delete(&key).await.unwrap();
                    model.remove(&key);
                }
                3 => write_batch(&table, &mut model, &mut random).await,
                4 => {
                    let keys: Vec<_> = (0..random.usize(..9))
                        .map(|_| random_id(&mut random))
                        .collect();
                    let expected: Vec<_> = keys.iter().map(|key| model.get(key).cloned()).collect();
                    assert_eq!(table.get_many(keys).await.unwrap(), expected);
                }
                _ => check_scan(&table, &model, &mut random).await,
            }
            assert_eq!(table.get(&key).await.unwrap().as_ref(), model.get(&key));
            assert_eq!(
                table.versions(&key, 3).await.unwrap(),
                Vec::from_iter(model.get(&key).cloned())
            );
        }
    }
}

async fn write_batch(table: &Table<Id, Note>, model: &mut Model, random: &mut Rng) {
    let mut writer = table.writer();
    for _ in 0..random.usize(..60) {
        let (key, value) = (random_id(random), random_note(random));
        if random.u8(..4) == 0 {
            writer.delete(&key).await.unwrap();
            model.remove(&key);
        } else {
            writer.put(&key, &value).await.unwrap();
            model.insert(key, value);
        }
    }
    writer.flush().await.unwrap();
}

async fn check_scan(table: &Table<Id, Note>, model: &Model, random: &mut Rng) {
    let (a, b) = (random_id(random), random_id(random));
    let mut expected: Vec<(Id, Note)> = model.clone().into_iter().collect();
    let mut only = |keep: &dyn Fn(&Id) -> bool, scan: &Scan<Id>| {
        expected.retain(|(key, _)| keep(key));
        scan.clone()
    };
    let mut scan = match random.u8(..4) {
        0 => only(&|_| true, &Id::scan()),
        1 => only(
            &|key| *key == a,
            &Id::scan().group(a.group).number(a.number),
        ),
        2 => only(
            &|key| key.group == a.group && (a.number..b.number).contains(&key.number),
            &Id::scan().group(a.group).number_in(a.number..b.number),
        ),
        _ => only(
            &|key| [a.group, b.group].contains(&key.group) && key.number >= a.number,
            &Id::scan()
                .group_any_of([a.group, b.group])
                .number_in(a.number..),
        ),
    };
    if random.bool() {
        scan = scan.backwards();
        expected.reverse();
    }
    check_every_way(table, &scan, &expected, random.usize(1..12)).await;
}

async fn check_every_way(
    table: &Table<Id, Note>,
    scan: &Scan<Id>,
    expected: &[(Id, Note)],
    size: usize,
) {
    assert_eq!(
        table.scan(scan).try_collect::<Vec<_>>().await.unwrap(),
        expected
    );
    let limit = (size - 1).min(expected.len());
    assert_eq!(
        table.scan(scan).limit(size - 1).to_vec().await.unwrap(),
        expected[..limit]
    );
    assert_eq!(
        table
            .scan_unordered(scan)
            .limit(size - 1)
            .to_vec()
            .await
            .unwrap()
            .len(),
        limit
    );

    let by_key = |mut rows: Vec<(Id, Note)>| {
        rows.sort_by_key(|row| row.0);
        rows
    };
    assert_eq!(
        by_key(table.scan_unordered(scan).to_vec().await.unwrap()),
        by_key(expected.to_vec())
    );

    let mut cursor: Option<Cursor> = None;
    for rows in expected.chunks(size) {
        let page = table.page(scan, size, cursor.as_ref()).await.unwrap();
        assert_eq!(page.rows, rows);
        assert_eq!(page.next.is_none(), rows.last() == expected.last());
        cursor = page.next.map(|next| next.to_string().parse().unwrap());
    }
}

pub async fn long_scans_cross_chunks_and_batches(store: Store) {
    let table: Table<Id, Note> = fresh(&store, "long", &Schema::of::<Id>().regions(4)).await;
    let mut rows: Vec<_> = (-6000..6000)
        .map(|n| (id(n), note(n.into(), Some(&"x".repeat(100)))))
        .collect();
    table.put_all(rows.clone()).await.unwrap();
    check_every_way(&table, &Id::scan(), &rows, 9000).await;
    rows.reverse();
    check_every_way(&table, &Id::scan().backwards(), &rows, 5000).await;
    assert_eq!(
        store
            .count_rows("long")
            .await
            .unwrap()
            .iter()
            .map(|(_, rows)| rows)
            .sum::<u64>(),
        12_000
    );
}
