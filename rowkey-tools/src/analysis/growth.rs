//! How a table that starts as one region would split under HBase's default, `SteppingSplitPolicy`.
//!
//! The sample is stretched over the whole table, and a new region moves at once to the server with the fewest.

use std::collections::BTreeMap;

use super::thresholds::NEARLY_ALL;
use crate::Workload;
use crate::report::{Growth, Step};
use crate::workload::{FIRST_SPLIT_BYTES, SPLIT_BYTES};

const WINDOW: usize = 32;

#[derive(Default)]
struct Region<'k> {
    keys: Vec<&'k [u8]>,
    server: usize,
    /// A region of one repeated key cannot split. It waits until it has this many, so that sorting stays rare.
    retry_at: usize,
}

pub(crate) fn simulate(keys: &[&[u8]], workload: Workload) -> Growth {
    let rows_per_key = workload.rows as f64 / keys.len().max(1) as f64;
    let bytes_per_key = rows_per_key * workload.row_bytes as f64;
    let first_split = (FIRST_SPLIT_BYTES / workload.row_bytes.max(1)).min(workload.rows);
    let mut regions = vec![Region::default()];
    let mut starts = BTreeMap::from([(&[][..], 0)]);
    let mut hosted = vec![0; (workload.servers as usize).clamp(1, keys.len().max(1))];
    hosted[0] = 1;
    let mut steps = Vec::new();
    let mut targets = Vec::with_capacity(keys.len());
    for &key in keys {
        let target = starts
            .range::<&[u8], _>(..=key)
            .next_back()
            .map_or(0, |(_, &at)| at);
        targets.push(target);
        let region = &mut regions[target];
        region.keys.push(key);
        let limit = match hosted[region.server] {
            1 => FIRST_SPLIT_BYTES,
            _ => SPLIT_BYTES,
        };
        if region.keys.len() as f64 * bytes_per_key <= limit as f64 {
            continue;
        }
        let Some(upper) = region.split() else {
            continue;
        };
        let server = (0..hosted.len())
            .min_by_key(|&server| hosted[server])
            .unwrap_or(0);
        hosted[server] += 1;
        starts.insert(upper[0], regions.len());
        regions.push(Region {
            keys: upper,
            server,
            retry_at: 0,
        });
        if regions.len().is_power_of_two() {
            // The first split needs no sample, which may be too coarse to place it.
            let rows = match steps.is_empty() {
                true => first_split,
                false => (targets.len() as f64 * rows_per_key) as u64,
            };
            steps.push(Step {
                rows,
                regions: regions.len(),
            });
        }
    }
    let crowded = targets.chunks(WINDOW).filter(|window| is_crowded(window));
    let crowded: usize = crowded.map(<[_]>::len).sum();
    let one_region_rows = ((crowded as f64 * rows_per_key).round() as u64).max(first_split);
    Growth {
        workload,
        steps,
        regions: regions.len(),
        one_region_rows,
        one_region_seconds: one_region_rows as f64 / workload.rows_per_second.max(1) as f64,
    }
}

impl<'k> Region<'k> {
    /// Gives up the keys from the middle one on, in order.
    fn split(&mut self) -> Option<Vec<&'k [u8]>> {
        if self.keys.len() < self.retry_at {
            return None;
        }
        self.keys.sort_unstable();
        let middle = self.keys[self.keys.len() / 2];
        let at = match self.keys.partition_point(|&key| key < middle) {
            0 => self.keys.partition_point(|&key| key <= middle),
            at => at,
        };
        if at == self.keys.len() {
            self.retry_at = 2 * at;
            return None;
        }
        self.retry_at = 0;
        Some(self.keys.split_off(at))
    }
}

/// Whether nearly every write goes where the one before it went. A stray write makes two moves, away and back.
fn is_crowded(window: &[usize]) -> bool {
    let moves = window.windows(2).filter(|pair| pair[0] != pair[1]);
    moves.count() as f64 <= 2.0 * (1.0 - NEARLY_ALL) * (window.len() - 1) as f64
}
