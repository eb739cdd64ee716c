use std::sync::Arc;
use std::time::Duration;

use rowkey_hbase::{self as hbase, Attributes, Change, Client, Descriptor, Fetch, Mutations};

use crate::raw::history::{self, Stamped, TimedCell};
use crate::raw::{
    Definition, RangeReader, RangeScan, RawStore, RawTable, Region, Row, Rows, Want, async_trait,
};
use crate::{Error, Family, Result};

const ENCODING_ATTRIBUTE: &str = "rowkey.encoding";
/// HBase's `TTL` for cells that never expire.
const FOREVER: u64 = i32::MAX as u64;

pub(crate) struct HBaseStore(pub Client);

pub(crate) struct HBaseTable {
    pub table: hbase::Table,
    definition: Definition,
}

impl HBaseStore {
    pub async fn connect(url: &str) -> Result<Self> {
        Ok(Self(Client::connect(url).await?))
    }
}

#[async_trait]
impl RawStore for HBaseStore {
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
        Ok(self.0.table(name)?.create(&descriptor, splits).await?)
    }

    async fn open_table(&self, name: &str) -> Result<Arc<dyn RawTable>> {
        let table = self.0.table(name)?;
        let mut descriptor = table.describe().await?;
        let definition = Definition {
            encoding: descriptor.attributes.remove(ENCODING_ATTRIBUTE),
            families: descriptor
                .families
                .into_iter()
                .map(|(name, attributes)| to_family(name, &attributes))
                .collect(),
        };
        Ok(Arc::new(HBaseTable { table, definition }))
    }

    async fn drop_table(&self, name: &str) -> Result<()> {
        Ok(self.0.table(name)?.destroy().await?)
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
        let mut mutations = Mutations::default();
        for (timestamp, mut round) in Stamped::new(&rows, &self.definition.families)
            .await
            .rounds()
        {
            round.try_for_each(|row| add(&mut mutations, row, timestamp))?;
        }
        Ok(self.table.write(&mutations).await?)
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
    // Every cell repeats the key, and a packed cell takes at least four bytes.
    if row.key.len() + row.packed.len() <= 8 << 10 {
        return Ok(());
    }
    add(&mut Mutations::default(), row, 0)
}

fn add(mutations: &mut Mutations, row: Row<'_>, timestamp: u64) -> Result<()> {
    if !row.exists() {
        return Ok(mutations.delete(row.key, timestamp)?);
    }
    let changes = row.cells().map(|cell| {
        let (family, qualifier) = cell.split_column();
        Change {
            family,
            qualifier,
            value: cell.value,
        }
    });
    Ok(mutations.put(row.key, timestamp, changes)?)
}

fn cells(row: &hbase::Row) -> impl Iterator<Item = TimedCell<'_>> {
    row.cells().map(
        |hbase::Cell {
             family,
             qualifier,
             timestamp,
             value,
         }| TimedCell {
            family,
            qualifier,
            timestamp,
            value,
        },
    )
}

#[async_trait]
impl RangeReader for hbase::Scanner {
    async fn read(&mut self, want: Want) -> Result<Rows> {
        let fetch = Fetch {
            rows: want.rows.try_into().unwrap_or(u32::MAX),
            bytes: want.bytes as u64,
            release: want.last,
        };
        let found = self.next(fetch).await?;
        let mut rows = Rows::with_capacity(found.len(), found.len() * 64);
        for row in &found {
            history::push_row(&mut rows, row.key(), cells(row));
        }
        Ok(rows)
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
