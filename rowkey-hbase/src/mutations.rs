use std::ops::Range;

use bytes::{BufMut, Bytes};

use crate::key_value::{self, Key};
use crate::{Error, Result, proto};

/// The longest row key that HBase takes.
pub const MAX_KEY_LEN: usize = i16::MAX as usize;
/// HBase's default limit on a cell, which counts its key and its framing too.
pub const MAX_CELL_LEN: usize = 10 << 20;
/// The limit on the cells of one put, which must fit in one call.
pub const MAX_ROW_LEN: usize = 128 << 20;

/// The timestamp that asks for the region server's time.
pub const SERVER_TIME: u64 = i64::MAX as u64;

/// What a put does to one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change<'a> {
    /// The column family.
    pub family: &'a [u8],
    /// The column's name within its family.
    pub qualifier: &'a [u8],
    /// The new value, or `None` to delete every version of the column.
    pub value: Option<&'a [u8]>,
}

/// Puts and deletes for [`Table::write`](crate::Table::write) and [`Table::write_once`](crate::Table::write_once).
///
/// The timestamps alone order the writes to one key, and a delete also hides a put that has the same
/// one. A write is safe to repeat unless its timestamp is [`SERVER_TIME`].
#[derive(Clone, Debug, Default)]
pub struct Mutations {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    key: Range<usize>,
    /// The cells follow the key. A delete has none.
    cells_end: usize,
    cell_count: i32,
    timestamp: u64,
}

impl Mutations {
    /// Adds changes to one row, which are applied atomically. Other columns keep their values.
    pub fn put<'a>(
        &mut self,
        key: &[u8],
        timestamp: u64,
        changes: impl IntoIterator<Item = Change<'a>>,
    ) -> Result<()> {
        let mut entry = self.begin(key, timestamp)?;
        let mut outcome = changes.into_iter().try_for_each(|change| {
            entry.cell_count += 1;
            self.push_cell(key, timestamp, change)?;
            check_len("row", self.bytes.len() - entry.key.end, MAX_ROW_LEN)
        });
        if entry.cell_count == 0 {
            outcome = Err(Error::Invalid(
                "a put needs a cell: without one, HBase stores no row".to_owned(),
            ));
        }
        entry.cells_end = self.bytes.len();
        match outcome {
            Ok(()) => self.entries.push(entry),
            Err(_) => self.bytes.truncate(entry.key.start),
        }
        outcome
    }

    /// Has the last mutation, if it is a put, also delete its row's cells in a family up to and including `timestamp`.
    pub fn clear_family(&mut self, family: &[u8], timestamp: u64) -> Result<()> {
        let Some(entry) = self.entries.last_mut().filter(|entry| entry.cell_count > 0) else {
            return Err(Error::Invalid("a family is cleared by a put".to_owned()));
        };
        let row = self.bytes[entry.key.clone()].to_vec();
        let (qualifier, kind) = (&[][..], key_value::DELETE_FAMILY);
        let len = Change {
            family,
            qualifier,
            value: None,
        }
        .checked_len(&row)?;
        self.bytes.put_u32(len as u32);
        Key {
            row: &row,
            family,
            qualifier,
            timestamp,
            kind,
        }
        .put_cell(&[], &mut self.bytes);
        (entry.cell_count, entry.cells_end) = (entry.cell_count + 1, self.bytes.len());
        Ok(())
    }

    /// Adds the deletion of all of a row's cells up to and including `timestamp`.
    pub fn delete(&mut self, key: &[u8], timestamp: u64) -> Result<()> {
        let entry = self.begin(key, timestamp)?;
        self.entries.push(entry);
        Ok(())
    }

    /// How many puts and deletes there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn begin(&mut self, key: &[u8], timestamp: u64) -> Result<Entry> {
        check_key(key)?;
        if timestamp > SERVER_TIME {
            return Err(Error::Invalid(format!(
                "the timestamp {timestamp} is out of HBase's range"
            )));
        }
        let start = self.bytes.len();
        self.bytes.extend_from_slice(key);
        Ok(Entry {
            key: start..self.bytes.len(),
            cells_end: self.bytes.len(),
            cell_count: 0,
            timestamp,
        })
    }

    fn push_cell(&mut self, row: &[u8], timestamp: u64, change: Change<'_>) -> Result<()> {
        let key = Key {
            row,
            family: change.family,
            qualifier: change.qualifier,
            timestamp,
            kind: change
                .value
                .map_or(key_value::DELETE_COLUMN, |_| key_value::PUT),
        };
        self.bytes.put_u32(change.checked_len(row)? as u32);
        key.put_cell(change.value.unwrap_or_default(), &mut self.bytes);
        Ok(())
    }

    pub(crate) fn key(&self, index: usize) -> &[u8] {
        &self.bytes[self.entries[index].key.clone()]
    }

    pub(crate) fn cells(&self, index: usize) -> &[u8] {
        let entry = &self.entries[index];
        &self.bytes[entry.key.end..entry.cells_end]
    }

    pub(crate) fn is_repeatable(&self) -> bool {
        self.entries
            .iter()
            .all(|entry| entry.timestamp != SERVER_TIME)
    }

    pub(crate) fn to_proto(&self, index: usize, durability: Option<i32>) -> proto::Mutation {
        let entry = &self.entries[index];
        let is_delete = entry.cell_count == 0;
        proto::Mutation {
            mutate_type: match is_delete {
                true => proto::Mutation::DELETE,
                false => proto::Mutation::PUT,
            },
            row: is_delete.then(|| Bytes::copy_from_slice(self.key(index))),
            timestamp: is_delete.then_some(entry.timestamp),
            associated_cell_count: (!is_delete).then_some(entry.cell_count),
            durability,
            ..Default::default()
        }
    }
}

#[inline]
pub(crate) fn check_key(key: &[u8]) -> Result<()> {
    if key.is_empty() {
        return Err(Error::Invalid("a row key cannot be empty".to_owned()));
    }
    check_len("row key", key.len(), MAX_KEY_LEN)
}

#[inline]
pub(crate) fn check_len(what: &str, len: usize, limit: usize) -> Result<()> {
    if len > limit {
        return Err(Error::Invalid(format!(
            "a {what} of {len} bytes is over HBase's limit of {limit}"
        )));
    }
    Ok(())
}
