use rowkey::RowKey;
use rowkey_store::{Error, Family, Numbers, Schema, Store, Table};

use crate::{Id, Note, assert_fails, fresh, id, note, remove};

pub async fn tables_are_created_once_and_dropped(store: Store) {
    let schema = Schema::of::<Id>().regions(4);
    let open = || store.open_table::<Id, Note>("lifecycle", &schema);
    remove(&store, "lifecycle").await;
    assert!(matches!(open().await, Err(Error::TableNotFound(_))));
    assert_fails(
        store.create_table::<Id, u8>("lifecycle", &schema).await,
        &["cannot be a row"],
    );
    assert_fails(
        store
            .create_untyped("lifecycle", &schema.clone().regions(5))
            .await,
        &[],
    );
    assert_fails(
        store.create_untyped("life cycle", &schema).await,
        &["not a table name"],
    );

    let table: Table<Id, Note> = store
        .open_or_create_table("lifecycle", &schema)
        .await
        .unwrap();
    table.put(&id(1), &note(1, None)).await.unwrap();
    assert!(matches!(
        store.create_untyped("lifecycle", &schema).await,
        Err(Error::TableExists(_))
    ));
    assert_eq!(
        open().await.unwrap().get(&id(1)).await.unwrap(),
        Some(note(1, None))
    );
    let regions = table.regions().await.unwrap();
    assert!(regions[0].start.is_empty() && regions[regions.len() - 1].end.is_none());
    assert!(regions.is_sorted_by(|a, b| a.end.as_ref() == Some(&b.start)));

    store.drop_table("lifecycle").await.unwrap();
    let mut writer = table.writer();
    writer.put(&id(2), &note(2, None)).await.unwrap();
    assert!(matches!(writer.flush().await, Err(Error::TableNotFound(_))));
    assert!(matches!(
        table.put(&id(1), &note(1, None)).await,
        Err(Error::TableNotFound(_))
    ));
    assert!(matches!(
        table.get(&id(1)).await,
        Err(Error::TableNotFound(_))
    ));
    assert!(matches!(
        table.scan(&Id::scan()).to_vec().await,
        Err(Error::TableNotFound(_))
    ));
    assert!(matches!(
        store.drop_table("lifecycle").await,
        Err(Error::TableNotFound(_))
    ));

    let table: Table<Id, Note> = store.create_table("lifecycle", &schema).await.unwrap();
    assert_eq!(table.get(&id(1)).await.unwrap(), None);
    // A writer keeps a batch that failed.
    writer.flush().await.unwrap();
    assert_eq!(table.get(&id(2)).await.unwrap(), Some(note(2, None)));
}

pub async fn another_layout_or_encoding_is_refused(store: Store) {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 8))]
    struct MoreBuckets(u8, i16);
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 4))]
    struct Renamed(u8, i16);

    let schema = Schema::of::<Id>();
    fresh::<Id, Note>(&store, "guarded", &schema)
        .await
        .put(&id(1), &note(1, None))
        .await
        .unwrap();
    let both =
        [Id::LAYOUT, MoreBuckets::LAYOUT].map(|layout| format!("{:016x}", layout.fingerprint()));
    let more_buckets = store
        .open_table::<MoreBuckets, Note>("guarded", &Schema::of::<MoreBuckets>())
        .await;
    assert_fails(more_buckets, &[&both[0], &both[1], "number"]);
    assert_fails(
        store
            .open_table::<MoreBuckets, Note>("guarded", &schema)
            .await,
        &["MoreBuckets"],
    );

    let text = schema.clone().numbers(Numbers::Text);
    assert_fails(
        store.open_table::<Id, Note>("guarded", &text).await,
        &["Numbers::Binary", "Numbers::Text"],
    );
    assert_fails(
        store
            .adopt_table::<Id, Note>("guarded", &text, &(id(1), note(1, None)))
            .await,
        &["Numbers::Binary"],
    );
    assert_fails(
        store
            .open_table::<Id, Note>("guarded", &schema.family(Family::new("e")))
            .await,
        &["`d`", "`e`"],
    );

    let renamed: Table<Renamed, Note> = store
        .open_table("guarded", &Schema::of::<Renamed>())
        .await
        .unwrap();
    assert_eq!(
        renamed.get(&Renamed(0, 1)).await.unwrap(),
        Some(note(1, None))
    );
}

pub async fn a_keyspace_shares_a_table(store: Store) {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(prefix = "u", salt(buckets = 2))]
    struct User(u32);
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(prefix = "o", salt(buckets = 2))]
    struct Order(u64);
    rowkey::keyspace!(User, Order);

    let schema = Schema::of_keyspace::<(User, Order)>().regions(2);
    let users: Table<User, Note> = fresh(&store, "shop", &schema).await;
    let orders: Table<Order, ()> = store
        .open_table("shop", &Schema::of::<Order>())
        .await
        .unwrap();
    users.put(&User(1), &note(1, None)).await.unwrap();
    orders.put(&Order(1), &()).await.unwrap();
    assert_eq!(
        users.scan(&User::scan()).to_vec().await.unwrap(),
        [(User(1), note(1, None))]
    );
    assert_eq!(
        orders.scan(&Order::scan()).to_vec().await.unwrap(),
        [(Order(1), ())]
    );
    assert!(matches!(
        store
            .open_table::<Id, ()>("shop", &Schema::of::<Id>())
            .await,
        Err(Error::Mismatch(_))
    ));
}
