//! A product's ranges in stored order, which is by salt first, in bounded memory.
//!
//! One walk gives the ranges of one salt as it meets them, and notes the paths of the next salts, as many as fit.
//! If some did not fit, another walk starts at the lowest of those. Most scans take one.

use alloc::collections::{BTreeMap, VecDeque};

use super::buckets::{BucketCursor, BucketSet, Buckets};
use super::interval::Interval;
use super::product::{Product, Walk};
use super::range::KeyRange;

/// The least room for notes, in 4-byte words: 8 MiB.
const ROOM: usize = 1 << 21;
/// What a salt's own entry takes of that.
const ENTRY: usize = 24;

#[derive(Clone)]
pub(super) struct Listing {
    walk: Walk,
    salt: u128,
    /// Each path, after a zero, since a path can be empty.
    noted: BTreeMap<u128, VecDeque<u32>>,
    words: usize,
    room: usize,
    /// The lowest salt that is left to another walk.
    postponed: Option<u128>,
}

impl Listing {
    pub fn new(product: &Product, salt: u128) -> Self {
        let room = ROOM.max(product.choice_count().saturating_mul(ENTRY));
        Self {
            walk: Walk::new(product, false),
            salt,
            noted: BTreeMap::new(),
            words: 0,
            room,
            postponed: None,
        }
    }

    pub fn next(&mut self, product: &Product, chosen: Option<BucketSet<'_>>) -> Option<KeyRange> {
        loop {
            let due = self.salt..=self.postponed.map_or(u128::MAX, |salt| salt - 1);
            let is_wanted = |interval: &Interval| {
                !matches!(interval.buckets, Buckets::One(salt) if !due.contains(&salt))
                    && interval.buckets.may_be_in(chosen)
            };
            let range = if let Some((interval, path)) = self.walk.next(product, &is_wanted) {
                let (mut salts, mut range) =
                    (BucketCursor::near(self.salt, interval.buckets), None);
                while let Some(salt) = interval
                    .next_salt(&mut salts, chosen)
                    .filter(|salt| self.postponed.is_none_or(|first| *salt < first))
                {
                    if salt == self.salt {
                        range = interval.range(salt);
                    } else if salt > self.salt {
                        self.note(salt, &path);
                    }
                }
                range
            } else if let Some(mut entry) = self.noted.first_entry() {
                let interval = product.follow(entry.get_mut().drain(..=product.depth()).skip(1));
                let salt = *entry.key();
                if entry.get().is_empty() {
                    entry.remove();
                }
                interval.and_then(|interval| interval.range(salt))
            } else {
                *self = Self::new(product, self.postponed?);
                None
            };
            if range.is_some() {
                return range;
            }
        }
    }

    fn note(&mut self, salt: u128, path: &[u32]) {
        let paths = self.noted.entry(salt).or_default();
        self.words += path.len() + 1 + if paths.is_empty() { ENTRY } else { 0 };
        paths.extend([0].iter().chain(path));
        while let Some(highest) = self.noted.last_entry().filter(|_| self.words > self.room) {
            self.postponed = Some(*highest.key());
            self.words -= highest.remove().len() + ENTRY;
        }
    }
}
