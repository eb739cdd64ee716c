//! The database file, which is opened anew after an I/O error: redb refuses all work until it is.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use redb::{
    Database, DatabaseError, ReadOnlyTable, ReadTransaction, ReadableDatabase, StorageError,
    TransactionError, WriteTransaction,
};

use super::{Bytes, rows_of, table_error};
use crate::{Error, Result};

pub(super) type Snapshot = ReadOnlyTable<Bytes, Bytes>;

pub(super) struct File {
    /// Each table as of the last commit. Opening one costs as much as a get, and only this process can commit.
    snapshots: Mutex<HashMap<String, Arc<Snapshot>>>,
    /// `None` from an I/O error until the file opens again.
    database: Mutex<Option<Arc<Database>>>,
    /// Held by each change, so that none has the database open while it is replaced.
    changing: Mutex<()>,
    path: PathBuf,
    pub identity: String,
    /// The last field, and so dropped only once the database has closed.
    closing: Arc<()>,
}

/// A file that this process has open, or is still closing.
struct Opened {
    file: Weak<File>,
    closing: Weak<()>,
}

impl Opened {
    fn is_closed(&self) -> bool {
        self.closing.strong_count() == 0
    }
}

impl File {
    /// Shares a file that this process has open already, if only for a write that was cancelled.
    pub fn open(path: &str) -> Result<Arc<Self>> {
        static OPENED: Mutex<BTreeMap<PathBuf, Opened>> = Mutex::new(BTreeMap::new());
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let failed =
            |e: &dyn std::fmt::Display| Error::store(format!("cannot open `redb:{path}`: {e}"));
        let mut opened = OPENED.lock();
        let database = loop {
            // Looked up first, since the file may finish closing just after it refuses to open.
            let own = std::fs::canonicalize(path).ok();
            let own = own.and_then(|path| opened.get(&path).filter(|own| !own.is_closed()));
            match (Database::create(path), own) {
                (Err(DatabaseError::DatabaseAlreadyOpen), Some(own)) => match own.file.upgrade() {
                    Some(file) => return Ok(file),
                    None => std::thread::sleep(Duration::from_millis(2)),
                },
                (database, _) => break database.map_err(|e| failed(&e))?,
            }
        };
        let file = Arc::new(Self {
            snapshots: Mutex::default(),
            database: Mutex::new(Some(Arc::new(database))),
            changing: Mutex::default(),
            path: std::fs::canonicalize(path).map_err(|e| failed(&e))?,
            identity: format!("redb {}", COUNT.fetch_add(1, Relaxed)),
            closing: Arc::default(),
        });
        opened.retain(|_, own| !own.is_closed());
        let own = Opened {
            file: Arc::downgrade(&file),
            closing: Arc::downgrade(&file.closing),
        };
        opened.insert(file.path.clone(), own);
        Ok(file)
    }

    pub fn begin_read(&self) -> Result<ReadTransaction> {
        self.with_database(|database| database.begin_read())?
            .map_err(Error::store)
    }

    pub fn snapshot(&self, name: &str) -> Result<Arc<Snapshot>> {
        // Held throughout, or a snapshot from before a commit could be kept after it.
        let mut snapshots = self.snapshots.lock();
        if let Some(snapshot) = snapshots.get(name) {
            return Ok(snapshot.clone());
        }
        let table = self.begin_read()?.open_table(rows_of(name));
        let snapshot = Arc::new(table.map_err(|e| table_error(e, name))?);
        snapshots.insert(name.to_owned(), snapshot.clone());
        Ok(snapshot)
    }

    /// Makes changes in one transaction, which an error undoes, unless the commit itself fails.
    pub fn change<T>(&self, change: impl FnOnce(&WriteTransaction) -> Result<T>) -> Result<T> {
        let _changing = self.changing.lock();
        let database = self.with_database(Arc::clone)?;
        let outcome = database
            .begin_write()
            .map_err(Error::store)
            .and_then(|transaction| {
                let changed = change(&transaction)?;
                let unknown = |e| {
                    Error::Unknown(format!(
                        "a commit failed, and may or may not have reached the disk: {e}"
                    ))
                };
                transaction.commit().map_err(unknown).map(|()| changed)
            });
        let mut snapshots = self.snapshots.lock();
        snapshots.clear();
        let is_io = |error| {
            matches!(
                error,
                TransactionError::Storage(StorageError::PreviousIo | StorageError::Io(_))
            )
        };
        if outcome.is_err() && database.begin_write().is_err_and(is_io) {
            let mut current = self.database.lock();
            drop((database, current.take()));
        }
        outcome
    }

    fn with_database<T>(&self, work: impl FnOnce(&Arc<Database>) -> T) -> Result<T> {
        let mut current = self.database.lock();
        let database = match &mut *current {
            Some(database) => database,
            closed => {
                let failed = |e| {
                    Error::store(format!(
                        "cannot open {} again after an I/O error: {e}",
                        self.path.display()
                    ))
                };
                closed.insert(Arc::new(Database::open(&self.path).map_err(failed)?))
            }
        };
        Ok(work(database))
    }
}
