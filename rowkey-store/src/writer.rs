use rowkey_core::{Record, RowKey};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::queue::Batches;
use crate::raw::Rows;
use crate::{Result, Table, Value, Whole};

/// Sends puts and deletes in batches, one on its way while the next fills.
///
/// A write is stored once [`flush`](Self::flush) has returned. A call that fails has not taken its row, but
/// keeps all earlier ones, and the next call tries them again.
///
/// Dropping a writer flushes it, and blocks the thread meanwhile, unless its last call returned the
/// store's failure. So leaving through `?` loses nothing.
///
/// # Panics
///
/// If that flush fails, since a drop has no other way to report lost rows. Call `flush` to get an error instead.
#[must_use = "a writer does nothing until it is given rows"]
pub struct Writer<K: RowKey, V: Value<K> = Whole> {
    table: Table<K, V>,
    /// Taken only by the drop.
    batches: Option<Batches>,
    /// Holds the one row that is being added.
    row: Rows,
    /// Whether the caller has had an error since the last row was taken.
    has_failed: bool,
}

impl<K: RowKey, V: Serialize + DeserializeOwned + 'static> Writer<K, V> {
    /// Adds a put.
    pub async fn put(&mut self, key: &K::Key<'_>, value: &V) -> Result<()> {
        self.row.truncate(0);
        self.table
            .push_put(&mut self.row, |out| key.append_to(out), value)?;
        self.take_row().await
    }
}

impl<R: Record + Serialize + DeserializeOwned + 'static> Writer<R, Whole> {
    /// Adds a put of a record.
    pub async fn put(&mut self, record: &R) -> Result<()> {
        self.row.truncate(0);
        self.table.push_row(&mut self.row, record)?;
        self.take_row().await
    }
}

impl<K: RowKey, V: Value<K>> Writer<K, V> {
    pub(crate) fn new(table: Table<K, V>) -> Self {
        Self {
            batches: Some(Batches::new(table.outlet())),
            table,
            row: Rows::default(),
            has_failed: false,
        }
    }

    /// Adds a delete.
    pub async fn delete(&mut self, key: &K::Key<'_>) -> Result<()> {
        self.row.truncate(0);
        self.table.push_key(&mut self.row, key)?;
        self.take_row().await
    }

    /// Waits until every write so far is durable. The writer can go on afterwards.
    pub async fn flush(&mut self) -> Result<()> {
        let Some(batches) = &mut self.batches else {
            return Ok(());
        };
        batches
            .flush()
            .await
            .inspect_err(|_| self.has_failed = true)
    }

    /// How many writes are not yet known to be stored.
    pub fn pending(&self) -> usize {
        self.batches.as_ref().map_or(0, Batches::pending)
    }

    #[inline]
    async fn take_row(&mut self) -> Result<()> {
        let Some(batches) = &mut self.batches else {
            return Ok(());
        };
        let taken = batches.push(self.row.row(0)).await;
        self.has_failed = taken.is_err();
        taken
    }
}

impl<K: RowKey, V: Value<K>> Drop for Writer<K, V> {
    fn drop(&mut self) {
        let (rows, table) = (self.pending(), self.table.name());
        if rows > 0
            && !self.has_failed
            && let Some(Err(error)) = self.batches.take().map(Batches::close)
        {
            let loss = format!(
                "a writer was dropped without `flush`, and up to {rows} writes to `{table}` are not stored: {error}"
            );
            // A second panic would abort the process.
            assert!(std::thread::panicking(), "{loss}");
            eprintln!("rowkey-store: {loss}");
        }
    }
}

impl<K: RowKey, V: Value<K>> std::fmt::Debug for Writer<K, V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer")
            .field("table", &self.table)
            .field("pending", &self.pending())
            .finish()
    }
}
