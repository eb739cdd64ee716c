//! What every store must do. Each case takes a store, and `suite!` runs them all on one URL.

mod model;
mod rows;
mod tables;
mod versions;

use rowkey::RowKey;
use rowkey_store::{Error, Schema, Store, Table, Value};
use serde::{Deserialize, Serialize};

#[derive(RowKey, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rowkey(salt(buckets = 4))]
struct Id {
    group: u8,
    number: i16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Note {
    count: Option<i64>,
    text: Option<String>,
}

fn id(number: i16) -> Id {
    Id { group: 0, number }
}

fn note(count: i64, text: Option<&str>) -> Note {
    Note {
        count: Some(count),
        text: text.map(str::to_owned),
    }
}

async fn remove(store: &Store, name: &str) {
    assert!(matches!(
        store.drop_table(name).await,
        Ok(()) | Err(Error::TableNotFound(_))
    ));
}

async fn fresh<K: RowKey, V: Value<K>>(store: &Store, name: &str, schema: &Schema) -> Table<K, V> {
    remove(store, name).await;
    store.create_table(name, schema).await.unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, Error>, causes: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(
        causes.iter().all(|cause| message.contains(cause)),
        "{message}"
    );
}

/// Defines a test for each case. `$url` gets a folder that lasts as long as the test.
macro_rules! suite {
    ($url:ident $(, #[$attribute:meta])?) => {
        cases! {
            $url [$(#[$attribute])?];
            model::random_operations_match_a_map,
            model::long_scans_cross_chunks_and_batches,
            rows::the_last_write_wins_within_a_millisecond,
            rows::records_come_back_whole,
            rows::keys_can_borrow_and_rows_can_be_all_key,
            rows::a_get_looks_in_every_random_bucket,
            rows::a_refused_row_costs_no_other,
            rows::a_put_leaves_columns_that_it_does_not_name,
            rows::a_row_that_does_not_decode_is_an_error,
            tables::tables_are_created_once_and_dropped,
            tables::another_layout_or_encoding_is_refused,
            tables::a_keyspace_shares_a_table,
        }
    };
}

/// The cases for stores that keep versions and let cells expire.
#[allow(unused_macros, reason = "only some stores have them")]
macro_rules! history_suite {
    ($url:ident $(, #[$attribute:meta])?) => {
        cases! {
            $url [$(#[$attribute])?];
            versions::each_version_is_one_whole_put,
            versions::random_histories_match_a_model,
            versions::rows_expire,
        }
    };
}

macro_rules! cases {
    ($url:ident $attributes:tt; $($module:ident::$case:ident,)*) => {
        $(cases!(@one $url $attributes; $module::$case);)*
    };
    (@one $url:ident [$($attribute:tt)*]; $module:ident::$case:ident) => {
        #[tokio::test]
        $($attribute)*
        async fn $case() {
            let folder = tempfile::tempdir().unwrap();
            let store = rowkey_store::Store::open(&$url(folder.path())).await.unwrap();
            // Spawning shows that every future is `Send`.
            tokio::spawn(crate::$module::$case(store)).await.unwrap();
        }
    };
}

#[cfg(feature = "redb")]
mod redb {
    fn url(folder: &std::path::Path) -> String {
        format!("redb:{}", folder.join("test.redb").display())
    }

    suite!(url);
}

#[cfg(feature = "hbase")]
mod hbase {
    fn url(_: &std::path::Path) -> String {
        std::env::var("ROWKEY_HBASE_URL").expect("ROWKEY_HBASE_URL must name a cluster")
    }

    suite!(url, #[ignore = "needs HBase: run scripts/test-hbase"]);
    history_suite!(url, #[ignore = "needs HBase: run scripts/test-hbase"]);
}

#[cfg(feature = "bigtable")]
mod bigtable {
    fn url(_: &std::path::Path) -> String {
        // Without it, the URL would lead to the hosted service.
        std::env::var("BIGTABLE_EMULATOR_HOST")
            .expect("BIGTABLE_EMULATOR_HOST must name an emulator");
        "bigtable://test/conformance".to_owned()
    }

    suite!(url, #[ignore = "needs Bigtable's emulator: run scripts/test-bigtable"]);
    history_suite!(url, #[ignore = "needs Bigtable's emulator: run scripts/test-bigtable"]);
}
