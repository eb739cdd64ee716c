//! Batches of puts and deletes, within Bigtable's limits.

use std::sync::OnceLock;

use futures_util::stream::{self, StreamExt};
use rowkey_core::Printable;
use tonic::Status;

use super::proto::mutate_rows_request::Entry;
use super::proto::mutation::{DeleteFromColumn, DeleteFromRow, Mutation as Change, SetCell};
use super::proto::{MutateRowsRequest, Mutation, TimestampRange};
use super::retry::{in_time, is_transient};
use super::{BigtableTable, check_key, lost, read, table_error};
use crate::raw::{Cell, Fate, Row, Rows, Seen, history};
use crate::stores::clock::Clock;
use crate::{Error, Result};

const MAX_QUALIFIER_BYTES: usize = 16 << 10;
const MAX_VALUE_BYTES: usize = 100 << 20;
const MAX_PUT_BYTES: usize = 200 << 20;
const MAX_MUTATIONS: usize = 100_000;

/// Far below the limits, so that a batch travels as several requests side by side.
const REQUEST_CELLS: usize = 5000;
const REQUEST_BYTES: usize = 4 << 20;
const REQUESTS_AT_ONCE: usize = 8;

pub(super) fn check(row: Row<'_>) -> Result<()> {
    check_key(row.key)?;
    if row.packed.len() <= MAX_QUALIFIER_BYTES {
        return Ok(());
    }
    // A cell is cleared and set, and a `None` is two cells in a family that keeps versions.
    let mutations = |cell: Cell<'_>| if cell.value.is_some() { 2 } else { 4 };
    let rule = if row
        .cells()
        .any(|cell| cell.split_column().1.len() > MAX_QUALIFIER_BYTES)
    {
        "a column's name has at most 16 KiB"
    } else if row
        .cells()
        .any(|cell| cell.value.unwrap_or_default().len() > MAX_VALUE_BYTES)
    {
        "a cell has at most 100 MiB"
    } else if row.packed.len() > MAX_PUT_BYTES {
        "a put has at most 200 MiB"
    } else if row.cells().map(mutations).sum::<usize>() > MAX_MUTATIONS {
        "a put has at most 100,000 mutations, of which a cell takes two and a `None` four"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!(
        "row {}: on Bigtable, {rule}",
        Printable(row.key)
    )))
}

/// How a put is dated. Times are in milliseconds.
#[derive(Clone, Copy)]
pub(super) enum Dating {
    /// By the server. The put clears its columns first, so that it wins whatever their timestamps were.
    Server,
    /// As the row's newest version. The server's own stamps can differ within one put, and split it in two.
    Newest(u64),
    /// As a version behind the newest.
    Older(u64),
}

/// How to date a put over a row as it was seen, and the least timestamp of that or any later write.
pub(super) async fn date(table: &BigtableTable, seen: &Seen) -> Result<(Dating, Option<u64>)> {
    if !table.keeps_versions() {
        return Ok((Dating::Server, None));
    }
    let floor = seen.newest().map_or(0, |newest| newest + 1);
    table.store.reach(floor).await?;
    Ok((
        Dating::Newest(table.store.now().await?.max(floor)),
        Some(floor),
    ))
}

pub(super) async fn apply(table: &BigtableTable, rows: &Rows, fates: &mut [Fate]) -> Result<()> {
    let families = table.definition.families.iter();
    let versions = families
        .map(|family| family.versions as usize)
        .max()
        .unwrap_or(1);
    // Bigtable applies entries in any order, so a key's next write waits for the round with its last one.
    for round in history::rounds(rows, fates, versions) {
        let first_error = OnceLock::new();
        let failure = &first_error;
        let send = |indices: Vec<usize>| async move {
            let mut own = vec![Fate::Unsent; indices.len()];
            let rows: Vec<_> = indices.iter().map(|&index| rows.row(index)).collect();
            if failure.get().is_none()
                && let Err(error) = send(table, &rows, &mut own).await
            {
                _ = failure.set(error);
            }
            (indices, own)
        };
        let mut ended = stream::iter(requests(rows, round))
            .map(send)
            .buffer_unordered(REQUESTS_AT_ONCE);
        while let Some((indices, own)) = ended.next().await {
            indices
                .into_iter()
                .zip(own)
                .for_each(|(index, fate)| fates[index] = fate);
        }
        drop(ended);
        first_error.into_inner().map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn requests(rows: &Rows, round: Vec<usize>) -> Vec<Vec<usize>> {
    let mut requests: Vec<Vec<usize>> = Vec::new();
    let (mut cells, mut bytes) = (0, 0);
    for index in round {
        let row = rows.row(index);
        let own = (row.cells().count().max(1), row.key.len() + row.packed.len());
        (cells, bytes) = (cells + own.0, bytes + own.1);
        match requests.last_mut() {
            Some(last) if cells <= REQUEST_CELLS && bytes <= REQUEST_BYTES => last.push(index),
            _ => {
                requests.push(vec![index]);
                (cells, bytes) = own;
            }
        }
    }
    requests
}

async fn send(table: &BigtableTable, rows: &[Row<'_>], fates: &mut [Fate]) -> Result<()> {
    let keys: Vec<&[u8]> = rows.iter().map(|row| row.key).collect();
    let seen = match table.keeps_versions() {
        true => read::look(table, &keys, false).await?,
        false => vec![Seen::default(); rows.len()],
    };
    let (mut entries, mut unanswered) = (Vec::new(), Vec::new());
    for (&row, seen) in rows.iter().zip(&seen) {
        let (dating, horizon) = date(table, seen).await?;
        entries.push(entry(row.key, mutations(table, row, dating)));
        unanswered.push(Fate::Lost { horizon });
    }
    let deleted: Vec<_> = rows
        .iter()
        .filter(|row| !row.exists())
        .map(|row| row.key)
        .collect();
    lost::note_deletes(table, &deleted).await?;

    let mut answers = vec![None; rows.len()];
    let ended = attempt(table, entries, &mut answers).await;
    let was_refused = ended.as_ref().is_err_and(is_refusal);
    let mut fault = ended.err().map(|status| table_error(&table.path, status));
    for (index, answer) in answers.into_iter().enumerate() {
        fates[index] = match answer {
            Some(Ok(())) => Fate::Stored,
            Some(Err(status)) => {
                let about = format!("row {}: {}", Printable(keys[index]), status.message());
                fault.get_or_insert_with(|| Error::store(Status::new(status.code(), about)));
                if is_refusal(&status) {
                    Fate::Unsent
                } else {
                    unanswered[index]
                }
            }
            None if was_refused => Fate::Unsent,
            None => unanswered[index],
        };
    }
    match fates.iter().all(|&fate| fate == Fate::Stored) {
        true => Ok(()),
        false => Err(fault.unwrap_or_else(|| Error::store("Bigtable left a write unanswered"))),
    }
}

/// Whether this answer to a write proves that it was not applied.
pub(super) fn is_refusal(status: &Status) -> bool {
    use tonic::Code::{Cancelled, DataLoss, Internal};
    !is_transient(status) && ![Cancelled, DataLoss, Internal].contains(&status.code())
}

/// One request, with the answer to each of its entries that gets one.
pub(super) async fn attempt(
    table: &BigtableTable,
    entries: Vec<Entry>,
    answers: &mut [Option<Result<(), Box<Status>>>],
) -> Result<(), Status> {
    let message = MutateRowsRequest {
        table_name: table.path.to_string(),
        app_profile_id: table.app_profile(),
        entries,
        ..MutateRowsRequest::default()
    };
    let call = async {
        let (mut client, request) = table.prepare(message).await?;
        client.mutate_rows(request).await
    };
    let mut replies = in_time(call).await?.into_inner();
    while let Some(reply) = in_time(replies.message()).await? {
        for entry in reply.entries {
            let answer = usize::try_from(entry.index)
                .ok()
                .and_then(|index| answers.get_mut(index));
            let answer = answer
                .ok_or_else(|| Status::data_loss("Bigtable answered a write that was not sent"))?;
            let failed = entry.status.filter(|status| status.code != 0);
            *answer = Some(failed.map_or(Ok(()), |status| {
                Err(Box::new(Status::new(status.code.into(), status.message)))
            }));
        }
    }
    Ok(())
}

pub(super) fn entry(key: &[u8], mutations: Vec<Mutation>) -> Entry {
    Entry {
        row_key: key.to_vec(),
        mutations,
        ..Entry::default()
    }
}

pub(super) fn mutations(table: &BigtableTable, row: Row<'_>, dating: Dating) -> Vec<Mutation> {
    let mut changes =
        Vec::from_iter((!row.exists()).then_some(Change::DeleteFromRow(DeleteFromRow {})));
    let mut add = |cell: Cell<'_>, keeps_versions: bool| {
        let (family, qualifier) = cell.split_column();
        let (family_name, column_qualifier) = (
            String::from_utf8_lossy(family).into_owned(),
            qualifier.to_vec(),
        );
        let (timestamp_micros, cleared_from) = match dating {
            Dating::Server => (-1, Some(0)),
            // What was written since the row was seen must not stay on top.
            Dating::Newest(millis) if keeps_versions => {
                (millis as i64 * 1000, Some(millis as i64 * 1000))
            }
            Dating::Newest(millis) => (millis as i64 * 1000, Some(0)),
            Dating::Older(millis) => (millis as i64 * 1000, None),
        };
        changes.extend(cleared_from.map(|start_timestamp_micros| {
            Change::DeleteFromColumn(DeleteFromColumn {
                family_name: family_name.clone(),
                column_qualifier: column_qualifier.clone(),
                time_range: (start_timestamp_micros > 0).then_some(TimestampRange {
                    start_timestamp_micros,
                    end_timestamp_micros: 0,
                }),
            })
        }));
        changes.extend(cell.value.map(|value| {
            Change::SetCell(SetCell {
                family_name,
                column_qualifier,
                timestamp_micros,
                value: value.to_vec(),
            })
        }));
    };
    for cell in row.cells() {
        let mut families = table.definition.families.iter();
        let keeps_versions = families
            .any(|family| family.versions > 1 && family.name.as_bytes() == cell.split_column().0);
        // Clearing a column would erase its earlier versions too.
        if cell.value.is_none() && (keeps_versions || matches!(dating, Dating::Older(_))) {
            history::none_cells(cell.column, |cell| add(cell, keeps_versions));
        } else {
            add(cell, keeps_versions);
        }
    }
    changes
        .into_iter()
        .map(|change| Mutation {
            mutation: Some(change),
        })
        .collect()
}
