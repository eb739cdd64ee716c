#![allow(dead_code, reason = "only some stores keep versions")]

use std::collections::BTreeMap;
use std::time::Duration;

use rowkey::RowKey;
use rowkey_store::{Family, Schema, Store, Table};

use crate::model::random_note;
use crate::{Id, Note, fresh, id, note};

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
