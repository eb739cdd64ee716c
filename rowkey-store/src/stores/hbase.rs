//! HBase, through `rowkey-hbase`.

mod counter;
mod put;
mod swap;
mod write;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rowkey_hbase::{self as hbase, Attributes, Client, Descriptor, Fetch, Mutations, PROBE_PREFIX};
use write::Writes;

use crate::raw::history::{self, TimedCell};
use crate::raw::{
    Definition, Fate, RangeReader, RangeScan, RawStore, RawTable, Region, Row, Rows, Seen, Want,
    Write, async_trait,
};
use crate::{Error, Family, Result, queue};

const ENCODING_ATTRIBUTE: &str = "rowkey.encoding";
/// HBase's `TTL` for cells that never expire.
const FOREVER: u64 = i32::MAX as u64;

pub(crate) struct HBaseStore {
    pub client: Client,
    /// Shares no connection and no lock with the callers' runtime, which a dropped writer can block.
    for_writes: Client,
    cluster_id: String,
}

#[derive(Clone)]
pub(crate) struct HBaseTable {
    pub table: hbase::Table,
    writes: Arc<Writes>,
    definition: Arc<Definition>,
}

impl HBaseStore {
    pub async fn connect(url: &str) -> Result<Self> {
        let client = Client::connect(url).await?;
        Ok(Self {
            cluster_id: client.cluster_id().await?,
            for_writes: client.fork(),
            client,
        })
    }
}

#[async_trait]
impl RawStore for HBaseStore {
    fn identity(&self) -> Option<&str> {
        Some(&self.cluster_id)
    }

    async fn create_table(
        &self,
        name: &str,
        definition: &Definition,
        splits: &[&[u8]],
    ) -> Result<()> {
        let descriptor = Descriptor {
            families: definition
                .families
                .iter()
                .map(|family| (family.name.clone(), to_attributes(family)))
                .collect(),
            attributes: definition
                .encoding
                .iter()
                .map(|text| (ENCODING_ATTRIBUTE.to_owned(), text.clone()))
                .collect(),
        };
        Ok(self.client.table(name)?.create(&descriptor, splits).await?)
    }

    async fn open_table(&self, name: &str) -> Result<Arc<dyn RawTable>> {
        let table = self.client.table(name)?;
        let mut descriptor = table.describe().await?;
        let definition = Definition {
            encoding: descriptor.attributes.remove(ENCODING_ATTRIBUTE),
            families: descriptor
                .families
                .into_iter()
                .map(|(name, attributes)| to_family(name, &attributes))
                .collect(),
        };
        let mut for_writes = self.for_writes.table(name)?;
        let is_weak =
            |durability: &String| ["ASYNC_WAL", "SKIP_WAL"].contains(&&*durability.to_uppercase());
        if descriptor.attributes.get("DURABILITY").is_some_and(is_weak) {
            for_writes = for_writes.with_synced_log();
        }
        Ok(Arc::new(HBaseTable {
            table,
            writes: Arc::new(Writes::new(for_writes, definition.families.clone())),
            definition: Arc::new(definition),
        }))
    }

    async fn drop_table(&self, name: &str) -> Result<()> {
        Ok(self.client.table(name)?.destroy().await?)
    }
}

fn to_attributes(family: &Family) -> Attributes {
    Attributes::from([
        ("VERSIONS".to_owned(), family.versions.to_string()),
        ("IN_MEMORY".to_owned(), family.in_memory.to_string()),
        (
            "TTL".to_owned(),
            family.ttl.map_or(FOREVER, |ttl| ttl.as_secs()).to_string(),
        ),
    ])
}

fn to_family(name: String, attributes: &Attributes) -> Family {
    let number = |name| {
        attributes
            .get(name)
            .and_then(|text| text.parse::<u32>().ok())
    };
    Family {
        name,
        versions: number("VERSIONS").unwrap_or(1),
        in_memory: attributes
            .get("IN_MEMORY")
            .is_some_and(|text| text.eq_ignore_ascii_case("true")),
        ttl: number("TTL")
            .map(u64::from)
            .filter(|&seconds| seconds < FOREVER)
            .map(Duration::from_secs),
    }
}

#[async_trait]
impl RawTable for HBaseTable {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    async fn regions(&self) -> Result<Vec<Region>> {
        let region = |region: &hbase::Region| Region {
            start: region.start().to_vec(),
            end: region.end().map(<[u8]>::to_vec),
            server: region.server().ok().map(str::to_owned),
        };
        Ok(self.table.regions().await?.iter().map(region).collect())
    }

    fn check(&self, row: Row<'_>) -> Result<()> {
        check_row(row)
    }

    async fn write(&self, rows: Arc<Rows>) -> Result<()> {
        queue::write_unqueued(self.clone(), rows).await
    }

    fn deadline(&self) -> Option<Duration> {
        Some(self.table.client().config().deadline)
    }

    fn stores_none_as_cells(&self) -> bool {
        true
    }

    async fn send(&self, write: &Write, fates: &mut [Fate]) -> Result<()> {
        self.writes.send(write, fates).await
    }

    async fn look(&self, key: &[u8]) -> Result<Seen> {
        self.writes.look(key).await
    }

    async fn inquire(
        &self,
        lost: &[(&[u8], Option<u64>)],
        _: Instant,
    ) -> Result<Vec<Option<Seen>>> {
        self.writes.inquire(lost).await
    }

    async fn get(&self, keys: &[&[u8]]) -> Result<Rows> {
        let mut rows = Rows::default();
        for (key, row) in keys.iter().zip(self.table.get(keys, 1).await?) {
            history::push_row(&mut rows, key, row.iter().flat_map(cells));
        }
        Ok(rows)
    }

    async fn versions(&self, key: &[u8], count: u32) -> Result<Rows> {
        let found = self.table.get(&[key], count).await?;
        let cells: Vec<_> = found.iter().flatten().flat_map(cells).collect();
        Ok(history::versions(key, &cells, count))
    }

    fn scan(&self, range: RangeScan) -> Box<dyn RangeReader> {
        let scan = hbase::Scan::new(&range.start, range.end.as_deref());
        Box::new(
            self.table
                .scan(scan.backwards(range.backwards).keys_only(range.keys_only)),
        )
    }
}

pub(crate) fn check_row(row: Row<'_>) -> Result<()> {
    // Every cell repeats the key, and a `None` that is packed into four bytes becomes two cells.
    if row.key.len() + row.packed.len() <= 8 << 10 {
        return Ok(());
    }
    let mut mutations = Mutations::default();
    match row.exists() {
        true => write::add_put(&mut mutations, row, 0, |_| true),
        false => Ok(mutations.delete(row.key, 0)?),
    }
}

/// A row's cells, without the probes of inserts that are under way.
#[inline]
fn cells(row: &hbase::Row) -> impl Iterator<Item = TimedCell<'_>> {
    row.cells()
        .filter(|cell| !cell.qualifier.starts_with(PROBE_PREFIX))
        .map(timed)
}

#[inline]
fn timed(cell: hbase::Cell<'_>) -> TimedCell<'_> {
    TimedCell {
        family: cell.family,
        qualifier: cell.qualifier,
        timestamp: cell.timestamp,
        value: cell.value,
    }
}

fn seen(key: &[u8], row: &Option<hbase::Row>) -> Seen {
    Seen::new(key, row.iter().flat_map(cells), 1)
}

#[async_trait]
impl RangeReader for hbase::Scanner {
    async fn read(&mut self, want: Want) -> Result<Rows> {
        let fetch = Fetch {
            rows: want.rows.try_into().unwrap_or(u32::MAX),
            bytes: want.bytes as u64,
            release: want.last,
        };
        loop {
            let found = self.next(fetch).await?;
            let mut rows = Rows::with_capacity(found.len(), found.len() * 64);
            for row in &found {
                history::push_found(&mut rows, row.key(), cells(row));
            }
            if !rows.is_empty() || found.is_empty() {
                return Ok(rows);
            }
        }
    }

    fn is_done(&self) -> bool {
        hbase::Scanner::is_done(self)
    }
}

impl From<hbase::Error> for Error {
    fn from(error: hbase::Error) -> Self {
        match error {
            hbase::Error::Invalid(why) => Self::Invalid(why),
            hbase::Error::TableNotFound(name) => Self::TableNotFound(name),
            hbase::Error::TableExists(name) => Self::TableExists(name),
            other => Self::store(other),
        }
    }
}
