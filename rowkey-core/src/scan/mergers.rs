//! Gives a scan's ranges to the merge: all at once, or a few thousand at a time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::buckets::{BucketCursor, BucketSet, Window};
use super::merge::Merge;
use super::product::{Product, Walk};
use super::query::Scan;
use super::range::KeyRange;
use crate::source::KeyType;

/// A merge takes whole intervals until it has this many ranges.
const RANGES_AT_ONCE: usize = 4_096;

/// The iterator of [`Scan::mergers`].
pub struct Mergers<R> {
    /// The ranges of the next merge, so far.
    ranges: Vec<KeyRange>,
    rest: Option<Box<(Product, Walk)>>,
    chosen: Option<(Window, Vec<Window>)>,
    salt_end: usize,
    shared: usize,
    backwards: bool,
    rows: PhantomData<fn() -> R>,
}

impl<K: KeyType> Scan<K> {
    /// The merge behind [`merge`](Self::merge), for a caller that fetches rows in its own way.
    ///
    /// It holds all of the scan's ranges. Where `_any_of` can make millions, use [`mergers`](Self::mergers).
    #[must_use]
    pub fn merger<R>(&self) -> Merge<R> {
        Merge::new(
            self.ranges().collect(),
            self.plan().salt_slot().end,
            self.shared,
            self.backwards,
        )
    }

    /// Merges whose rows, one merge after another, are the scan's. Most scans have one, and an empty scan has none.
    pub fn mergers<R>(&self) -> Mergers<R> {
        let product = self.intervals.product();
        Mergers {
            ranges: if product.is_none() {
                self.ranges().collect()
            } else {
                Vec::new()
            },
            rest: product
                .map(|product| Box::new((product.clone(), Walk::new(product, self.backwards)))),
            chosen: (self.intervals.chosen()).map(|chosen| (chosen.first, chosen.later.into())),
            salt_end: self.plan().salt_slot().end,
            shared: self.shared,
            backwards: self.backwards,
            rows: PhantomData,
        }
    }
}

impl<R> Iterator for Mergers<R> {
    type Item = Merge<R>;

    /// With their salts left aside, two intervals never overlap, so their rows need no merging.
    fn next(&mut self) -> Option<Merge<R>> {
        let mut ranges = core::mem::take(&mut self.ranges);
        if let Some((product, walk)) = self.rest.as_deref_mut() {
            let chosen = (self.chosen.as_ref()).map(|(first, later)| BucketSet {
                first: *first,
                later,
            });
            while ranges.len() < RANGES_AT_ONCE
                && let Some((interval, _)) =
                    walk.next(product, &|interval| interval.buckets.may_be_in(chosen))
            {
                let mut salts = BucketCursor::new();
                let salts = core::iter::from_fn(|| interval.next_salt(&mut salts, chosen));
                ranges.extend(salts.filter_map(|salt| interval.range(salt)));
            }
            ranges.sort_by(|a, b| a.start().cmp(b.start()));
        }
        (!ranges.is_empty()).then(|| Merge::new(ranges, self.salt_end, self.shared, self.backwards))
    }
}
