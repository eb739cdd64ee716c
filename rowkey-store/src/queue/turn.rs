//! A write's place in its queue, and what its task, its caller and later writes tell each other.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{SemaphorePermit, watch};

use super::order::{IN_FLIGHT_BYTES, Queue, Scope};
use crate::{Error, Result};

/// What a write counts for at least, since its task and its call take memory too.
pub(super) const LEAST_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Status {
    pub phase: Phase,
    /// Whether the caller has stopped waiting.
    pub withdrawn: bool,
    /// The last fault, for a caller that gives up and for later writes.
    pub fault: Option<String>,
    /// The same for the caller alone, who takes it.
    pub error: Option<Error>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Phase {
    #[default]
    Running,
    /// A batch that failed, and keeps its place until it is tried again or withdrawn.
    Failed,
    Over,
}

#[derive(Clone, Default)]
pub(super) struct Signal(watch::Sender<Status>);

impl Signal {
    pub fn set(&self, change: impl FnOnce(&mut Status)) {
        self.0.send_modify(change);
    }

    pub fn get<T>(&self, read: impl FnOnce(&Status) -> T) -> T {
        read(&self.0.borrow())
    }

    pub async fn until<T>(&self, mut read: impl FnMut(&Status) -> Option<T>) -> T {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(found) = read(&changes.borrow_and_update()) {
                return found;
            }
            // This holds a sender, so the channel stays open.
            let _ = changes.changed().await;
        }
    }

    /// Has a failed batch tried again, and waits until the write is over or has failed.
    pub async fn attempt(&self) -> Phase {
        self.0.send_if_modified(|status| {
            let failed = status.phase == Phase::Failed;
            if failed {
                (status.phase, status.error) = (Phase::Running, None);
            }
            failed
        });
        self.until(|status| (status.phase != Phase::Running).then_some(status.phase))
            .await
    }

    /// Runs a step that is safe to cancel, unless the write is withdrawn first.
    pub async fn unless_withdrawn<T>(&self, step: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.until(|status| status.withdrawn.then_some(())) => Err(Error::store("the write was cancelled")),
            outcome = step => outcome,
        }
    }

    /// Waits for the caller, who gives up a little after the store would have, had it been able to tell why.
    pub async fn within<T>(
        &self,
        deadline: Option<Duration>,
        wait: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let Some(deadline) = deadline else {
            return wait.await;
        };
        let late = |_| {
            let fault = self.get(|status| status.fault.clone());
            Err(Error::Unknown(format!(
                "gave up after {deadline:?} on a write that may or may not be stored: {}",
                fault
                    .as_deref()
                    .unwrap_or("the store has not answered it, or the writes before it")
            )))
        };
        tokio::time::timeout(deadline + Duration::from_millis(500), wait)
            .await
            .unwrap_or_else(late)
    }
}

/// The caller's side of a write. Dropping it withdraws whatever has not been sent.
pub(super) struct Ticket(pub Signal);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.set(|status| status.withdrawn = true);
    }
}

/// A place in a queue. Dropping it lets later writes go.
pub(super) struct Turn {
    pub queue: Arc<Queue>,
    pub scope: Scope,
    place: u64,
    pub signal: Signal,
}

impl Turn {
    pub fn new(queue: &Arc<Queue>, scope: Scope, place: u64, signal: Signal) -> Self {
        Self {
            queue: queue.clone(),
            scope,
            place,
            signal,
        }
    }

    /// Waits until every earlier write to these keys is over. If one cannot be stored, nor can this.
    pub async fn wait(&self) -> Result<()> {
        let ahead = || self.queue.order.lock().ahead_of(&self.scope, self.place);
        let wait = async {
            while let Some(earlier) = ahead() {
                if earlier.attempt().await == Phase::Failed {
                    let fault = earlier
                        .get(|status| status.fault.clone())
                        .unwrap_or_default();
                    return Err(Error::store(format!(
                        "a writer holds an earlier write to the same key, and cannot store it: {fault}"
                    )));
                }
            }
            Ok(())
        };
        self.signal.unless_withdrawn(wait).await
    }

    /// Waits until `bytes` more may be on their way.
    pub async fn room_for(&self, bytes: usize) -> Result<SemaphorePermit<'_>> {
        let room = self
            .queue
            .in_flight
            .acquire_many(bytes.clamp(LEAST_BYTES, IN_FLIGHT_BYTES) as u32);
        self.signal
            .unless_withdrawn(async { room.await.map_err(Error::store) })
            .await
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.queue.order.lock().leave(&self.scope, self.place);
        self.signal.set(|status| {
            status.phase = Phase::Over;
            if std::thread::panicking() {
                status.error = Some(Error::Unknown(
                    "the store panicked during a write".to_owned(),
                ));
            }
        });
    }
}
