//! Which buckets an interval visits.

use alloc::vec::Vec;

use crate::buf::{KeyBuf, Storage};
use crate::plan::LastPeriod;
use crate::salt::{self, Hasher};
use crate::source::Source;

/// With more periods than this, a scan visits every bucket: a hash would hit them all anyway.
const MOST_PERIODS: usize = 16_384;

#[derive(Clone, Copy)]
pub(super) enum Buckets {
    All,
    One(u128),
    /// Those of the periods between two seconds on the field's clock, both included.
    Periods {
        first: i64,
        last: i64,
    },
}

impl Buckets {
    pub fn may_be_in(self, chosen: Option<BucketSet<'_>>) -> bool {
        !matches!((self, chosen), (Self::One(salt), Some(chosen)) if !chosen.contains(salt as u32))
    }
}

/// The membership of 256 buckets.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Window([u64; 4]);

const WINDOW: u32 = 256;

impl Window {
    /// Returns whether the bucket is new.
    fn insert(&mut self, bucket: u32) -> bool {
        let is_new = !self.contains(bucket);
        self.0[(bucket % WINDOW / 64) as usize] |= 1 << (bucket % 64);
        is_new
    }

    #[inline]
    fn contains(self, bucket: u32) -> bool {
        self.0[(bucket % WINDOW / 64) as usize] >> (bucket % 64) & 1 == 1
    }
}

/// The buckets that a caller chose.
#[derive(Clone, Copy)]
pub(super) struct BucketSet<'a> {
    pub first: Window,
    pub later: &'a [Window],
}

impl BucketSet<'_> {
    #[inline]
    pub fn contains(self, bucket: u32) -> bool {
        match (bucket / WINDOW).checked_sub(1) {
            None => self.first.contains(bucket),
            Some(index) => self
                .later
                .get(index as usize)
                .is_some_and(|window| window.contains(bucket)),
        }
    }
}

/// The parts of a [`BucketSet`]. Only numbers above 255 need the heap.
pub(super) fn windows(buckets: impl Iterator<Item = u32>) -> (Window, Vec<Window>) {
    let (mut first, mut later) = (Window::default(), Vec::new());
    for bucket in buckets {
        let index = (bucket / WINDOW) as usize;
        later.resize(later.len().max(index), Window::default());
        if index == 0 {
            &mut first
        } else {
            &mut later[index - 1]
        }
        .insert(bucket);
    }
    (first, later)
}

/// Walks an interval's buckets upward. It finds those of periods a window at a time, which needs no heap.
#[derive(Clone)]
pub(super) struct BucketCursor {
    next: u32,
    periods: Window,
}

impl BucketCursor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new() -> Self {
        Self {
            next: 0,
            periods: Window::default(),
        }
    }

    /// Skips most of the buckets below `salt`.
    pub fn near(salt: u128, buckets: Buckets) -> Self {
        let next = match buckets {
            Buckets::All => salt as u32,
            Buckets::One(_) => 0,
            Buckets::Periods { .. } => salt as u32 / WINDOW * WINDOW,
        };
        Self {
            next,
            ..Self::new()
        }
    }

    /// The next salt. `pinned` is an interval's hasher and start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next<L: Source, S: Storage>(
        &mut self,
        source: L,
        buckets: Buckets,
        pinned: (&L::Hasher, &KeyBuf<S>),
        only: Option<BucketSet<'_>>,
    ) -> Option<u128> {
        let is_chosen = |bucket| only.is_none_or(|only| only.contains(bucket));
        if let Buckets::One(salt) = buckets {
            return (core::mem::replace(&mut self.next, 1) == 0 && is_chosen(salt as u32))
                .then_some(salt);
        }
        while self.next
            < source
                .plan()
                .salt
                .and_then(|salt| salt.buckets)
                .unwrap_or(1)
        {
            let bucket = self.next;
            self.next += 1;
            if let (Buckets::Periods { first, last }, true) =
                (buckets, source.plan().last_period.is_some())
            {
                if bucket.is_multiple_of(WINDOW) {
                    self.periods =
                        window_of_periods(source, pinned.0, pinned.1, first, last, bucket);
                }
                if !self.periods.contains(bucket) {
                    continue;
                }
            }
            if is_chosen(bucket) {
                return Some(bucket.into());
            }
        }
        None
    }
}

/// Which of the 256 buckets from `start` on hold a period between `second` and `last`.
fn window_of_periods<L: Source>(
    source: L,
    hasher: &L::Hasher,
    pinned: &[u8],
    mut second: i64,
    last: i64,
    start: u32,
) -> Window {
    let (key, every) = (source.plan(), Window([u64::MAX; 4]));
    let (Some(plan), Some(LastPeriod { period, clock, .. })) = (&key.salt, key.last_period) else {
        return every;
    };
    let mut missing = (plan.modulus() - start).min(WINDOW);
    let mut window = Window::default();
    for _ in 0..MOST_PERIODS {
        if second > last || missing == 0 {
            return window;
        }
        let mut hasher = hasher.clone();
        let bucket = clock.period_number(period, second).and_then(|number| {
            salt::feed_period(plan, period, number, |plan, text, value| {
                hasher.feed(plan, text, value)
            })?;
            salt::finish(key, &mut hasher, pinned, || {
                source.custom_hash(pinned, Some(number))
            })
        });
        match bucket.map(|bucket| bucket as u32) {
            Ok(bucket) if (start..start + WINDOW).contains(&bucket) => {
                missing -= u32::from(window.insert(bucket))
            }
            Ok(_) => {}
            Err(_) => return every,
        }
        second = clock.next_period(period, second);
    }
    every
}
