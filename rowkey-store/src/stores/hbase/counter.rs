//! Increments, in one call each. The server adds to an idle counter, and a busy one is compared and set.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rowkey_hbase::{self as hbase, Counter, Increment, Read};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::cells;
use super::write::{Writes, floor_of_markers, noting_loss};
use crate::Result;
use crate::raw::{Fate, Row};
use crate::stores::clock::Clock;

/// For how long after an increment its counter is taken to be busy, and to have that sum.
const BUSY: Duration = Duration::from_millis(2);
/// After these, the caller's own loop takes over, which pauses between its tries.
const TRIES: usize = 8;

/// The last sums of a few counters, each with a hash of its place and when it was made.
#[derive(Default)]
pub(super) struct LastSums([Mutex<Option<(u64, i64, Instant)>>; 32]);

impl Writes {
    pub async fn add(&self, row: Row<'_>, fate: &mut Fate) -> Result<()> {
        let number = |bytes: &[u8]| bytes.try_into().ok().map(i64::from_be_bytes);
        let Some((cell, amount)) = row
            .cells()
            .find_map(|cell| Some((cell, number(cell.value?)?)))
        else {
            *fate = Fate::Unmet;
            return Ok(());
        };
        let (family, qualifier) = cell.split_column();
        let place = xxh3_64_with_seed(cell.column, xxh3_64(row.key));
        let slot = &self.last_sums.0[place as usize % self.last_sums.0.len()];
        let last = slot
            .lock()
            .filter(|(at, _, made)| *at == place && made.elapsed() < BUSY);
        let mut guess = last.map(|(_, sum, _)| sum);

        let clock = self.clock_of(row.key).await?;
        for attempt in 0..TRIES {
            let since = clock.now().await?;
            let only_if = guess.map_or(Counter::IdleSince(since), Counter::Is);
            let increment = Increment {
                family,
                qualifier,
                amount,
                only_if,
            };
            // This process's own last sum is seldom wrong.
            let read = (attempt > 0 || guess.is_none()).then(|| Read::traces_since(since));
            let (before, sum) = match self.table.increment(row.key, read, increment).await {
                // The cell is a `None`, or no counter at all.
                Err(hbase::Error::Server { message, .. }) if message.contains("not a long") => {
                    break;
                }
                outcome => noting_loss(outcome, fate, since)?,
            };
            let floor = before
                .as_ref()
                .map_or(0, |traces| floor_of_markers(row, traces));
            match sum {
                // A marker hid it, so it never counted.
                Some((_, Some(timestamp))) if timestamp < floor => break,
                Some((sum, _)) => {
                    *slot.lock() = Some((place, sum, Instant::now()));
                    *fate = Fate::Added(sum);
                    return Ok(());
                }
                None => {
                    let current = before
                        .iter()
                        .flat_map(cells)
                        .find(|own| own.is_in(cell.column));
                    guess = current
                        .filter(|own| own.timestamp >= floor)
                        .and_then(|own| number(own.value));
                }
            }
        }
        *fate = Fate::Unmet;
        Ok(())
    }
}
