//! The process's timestamps, which never go back.

use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

/// One for all stores and tables, so that two handles on a table agree on the order of their writes.
static CLOCK: LazyLock<Mutex<Clock>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Clock {
    millis: u64,
    /// The keys whose next write needs a later timestamp.
    sealed: HashSet<Box<[u8]>>,
}

/// A timestamp for writes to these keys, each given with whether it seals its key for the millisecond.
///
/// It waits for the wall clock instead of running ahead of it, which would hide other programs' next writes.
pub(super) async fn stamp<'a>(keys: impl Iterator<Item = (&'a [u8], bool)>) -> u64 {
    let keys: Vec<_> = keys.collect();
    loop {
        if let Some(millis) = CLOCK.lock().try_stamp(now(), &keys) {
            return millis;
        }
        tokio::time::sleep(Duration::from_micros(100)).await;
        CLOCK.lock().leave_if_ahead(now());
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as u64
}

impl Clock {
    fn try_stamp(&mut self, now: u64, keys: &[(&[u8], bool)]) -> Option<u64> {
        if now > self.millis {
            *self = Self {
                millis: now,
                sealed: HashSet::new(),
            };
        }
        if keys.iter().any(|&(key, _)| self.sealed.contains(key)) {
            return None;
        }
        self.sealed.extend(
            keys.iter()
                .filter(|(_, seals)| *seals)
                .map(|&(key, _)| key.into()),
        );
        Some(self.millis)
    }

    /// After the wall clock was set back, it could take hours to pass this one.
    fn leave_if_ahead(&mut self, now: u64) {
        const SET_BACK_MILLIS: u64 = 1000;
        if self.millis > now + SET_BACK_MILLIS {
            *self = Self {
                millis: self.millis + 1,
                sealed: HashSet::new(),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_clock_that_is_set_back_neither_reorders_writes_nor_stalls_them() {
        let mut clock = Clock::default();
        let delete = [(&b"k"[..], true)];
        assert_eq!(clock.try_stamp(9_000_000, &delete), Some(9_000_000));
        assert_eq!(clock.try_stamp(5, &delete), None);
        clock.leave_if_ahead(5);
        assert_eq!(clock.try_stamp(6, &delete), Some(9_000_001));
    }
}
