//! Each table is a redb table of the same name, from keys to packed cells. One more table lists them.

use std::collections::HashMap;
use std::ops::Bound;
use std::sync::Arc;

use parking_lot::Mutex;
use redb::{
    Database, ReadOnlyTable, ReadableDatabase, ReadableTable, TableDefinition, TableError,
    TableHandle, WriteTransaction,
};
use serde::{Deserialize, Serialize};

use crate::raw::{
    Definition, RangeReader, RangeScan, RawStore, RawTable, Region, Row, Rows, Want, async_trait,
};
use crate::{Error, Family, Result};

/// From a table's name to its [`Entry`] as JSON. No table's name can hold a `/`.
const CATALOG: TableDefinition<&str, &str> = TableDefinition::new("rowkey/tables");

type Bytes = &'static [u8];

#[derive(Serialize, Deserialize)]
struct Entry {
    families: Vec<Family>,
    encoding: Option<String>,
    splits: Vec<Vec<u8>>,
}

pub(crate) struct RedbStore(Arc<File>);

type Snapshot = ReadOnlyTable<Bytes, Bytes>;

struct File {
    /// Each table as of the last commit. Opening one costs as much as a get, and only this process can commit.
    snapshots: Mutex<HashMap<String, Arc<Snapshot>>>,
    database: Database,
}

impl File {
    fn commit(&self, transaction: WriteTransaction) -> Result<()> {
        let outcome = transaction.commit();
        self.snapshots.lock().clear();
        outcome.map_err(Error::store)
    }
}

pub(crate) struct RedbTable {
    pub file: Arc<TableFile>,
    definition: Definition,
    splits: Vec<Vec<u8>>,
}

pub(crate) struct TableFile {
    file: Arc<File>,
    name: String,
    /// The catalog's entry when the table was opened.
    entry: String,
}

/// A commit waits for the disk, so it leaves the async threads. Reads are too quick for that to pay.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(Error::store)?
}

impl RedbStore {
    pub async fn open(path: &str) -> Result<Self> {
        let path = path.to_owned();
        let open = move || {
            Database::create(&path)
                .map_err(|e| Error::store(format!("cannot open `redb:{path}`: {e}")))
        };
        let database = off_thread(open).await?;
        Ok(Self(Arc::new(File {
            snapshots: Mutex::default(),
            database,
        })))
    }
}

#[async_trait]
impl RawStore for RedbStore {
    async fn create_table(
        &self,
        name: &str,
        definition: &Definition,
        splits: &[&[u8]],
    ) -> Result<()> {
        for family in &definition.families {
            let lacking = match family {
                Family { ttl: Some(_), .. } => "a TTL",
                Family { versions: 2.., .. } => "more than one version",
                _ => continue,
            };
            return Err(Error::Invalid(format!(
                "column family `{}` asks for {lacking}, which redb lacks",
                family.name
            )));
        }
        let Definition { families, encoding } = definition.clone();
        let entry = Entry {
            families,
            encoding,
            splits: splits.iter().map(|point| point.to_vec()).collect(),
        };
        let (file, name) = (self.0.clone(), name.to_owned());
        off_thread(move || {
            let transaction = file.database.begin_write().map_err(Error::store)?;
            if transaction
                .list_tables()
                .map_err(Error::store)?
                .any(|table| table.name() == name)
            {
                return Err(Error::TableExists(name));
            }
            let entry = serde_json::to_string(&entry).map_err(Error::store)?;
            transaction
                .open_table(CATALOG)
                .map_err(Error::store)?
                .insert(&*name, &*entry)
                .map_err(Error::store)?;
            transaction
                .open_table(rows_of(&name))
                .map_err(Error::store)?;
            file.commit(transaction)
        })
        .await
    }

    async fn open_table(&self, name: &str) -> Result<Arc<dyn RawTable>> {
        let transaction = self.0.database.begin_read().map_err(Error::store)?;
        let catalog = transaction
            .open_table(CATALOG)
            .map_err(|e| table_error(e, name))?;
        let entry = catalog
            .get(name)
            .map_err(Error::store)?
            .ok_or_else(|| Error::TableNotFound(name.to_owned()))?;
        let Entry {
            families,
            encoding,
            splits,
        } = serde_json::from_str(entry.value()).map_err(Error::store)?;
        let file = TableFile {
            file: self.0.clone(),
            name: name.to_owned(),
            entry: entry.value().to_owned(),
        };
        Ok(Arc::new(RedbTable {
            file: Arc::new(file),
            definition: Definition { families, encoding },
            splits,
        }))
    }

    async fn drop_table(&self, name: &str) -> Result<()> {
        let (file, name) = (self.0.clone(), name.to_owned());
        off_thread(move || {
            let transaction = file.database.begin_write().map_err(Error::store)?;
            if transaction
                .open_table(CATALOG)
                .map_err(Error::store)?
                .remove(&*name)
                .map_err(Error::store)?
                .is_none()
            {
                return Err(Error::TableNotFound(name));
            }
            transaction
                .delete_table(rows_of(&name))
                .map_err(Error::store)?;
            file.commit(transaction)
        })
        .await
    }
}

const GATHERED_ROWS: usize = 256;

fn rows_of(name: &str) -> TableDefinition<'_, Bytes, Bytes> {
    TableDefinition::new(name)
}

fn table_error(error: TableError, name: &str) -> Error {
    match error {
        TableError::TableDoesNotExist(_) => Error::TableNotFound(name.to_owned()),
        other => Error::store(other),
    }
}

impl TableFile {
    fn snapshot(&self) -> Result<Arc<Snapshot>> {
        // Held throughout, or a snapshot from before a commit could be kept after it.
        let mut snapshots = self.file.snapshots.lock();
        if let Some(snapshot) = snapshots.get(&self.name) {
            return Ok(snapshot.clone());
        }
        let transaction = self.file.database.begin_read().map_err(Error::store)?;
        let table = transaction.open_table(rows_of(&self.name));
        let snapshot = Arc::new(table.map_err(|e| table_error(e, &self.name))?);
        snapshots.insert(self.name.clone(), snapshot.clone());
        Ok(snapshot)
    }

    fn write(&self, rows: &Rows) -> Result<()> {
        self.edit(|table| {
            for indices in rows.key_order().chunks(GATHERED_ROWS) {
                // Gathered in one loop, the rows' cache misses overlap. Between inserts, each would be waited for.
                let mut gathered = Rows::with_capacity(indices.len(), indices.len() * 64);
                indices
                    .iter()
                    .for_each(|index| gathered.push(rows.row(*index)));
                (0..gathered.len())
                    .try_for_each(|index| apply(table, gathered.row(index)))
                    .map_err(Error::store)?;
            }
            Ok(())
        })
    }

    /// Makes changes in one transaction, which an error undoes.
    pub fn edit(
        &self,
        change: impl FnOnce(&mut redb::Table<'_, Bytes, Bytes>) -> Result<()>,
    ) -> Result<()> {
        let transaction = self.file.database.begin_write().map_err(Error::store)?;
        {
            // Opening a table to write would bring a dropped one back.
            let catalog = transaction.open_table(CATALOG).map_err(Error::store)?;
            if catalog
                .get(&*self.name)
                .map_err(Error::store)?
                .is_none_or(|entry| entry.value() != self.entry)
            {
                return Err(Error::TableNotFound(self.name.clone()));
            }
            let mut table = transaction
                .open_table(rows_of(&self.name))
                .map_err(Error::store)?;
            change(&mut table)?;
        }
        self.file.commit(transaction)
    }
}

fn apply(table: &mut redb::Table<'_, Bytes, Bytes>, row: Row<'_>) -> redb::Result {
    if !row.exists() {
        return table.remove(row.key).map(drop);
    }
    let replaced = table.insert(row.key, row.packed)?;
    if let Some(merged) = replaced.and_then(|old| with_other_columns(row, old.value())) {
        table.insert(row.key, merged.row(0).packed)?;
    }
    Ok(())
}

/// The new row and the columns that only the old one has, if there are any. Every store keeps those.
fn with_other_columns(new: Row<'_>, old: &[u8]) -> Option<Rows> {
    let old = Row { packed: old, ..new };
    if old
        .cells()
        .map(|cell| cell.column)
        .eq(new.cells().map(|cell| cell.column))
    {
        return None;
    }
    let mut merged = Rows::default();
    merged.push(new);
    let others = old
        .cells()
        .filter(|cell| new.cells().all(|own| own.column != cell.column));
    others.for_each(|cell| merged.push_cell(cell));
    Some(merged)
}

#[async_trait]
impl RawTable for RedbTable {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    async fn regions(&self) -> Result<Vec<Region>> {
        self.file.snapshot()?;
        Ok(Region::between(&self.splits))
    }

    /// Each commit copies every page that it touches, so few large ones cost far less than many small ones.
    fn batch_bytes(&self) -> usize {
        48 << 20
    }

    async fn write(&self, rows: Arc<Rows>) -> Result<()> {
        let file = self.file.clone();
        off_thread(move || file.write(&rows)).await
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Rows> {
        let table = self.file.snapshot()?;
        let mut rows = Rows::with_capacity(keys.len(), keys.len() * 128);
        for &key in keys {
            let found = table.get(key).map_err(Error::store)?;
            rows.push(Row {
                key,
                packed: found.as_ref().map_or(&[], |cells| cells.value()),
            });
        }
        Ok(rows)
    }

    async fn versions(&self, key: &[u8], _count: u32) -> Result<Rows> {
        let rows = self.get(&[key]).await?;
        Ok(if rows.row(0).exists() {
            rows
        } else {
            Rows::default()
        })
    }

    fn scan(&self, range: RangeScan) -> Box<dyn RangeReader> {
        Box::new(Reader {
            file: self.file.clone(),
            range,
            entries: None,
            chunk_rows: 2,
            done: false,
        })
    }
}

struct Reader {
    file: Arc<TableFile>,
    range: RangeScan,
    entries: Option<redb::OwnedRange<Bytes, Bytes>>,
    chunk_rows: usize,
    done: bool,
}

#[async_trait]
impl RangeReader for Reader {
    async fn read(&mut self, want: Want) -> Result<Rows> {
        // Nothing here ever waits, so a long scan would keep the thread from other tasks.
        tokio::task::coop::consume_budget().await;
        let entries = match &mut self.entries {
            Some(entries) => entries,
            None => {
                let end = self
                    .range
                    .end
                    .as_deref()
                    .map_or(Bound::Unbounded, Bound::Excluded);
                let bounds = (Bound::Included(&self.range.start[..]), end);
                self.entries.insert(
                    self.file
                        .snapshot()?
                        .range_owned(bounds)
                        .map_err(Error::store)?,
                )
            }
        };
        // Another read is cheap here, so a page need not read ahead, and a long scan's chunks stay in the CPU's cache.
        let most = want.rows.min(self.chunk_rows);
        self.chunk_rows = (self.chunk_rows * 3).min(256);
        let mut rows = Rows::with_capacity(most, most * 64);
        while rows.len() < most && rows.byte_len() <= want.bytes {
            let Some(entry) = (if self.range.backwards {
                entries.next_back()
            } else {
                entries.next()
            }) else {
                self.done = true;
                break;
            };
            let (key, cells) = entry.map_err(Error::store)?;
            rows.push(Row {
                key: key.value(),
                packed: if self.range.keys_only {
                    &[]
                } else {
                    cells.value()
                },
            });
        }
        Ok(rows)
    }

    fn is_done(&self) -> bool {
        self.done
    }
}
