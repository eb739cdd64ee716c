//! Scans: the public [`Scanner`] retries the steps of a [`Cursor`], which keeps the place.

mod cursor;
mod page;

pub(crate) use cursor::Cursor;
pub(crate) use page::Page;

use crate::{Result, Row, Table};

/// A range of keys to read, and how.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    start: Vec<u8>,
    end: Option<Vec<u8>>,
    backwards: bool,
    keys_only: bool,
    written_at: Option<u64>,
}

impl Scan {
    /// The rows from `start`, included, to `end`, excluded. `None` is the end of the table.
    pub fn new(start: &[u8], end: Option<&[u8]>) -> Self {
        Self {
            start: start.to_vec(),
            end: end.map(<[u8]>::to_vec),
            ..Self::default()
        }
    }

    /// Reads the same rows from the highest key down.
    pub fn backwards(self, backwards: bool) -> Self {
        Self { backwards, ..self }
    }

    /// Reads only each row's first cell, without its value.
    pub fn keys_only(self, keys_only: bool) -> Self {
        Self { keys_only, ..self }
    }

    /// Reads only the cells that have this timestamp.
    pub fn written_at(self, timestamp: u64) -> Self {
        let written_at = Some(timestamp);
        Self { written_at, ..self }
    }
}

/// How much one call to [`Scanner::next`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetch {
    /// The most rows.
    pub rows: u32,
    /// The size at which the server stops adding rows, by its own measure, which counts its overhead too.
    pub bytes: u64,
    /// Has the server close its scanner after these rows, which saves a call if no more are wanted.
    /// The scan can still go on.
    pub release: bool,
}

impl Fetch {
    /// Up to `rows` rows and 2 MiB, with more to follow.
    pub fn rows(rows: u32) -> Self {
        Self {
            rows,
            bytes: 2 << 20,
            release: false,
        }
    }
}

/// Reads a range across regions, and carries on after the last row it delivered when a region
/// moves or splits, a server dies or its scanner expires.
pub struct Scanner {
    table: Table,
    cursor: Cursor,
}

impl Table {
    /// Prepares a scan. Nothing is sent until rows are asked for, and nothing at all for an empty range.
    pub fn scan(&self, scan: Scan) -> Scanner {
        Scanner {
            table: self.clone(),
            cursor: Cursor::new(scan),
        }
    }
}

impl Scanner {
    /// The next rows, each of them whole. There can be fewer than were asked for, but none only at the end.
    pub async fn next(&mut self, fetch: Fetch) -> Result<Vec<Row>> {
        let client = &self.table.client;
        let mut retry = None;
        while !self.cursor.is_done() {
            let fresh = client.retry();
            let step = match self.table.region_map().await {
                Ok(map) => self.cursor.step(client, &map, fetch).await,
                Err(error) => Err(error),
            };
            match step {
                Ok(rows) if rows.is_empty() => {}
                Ok(rows) => return Ok(rows),
                Err(error) => {
                    self.table.forget_regions();
                    // The deadline runs from the first failure, since passing over deleted rows can take any time.
                    retry.get_or_insert(fresh).after(error).await?;
                }
            }
        }
        Ok(Vec::new())
    }

    /// Whether the range is known to hold no more rows.
    pub fn is_done(&self) -> bool {
        self.cursor.is_done()
    }
}

impl std::fmt::Debug for Scanner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scanner")
            .field("table", &self.table)
            .finish_non_exhaustive()
    }
}
