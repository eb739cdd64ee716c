use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use rowkey_core::scan::{Merge, Mergers, Step};
use rowkey_core::{RowKey, Scan};

use super::lane::Held;
use super::{Lane, Pace, lane};
use crate::Result;
use crate::raw::{RawTable, Row};

/// A bucket with many ranges reads a few of them ahead, up to this many ranges in all.
const RANGES_AT_ONCE: usize = 32;

/// Drives core's merge with the rows of all buckets, which are read side by side.
pub(super) struct Merged {
    table: Arc<dyn RawTable>,
    merge: Merge<Held>,
    later: Mergers<Held>,
    backwards: bool,
    /// For each bucket, the range that is being read and those that follow it. Empty until the first poll.
    buckets: Vec<VecDeque<Lane>>,
    current: Option<Held>,
}

impl Merged {
    pub fn new<K: RowKey>(table: Arc<dyn RawTable>, scan: &Scan<K>) -> Self {
        let mut later = scan.mergers();
        Self {
            table,
            merge: later.next().unwrap_or_default(),
            later,
            backwards: scan.is_backwards(),
            buckets: Vec::new(),
            current: None,
        }
    }

    fn ranges_per_bucket(&self) -> usize {
        RANGES_AT_ONCE.div_ceil(self.merge.lanes().len().max(1))
    }

    /// How many ranges are read at once.
    pub fn width(&self) -> usize {
        self.merge
            .ranges()
            .len()
            .min(self.merge.lanes().len() * self.ranges_per_bucket())
    }

    #[inline]
    pub fn row(&self) -> Row<'_> {
        self.current
            .as_ref()
            .expect("the scan has moved to a row")
            .row()
    }

    #[inline]
    pub fn poll_advance(&mut self, cx: &mut Context<'_>, pace: &Pace) -> Poll<Result<bool>> {
        if self.buckets.is_empty() {
            self.open_buckets(pace);
        }
        loop {
            let bucket = match self.merge.step() {
                Step::Need(need) => need.lane,
                Step::Row(row) => {
                    self.current = Some(row);
                    return Poll::Ready(Ok(true));
                }
                Step::Done => {
                    let Some(merge) = self.later.next() else {
                        return Poll::Ready(Ok(false));
                    };
                    self.merge = merge;
                    self.open_buckets(pace);
                    continue;
                }
            };
            let lane = &mut self.buckets[bucket][0];
            if ready!(lane.poll_advance(cx, pace))? {
                self.merge
                    .feed(Some(lane.hold(self.current.take())), Held::key);
            } else {
                self.merge.feed(None, Held::key);
                self.buckets[bucket].pop_front();
                self.open_ranges(bucket, pace);
            }
        }
    }

    fn open_buckets(&mut self, pace: &Pace) {
        self.buckets
            .resize_with(self.merge.lanes().len(), VecDeque::new);
        (0..self.buckets.len()).for_each(|bucket| self.open_ranges(bucket, pace));
    }

    fn open_ranges(&mut self, bucket: usize, pace: &Pace) {
        let (at_once, open) = (self.ranges_per_bucket(), &mut self.buckets[bucket]);
        for range in self.merge.lanes()[bucket]
            .clone()
            .take(at_once)
            .skip(open.len())
        {
            let mut lane = lane(&*self.table, &self.merge.ranges()[range], self.backwards);
            lane.request(pace);
            open.push_back(lane);
        }
    }
}
