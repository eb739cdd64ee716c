//! Google Bigtable, through the generated gRPC clients of its data and admin APIs.

mod admin;
mod catalog;
mod chunks;
mod connection;
mod cursor;
mod families;
mod lost;
mod read;
mod retry;
mod swap;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bigtable_data::google::bigtable::v2 as proto;
use connection::Connection;
use tonic::{Code, Status};

use crate::raw::{
    Definition, Fate, Mode, RangeReader, RangeScan, RawStore, RawTable, Region, Row, Rows, Seen,
    Write, async_trait,
};
use crate::stores::clock::Reading;
use crate::{Error, Result, queue};

const MAX_KEY_BYTES: usize = 4096;
const MAX_SPLITS: usize = 100;
const MAX_NAME_BYTES: usize = 50;
const EMULATOR_VARIABLE: &str = "BIGTABLE_EMULATOR_HOST";

#[derive(Clone)]
pub(crate) struct BigtableStore {
    connection: Arc<Connection>,
    /// On the runtime that sends writes, since a dropped writer can block the callers' own.
    for_writes: Arc<Connection>,
    /// `projects/P/instances/I`.
    instance: Arc<str>,
    clock: Arc<Reading>,
}

#[derive(Clone)]
struct BigtableTable {
    store: BigtableStore,
    /// `projects/P/instances/I/tables/T`.
    path: Arc<str>,
    definition: Arc<Definition>,
}

impl BigtableStore {
    pub async fn connect(url: &str) -> Result<Self> {
        let (instance, app_profile) = parse_url(url)?;
        let mut connection = match std::env::var_os(EMULATOR_VARIABLE) {
            Some(host) => Connection::to_emulator(&host.to_string_lossy()).await?,
            None => Connection::to_service().await?,
        };
        connection.app_profile = app_profile;
        Ok(Self::new(connection, &instance))
    }

    fn new(connection: Connection, instance: &str) -> Self {
        let _runtime = queue::RUNTIME.enter();
        Self {
            for_writes: Arc::new(connection.fork()),
            connection: Arc::new(connection),
            instance: instance.into(),
            clock: Arc::default(),
        }
    }

    /// A handle on a table that may not exist.
    fn table(&self, name: &str, definition: Definition) -> BigtableTable {
        BigtableTable {
            store: self.clone(),
            path: self.path(name).into(),
            definition: Arc::new(definition),
        }
    }

    fn path(&self, name: &str) -> String {
        format!("{}/tables/{name}", self.instance)
    }
}

impl BigtableTable {
    /// The same table, for all that a write reads and sends.
    fn for_writes(&self) -> Self {
        let mut table = self.clone();
        table.store.connection = self.store.for_writes.clone();
        table
    }

    fn app_profile(&self) -> String {
        self.store.connection.app_profile.clone()
    }

    /// A data client, and a message to this table with its headers.
    async fn prepare<T>(
        &self,
        message: T,
    ) -> Result<
        (
            proto::bigtable_client::BigtableClient<tonic::transport::Channel>,
            tonic::Request<T>,
        ),
        Status,
    > {
        let connection = &self.store.connection;
        Ok((
            connection.data(),
            connection
                .request("table_name", &self.path, message)
                .await?,
        ))
    }

    fn keeps_versions(&self) -> bool {
        self.definition
            .families
            .iter()
            .any(|family| family.versions > 1)
    }
}

/// The instance's path, and the app profile, which is empty for the default one.
fn parse_url(url: &str) -> Result<(String, String)> {
    // An old project's id starts with its domain, as in `example.com:name`.
    let is_id = |id: &str| {
        !id.is_empty()
            && id
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
    };
    let (place, app_profile) = match url.split_once("?app_profile=") {
        Some((place, profile)) if is_id(profile) => (place, profile),
        _ => (url, ""),
    };
    place
        .strip_prefix("bigtable://")
        .and_then(|rest| rest.trim_end_matches('/').split_once('/'))
        .filter(|(project, instance)| is_id(project) && is_id(instance))
        .map(|(project, instance)| {
            (
                format!("projects/{project}/instances/{instance}"),
                app_profile.to_owned(),
            )
        })
        .ok_or_else(|| {
            Error::Invalid(format!(
                "`{url}` is not a Bigtable URL: write bigtable://project/instance[?app_profile=ID]"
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
    fn identity(&self) -> Option<&str> {
        Some(&self.instance)
    }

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
        queue::write_unqueued(self.clone(), rows).await
    }

    fn deadline(&self) -> Option<Duration> {
        Some(retry::PATIENCE)
    }

    fn stores_none_as_cells(&self) -> bool {
        self.keeps_versions()
    }

    async fn send(&self, write: &Write, fates: &mut [Fate]) -> Result<()> {
        let (table, rows) = (&self.for_writes(), &write.rows);
        swap::check_single_cluster(table).await?;
        match &write.mode {
            Mode::Plain { .. } => write::apply(table, rows, fates).await,
            Mode::IfAbsent => {
                swap::swap(table, &Seen::default(), rows.row(0), None, &mut fates[0]).await
            }
            Mode::IfStill { seen, at } => {
                swap::swap(table, seen, rows.row(0), *at, &mut fates[0]).await
            }
            Mode::Add => swap::add(table, rows.row(0), &mut fates[0]).await,
        }
    }

    async fn look(&self, key: &[u8]) -> Result<Seen> {
        Ok(read::look(&self.for_writes(), &[key], true)
            .await?
            .remove(0))
    }

    async fn inquire(
        &self,
        lost: &[(&[u8], Option<u64>)],
        sent: Instant,
    ) -> Result<Vec<Option<Seen>>> {
        lost::inquire(&self.for_writes(), lost, sent).await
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
