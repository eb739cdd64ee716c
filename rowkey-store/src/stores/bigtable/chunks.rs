//! Joins the chunks of a `ReadRows` stream into rows. A row counts only once it is committed.

use std::ops::Range;

use tonic::Status;

use super::proto::read_rows_response::CellChunk;
use super::proto::read_rows_response::cell_chunk::RowStatus;
use crate::raw::history::TimedCell;

/// The row that is arriving. Its buffers serve each row in turn.
#[derive(Default)]
pub(super) struct ChunkedRow {
    key: Vec<u8>,
    bytes: Vec<u8>,
    cells: Vec<CellName>,
    /// Whether the last cell's value goes on in the next chunk.
    in_value: bool,
}

/// Where a cell's parts are in the row's bytes.
struct CellName {
    family: Range<usize>,
    qualifier: Range<usize>,
    timestamp: u64,
    value: Range<usize>,
}

impl ChunkedRow {
    /// Adds a chunk, and returns whether it completes the row, which must then be cleared.
    pub fn push(&mut self, chunk: CellChunk) -> Result<bool, Status> {
        let broken = |why| Status::data_loss(format!("Bigtable sent {why}"));
        if chunk.row_status == Some(RowStatus::ResetRow(true)) {
            self.clear();
            return Ok(false);
        }
        if self.is_empty() {
            self.key = chunk.row_key;
        } else if !chunk.row_key.is_empty() && chunk.row_key != self.key {
            return Err(broken("a new row before the last one's end"));
        }
        if !self.in_value {
            // A chunk names only what differs from the cell before it.
            let before = self.cells.last();
            let family = match chunk.family_name {
                Some(name) => Some(append(&mut self.bytes, name.as_bytes())),
                None => before.map(|cell| cell.family.clone()),
            };
            let qualifier = match chunk.qualifier {
                Some(name) => Some(append(&mut self.bytes, &name)),
                None => before.map(|cell| cell.qualifier.clone()),
            };
            let (Some(family), Some(qualifier), false) = (family, qualifier, self.key.is_empty())
            else {
                return Err(broken("a cell without its key or column"));
            };
            self.cells.push(CellName {
                family,
                qualifier,
                timestamp: chunk.timestamp_micros as u64,
                value: self.bytes.len()..self.bytes.len(),
            });
        }
        if let Some(cell) = self.cells.last_mut() {
            cell.value.end = append(&mut self.bytes, &chunk.value).end;
        }
        self.in_value = chunk.value_size > 0;
        let committed = chunk.row_status == Some(RowStatus::CommitRow(true));
        if committed && self.in_value {
            return Err(broken("a row that ends within a value"));
        }
        Ok(committed)
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.cells.clear();
        self.in_value = false;
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn key(&self) -> &[u8] {
        &self.key
    }

    pub fn cells(&self) -> impl Iterator<Item = TimedCell<'_>> {
        self.cells.iter().map(|cell| TimedCell {
            family: &self.bytes[cell.family.clone()],
            qualifier: &self.bytes[cell.qualifier.clone()],
            timestamp: cell.timestamp,
            value: &self.bytes[cell.value.clone()],
        })
    }
}

fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Range<usize> {
    bytes.extend_from_slice(more);
    bytes.len() - more.len()..bytes.len()
}
