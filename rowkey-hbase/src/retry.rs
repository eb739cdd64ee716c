use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::{Error, Result};

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Exponential back-off up to a deadline.
pub(crate) struct Retry {
    started: Instant,
    deadline: Duration,
    pause: Duration,
}

impl Retry {
    pub fn new(deadline: Duration) -> Self {
        Self {
            started: Instant::now(),
            deadline,
            pause: FIRST_PAUSE,
        }
    }

    /// Waits until the next attempt is due, or returns the error if there is to be none.
    pub async fn after(&mut self, error: Error) -> Result<()> {
        if !error.is_transient() {
            return Err(error);
        }
        let waited = self.started.elapsed();
        if waited >= self.deadline {
            return Err(Error::Deadline {
                waited,
                last: Box::new(error),
            });
        }
        // Jitter keeps the clients of a failed server from coming back all at once.
        sleep(
            self.pause
                .mul_f64(0.5 + fastrand::f64() / 2.0)
                .min(self.deadline - waited),
        )
        .await;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        Ok(())
    }
}
