//! Where a table's encoding is kept, since Bigtable has no table attributes.
//!
//! The text is a row of one shared table, under its own hash, and the table that it describes has an empty
//! column family named after that hash. The row is written first and never changes, and the family comes and
//! goes with its table. So no crash, race or deletion by another tool pairs a table with the wrong text.

use std::sync::Arc;

use super::{BigtableStore, BigtableTable};
use crate::raw::{Definition, RawTable, Rows};
use crate::{Error, Family, Result};

pub(super) const TABLE: &str = "rowkey_encodings";
const FAMILY: &str = "d";
const COLUMN: &str = "encoding";
const MARKER_PREFIX: &str = "_rowkey.";

fn catalog(store: &BigtableStore) -> BigtableTable {
    let definition = Definition {
        families: vec![Family::new(FAMILY)],
        encoding: None,
    };
    store.table(TABLE, definition)
}

fn hash(text: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(text))
}

/// Stores the encoding, and returns the families to create the table with.
pub(super) async fn record(store: &BigtableStore, definition: &Definition) -> Result<Vec<Family>> {
    let mut families = definition.families.clone();
    if let Some(family) = families.iter().find(|f| f.name.starts_with(MARKER_PREFIX)) {
        return Err(Error::Invalid(format!(
            "column family `{}`: on Bigtable, names that start with `{MARKER_PREFIX}` are reserved",
            family.name
        )));
    }
    let Some(text) = &definition.encoding else {
        return Ok(families);
    };
    let catalog = catalog(store);
    // Looked for first, since the service rations creates.
    let exists = match store.families(TABLE).await {
        Err(Error::TableNotFound(_)) => {
            store.create(TABLE, &catalog.definition.families, &[]).await
        }
        found => found.map(drop),
    };
    if !matches!(exists, Err(Error::TableExists(_))) {
        exists?;
    }
    let (key, mut row) = (hash(text.as_bytes()), Rows::default());
    row.push_key(key.as_bytes());
    row.push_column(FAMILY.as_bytes(), COLUMN.as_bytes(), Some(text.as_bytes()));
    catalog.write(Arc::new(row)).await?;
    families.push(Family::new(format!("{MARKER_PREFIX}{key}")));
    Ok(families)
}

/// The definition of the table `name`, which has these families.
pub(super) async fn look_up(
    store: &BigtableStore,
    name: &str,
    families: Vec<Family>,
) -> Result<Definition> {
    let (markers, families): (Vec<_>, _) = families
        .into_iter()
        .partition(|family| family.name.starts_with(MARKER_PREFIX));
    let Some(marker) = markers.first() else {
        return Ok(Definition {
            families,
            encoding: None,
        });
    };
    let key = &marker.name[MARKER_PREFIX.len()..];
    let rows = match catalog(store).get(&[key.as_bytes()]).await {
        Err(Error::TableNotFound(_)) => Rows::default(),
        rows => rows?,
    };
    let mut values = rows
        .iter()
        .flat_map(|row| row.cells())
        .filter_map(|cell| cell.value);
    let text = values.find(|text| hash(text) == key).ok_or_else(|| {
        Error::Mismatch(format!(
            "the encoding of table `{name}` is missing: copy the row `{key}` of table `{TABLE}` from the \
             instance that it came from, or create any table with the schema that it was created with"
        ))
    })?;
    let encoding = Some(String::from_utf8_lossy(text).into_owned());
    Ok(Definition { families, encoding })
}
