//! Puts without a condition: a batch looks for its floors first, and a lone put in the same call.

use futures_util::stream::{self, StreamExt, TryStreamExt};
use rowkey_hbase::{self as hbase, Mutations, Progress, Read, SERVER_TIME};

use super::cells;
use super::write::{
    ROUGHLY, RegionClock, Writes, add_put, covers, markers, noting_loss, own_timestamp,
};
use crate::Result;
use crate::raw::history::TimedCell;
use crate::raw::{Cell, Fate, Row, Rows, history};
use crate::stores::clock::Clock;

/// From this many rows in a region, one question about them all is cheaper than a get for each.
const MANY_ROWS: usize = 256;
/// How far ahead of the clock that question looks, in turn. Other writers' cells get past the first margins
/// if the server is slow to answer.
const MARGINS_MILLIS: [u64; 4] = [4, 16, 64, 256];
const REGIONS_AT_ONCE: usize = 32;

/// What is known of a row before it is put.
struct Survey {
    /// No earlier write to the row has this timestamp or a later one, but for one that the put may replace.
    horizon: u64,
    timestamp: u64,
    /// Its cells and markers, if they were fetched.
    traces: Option<hbase::Row>,
}

impl Writes {
    pub async fn send_plain(
        &self,
        rows: &Rows,
        write_once: bool,
        fates: &mut [Fate],
    ) -> Result<()> {
        let write_once = write_once
            && rows
                .iter()
                .any(|row| row.cells().any(|cell| cell.value.is_none()));
        if rows.len() == 1 && rows.row(0).exists() && self.versions() == 1 && !write_once {
            self.put_alone(rows.row(0), &mut fates[0]).await?;
        }
        for round in history::rounds(rows, fates, self.versions()) {
            let (puts, deletes): (Vec<_>, Vec<_>) =
                round.iter().partition(|&&index| rows.row(index).exists());
            self.put(rows, &puts, write_once, fates).await?;
            self.delete(rows, &deletes, fates).await?;
        }
        Ok(())
    }

    /// One call, unless the row was written a moment ago. A put that proves to be hidden is left unsent.
    async fn put_alone(&self, put: Row<'_>, fate: &mut Fate) -> Result<()> {
        let clock = self.clock_of(put.key).await?;
        let since = clock.roughly_now(ROUGHLY).await?;
        let (mut mutation, traces) = (Mutations::default(), Read::traces_since(since));
        add_put(&mut mutation, put, SERVER_TIME, |_| true)?;
        let before = noting_loss(self.table.write_after(traces, &mutation).await, fate, since)?;
        let floor = self.floor(put, &before);
        let mut is_hidden = false;
        if floor > since {
            *fate = Fate::Lost {
                horizon: Some(since),
            };
            let after = self.table.get_with(&[put.key], traces).await?;
            is_hidden = put.cells().any(|cell| was_hidden(cell, &before, &after[0]))
                // A busy counter of another client's has moved on since, but is still ahead.
                || floor > clock.now().await? + 2 && floor > clock.read().await? + 1;
        }
        *fate = if is_hidden {
            Fate::Unsent
        } else {
            Fate::Stored
        };
        Ok(())
    }

    pub async fn put(
        &self,
        rows: &Rows,
        indices: &[usize],
        write_once: bool,
        fates: &mut [Fate],
    ) -> Result<()> {
        let puts: Vec<Row<'_>> = indices.iter().map(|&index| rows.row(index)).collect();
        let surveys = self.survey(&puts, write_once).await?;
        let mut mutations = Mutations::default();
        for (
            &put,
            Survey {
                timestamp, traces, ..
            },
        ) in puts.iter().zip(&surveys)
        {
            let has = |column: &[u8]| {
                !write_once || traces.iter().flat_map(cells).any(|cell| cell.is_in(column))
            };
            add_put(&mut mutations, put, *timestamp, has)?;
        }
        let (progress, outcome) = self.table.write_once(&mutations).await;
        for ((&index, progress), survey) in indices.iter().zip(progress).zip(surveys) {
            fates[index] = match progress {
                Progress::Pending => Fate::Unsent,
                Progress::Done => Fate::Stored,
                Progress::Lost => Fate::Lost {
                    horizon: Some(survey.horizon),
                },
            };
        }
        Ok(outcome?)
    }

    /// Returns once each server's clock has reached the floors of its rows, or they are known to be far off.
    async fn survey(&self, puts: &[Row<'_>], whole_rows: bool) -> Result<Vec<Survey>> {
        let keys: Vec<&[u8]> = puts.iter().map(|put| put.key).collect();
        let regions = self.by_region(&keys).await?;
        let mut questions = Vec::new();
        for (clock, run) in &regions {
            let (now, keys) = (clock.now().await?, &keys[run.clone()]);
            questions.push(async move {
                let ask = keys.len() >= MANY_ROWS && !whole_rows;
                let quiet_from = if ask {
                    self.quiet_from(clock, keys).await?
                } else {
                    None
                };
                Result::<_>::Ok((now, quiet_from))
            });
        }
        let answers: Vec<_> = stream::iter(questions)
            .buffered(REGIONS_AT_ONCE)
            .try_collect()
            .await?;

        let unsure = || {
            regions
                .iter()
                .zip(&answers)
                .filter(|(_, (_, quiet_from))| quiet_from.is_none())
        };
        let since = unsure()
            .map(|(_, (now, _))| *now)
            .min()
            .filter(|_| !whole_rows);
        let wanted: Vec<&[u8]> = unsure()
            .flat_map(|((_, run), _)| &keys[run.clone()])
            .copied()
            .collect();
        let read = Read::traces_since(since.unwrap_or(0)).without_values();
        let mut traces = self.table.get_with(&wanted, read).await?.into_iter();

        let mut surveys = Vec::with_capacity(puts.len());
        for ((clock, run), &(mut reached, quiet_from)) in regions.iter().zip(&answers) {
            let (now, mut far_off) = (reached, u64::MAX);
            for &put in &puts[run.clone()] {
                let traces = quiet_from.map_or_else(|| traces.next().flatten(), |_| None);
                let horizon = quiet_from
                    .unwrap_or_else(|| self.floor(put, &traces))
                    .max(now);
                if (reached + 1..far_off).contains(&horizon) {
                    *(if clock.reach(horizon).await? {
                        &mut reached
                    } else {
                        &mut far_off
                    }) = horizon;
                }
                let timestamp = if horizon <= reached {
                    SERVER_TIME
                } else {
                    own_timestamp(horizon)?
                };
                surveys.push(Survey {
                    horizon,
                    timestamp,
                    traces,
                });
            }
        }
        Ok(surveys)
    }

    /// A time, just ahead, that nothing among these keys has reached.
    async fn quiet_from(&self, clock: &RegionClock<'_>, keys: &[&[u8]]) -> Result<Option<u64>> {
        for margin in MARGINS_MILLIS {
            let time = clock.now().await? + margin;
            if !self
                .table
                .may_have_traces(keys[0], keys[keys.len() - 1], time)
                .await?
            {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }
}

/// Whether what was there before a put kept this cell of it from ever showing. If a later write has
/// replaced it instead, the put has had its effect.
fn was_hidden(cell: Cell<'_>, before: &Option<hbase::Row>, after: &Option<hbase::Row>) -> bool {
    let (old, new) = (newest(cell, before), newest(cell, after));
    was_masked(cell, before, after)
        || old == new && old.is_some_and(|old| old.value != cell.value.unwrap_or_default())
}

/// The same, for delete markers alone.
pub(super) fn was_masked(
    cell: Cell<'_>,
    before: &Option<hbase::Row>,
    after: &Option<hbase::Row>,
) -> bool {
    let mut markers = before
        .iter()
        .flat_map(markers)
        .filter(|marker| covers(marker, cell));
    markers.any(|marker| newest(cell, after).is_none_or(|new| new.timestamp <= marker.timestamp))
}

fn newest<'a>(of: Cell<'_>, traces: &'a Option<hbase::Row>) -> Option<TimedCell<'a>> {
    traces
        .iter()
        .flat_map(cells)
        .find(|cell| cell.is_in(of.column))
}
