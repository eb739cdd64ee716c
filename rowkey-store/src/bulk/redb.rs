//! A load into redb: one transaction that inserts the rows in key order, so all of them or none.

use std::any::Any;
use std::ops::Bound;

use redb::ReadableTableMetadata;

use super::destination::Destination;
use super::job::Job;
use super::sort::PackedRow;
use super::{Options, Report};
use crate::raw::{RangeScan, RawTable, Want};
use crate::stores::redb::{RedbStore, RedbTable};
use crate::{Error, Result};

/// Holds the table's name.
pub(super) struct Database(String);

impl Database {
    /// `None` if `holder` is of another store.
    pub async fn begin(
        holder: &(dyn Any + Send + Sync),
        name: &str,
        options: &Options,
    ) -> Result<Option<Self>> {
        let table = holder.downcast_ref::<RedbTable>();
        if table.is_none() && !holder.is::<RedbStore>() {
            return Ok(None);
        }
        if options.files_only {
            return Err(Error::Invalid(
                "only HBase loads from files, and this store is redb".to_owned(),
            ));
        }
        if let Some(table) = table.filter(|_| !options.overwrite) {
            let one = Want {
                rows: 1,
                bytes: 0,
                last: true,
            };
            if !table.scan(RangeScan::default()).read(one).await?.is_empty() {
                return Err(Error::TableNotEmpty(name.to_owned()));
            }
        }
        Ok(Some(Self(name.to_owned())))
    }
}

impl Destination for Database {
    fn write(&self, job: &Job, table: Option<&dyn RawTable>) -> Result<Report> {
        let table = table.and_then(|table| (table as &dyn Any).downcast_ref());
        load(job, table.expect("a redb store has redb tables"), &self.0)
    }
}

fn load(job: &Job, table: &RedbTable, name: &str) -> Result<Report> {
    let mut rows = 0;
    table.file.edit(|table, times| {
        if table.is_empty().map_err(Error::store)? {
            times.set_all()?;
            let mut end = table
                .upper_bound_mut(Bound::<&[u8]>::Unbounded)
                .map_err(Error::store)?;
            rows = each_row(job, |row| {
                end.insert_before(row.key(), row.value())
                    .map_err(Error::store)
            })?;
            end.close().map_err(Error::store)
        } else if job.options.overwrite {
            rows = each_row(job, |row| {
                times.set(row.key())?;
                table
                    .insert(row.key(), row.value())
                    .map(drop)
                    .map_err(Error::store)
            })?;
            Ok(())
        } else {
            // These rows were put while the load was sorting.
            Err(Error::TableNotEmpty(name.to_owned()))
        }
    })?;
    job.count_loaded(rows);
    Ok(job.report(rows))
}

fn each_row(job: &Job, mut insert: impl FnMut(PackedRow<'_>) -> Result<()>) -> Result<u64> {
    let mut rows = 0;
    let mut merge = job
        .sorted
        .range(b"", None)
        .map_err(|e| job.scratch_error(e))?;
    while let Some(record) = merge.next().map_err(|e| job.scratch_error(e))? {
        insert(record)?;
        job.count_written(&mut rows)?;
    }
    job.check_running().map(|()| rows)
}
