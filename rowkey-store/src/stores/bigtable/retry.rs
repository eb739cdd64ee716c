//! Which faults are tried again, and for how long.

use std::error::Error;
use std::time::Duration;

use tokio::time::Instant;
use tonic::{Code, Status};

/// How long a call may stay silent, and how long calls may go on failing without any progress.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// A run of failures.
#[derive(Default)]
pub(super) struct Backoff {
    since: Option<Instant>,
    pause: Duration,
}

impl Backoff {
    /// Pauses before the next try, or returns `fault` if there should be none.
    pub async fn after(&mut self, fault: Status) -> Result<(), Status> {
        if !is_transient(&fault) || self.since.get_or_insert_with(Instant::now).elapsed() > PATIENCE
        {
            return Err(fault);
        }
        self.pause = (self.pause * 2).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        tokio::time::sleep(self.pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
        Ok(())
    }
}

pub(super) fn is_transient(fault: &Status) -> bool {
    const CUT_STREAM: [&str; 4] = [
        "rst_stream",
        "rst stream",
        "unexpected eof",
        "missing grpc-status",
    ];
    match fault.code() {
        Code::Unavailable | Code::DeadlineExceeded | Code::Aborted => true,
        // Only a fault of the connection has a source; the server's own answers have none.
        _ if fault.source().is_some() => true,
        Code::Internal | Code::Unknown => {
            let message = fault.message().to_ascii_lowercase();
            CUT_STREAM.iter().any(|sign| message.contains(sign))
        }
        _ => false,
    }
}

pub(super) async fn in_time<T>(step: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
    tokio::time::timeout(PATIENCE, step)
        .await
        .unwrap_or_else(|_| Err(Status::deadline_exceeded("no answer within a minute")))
}

/// Runs a short call that is safe to repeat.
pub(super) async fn repeat<T, F>(mut call: impl FnMut() -> F) -> Result<T, Status>
where
    F: Future<Output = Result<T, Status>>,
{
    let mut backoff = Backoff::default();
    loop {
        match in_time(call()).await {
            Err(fault) => backoff.after(fault).await?,
            done => return done,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn retries_end_after_a_minute_without_progress() {
        let mut backoff = Backoff::default();
        backoff.after(Status::unavailable("down")).await.unwrap();
        backoff.since = backoff.since.map(|since| since - PATIENCE);
        let fault = backoff.after(Status::unavailable("down")).await;
        assert_eq!(fault.unwrap_err().message(), "down");
    }
}
