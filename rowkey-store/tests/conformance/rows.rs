use std::sync::Arc;

use rowkey::{Bucket, RowKey};
use rowkey_store::raw::Rows;
use rowkey_store::{Error, Family, Schema, Store, Table};
use serde::{Deserialize, Serialize};

use crate::{Id, Note, assert_fails, fresh, id, note};

pub async fn the_last_write_wins_within_a_millisecond(store: Store) {
    let schema = Schema::of::<Id>();
    let table: Table<Id, Note> = fresh(&store, "last_wins", &schema).await;
    let other_handle: Table<Id, Note> = store.open_table("last_wins", &schema).await.unwrap();
    let key = id(1);
    for round in 0..100 {
        other_handle.delete(&key).await.unwrap();
        for text in [Some("first"), None, Some("last")] {
            table.put(&key, &note(round, text)).await.unwrap();
        }
        assert_eq!(
            table.get(&key).await.unwrap(),
            Some(note(round, Some("last")))
        );

        let mut writer = table.writer();
        writer.delete(&key).await.unwrap();
        for text in [Some("first"), None, Some("batched")] {
            writer.put(&key, &note(round, text)).await.unwrap();
        }
        writer.flush().await.unwrap();
        assert_eq!(
            table.get(&key).await.unwrap(),
            Some(note(round, Some("batched")))
        );

        table.put(&key, &Note::default()).await.unwrap();
        assert_eq!(table.get(&key).await.unwrap(), Some(Note::default()));
    }
}

pub async fn records_come_back_whole(store: Store) {
    #[derive(RowKey, Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[rowkey(key = VisitKey, salt(buckets = 3, by(user)))]
    struct Visit {
        #[rowkey(order = 0)]
        user: String,
        /// The key has only the hour, and the column has the rest.
        #[rowkey(order = 1, unit = seconds, floor = hour)]
        at: i64,
        #[serde(rename = "extra:p")]
        page: Option<String>,
    }

    let schema = Schema::of::<Visit>()
        .family(Family::new("main"))
        .family(Family::new("extra").in_memory());
    let table: Table<Visit> = fresh(&store, "records", &schema).await;
    let visits = [
        Visit {
            user: "ann".into(),
            at: 3601,
            page: None,
        },
        Visit {
            user: "bo".into(),
            at: 59,
            page: Some("/".into()),
        },
    ];
    table.put(&visits[0]).await.unwrap();
    table.put_all([visits[1].clone()]).await.unwrap();
    assert_eq!(
        table
            .get(&VisitKey {
                user: "ann".into(),
                at: 3600
            })
            .await
            .unwrap()
            .as_ref(),
        Some(&visits[0])
    );
    assert_eq!(table.scan(&Visit::scan()).to_vec().await.unwrap(), visits);

    #[derive(RowKey, Debug, PartialEq, Serialize, Deserialize)]
    #[rowkey(key = LeanKey, salt(buckets = 3, by(user)))]
    struct Lean {
        #[rowkey(order = 0)]
        #[serde(skip)]
        user: String,
        #[rowkey(order = 1, unit = seconds, floor = hour)]
        at: i64,
    }

    let table: Table<Lean> = store
        .open_table("records", &Schema::of::<Lean>())
        .await
        .unwrap();
    let lean = |at| Lean {
        user: "cy".into(),
        at,
    };
    table.put(&lean(7200)).await.unwrap();
    assert_fails(table.put(&lean(7201)).await, &["come back rounded"]);
    assert_eq!(
        table.scan(&Lean::scan().user("cy")).to_vec().await.unwrap(),
        [lean(7200)]
    );
}

pub async fn keys_can_borrow_and_rows_can_be_all_key(store: Store) {
    #[derive(RowKey)]
    struct Tag<'a> {
        name: &'a str,
    }

    let table: Table<Tag<'static>, ()> = fresh(&store, "tags", &Schema::of::<Tag>()).await;
    for name in ["b", "a"].map(String::from) {
        table.put(&Tag { name: &name }, &()).await.unwrap();
    }
    let mut rows = table.scan(&Tag::scan());
    let mut names = String::new();
    while let Some((tag, ())) = rows.try_next().await.unwrap() {
        names += tag.name;
    }
    assert_eq!(names, "ab");
}

pub async fn a_get_looks_in_every_random_bucket(store: Store) {
    #[derive(RowKey, Debug, PartialEq)]
    struct Event {
        #[rowkey(bucket)]
        salt: Bucket<300>,
        number: u32,
    }

    let event = |bucket, number| Event {
        salt: Bucket::new(bucket),
        number,
    };
    let table: Table<Event, Note> =
        fresh(&store, "random_buckets", &Schema::of::<Event>().regions(3)).await;
    let rows = || {
        [
            (event(299, 1), note(1, None)),
            (event(0, 2), note(2, None)),
            (event(256, 2), note(3, None)),
        ]
    };
    table.put_all(rows()).await.unwrap();
    assert_eq!(table.get(&event(5, 1)).await.unwrap(), None);
    assert_eq!(
        table.get_in_any_bucket(&event(5, 1)).await.unwrap(),
        [(299, note(1, None))]
    );
    assert_eq!(
        table.get_in_any_bucket(&event(5, 2)).await.unwrap(),
        [(0, note(2, None)), (256, note(3, None))]
    );
    assert_eq!(table.get_in_any_bucket(&event(5, 3)).await.unwrap(), []);
    assert_eq!(table.scan(&Event::scan()).to_vec().await.unwrap(), rows());
    assert_eq!(
        table
            .scan_unordered(&Event::scan())
            .to_vec()
            .await
            .unwrap()
            .len(),
        3
    );
}

pub async fn a_refused_row_costs_no_other(store: Store) {
    #[derive(RowKey, Debug, PartialEq)]
    struct Moment {
        #[rowkey(reverse_timestamp)]
        at: i64,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Odd {
        first: u8,
        second: Option<Option<u8>>,
    }

    let table: Table<Moment, Odd> = fresh(&store, "refused", &Schema::of::<Moment>()).await;
    let good = || Odd {
        first: 1,
        second: None,
    };
    let mut writer = table.writer();
    writer.put(&Moment { at: 1 }, &good()).await.unwrap();
    assert_fails(writer.put(&Moment { at: -1 }, &good()).await, &["`at`"]);
    assert_fails(
        writer
            .put(
                &Moment { at: 1 },
                &Odd {
                    first: 2,
                    second: Some(None),
                },
            )
            .await,
        &["d:second"],
    );
    writer.put(&Moment { at: 2 }, &good()).await.unwrap();
    writer.flush().await.unwrap();
    assert_fails(
        table
            .put_all([3, -1, 4].map(|at| (Moment { at }, good())))
            .await,
        &["`at`"],
    );
    assert_eq!(
        table.scan(&Moment::scan()).to_vec().await.unwrap(),
        [3, 2, 1].map(|at| (Moment { at }, good()))
    );
}

pub async fn a_put_leaves_columns_that_it_does_not_name(store: Store) {
    #[derive(Serialize, Deserialize)]
    struct Older {
        count: Option<i64>,
    }

    let table: Table<Id, Note> = fresh(&store, "columns", &Schema::of::<Id>()).await;
    let older: Table<Id, Older> = store
        .open_table("columns", &Schema::of::<Id>())
        .await
        .unwrap();
    table.put(&id(1), &note(1, Some("kept"))).await.unwrap();
    older.put(&id(1), &Older { count: None }).await.unwrap();
    assert_eq!(
        table.get(&id(1)).await.unwrap(),
        Some(Note {
            count: None,
            text: Some("kept".into())
        })
    );

    let mut writer = older.writer();
    writer.delete(&id(1)).await.unwrap();
    writer.put(&id(1), &Older { count: Some(2) }).await.unwrap();
    writer.flush().await.unwrap();
    assert_eq!(table.get(&id(1)).await.unwrap(), Some(note(2, None)));
}

pub async fn a_row_that_does_not_decode_is_an_error(store: Store) {
    let table: Table<Id, Note> = fresh(&store, "undecodable", &Schema::of::<Id>()).await;
    table
        .put_all([1, 9].map(|n| (id(n), note(0, None))))
        .await
        .unwrap();
    let mut rows = Rows::default();
    rows.push_key(&id(3).encode().unwrap()[..3]);
    rows.push_column(b"d", b"text", Some(b"cut key"));
    rows.push_key(&id(5).encode().unwrap());
    rows.push_column(b"d", b"count", Some(b"abc"));
    store
        .raw_table("undecodable")
        .await
        .unwrap()
        .write(Arc::new(rows))
        .await
        .unwrap();

    let mut scan = table.scan(&Id::scan());
    assert_fails(
        scan.try_next().await,
        &["table `undecodable`", "`number`", "group"],
    );
    assert_eq!(scan.try_next().await.unwrap().unwrap().0, id(1));
    assert_fails(
        scan.try_next().await,
        &["column `d:count`", "found 3 bytes"],
    );
    assert_eq!(scan.try_next().await.unwrap().unwrap().0, id(9));
    assert!(matches!(table.get(&id(5)).await, Err(Error::BadRow(_))));
    assert!(matches!(
        table.page(&Id::scan(), 9, None).await,
        Err(Error::BadRow(_))
    ));
}
