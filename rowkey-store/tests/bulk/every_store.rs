//! What a load does on any store.

use std::sync::Arc;

use rowkey::Splits;

use super::*;

macro_rules! on_every_store {
    ($($test:ident),* $(,)?) => {
        mod redb {$(
            #[tokio::test]
            async fn $test() {
                let folder = tempfile::tempdir().unwrap();
                let url = format!("redb:{}/db", folder.path().display());
                super::$test(&rowkey_store::Store::open(&url).await.unwrap(), stringify!($test)).await;
            }
        )*}
        mod hbase {$(
            #[tokio::test]
            #[ignore = "needs HBase: run scripts/test-bulk"]
            async fn $test() {
                super::$test(&crate::cluster_without(stringify!($test)).await, stringify!($test)).await;
            }
        )*}
    };
}

on_every_store!(
    the_last_row_of_a_key_wins_and_regions_are_even,
    rows_are_replaced_whole_and_only_if_asked,
    a_bad_row_stops_it_before_the_table_exists,
    few_rows_or_none_load_too,
    records_load_into_salted_regions,
    a_put_or_a_delete_just_before_or_after_keeps_its_order,
);

async fn the_last_row_of_a_key_wins_and_regions_are_even(store: &Store, name: &str) {
    let rows = random_rows(1, 20_000);
    let expected = model(&rows);
    let last = Arc::new(Mutex::new(0));
    let seen = Arc::clone(&last);
    let options = options().even_regions(5).on_progress(move |progress| {
        assert!(progress.loaded <= progress.written && progress.written <= progress.given);
        let mut seen = seen.lock().unwrap();
        *seen = progress.loaded.max(*seen);
    });
    let report = load(store, name, options, &rows).await.unwrap();

    let distinct = expected.len() as u64;
    assert!(distinct < 19_000);
    assert_eq!(
        (report.rows, report.repeated, report.loaded_earlier),
        (distinct, 20_000 - distinct, None)
    );
    assert_eq!(*last.lock().unwrap(), distinct);
    assert_holds(store, name, &expected).await;
    let regions = store.count_rows(name).await.unwrap();
    assert_eq!(regions.len(), 5);
    assert!(
        regions
            .iter()
            .all(|(_, rows)| rows.abs_diff(distinct / 5) < distinct / 500),
        "{regions:?}"
    );
}

async fn rows_are_replaced_whole_and_only_if_asked(store: &Store, name: &str) {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Other {
        #[serde(rename = "x:other")]
        other: Option<u32>,
    }
    let (old, new) = (random_rows(2, 3000), random_rows(3, 3000));
    let split = schema().splits(Splits::from_points([[0x80]]).unwrap());
    let table = store
        .create_table::<Key, Reading>(name, &split)
        .await
        .unwrap();
    table.put_all(&old).await.unwrap();
    let shared = &new
        .iter()
        .find(|(key, _)| old.iter().any(|row| row.0 == *key))
        .unwrap()
        .0;
    let others = store
        .open_table::<Key, Other>(name, &schema())
        .await
        .unwrap();
    others.put(shared, &Other { other: Some(1) }).await.unwrap();

    let refusal = store
        .loader::<Key, Reading>(name, &schema(), options())
        .await
        .unwrap_err();
    assert!(matches!(refusal, Error::TableNotEmpty(_)), "{refusal}");
    assert_holds(store, name, &model(&old)).await;

    load(store, name, options().overwrite(true).even_regions(9), &new)
        .await
        .unwrap();
    assert_holds(store, name, &model(&[old, new.clone()].concat())).await;
    assert_eq!(
        others.get(shared).await.unwrap(),
        Some(Other { other: None })
    );
    assert_eq!(table.regions().await.unwrap().len(), 2);
}

async fn a_bad_row_stops_it_before_the_table_exists(store: &Store, name: &str) {
    let mut rows = random_rows(4, 9000);
    rows[8998].0 = Key(vec![1; 40_000]);
    let error = load(store, name, options(), &rows)
        .await
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("row 8999: "), "{error}");
    assert!(matches!(
        store.regions(name).await,
        Err(Error::TableNotFound(_))
    ));
}

async fn few_rows_or_none_load_too(store: &Store, name: &str) {
    assert_eq!(
        load(store, name, options().even_regions(16), &[])
            .await
            .unwrap()
            .rows,
        0
    );
    assert_holds(store, name, &Model::new()).await;
    store.drop_table(name).await.unwrap();

    let rows = random_rows(5, 3);
    load(store, name, options().even_regions(16), &rows)
        .await
        .unwrap();
    assert_holds(store, name, &model(&rows)).await;
    assert_eq!(store.regions(name).await.unwrap().len(), 3);
}

async fn records_load_into_salted_regions(store: &Store, name: &str) {
    #[derive(RowKey, Serialize, Deserialize, Debug, PartialEq)]
    #[rowkey(key = UserKey, salt(buckets = 4))]
    struct User {
        #[rowkey(order = 0)]
        id: u32,
        name: String,
    }
    let user = |id| User {
        id,
        name: format!("user {id}"),
    };
    let schema = Schema::of::<User>().regions(4);
    let mut loader = store
        .loader::<User, rowkey_store::Whole>(name, &schema, options())
        .await
        .unwrap();
    for id in (0..500).rev() {
        loader.put(&user(id)).await.unwrap();
    }
    // Spawning proves that the future is `Send`.
    assert_eq!(
        tokio::spawn(loader.finish()).await.unwrap().unwrap().rows,
        500
    );

    let table: Table<User> = store.open_table(name, &schema).await.unwrap();
    let mut scan = table.scan(&User::scan());
    for id in 0..500 {
        assert_eq!(scan.try_next().await.unwrap(), Some(user(id)));
    }
    assert_eq!(table.regions().await.unwrap().len(), 4);
}

async fn a_put_or_a_delete_just_before_or_after_keeps_its_order(store: &Store, name: &str) {
    let table = store
        .create_table::<Key, Reading>(name, &schema())
        .await
        .unwrap();
    let key = Key(vec![7]);
    for (round, pair) in random_rows(6, 8).chunks(2).enumerate() {
        let (loaded, put) = (&pair[0].1, &pair[1].1);
        if round % 2 == 0 {
            table.delete(&key).await.unwrap();
        }
        let mut loader = table.loader(options().overwrite(true)).await.unwrap();
        loader.put(&key, loaded).await.unwrap();
        loader.finish().await.unwrap();
        assert_eq!(table.get(&key).await.unwrap().as_ref(), Some(loaded));
        table.put(&key, put).await.unwrap();
        assert_eq!(table.get(&key).await.unwrap().as_ref(), Some(put));
    }
}

#[tokio::test]
async fn redb_refuses_rows_that_came_meanwhile_and_options_that_make_no_sense() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&format!("redb:{}/db", folder.path().display()))
        .await
        .unwrap();
    for (options, cause) in [
        (options().memory(1000), "1 MiB"),
        (options().threads(0), "one thread"),
        (options().even_regions(0), "65,536 regions"),
        (options().files_only(true), "needs a folder"),
        (options().files_only(true).folder("f"), "only HBase"),
        (
            options().scratch(folder.path().join("missing")),
            "cannot sort the rows in",
        ),
    ] {
        let error = load(&store, "t", options, &[])
            .await
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }

    let rows = random_rows(7, 2);
    let table = store
        .create_table::<Key, Reading>("t", &schema())
        .await
        .unwrap();
    let mut loader = table.loader(options()).await.unwrap();
    loader.put(&rows[0].0, &rows[0].1).await.unwrap();
    table.put_all(&rows[1..]).await.unwrap();
    assert!(matches!(
        loader.finish().await,
        Err(Error::TableNotEmpty(_))
    ));
    assert_holds(&store, "t", &model(&rows[1..])).await;
}
