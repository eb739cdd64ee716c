//! A writer's side of a queue: one batch on its way while the next fills.
//!
//! The rows that are filling a batch stay in the queue, so that any other write to one of their keys can
//! send them ahead of itself.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::order::{Keys, Order};
use super::turn::{LEAST_BYTES, Phase, Signal, Ticket, Turn};
use super::{Outlet, RUNTIME};
use crate::raw::{Fate, RawTable, Row, Rows, Write};
use crate::{Error, Result};

pub(super) struct Filling {
    pub rows: Rows,
    pub keys: Keys,
    outlet: Outlet,
    /// How many more bytes may be taken before the writer must wait for what it has sent.
    room: usize,
    /// Oldest first, each with its number of rows.
    sent: VecDeque<(Ticket, usize)>,
}

impl Order {
    fn filling(&mut self, writer: u64) -> &mut Filling {
        self.writers
            .get_mut(&writer)
            .expect("a writer is listed until it is dropped")
    }

    pub(super) fn send_batch(&mut self, writer: u64) {
        let filling = self.filling(writer);
        if filling.rows.is_empty() {
            return;
        }
        let (rows, keys) = (Arc::new(take(&mut filling.rows)), take(&mut filling.keys));
        let (outlet, signal) = (filling.outlet.clone(), Signal::default());
        filling.room = filling.room.saturating_sub(LEAST_BYTES);
        filling.sent.push_back((Ticket(signal.clone()), rows.len()));
        let turn = self.line_up_batch(&outlet.queue, rows.clone(), keys, signal);
        let write = outlet.plain(rows);
        // The turn ends last, so that a caller who then drops its handles has closed the database.
        RUNTIME.spawn(async move { store(outlet.raw, write, &turn).await });
    }
}

async fn store(raw: Arc<dyn RawTable>, write: Write, turn: &Turn) {
    let mut fates = vec![Fate::Unsent; write.rows.len()];
    loop {
        let attempt = async {
            turn.wait().await?;
            turn.deliver(&*raw, &write, &mut fates).await
        };
        let Err(error) = attempt.await else {
            return;
        };
        let can_retry = fates.contains(&Fate::Unsent);
        turn.signal.set(|status| {
            (status.fault, status.error) = (Some(error.to_string()), Some(error));
            if can_retry {
                status.phase = Phase::Failed;
            }
        });
        let wanted = turn.signal.until(|status| {
            (status.withdrawn || status.phase == Phase::Running).then_some(!status.withdrawn)
        });
        if !can_retry || !wanted.await {
            return;
        }
    }
}

/// Dropping it withdraws the rows that are not on their way.
pub(crate) struct Batches {
    outlet: Outlet,
    id: u64,
}

impl Batches {
    pub fn new(outlet: &Outlet) -> Self {
        let filling = Filling {
            rows: Rows::default(),
            keys: Keys::default(),
            outlet: outlet.clone(),
            room: outlet.raw.batch_bytes().max(1),
            sent: VecDeque::new(),
        };
        let mut order = outlet.queue.order.lock();
        let id = order.next_place();
        order.writers.insert(id, filling);
        Self {
            outlet: outlet.clone(),
            id,
        }
    }

    /// Takes a row once there is room. After an error, or if it is cancelled, it has not.
    #[inline]
    pub async fn push(&mut self, row: Row<'_>) -> Result<()> {
        while !self.try_push(row) {
            self.send().await?;
        }
        Ok(())
    }

    #[inline]
    fn try_push(&self, row: Row<'_>) -> bool {
        let mut order = self.outlet.queue.order.lock();
        if order.writers.len() > 1 {
            order.send_holder_of(xxh3_64(row.key), Some(self.id));
        }
        let filling = order.filling(self.id);
        if filling.room == 0 {
            return false;
        }
        filling.room = filling
            .room
            .saturating_sub(row.key.len() + row.packed.len());
        filling.rows.push(row);
        true
    }

    pub async fn flush(&mut self) -> Result<()> {
        self.send().await?;
        self.settle().await
    }

    async fn send(&mut self) -> Result<()> {
        self.settle().await?;
        let room = self.outlet.raw.batch_bytes().max(1);
        let mut order = self.outlet.queue.order.lock();
        order.send_batch(self.id);
        order.filling(self.id).room = room;
        Ok(())
    }

    /// Waits for the batches that were sent, and has one that failed tried again.
    async fn settle(&self) -> Result<()> {
        while let Some(signal) =
            self.with(|own| own.sent.front().map(|(ticket, _)| ticket.0.clone()))
        {
            let attempt = async { Ok(signal.attempt().await) };
            let phase = signal.within(self.outlet.raw.deadline(), attempt).await?;
            let mut error = None;
            signal.set(|status| error = status.error.take());
            if phase == Phase::Failed {
                // A later write has had it tried again in the meantime.
                let fault = || {
                    Error::store(
                        signal
                            .get(|status| status.fault.clone())
                            .unwrap_or_default(),
                    )
                };
                return Err(error.unwrap_or_else(fault));
            }
            self.with(|own| own.sent.pop_front());
            error.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// How many rows are not known to be stored.
    pub fn pending(&self) -> usize {
        let is_stored = |ticket: &Ticket| {
            ticket
                .0
                .get(|status| status.phase == Phase::Over && status.error.is_none())
        };
        self.with(|own| {
            let unstored = own.sent.iter().filter(|(ticket, _)| !is_stored(ticket));
            own.rows.len() + unstored.map(|(_, rows)| rows).sum::<usize>()
        })
    }

    /// Flushes and blocks meanwhile. It takes a new thread, since the caller's may be running async tasks, or
    /// be ending and have lost what tokio keeps for it.
    pub fn close(mut self) -> Result<()> {
        let flush = std::thread::Builder::new().spawn(move || RUNTIME.block_on(self.flush()));
        let flushed = flush.map_err(Error::store)?.join();
        flushed.unwrap_or_else(|_| Err(Error::store("the flush panicked")))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Filling) -> T) -> T {
        work(self.outlet.queue.order.lock().filling(self.id))
    }
}

impl Drop for Batches {
    fn drop(&mut self) {
        let _rows = self.outlet.queue.order.lock().writers.remove(&self.id);
    }
}
