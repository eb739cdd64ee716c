use std::sync::Arc;

use rowkey_core::{Record, RowKey};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::task::JoinHandle;

use crate::raw::Rows;
use crate::{Error, Result, Table, Value, Whole};

/// Sends puts and deletes in batches, one on its way while the next fills. Those to one key keep their order.
///
/// A write is stored only once [`flush`](Self::flush) has returned. A call that fails has not taken its
/// row, but keeps all earlier ones, and the next call tries them again.
#[must_use = "a writer stores its last rows only when it is flushed"]
pub struct Writer<K: RowKey, V: Value<K> = Whole> {
    table: Table<K, V>,
    filling: Rows,
    batch_bytes: usize,
    unacknowledged: Option<Arc<Rows>>,
    sending: Option<JoinHandle<Result<()>>>,
}

impl<K: RowKey, V: Serialize + DeserializeOwned + 'static> Writer<K, V> {
    /// Adds a put.
    pub async fn put(&mut self, key: &K::Key<'_>, value: &V) -> Result<()> {
        self.make_room().await?;
        self.table
            .push_put(&mut self.filling, |out| key.append_to(out), value)
    }
}

impl<R: Record + Serialize + DeserializeOwned + 'static> Writer<R, Whole> {
    /// Adds a put of a record.
    pub async fn put(&mut self, record: &R) -> Result<()> {
        self.make_room().await?;
        self.table.push_row(&mut self.filling, record)
    }
}

impl<K: RowKey, V: Value<K>> Writer<K, V> {
    pub(crate) fn new(table: Table<K, V>) -> Self {
        Self {
            batch_bytes: table.raw().batch_bytes(),
            table,
            filling: Rows::default(),
            unacknowledged: None,
            sending: None,
        }
    }

    /// Adds a delete.
    pub async fn delete(&mut self, key: &K::Key<'_>) -> Result<()> {
        self.make_room().await?;
        self.table.push_key(&mut self.filling, key)
    }

    /// Waits until every write so far is durable. The writer can go on afterwards.
    pub async fn flush(&mut self) -> Result<()> {
        self.send_batch().await?;
        self.settle().await
    }

    /// How many writes are not yet known to be stored.
    pub fn pending(&self) -> usize {
        self.filling.len() + self.unacknowledged.as_ref().map_or(0, |rows| rows.len())
    }

    /// Whether the caller was last told of a failed batch.
    pub(crate) fn has_failed(&self) -> bool {
        self.unacknowledged.is_some() && self.sending.is_none()
    }

    pub(crate) fn batch(&mut self) -> &mut Rows {
        &mut self.filling
    }

    #[inline]
    pub(crate) async fn make_room(&mut self) -> Result<()> {
        if self.filling.byte_len() >= self.batch_bytes {
            self.send_batch().await?;
        }
        Ok(())
    }

    async fn send_batch(&mut self) -> Result<()> {
        self.settle().await?;
        if !self.filling.is_empty() {
            self.unacknowledged = Some(Arc::new(std::mem::take(&mut self.filling)));
            self.start_sending();
        }
        Ok(())
    }

    fn start_sending(&mut self) {
        if let (Some(rows), None) = (self.unacknowledged.clone(), &self.sending) {
            let raw = self.table.raw().clone();
            self.sending = Some(tokio::spawn(async move { raw.write(rows).await }));
        }
    }

    async fn settle(&mut self) -> Result<()> {
        self.start_sending();
        if let Some(task) = &mut self.sending {
            let outcome = task.await;
            self.sending = None;
            outcome.map_err(Error::store)??;
            self.unacknowledged = None;
        }
        Ok(())
    }
}

impl<K: RowKey, V: Value<K>> Drop for Writer<K, V> {
    fn drop(&mut self) {
        // A drop cannot wait, and rows sent in the background could overwrite later puts.
        if self.pending() > 0 && !self.has_failed() && !std::thread::panicking() {
            let (rows, table) = (self.pending(), self.table.name());
            eprintln!(
                "rowkey-store: a writer was dropped without `flush`; up to {rows} writes to `{table}` are not stored"
            );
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
