//! The order of a process's writes, and what becomes of a writer's rows.

use std::sync::Arc;

use futures_util::FutureExt;
use rowkey::RowKey;
use rowkey_store::raw::Rows;
use rowkey_store::{Error, Result, Schema, Store, Table};

use crate::{Id, Note, fresh, id, note};

async fn notes(store: &Store, name: &str) -> Table<Id, Note> {
    fresh(store, name, &Schema::of::<Id>()).await
}

async fn all(table: &Table<Id, Note>) -> Vec<(i16, Note)> {
    let rows = table.scan(&Id::scan()).to_vec().await.unwrap();
    rows.into_iter()
        .map(|(key, value)| (key.number, value))
        .collect()
}

pub async fn puts_at_once_take_effect_in_the_order_of_their_calls(store: Store) {
    let table = notes(&store, "at_once").await;
    let (first, second) = (note(1, Some("one")), note(2, None));
    for key in (0..200).map(id) {
        tokio::try_join!(biased; table.put(&key, &first), table.put(&key, &second)).unwrap();
    }
    assert_eq!(
        all(&table).await,
        Vec::from_iter((0..200).map(|n| (n, second.clone())))
    );
}

pub async fn a_cancelled_put_never_lands_over_a_later_one(store: Store) {
    let table = notes(&store, "cancelled").await;
    let (cancelled, later) = (note(1, Some("cancelled")), note(2, Some("later")));
    for key in (0..400).map(id) {
        let _ = table.put(&key, &cancelled).now_or_never();
        table.put(&key, &later).await.unwrap();
    }
    assert_eq!(
        all(&table).await,
        Vec::from_iter((0..400).map(|n| (n, later.clone())))
    );
}

pub async fn handles_and_writers_share_one_order(store: Store) {
    let table = notes(&store, "one_order").await;
    let other: Table<Id, Note> = store
        .open_table("one_order", &Schema::of::<Id>())
        .await
        .unwrap();
    let (mut writers, mut model) = (
        [table.writer(), other.writer()],
        std::collections::BTreeMap::new(),
    );
    let mut random = fastrand::Rng::with_seed(5);
    for count in 0..1500 {
        let (key, value) = (
            id(random.i16(0..200)),
            note(count, random.bool().then_some("")),
        );
        let writer = &mut writers[random.usize(..2)];
        match random.u8(..16) {
            0 => other.put(&key, &value).await.unwrap(),
            1 => {
                writer.delete(&key).await.unwrap();
                model.remove(&key.number);
                continue;
            }
            _ => writer.put(&key, &value).await.unwrap(),
        }
        model.insert(key.number, value);
    }
    for writer in writers.iter_mut().rev() {
        writer.flush().await.unwrap();
    }
    assert_eq!(all(&table).await, Vec::from_iter(model));
}

pub async fn large_batches_keep_their_place(store: Store) {
    let table = notes(&store, "large_batches").await;
    let rows =
        |count, keys: std::ops::Range<i16>| keys.map(move |key| (id(key), note(count, None)));
    let (first, last, single) = (id(0), id(2999), note(9, None));
    tokio::try_join!(
        biased;
        table.put(&last, &single),
        table.put_all(rows(1, 0..3000)),
        table.put_all(rows(2, 2000..2999)),
        table.put_all(rows(3, 2990..2995)),
        table.put(&first, &single),
    )
    .unwrap();
    let counts: Vec<_> = all(&table)
        .await
        .into_iter()
        .map(|(_, note)| note.count.unwrap())
        .collect();
    let runs: Vec<_> = counts
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len()))
        .collect();
    assert_eq!(runs, [(9, 1), (1, 1999), (2, 990), (3, 5), (2, 4), (1, 1)]);
}

pub async fn a_failed_batch_is_retried_before_later_writes(store: Store) {
    let table = notes(&store, "failed_batch").await;
    store.drop_table("failed_batch").await.unwrap();
    let mut writer = table.writer();
    for key in [1, 2, 3].map(id) {
        writer.put(&key, &note(0, None)).await.unwrap();
    }
    assert!(matches!(writer.flush().await, Err(Error::TableNotFound(_))));

    let table = notes(&store, "failed_batch").await;
    table.put(&id(1), &note(9, None)).await.unwrap();
    table.delete(&id(2)).await.unwrap();
    writer.flush().await.unwrap();
    assert_eq!(all(&table).await, [(1, note(9, None)), (3, note(0, None))]);
}

pub async fn leaving_through_an_error_stores_a_writers_rows(store: Store) {
    async fn write_and_fail(table: &Table<Id, Note>, rows: i16) -> Result<()> {
        let mut writer = table.writer();
        for key in (0..rows).map(id) {
            writer
                .put(&key, &note(1, Some("enough to fill a batch")))
                .await?;
        }
        Err(Error::Invalid("a bad line".into()))?;
        writer.flush().await
    }

    // The larger number leaves while a batch is on its way.
    for rows in [100, 22_000] {
        let table = notes(&store, "left_early").await;
        write_and_fail(&table, rows).await.unwrap_err();
        table.delete(&id(0)).await.unwrap();
        assert!(all(&table).await.iter().map(|row| row.0).eq(1..rows));
    }
}

pub async fn a_dropped_writer_is_never_silent_about_lost_rows(store: Store) {
    let table = notes(&store, "never_silent").await;
    store.drop_table("never_silent").await.unwrap();
    let drops_quietly = |writer| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || drop(writer))).is_ok()
    };
    for (flushes, goes_on) in [(false, false), (true, false), (true, true)] {
        let mut writer = table.writer();
        writer.put(&id(1), &note(1, None)).await.unwrap();
        if flushes {
            writer.flush().await.unwrap_err();
        }
        if goes_on {
            writer.put(&id(2), &note(2, None)).await.unwrap();
        }
        assert_eq!(drops_quietly(writer), flushes && !goes_on);
    }
    assert_eq!(all(&notes(&store, "never_silent").await).await, []);
}

pub async fn a_raw_batch_keeps_each_column_of_a_repeated_key(store: Store) {
    let table = notes(&store, "raw_batch").await;
    let mut rows = Rows::default();
    for (column, value) in [("count", &7i64.to_be_bytes()[..]), ("text", b"kept")] {
        rows.push_key(&id(1).encode().unwrap());
        rows.push_column(b"d", column.as_bytes(), Some(value));
    }
    store
        .raw_table("raw_batch")
        .await
        .unwrap()
        .write(Arc::new(rows))
        .await
        .unwrap();
    assert_eq!(all(&table).await, [(1, note(7, Some("kept")))]);
}
