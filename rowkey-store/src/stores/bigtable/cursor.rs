//! A read that resumes after the last key it passed, however its streams end.
//!
//! No stream outlives a call. An idle one would hold a part of its connection's window, and the idle buckets
//! of a merge could then starve the one that it waits for.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::ControlFlow;

use tonic::Status;

use super::chunks::ChunkedRow;
use super::proto::row_range::{EndKey, StartKey};
use super::proto::{ReadRowsRequest, RowFilter, RowRange, RowSet};
use super::retry::{Backoff, in_time};
use super::{BigtableTable, MAX_KEY_BYTES, table_error};
use crate::Result;
use crate::raw::RangeScan;

pub(super) enum Wanted<'a> {
    /// Ascending and distinct.
    Keys(&'a [&'a [u8]]),
    Range(RangeScan),
}

pub(super) struct Cursor<'a> {
    wanted: Wanted<'a>,
    /// The last key that was delivered or skipped; empty before the first.
    passed: Vec<u8>,
    pub is_done: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(wanted: Wanted<'a>) -> Self {
        Self {
            wanted,
            passed: Vec::new(),
            is_done: false,
        }
    }

    /// Gives `take` the next rows, until it breaks, has had `limit`, or there are no more.
    pub async fn read(
        &mut self,
        table: &BigtableTable,
        filter: RowFilter,
        mut limit: usize,
        mut take: impl FnMut(&ChunkedRow) -> ControlFlow<()>,
    ) -> Result<()> {
        let (start, mut backoff) = (self.passed.clone(), Backoff::default());
        // Bigtable would read an empty row set as the whole table, and a limit of 0 as none.
        while limit > 0 {
            let Some(rows) = self.rest() else {
                self.is_done = true;
                break;
            };
            let message = ReadRowsRequest {
                table_name: table.path.to_string(),
                app_profile_id: table.app_profile(),
                rows: Some(rows),
                filter: Some(filter.clone()),
                rows_limit: limit.try_into().unwrap_or(0),
                reversed: self.is_backwards(),
                ..ReadRowsRequest::default()
            };
            let before = self.passed.clone();
            let Err(fault) = self.stream(table, message, &mut limit, &mut take).await else {
                break;
            };
            if self.passed != before {
                backoff = Backoff::default();
            }
            if let Err(fault) = backoff.after(fault).await {
                // The caller drops this call's rows, so another call must bring them again.
                self.passed = start;
                return Err(table_error(&table.path, fault));
            }
        }
        Ok(())
    }

    async fn stream(
        &mut self,
        table: &BigtableTable,
        message: ReadRowsRequest,
        limit: &mut usize,
        take: &mut impl FnMut(&ChunkedRow) -> ControlFlow<()>,
    ) -> Result<(), Status> {
        let call = async {
            let (mut client, request) = table.prepare(message).await?;
            client.read_rows(request).await
        };
        let mut replies = in_time(call).await?.into_inner();
        let mut row = ChunkedRow::default();
        while let Some(reply) = in_time(replies.message()).await? {
            for chunk in reply.chunks {
                if !row.push(chunk)? {
                    continue;
                }
                if *limit == 0 || !self.pass(row.key()) {
                    return Err(Status::data_loss("Bigtable sent a row out of turn"));
                }
                *limit -= 1;
                // A stream at its limit is read to its end, which is cheaper than cancelling it.
                if take(&row).is_break() && *limit > 0 {
                    return Ok(());
                }
                row.clear();
            }
            if row.is_empty() && !reply.last_scanned_row_key.is_empty() {
                self.pass(&reply.last_scanned_row_key);
            }
        }
        if !row.is_empty() {
            return Err(Status::aborted("Bigtable ended a stream within a row"));
        }
        self.is_done = *limit > 0;
        Ok(())
    }

    fn is_backwards(&self) -> bool {
        matches!(&self.wanted, Wanted::Range(range) if range.backwards)
    }

    /// Moves to `key`, if it lies ahead.
    fn pass(&mut self, key: &[u8]) -> bool {
        let is_ahead = match self.is_backwards() {
            true => self.passed.is_empty() || *key < *self.passed,
            false => *key > *self.passed,
        };
        if is_ahead {
            key.clone_into(&mut self.passed);
        }
        is_ahead
    }

    /// The rows still to read, if there can be any.
    fn rest(&self) -> Option<RowSet> {
        let mut rest = RowSet::default();
        match &self.wanted {
            _ if self.is_done => {}
            Wanted::Keys(keys) => {
                let ahead = keys.iter().filter(|key| ***key > *self.passed);
                rest.row_keys.extend(ahead.map(|key| key.to_vec()));
            }
            Wanted::Range(range) => {
                let (mut low, mut high) = bounds(range);
                if !self.passed.is_empty() {
                    *(if range.backwards { &mut high } else { &mut low }) = Excluded(&self.passed);
                }
                rest.row_ranges.extend(row_range(low, high));
            }
        }
        (rest != RowSet::default()).then_some(rest)
    }
}

/// A bound may be no longer than a key, and no key lies between a longer one and its head.
fn bounds(range: &RangeScan) -> (Bound<&[u8]>, Bound<&[u8]>) {
    let low = match &range.start[..] {
        start if start.len() > MAX_KEY_BYTES => Excluded(&start[..MAX_KEY_BYTES]),
        start => Included(start),
    };
    let high = match range.end.as_deref() {
        Some(end) if end.len() > MAX_KEY_BYTES => Included(&end[..MAX_KEY_BYTES]),
        end => end.map_or(Unbounded, Excluded),
    };
    (low, high)
}

fn row_range(low: Bound<&[u8]>, high: Bound<&[u8]>) -> Option<RowRange> {
    let is_empty = match (low, high) {
        (Included(low), Included(high)) => low > high,
        (Included(low) | Excluded(low), Included(high) | Excluded(high)) => low >= high,
        _ => false,
    };
    (!is_empty).then(|| RowRange {
        start_key: match low {
            Included([]) | Unbounded => None,
            Included(key) => Some(StartKey::StartKeyClosed(key.to_vec())),
            Excluded(key) => Some(StartKey::StartKeyOpen(key.to_vec())),
        },
        end_key: match high {
            Unbounded => None,
            Included(key) => Some(EndKey::EndKeyClosed(key.to_vec())),
            Excluded(key) => Some(EndKey::EndKeyOpen(key.to_vec())),
        },
    })
}
