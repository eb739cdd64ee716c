//! Batches of puts and deletes, within Bigtable's limits.

use std::sync::OnceLock;

use futures_util::stream::{self, StreamExt};
use rowkey_core::Printable;
use tonic::Status;

use super::proto::mutate_rows_request::Entry;
use super::proto::mutation::{DeleteFromColumn, DeleteFromRow, Mutation as Change, SetCell};
use super::proto::{MutateRowsRequest, Mutation, TimestampRange};
use super::retry::{Backoff, in_time, is_transient};
use super::{BigtableTable, check_key, table_error};
use crate::raw::history::Stamped;
use crate::raw::{Cell, Row, Rows};
use crate::{Error, Result};

const MAX_QUALIFIER_BYTES: usize = 16 << 10;
const MAX_VALUE_BYTES: usize = 100 << 20;
const MAX_PUT_BYTES: usize = 200 << 20;
const MAX_MUTATIONS: usize = 100_000;

/// Far below the limits, so that a batch travels as several requests side by side.
const REQUEST_MUTATIONS: usize = 5000;
const REQUEST_BYTES: usize = 4 << 20;
const REQUESTS_AT_ONCE: usize = 8;

pub(super) fn check(row: Row<'_>) -> Result<()> {
    check_key(row.key)?;
    if row.packed.len() <= MAX_QUALIFIER_BYTES {
        return Ok(());
    }
    // A `None` takes two cells in a family that keeps versions.
    let mutations = |cell: Cell<'_>| if cell.value.is_some() { 1 } else { 2 };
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
        "a put has at most 100,000 cells"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!(
        "row {}: on Bigtable, {rule}",
        Printable(row.key)
    )))
}

pub(super) async fn apply(table: &BigtableTable, rows: &Rows) -> Result<()> {
    rows.iter().try_for_each(check)?;
    let stamped = Stamped::new(rows, &table.definition.families).await;
    let rounds: Vec<_> = stamped
        .rounds()
        .map(|(millis, round)| (millis, requests(round)))
        .collect();
    // Bigtable applies entries in any order, so a key's next write waits for the round with its last one.
    for (millis, requests) in rounds {
        // Requests under way are awaited after a failure, or they could land after the caller's next write.
        let failure = OnceLock::new();
        let send = |request| async {
            if failure.get().is_none()
                && let Err(error) = send(table, request, millis as i64 * 1000).await
            {
                _ = failure.set(error);
            }
        };
        let sends: Vec<_> = requests.into_iter().map(send).collect();
        stream::iter(sends)
            .buffer_unordered(REQUESTS_AT_ONCE)
            .count()
            .await;
        failure.into_inner().map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn requests<'a>(rows: impl Iterator<Item = Row<'a>>) -> Vec<Vec<Row<'a>>> {
    let mut requests: Vec<Vec<Row<'a>>> = Vec::new();
    let (mut mutations, mut bytes) = (0, 0);
    for row in rows {
        let own = (row.cells().count().max(1), row.key.len() + row.packed.len());
        (mutations, bytes) = (mutations + own.0, bytes + own.1);
        match requests.last_mut() {
            Some(last) if mutations <= REQUEST_MUTATIONS && bytes <= REQUEST_BYTES => {
                last.push(row)
            }
            _ => {
                requests.push(vec![row]);
                (mutations, bytes) = own;
            }
        }
    }
    requests
}

/// Sends the rows until each is acknowledged, and never one again that was.
async fn send(table: &BigtableTable, mut rows: Vec<Row<'_>>, micros: i64) -> Result<()> {
    let mut backoff = Backoff::default();
    loop {
        let mut answers = vec![None; rows.len()];
        let ended = attempt(table, &rows, micros, &mut answers).await;
        let (mut rest, mut fault) = (Vec::new(), ended.err());
        for (&row, answer) in rows.iter().zip(answers) {
            match answer {
                Some(Ok(())) => continue,
                Some(Err(status)) if !is_transient(&status) => {
                    return Err(Error::store(about(row, &status)));
                }
                Some(Err(status)) => _ = fault.get_or_insert_with(|| about(row, &status)),
                None => {}
            }
            rest.push(row);
        }
        if rest.is_empty() {
            return Ok(());
        }
        if rest.len() < rows.len() {
            backoff = Backoff::default();
        }
        rows = rest;
        let fault = fault.unwrap_or_else(|| Status::aborted("Bigtable left a write unanswered"));
        backoff
            .after(fault)
            .await
            .map_err(|fault| table_error(&table.path, fault))?;
    }
}

fn about(row: Row<'_>, status: &Status) -> Status {
    Status::new(
        status.code(),
        format!("row {}: {}", Printable(row.key), status.message()),
    )
}

async fn attempt(
    table: &BigtableTable,
    rows: &[Row<'_>],
    micros: i64,
    answers: &mut [Option<Result<(), Box<Status>>>],
) -> Result<(), Status> {
    let message = MutateRowsRequest {
        table_name: table.path.to_string(),
        entries: rows.iter().map(|&row| entry(row, micros)).collect(),
        ..MutateRowsRequest::default()
    };
    let call = async {
        let request = table
            .connection
            .request("table_name", &table.path, message)
            .await?;
        table.connection.data().mutate_rows(request).await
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

fn entry(row: Row<'_>, micros: i64) -> Entry {
    let change = |cell: Cell<'_>| {
        let (family, qualifier) = cell.split_column();
        let (family_name, column_qualifier) = (
            String::from_utf8_lossy(family).into_owned(),
            qualifier.to_vec(),
        );
        match cell.value {
            Some(value) => Change::SetCell(SetCell {
                family_name,
                column_qualifier,
                timestamp_micros: micros,
                value: value.to_vec(),
            }),
            None => Change::DeleteFromColumn(DeleteFromColumn {
                family_name,
                column_qualifier,
                // Up to this put's own millisecond, so that a retry spares later puts.
                time_range: Some(TimestampRange {
                    start_timestamp_micros: 0,
                    end_timestamp_micros: micros + 1000,
                }),
            }),
        }
    };
    let delete = (!row.exists()).then_some(Change::DeleteFromRow(DeleteFromRow {}));
    let changes = row.cells().map(change).chain(delete);
    Entry {
        row_key: row.key.to_vec(),
        mutations: changes
            .map(|change| Mutation {
                mutation: Some(change),
            })
            .collect(),
        ..Entry::default()
    }
}
