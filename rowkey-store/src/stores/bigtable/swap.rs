//! Writes that depend on what a row holds: Bigtable's single-row transactions.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use prost::Message;
use tonic::{Code, Status};

use super::families::{chain, live_cells};
use super::proto::column_range::{EndQualifier, StartQualifier};
use super::proto::read_modify_write_rule::Rule;
use super::proto::row_filter::{Condition, Filter, Interleave};
use super::proto::value_range::{EndValue, StartValue};
use super::proto::{
    CheckAndMutateRowRequest, ColumnRange, Mutation, ReadModifyWriteRowRequest,
    ReadModifyWriteRule, RowFilter, TimestampRange, ValueRange,
};
use super::retry::{in_time, repeat};
use super::write::{self, Dating, is_refusal};
use super::{BigtableTable, lost, read, table_error};
use crate::raw::history::TimedCell;
use crate::raw::{Fate, Row, Seen};
use crate::stores::clock::Clock;
use crate::{Error, Family, Result};

/// Bigtable's limit on a filter.
const MAX_FILTER_BYTES: usize = 20_480;

pub(super) async fn swap(
    table: &BigtableTable,
    seen: &Seen,
    row: Row<'_>,
    at: Option<u64>,
    fate: &mut Fate,
) -> Result<()> {
    let (dating, horizon) = match at {
        None => write::date(table, seen).await?,
        Some(at) => {
            let families = table.definition.families.iter();
            table
                .store
                .check_past(at, families.filter(|family| names(row, family)))
                .await?;
            let is_older = seen.newest_in(row).is_some_and(|newest| newest > at);
            (
                if is_older {
                    Dating::Older(at)
                } else {
                    Dating::Newest(at)
                },
                Some(at),
            )
        }
    };
    let exists = seen.newest().is_some();
    let mut predicate = live_cells(&table.definition.families, 1);
    if exists {
        let live = predicate;
        predicate = unchanged(&live, seen, seen.cells().map(exactly).collect());
        if predicate.encoded_len() > MAX_FILTER_BYTES {
            // Timestamps alone will do for a row that has outlasted its millisecond.
            tokio::time::sleep(Duration::from_millis(1)).await;
            if read::look(table, &[row.key], true).await?[0] != *seen {
                *fate = Fate::Unmet;
                return Ok(());
            }
            let mut times: Vec<u64> = seen.cells().map(|cell| cell.timestamp / 1000).collect();
            times.sort_unstable();
            times.dedup();
            predicate = unchanged(
                &live,
                seen,
                times
                    .into_iter()
                    .map(|millis| chain([within(millis)]))
                    .collect(),
            );
        }
    }
    if !row.exists() {
        lost::note_deletes(table, &[row.key]).await?;
    }
    let mutations = write::mutations(table, row, dating);
    let matched = in_time(check_and_mutate(
        table, row.key, predicate, exists, mutations,
    ))
    .await;
    let matched = noting_loss(table, matched, fate, horizon)?;
    *fate = if matched == exists {
        Fate::Stored
    } else {
        Fate::Unmet
    };
    Ok(())
}

pub(super) async fn add(table: &BigtableTable, row: Row<'_>, fate: &mut Fate) -> Result<()> {
    // The server would count a cell that has expired, and refuse one that stands for `None`.
    let is_plain = |family: &Family| !names(row, family) || family.ttl.is_none();
    let amount = row
        .cells()
        .find_map(|cell| Some((cell, cell.value?.try_into().ok()?)));
    let can_add = !table.keeps_versions() && table.definition.families.iter().all(is_plain);
    *fate = match amount.filter(|_| can_add) {
        None => Fate::Unmet,
        Some((cell, amount)) => {
            let (family, qualifier) = cell.split_column();
            match in_time(increment(
                table,
                row.key,
                family,
                qualifier,
                i64::from_be_bytes(amount),
            ))
            .await
            {
                // The caller's own look at the row gives the better error.
                Err(status) if is_refusal(&status) => Fate::Unmet,
                outcome => Fate::Added(noting_loss(table, outcome, fate, None)?.0),
            }
        }
    };
    Ok(())
}

/// The sum, and its timestamp in microseconds.
pub(super) async fn increment(
    table: &BigtableTable,
    key: &[u8],
    family: &[u8],
    qualifier: &[u8],
    amount: i64,
) -> Result<(i64, u64), Status> {
    let message = ReadModifyWriteRowRequest {
        table_name: table.path.to_string(),
        app_profile_id: table.app_profile(),
        row_key: key.to_vec(),
        rules: vec![ReadModifyWriteRule {
            family_name: String::from_utf8_lossy(family).into_owned(),
            column_qualifier: qualifier.to_vec(),
            rule: Some(Rule::IncrementAmount(amount)),
        }],
        ..ReadModifyWriteRowRequest::default()
    };
    let (mut client, request) = table.prepare(message).await?;
    let row = client
        .read_modify_write_row(request)
        .await?
        .into_inner()
        .row;
    let columns = row
        .into_iter()
        .flat_map(|row| row.families)
        .flat_map(|family| family.columns);
    let mut cells = columns.flat_map(|column| column.cells);
    let sum = cells.find_map(|cell| {
        Some((
            i64::from_be_bytes(cell.value.try_into().ok()?),
            cell.timestamp_micros as u64,
        ))
    });
    sum.ok_or_else(|| Status::data_loss("Bigtable answered an increment without its sum"))
}

/// Refuses a default app profile that routes to several clusters, where a read can miss the write before it.
///
/// Bigtable allows no transaction through such a profile, and telling so takes no right to read profiles.
pub(super) async fn check_single_cluster(table: &BigtableTable) -> Result<()> {
    let connection = &table.store.connection;
    if !connection.app_profile.is_empty() || connection.is_single_cluster.load(Relaxed) {
        return Ok(());
    }
    let key = b"_rowkey";
    let delete = write::mutations(table, Row { key, packed: &[] }, Dating::Server);
    let never = || {
        check_and_mutate(
            table,
            key,
            chain([Filter::BlockAllFilter(true)]),
            true,
            delete.clone(),
        )
    };
    match repeat(never).await {
        Ok(_) => connection.is_single_cluster.store(true, Relaxed),
        Err(status) if status.code() == Code::FailedPrecondition => {
            return Err(Error::Invalid(format!(
                "the instance's default app profile allows no single-row transactions, so a get could miss the \
                 put before it. Add `?app_profile=ID` to the URL, for one that routes to a single cluster: {}",
                status.message()
            )));
        }
        Err(status) => return Err(table_error(&table.path, status)),
    }
    Ok(())
}

/// Applies the mutations if whether the predicate passes a cell is `wanted`, and returns whether it did pass one.
async fn check_and_mutate(
    table: &BigtableTable,
    key: &[u8],
    predicate: RowFilter,
    wanted: bool,
    mutations: Vec<Mutation>,
) -> Result<bool, Status> {
    let (true_mutations, false_mutations) = if wanted {
        (mutations, Vec::new())
    } else {
        (Vec::new(), mutations)
    };
    let message = CheckAndMutateRowRequest {
        table_name: table.path.to_string(),
        app_profile_id: table.app_profile(),
        row_key: key.to_vec(),
        predicate_filter: Some(predicate),
        true_mutations,
        false_mutations,
        ..CheckAndMutateRowRequest::default()
    };
    let (mut client, request) = table.prepare(message).await?;
    Ok(client
        .check_and_mutate_row(request)
        .await?
        .into_inner()
        .predicate_matched)
}

fn noting_loss<T>(
    table: &BigtableTable,
    outcome: Result<T, Status>,
    fate: &mut Fate,
    horizon: Option<u64>,
) -> Result<T> {
    if outcome.as_ref().is_err_and(|status| !is_refusal(status)) {
        *fate = Fate::Lost { horizon };
    }
    outcome.map_err(|status| table_error(&table.path, status))
}

fn names(put: Row<'_>, family: &Family) -> bool {
    put.cells()
        .any(|cell| cell.split_column().0 == family.name.as_bytes())
}

/// Passes something only if the row has no more cells than were seen, and as many pass one of `known`.
fn unchanged(live: &RowFilter, seen: &Seen, mut known: Vec<RowFilter>) -> RowFilter {
    let count = seen.cells().count() as i32;
    let live_and = |steps: Vec<Option<Filter>>| {
        Some(Box::new(chain(
            [live.filter.clone()].into_iter().chain(steps).flatten(),
        )))
    };
    // Bigtable refuses to interleave one filter.
    let is_known = match known.len() {
        1 => known.remove(0).filter,
        _ => Some(Filter::Interleave(Interleave { filters: known })),
    };
    let all_but_one = (count > 1).then(|| Filter::CellsPerRowOffsetFilter(count - 1));
    chain([Filter::Condition(Box::new(Condition {
        predicate_filter: live_and(vec![Some(Filter::CellsPerRowOffsetFilter(count))]),
        true_filter: None,
        false_filter: live_and(vec![is_known, all_but_one]),
    }))])
}

fn exactly(cell: TimedCell<'_>) -> RowFilter {
    let column = ColumnRange {
        family_name: String::from_utf8_lossy(cell.family).into_owned(),
        start_qualifier: Some(StartQualifier::StartQualifierClosed(
            cell.qualifier.to_vec(),
        )),
        end_qualifier: Some(EndQualifier::EndQualifierOpen(
            [cell.qualifier, &[0]].concat(),
        )),
    };
    let value = ValueRange {
        start_value: Some(StartValue::StartValueClosed(cell.value.to_vec())),
        end_value: Some(EndValue::EndValueOpen([cell.value, &[0]].concat())),
    };
    chain([
        Filter::ColumnRangeFilter(column),
        within(cell.timestamp / 1000),
        Filter::ValueRangeFilter(value),
    ])
}

fn within(millis: u64) -> Filter {
    Filter::TimestampRangeFilter(TimestampRange {
        start_timestamp_micros: millis as i64 * 1000,
        end_timestamp_micros: (millis as i64 + 1) * 1000,
    })
}
