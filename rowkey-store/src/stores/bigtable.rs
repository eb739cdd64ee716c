//! Google Bigtable, through the generated gRPC clients of its data and admin APIs.

mod admin;
mod catalog;
mod chunks;
mod connection;
mod cursor;
mod families;
mod read;
mod retry;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;

use bigtable_data::google::bigtable::v2 as proto;
use connection::Connection;
use tonic::{Code, Status};

use crate::raw::{
    Definition, RangeReader, RangeScan, RawStore, RawTable, Region, Row, Rows, async_trait,
};
use crate::{Error, Result};

const MAX_KEY_BYTES: usize = 4096;
const MAX_SPLITS: usize = 100;
const MAX_NAME_BYTES: usize = 50;
const EMULATOR_VARIABLE: &str = "BIGTABLE_EMULATOR_HOST";

pub(crate) struct BigtableStore {
    connection: Arc<Connection>,
    /// `projects/P/instances/I`.
    instance: String,
}

#[derive(Clone)]
struct BigtableTable {
    connection: Arc<Connection>,
    /// `projects/P/instances/I/tables/T`.
    path: Arc<str>,
    definition: Arc<Definition>,
}

impl BigtableStore {
    pub async fn connect(url: &str) -> Result<Self> {
        let instance = instance_path(url)?;
        let connection = match std::env::var_os(EMULATOR_VARIABLE) {
            Some(host) => Connection::to_emulator(&host.to_string_lossy()).await?,
            None => Connection::to_service().await?,
        };
        Ok(Self {
            connection: Arc::new(connection),
            instance,
        })
    }

    /// A handle on a table that may not exist.
    fn table(&self, name: &str, definition: Definition) -> BigtableTable {
        BigtableTable {
            connection: self.connection.clone(),
            path: self.path(name).into(),
            definition: Arc::new(definition),
        }
    }

    fn path(&self, name: &str) -> String {
        format!("{}/tables/{name}", self.instance)
    }
}

fn instance_path(url: &str) -> Result<String> {
    // An old project's id starts with its domain, as in `example.com:name`.
    let is_id = |id: &str| {
        !id.is_empty()
            && id
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
    };
    url.strip_prefix("bigtable://")
        .and_then(|rest| rest.trim_end_matches('/').split_once('/'))
        .filter(|(project, instance)| is_id(project) && is_id(instance))
        .map(|(project, instance)| format!("projects/{project}/instances/{instance}"))
        .ok_or_else(|| {
            Error::Invalid(format!(
                "`{url}` is not a Bigtable URL: write bigtable://project/instance"
            ))
        })
}

fn check_name(name: &str) -> Result<&str> {
    let rule = if name.len() > MAX_NAME_BYTES || name.contains(':') {
        "a name has at most 50 characters, and no namespace"
    } else if name == catalog::TABLE {
        "it holds the encodings of the other tables"
    } else {
        return Ok(name);
    };
    Err(Error::Invalid(format!(
        "table `{name}` on Bigtable: {rule}"
    )))
}

fn check_splits(splits: &[&[u8]]) -> Result<()> {
    if splits.len() > MAX_SPLITS {
        return Err(Error::Invalid(format!(
            "Bigtable takes at most {MAX_SPLITS} split points, not {}",
            splits.len()
        )));
    }
    splits.iter().try_for_each(|point| check_key(point))
}

fn check_key(key: &[u8]) -> Result<()> {
    if (1..=MAX_KEY_BYTES).contains(&key.len()) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "a key on Bigtable has 1 to 4,096 bytes, not {}",
        key.len()
    )))
}

/// The error for a failed call on the table at `path`.
fn table_error(path: &str, status: Status) -> Error {
    let name = path.rsplit('/').next().unwrap_or(path).to_owned();
    match status.code() {
        Code::NotFound => Error::TableNotFound(name),
        Code::AlreadyExists => Error::TableExists(name),
        _ => Error::store(status),
    }
}

#[async_trait]
impl RawStore for BigtableStore {
    fn max_splits(&self) -> usize {
        MAX_SPLITS
    }

    async fn create_table(
        &self,
        name: &str,
        definition: &Definition,
        splits: &[&[u8]],
    ) -> Result<()> {
        check_name(name)?;
        check_splits(splits)?;
        let families = catalog::record(self, definition).await?;
        self.create(name, &families, splits).await
    }

    async fn open_table(&self, name: &str) -> Result<Arc<dyn RawTable>> {
        let families = self.families(check_name(name)?).await?;
        let definition = catalog::look_up(self, name, families).await?;
        Ok(Arc::new(self.table(name, definition)))
    }

    async fn drop_table(&self, name: &str) -> Result<()> {
        self.delete(check_name(name)?).await
    }
}

#[async_trait]
impl RawTable for BigtableTable {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    async fn regions(&self) -> Result<Vec<Region>> {
        Ok(Region::between(&read::sample_keys(self).await?))
    }

    fn check(&self, row: Row<'_>) -> Result<()> {
        write::check(row)
    }

    async fn write(&self, rows: Arc<Rows>) -> Result<()> {
        write::apply(self, &rows).await
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Rows> {
        read::get(self, keys).await
    }

    async fn versions(&self, key: &[u8], count: u32) -> Result<Rows> {
        read::versions(self, key, count).await
    }

    fn scan(&self, range: RangeScan) -> Box<dyn RangeReader> {
        Box::new(read::Scanner::new(self.clone(), range))
    }
}
