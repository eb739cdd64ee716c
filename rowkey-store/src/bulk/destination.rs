//! The kinds of store that a load can go to.

use std::any::Any;
use std::sync::Arc;

use super::job::Job;
use super::{Options, Report};
use crate::raw::{RawTable, Row};
use crate::{Error, Result};

pub(super) trait Destination: Send + Sync {
    /// Refuses a row that is past the store's limits. The table may not exist yet.
    fn check(&self, _row: Row<'_>) -> Result<()> {
        Ok(())
    }

    /// Runs the job, and blocks meanwhile. Only a load without a store has no table.
    fn write(&self, job: &Job, table: Option<&dyn RawTable>) -> Result<Report>;
}

/// `holder` is the raw table `name` or, if there is none yet, its raw store.
#[allow(unused_variables, reason = "each store is behind a feature")]
pub(super) async fn begin(
    holder: &(dyn Any + Send + Sync),
    name: &str,
    options: &Options,
) -> Result<Arc<dyn Destination>> {
    #[cfg(feature = "hbase")]
    if let Some(client) = super::hbase::client_of(holder) {
        return Ok(Arc::new(
            super::hbase::Cluster::begin(client, name, options).await?,
        ));
    }
    #[cfg(feature = "redb")]
    if let Some(database) = super::redb::Database::begin(holder, name, options).await? {
        return Ok(Arc::new(database));
    }
    Err(Error::Invalid(
        "this store has no bulk load: use the table's writer".to_owned(),
    ))
}
