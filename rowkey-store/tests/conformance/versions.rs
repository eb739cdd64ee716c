#![allow(dead_code, reason = "only some stores keep versions")]

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use rowkey::RowKey;
use rowkey_store::{Family, Schema, Store, Table};

use crate::atomic::hours_ago;
use crate::model::random_note;
use crate::{Id, Note, assert_fails, fresh, id, note};

fn three_versions() -> Schema {
    Schema::of::<Id>().family(Family::new("d").versions(3))
}

pub async fn each_version_is_one_whole_put(store: Store) {
    let table: Table<Id, Note> = fresh(&store, "versions", &three_versions()).await;
    let puts = [note(1, Some("a")), note(2, None), note(3, Some(""))];
    let newest_first: Vec<_> = puts.iter().rev().cloned().collect();
    table
        .put_all(puts.clone().map(|value| (id(1), value)))
        .await
        .unwrap();
    for value in &puts {
        table.put(&id(2), value).await.unwrap();
    }
    for key in [id(1), id(2)] {
        assert_eq!(table.versions(&key, u32::MAX).await.unwrap(), newest_first);
        assert_eq!(table.versions(&key, 2).await.unwrap(), newest_first[..2]);
    }
}

pub async fn random_histories_match_a_model(store: Store) {
    let table: Table<Id, Note> = fresh(&store, "histories", &three_versions()).await;
    let mut model: BTreeMap<Id, Vec<Note>> = BTreeMap::new();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let mut writer = table.writer();
        for _ in 0..random.usize(1..8) {
            let (key, value) = (id(random.i16(0..3)), random_note(&mut random));
            if random.u8(..8) == 0 {
                writer.delete(&key).await.unwrap();
                model.remove(&key);
            } else {
                writer.put(&key, &value).await.unwrap();
                let history = model.entry(key).or_default();
                history.insert(0, value);
                history.truncate(3);
            }
        }
        writer.flush().await.unwrap();
        for key in [0, 1, 2].map(id) {
            assert_eq!(
                table.versions(&key, 5).await.unwrap(),
                model.get(&key).cloned().unwrap_or_default()
            );
        }
        let latest: Vec<_> = model
            .iter()
            .map(|(key, history)| (*key, history[0].clone()))
            .collect();
        assert_eq!(table.scan(&Id::scan()).to_vec().await.unwrap(), latest);
    }
}

pub async fn rows_expire(store: Store) {
    let ttl = Duration::from_secs(4);
    let table: Table<Id, Note> = fresh(
        &store,
        "expiring",
        &Schema::of::<Id>().family(Family::new("d").ttl(ttl)),
    )
    .await;
    assert_eq!(table.families()[0].ttl, Some(ttl));
    table.put(&id(1), &note(1, None)).await.unwrap();
    assert_eq!(table.get(&id(1)).await.unwrap(), Some(note(1, None)));
    tokio::time::sleep(ttl + Duration::from_millis(100)).await;
    assert_eq!(table.get(&id(1)).await.unwrap(), None);
    assert_eq!(table.scan(&Id::scan()).to_vec().await.unwrap(), []);
}

pub async fn every_kind_of_write_adds_one_whole_version(store: Store) {
    let schema = Schema::of::<Id>().family(Family::new("d").versions(9));
    let table: Table<Id, Note> = fresh(&store, "kinds_of_version", &schema).await;
    let key = id(1);
    assert!(table.insert(&key, &note(1, None)).await.unwrap());
    table
        .update(&key, |_| Some(note(2, Some(""))))
        .await
        .unwrap();
    table.put(&key, &note(3, None)).await.unwrap();
    for (hours, text) in [(2, Some("old")), (1, None)] {
        table
            .put_at(&key, &note(-hours, text), hours_ago(hours as u64))
            .await
            .unwrap();
    }
    let history = [
        note(3, None),
        note(2, Some("")),
        note(1, None),
        note(-1, None),
        note(-2, Some("old")),
    ];
    assert_eq!(table.versions(&key, 9).await.unwrap(), history);
    assert_eq!(table.increment(&key, "count", 4).await.unwrap(), 7);
    assert_eq!(table.get(&key).await.unwrap(), Some(note(7, None)));
}

pub async fn an_expired_row_is_absent_to_atomic_calls(store: Store) {
    let schema = Schema::of::<Id>().family(Family::new("d").ttl(Duration::from_secs(3600)));
    let table: Table<Id, Note> = fresh(&store, "expired", &schema).await;
    assert_fails(
        table.put_at(&id(1), &note(1, None), hours_ago(2)).await,
        &["TTL"],
    );
    let nearly_gone = SystemTime::now() - Duration::from_secs(3598);
    for key in [id(1), id(2)] {
        table
            .put_at(&key, &note(5, Some("gone")), nearly_gone)
            .await
            .unwrap();
    }
    tokio::time::sleep(Duration::from_millis(2100)).await;
    assert!(table.insert(&id(1), &note(1, None)).await.unwrap());
    assert_eq!(table.increment(&id(2), "count", 1).await.unwrap(), 1);
    assert_eq!(
        table.get_many([id(1), id(2)]).await.unwrap(),
        [Some(note(1, None)), Some(note(1, None))]
    );
}
