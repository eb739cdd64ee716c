//! What it takes to tell whether a write that got no answer was applied: the service's clock, and a trace of
//! deletes. Both are kept in the catalog, where no scan meets them.
//!
//! A deleted row leaves nothing behind, so it looks just like one whose put never arrived.

use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::catalog::{self, FAMILY, catalog};
use super::retry::PATIENCE;
use super::{BigtableStore, BigtableTable, read, swap};
use crate::Result;
use crate::raw::Seen;
use crate::stores::clock::{Clock, Reading};

/// How long a request that was cut off is given to land, once the service answers again.
const GRACE: Duration = Duration::from_secs(1);
/// How long after its note a delete can land.
const NOTE_LEAD: Duration = PATIENCE.saturating_add(Duration::from_secs(10));
/// Rows to spread the readings of many programs over.
const CLOCK_ROWS: u8 = 16;

impl Clock for BigtableStore {
    fn reading(&self) -> &Reading {
        &self.clock
    }

    async fn ask(&self) -> Result<u64> {
        let (catalog, key) = (
            catalog(self),
            format!("clock/{}", fastrand::u8(..CLOCK_ROWS)),
        );
        let add_nothing =
            || swap::increment(&catalog, key.as_bytes(), FAMILY.as_bytes(), b"now", 0);
        Ok(catalog::call(self, add_nothing).await?.1 / 1000)
    }
}

/// A table's keys share 65,536 notes, each the time of the last delete among them.
fn note_key(table: &BigtableTable, key: &[u8]) -> Vec<u8> {
    let name = table.path.rsplit('/').next().unwrap_or_default();
    format!("deleted/{:04x}/{name}", xxh3_64(key) as u16).into_bytes()
}

fn note_keys<'a>(table: &BigtableTable, keys: impl Iterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut notes: Vec<_> = keys.map(|key| note_key(table, key)).collect();
    notes.sort_unstable();
    notes.dedup();
    notes
}

/// Notes that these rows are about to be deleted.
pub(super) async fn note_deletes(table: &BigtableTable, keys: &[&[u8]]) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    let keys = note_keys(table, keys.iter().copied());
    catalog::set(&table.store, &keys, "deleted", b"").await
}

pub(super) async fn inquire(
    table: &BigtableTable,
    lost: &[(&[u8], Option<u64>)],
    sent: Instant,
) -> Result<Vec<Option<Seen>>> {
    let sent_at = table.store.back_at(sent).await?;
    tokio::time::sleep(GRACE).await;
    let keys: Vec<&[u8]> = lost.iter().map(|(key, _)| *key).collect();
    let rows = read::look(table, &keys, true).await?;

    let notes = note_keys(table, keys.iter().copied());
    let notes: Vec<&[u8]> = notes.iter().map(Vec::as_slice).collect();
    let noted = read::look(&catalog(&table.store), &notes, false).await?;
    let maybe_deleted = |key| {
        let index = notes.binary_search(&&note_key(table, key)[..]).ok();
        let noted = index.and_then(|index| noted[index].newest());
        noted.is_some_and(|noted| noted + NOTE_LEAD.as_millis() as u64 >= sent_at)
    };
    let if_touched = |(&(key, horizon), seen): (&(_, Option<u64>), Seen)| {
        let is_touched = match (seen.newest(), horizon) {
            // Such a write replaces whatever is newer than itself, so the newest cell can also get older.
            (Some(newest), Some(floor)) => newest + 1 != floor,
            (Some(newest), None) => newest >= sent_at,
            (None, _) => maybe_deleted(key),
        };
        is_touched.then_some(seen)
    };
    Ok(lost.iter().zip(rows).map(if_touched).collect())
}
