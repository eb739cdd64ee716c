//! What a store with timestamps needs, so that the last put wins and each version is one whole put.
//!
//! The client chooses the timestamps, so a put that is retried, or arrives late, changes nothing.

mod clock;

use std::borrow::Cow;

use super::{Cell, Row, Rows};
use crate::Family;

/// Clearing a column would erase its earlier versions too. So a family that keeps them stores `None` as
/// an empty cell, and beside it an empty cell whose qualifier is longer by this byte.
const NONE_SUFFIX: u8 = 0;

/// A batch of writes with their timestamps.
#[derive(Debug)]
pub struct Stamped<'a> {
    rows: Cow<'a, Rows>,
    rounds: Vec<(u64, Vec<usize>)>,
}

impl<'a> Stamped<'a> {
    /// Drops the writes that later ones in the batch would push out, and stamps the rest.
    ///
    /// This waits for the next millisecond if a key was, in this one, deleted, cleared of a column or given a version.
    pub async fn new(rows: &'a Rows, families: &[Family]) -> Self {
        let versions = families
            .iter()
            .map(|family| family.versions as usize)
            .max()
            .unwrap_or(1);
        let rows = if versions > 1 {
            Cow::Owned(store_nones(rows, families))
        } else {
            Cow::Borrowed(rows)
        };
        let seals = |row: Row<'_>| {
            versions > 1 || !row.exists() || row.cells().any(|cell| cell.value.is_none())
        };
        let mut rounds = Vec::new();
        for round in split_into_rounds(&rows, versions) {
            let keys = round
                .iter()
                .map(|&index| rows.row(index))
                .map(|row| (row.key, seals(row)));
            rounds.push((clock::stamp(keys).await, round));
        }
        Self { rows, rounds }
    }

    /// Each round's timestamp in milliseconds, and its writes in key order. No key repeats within a
    /// round, and a later round has a later timestamp.
    pub fn rounds(&self) -> impl Iterator<Item = (u64, impl Iterator<Item = Row<'_>>)> {
        self.rounds
            .iter()
            .map(|(timestamp, round)| (*timestamp, round.iter().map(|&index| self.rows.row(index))))
    }
}

fn split_into_rounds(rows: &Rows, versions: usize) -> Vec<Vec<usize>> {
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    for writes in rows
        .key_order()
        .chunk_by(|&a, &b| rows.row(a).key == rows.row(b).key)
    {
        let last_delete = writes.iter().rposition(|&index| !rows.row(index).exists());
        let first_put = last_delete
            .map_or(0, |at| at + 1)
            .max(writes.len().saturating_sub(versions));
        for (round, at) in last_delete
            .into_iter()
            .chain(first_put..writes.len())
            .enumerate()
        {
            if round == rounds.len() {
                rounds.push(Vec::new());
            }
            rounds[round].push(writes[at]);
        }
    }
    rounds
}

/// Rewrites the cleared columns of families that keep versions into the cells that stand for `None` there.
pub fn store_nones(rows: &Rows, families: &[Family]) -> Rows {
    let keeps_versions = |name| {
        families
            .iter()
            .any(|family| family.versions > 1 && family.name.as_bytes() == name)
    };
    let mut stored = Rows::with_capacity(rows.len(), rows.byte_len());
    for row in rows.iter() {
        stored.push_key(row.key);
        for cell in row.cells() {
            if cell.value.is_none() && keeps_versions(cell.split_column().0) {
                stored.push_cell(Cell {
                    column: cell.column,
                    value: Some(&[]),
                });
                stored.push_cell(Cell {
                    column: &[cell.column, &[NONE_SUFFIX]].concat(),
                    value: Some(&[]),
                });
            } else {
                stored.push_cell(cell);
            }
        }
    }
    stored
}

/// One version of one column, as the store returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimedCell<'a> {
    /// The column family.
    pub family: &'a [u8],
    /// The column's name within its family.
    pub qualifier: &'a [u8],
    /// When it was put, in any unit.
    pub timestamp: u64,
    /// The stored bytes.
    pub value: &'a [u8],
}

impl TimedCell<'_> {
    fn marks_none(&self, cell: &Self) -> bool {
        self.timestamp == cell.timestamp
            && self.family == cell.family
            && self.qualifier.strip_suffix(&[NONE_SUFFIX]) == Some(cell.qualifier)
    }
}

/// Adds a row from one version of each of its columns, ordered by qualifier within each family.
#[inline]
pub fn push_row<'a>(rows: &mut Rows, key: &[u8], cells: impl IntoIterator<Item = TimedCell<'a>>) {
    rows.push_key(key);
    let mut cells = cells.into_iter().peekable();
    while let Some(cell) = cells.next() {
        let is_none =
            cell.value.is_empty() && cells.next_if(|next| next.marks_none(&cell)).is_some();
        rows.push_column(
            cell.family,
            cell.qualifier,
            (!is_none).then_some(cell.value),
        );
    }
}

/// A row as its last `count` puts left it, from cells ordered as for [`push_row`] and then newest first.
pub fn versions(key: &[u8], cells: &[TimedCell<'_>], count: u32) -> Rows {
    let mut timestamps: Vec<u64> = cells.iter().map(|cell| cell.timestamp).collect();
    timestamps.sort_unstable();
    timestamps.dedup();
    let mut rows = Rows::default();
    let columns: Vec<_> = cells
        .chunk_by(|a, b| (a.family, a.qualifier) == (b.family, b.qualifier))
        .collect();
    for &timestamp in timestamps.iter().rev().take(count as usize) {
        let at_the_time = columns
            .iter()
            .filter_map(|column| column.get(column.partition_point(|c| c.timestamp > timestamp)));
        push_row(&mut rows, key, at_the_time.copied());
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each write is a key, then `+` for a put, `0` for a put that clears a column, or `-` for a delete.
    fn batch(writes: &str) -> Rows {
        let mut rows = Rows::default();
        for write in writes.split(' ') {
            let (key, kind) = write.split_at(write.len() - 1);
            rows.push_key(key.as_bytes());
            if kind != "-" {
                rows.push_column(b"f", b"q", (kind == "+").then_some(b"v"));
            }
        }
        rows
    }

    #[test]
    fn a_batch_keeps_the_last_delete_and_the_last_puts_after_it() {
        let rows = batch("b+ a+ a- a+ a+ a+ c+ c-");
        assert_eq!(split_into_rounds(&rows, 1), [vec![2, 0, 7], vec![5]]);
        assert_eq!(
            split_into_rounds(&rows, 2),
            [vec![2, 0, 7], vec![4], vec![5]]
        );
    }

    #[tokio::test]
    async fn a_write_that_could_be_hidden_gets_a_later_timestamp() {
        for (writes, versions) in [("x-", 1), ("y0", 1), ("z+", 2)] {
            let (rows, families) = (batch(writes), [Family::new("f").versions(versions)]);
            let mut stamps = Vec::new();
            for _ in 0..5 {
                stamps.push(Stamped::new(&rows, &families).await.rounds[0].0);
            }
            assert!(stamps.is_sorted_by(|a, b| a < b), "{writes}: {stamps:?}");
        }
    }

    #[test]
    fn other_writes_never_wait() {
        use futures_util::FutureExt;
        for n in 0..1000 {
            let rows = batch(&format!("hot+ other{n}-"));
            assert!(
                Stamped::new(&rows, &[Family::new("f")])
                    .now_or_never()
                    .is_some()
            );
        }
    }
}
