//! What is known of a server's clock. This machine's own is used only to measure intervals.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Error, Family, Result};

/// How long a reading is trusted. A server's clock can be set back.
const FRESH: Duration = Duration::from_secs(1);
/// A write waits at most this long for a timestamp to come. Past it, it is dated after that timestamp.
const LONGEST_WAIT_MILLIS: u64 = 1000;
/// Two clocks' rates differ by less than one part in this many, which is as far as NTP slews one.
const DRIFT: u32 = 2000;

/// The latest reading: a time in microseconds that the clock had reached at an instant.
#[derive(Default)]
pub(super) struct Reading(Mutex<Option<(u64, Instant)>>);

impl Reading {
    fn micros_at(&self, instant: Instant, trusted_for: Duration) -> Option<u64> {
        let (micros, taken) = (*self.0.lock())?;
        let age = instant.saturating_duration_since(taken);
        (age <= trusted_for).then(|| micros + (age - age / DRIFT).as_micros() as u64)
    }

    /// Readings are cut to the millisecond, so an older one can be the closer bound.
    fn record(&self, millis: u64, asked: Instant) -> u64 {
        let (now, micros) = (Instant::now(), millis * 1000);
        let was_set_back = self
            .micros_at(asked, FRESH)
            .is_some_and(|known| known >= micros + 1000);
        let known = self.micros_at(now, FRESH).filter(|_| !was_set_back);
        let micros = micros.max(known.unwrap_or(0));
        *self.0.lock() = Some((micros, now));
        micros
    }
}

/// All times are milliseconds since 1970.
pub(super) trait Clock: Sync {
    fn reading(&self) -> &Reading;

    fn ask(&self) -> impl Future<Output = Result<u64>> + Send;

    /// A time that the clock has reached, from a new reading.
    async fn read(&self) -> Result<u64> {
        let asked = Instant::now();
        Ok(self.reading().record(self.ask().await?, asked) / 1000)
    }

    /// A time that the clock has reached.
    async fn now(&self) -> Result<u64> {
        self.roughly_now(FRESH).await
    }

    async fn roughly_now(&self, trusted_for: Duration) -> Result<u64> {
        match self.reading().micros_at(Instant::now(), trusted_for) {
            Some(micros) => Ok(micros / 1000),
            None => self.read().await,
        }
    }

    /// A time that the clock had reached at an earlier instant.
    #[cfg(feature = "bigtable")]
    async fn back_at(&self, instant: Instant) -> Result<u64> {
        let (now, age) = (self.read().await?, instant.elapsed());
        Ok(now.saturating_sub((age + age / DRIFT).as_millis() as u64 + 1))
    }

    /// Waits until the clock has reached `time`, or returns false if that is too far off.
    async fn reach(&self, time: u64) -> Result<bool> {
        if self.now().await? >= time {
            return Ok(true);
        }
        if time.saturating_sub(self.read().await?) > LONGEST_WAIT_MILLIS {
            return Ok(false);
        }
        let micros = self.reading().micros_at(Instant::now(), Duration::MAX);
        let rest = Duration::from_micros((time * 1000).saturating_sub(micros.unwrap_or(u64::MAX)));
        if rest > Duration::from_millis(1) {
            tokio::time::sleep(rest + rest / DRIFT).await;
        } else if !rest.is_zero() {
            // The runtime's timer would add a millisecond or two, in which a busy row changes again.
            let pause = tokio::task::spawn_blocking(move || std::thread::sleep(rest));
            pause.await.map_err(Error::store)?;
        }
        Ok(true)
    }

    /// Refuses to date a put where it would hide later ones, or be gone at once.
    async fn check_past<'a>(
        &self,
        time: u64,
        mut families: impl Iterator<Item = &'a Family> + Send,
    ) -> Result<()> {
        if !self.reach(time).await? {
            return Err(crate::raw::future_time());
        }
        let age = Duration::from_millis(self.now().await?.saturating_sub(time));
        match families.find(|family| family.ttl.is_some_and(|ttl| ttl <= age)) {
            Some(family) => Err(Error::Invalid(format!(
                "a row put at that time is already past the TTL of the family `{}`",
                family.name
            ))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shows `offset` at `zero`.
    struct Server {
        reading: Reading,
        zero: Instant,
        offset: Mutex<u64>,
    }

    impl Clock for Server {
        fn reading(&self) -> &Reading {
            &self.reading
        }

        async fn ask(&self) -> Result<u64> {
            Ok(*self.offset.lock() + self.zero.elapsed().as_millis() as u64)
        }
    }

    #[tokio::test]
    async fn what_is_known_is_never_ahead_of_the_server() {
        let server = Server {
            reading: Reading::default(),
            zero: Instant::now(),
            offset: Mutex::new(9_000_000),
        };
        for step in [0, 1, 1, 3, 0, 1, 20] {
            let time = server.now().await.unwrap() + step;
            assert!(server.reach(time).await.unwrap());
            assert!(server.ask().await.unwrap() >= time);
        }
        assert!(!server.reach(u64::MAX).await.unwrap());
        *server.offset.lock() = 5;
        assert!(server.read().await.unwrap() <= server.ask().await.unwrap());
    }
}
