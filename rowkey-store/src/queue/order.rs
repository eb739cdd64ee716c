//! Which writes a write must wait for. Keys are compared by hash: a collision only costs a needless wait.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use xxhash_rust::xxh3::xxh3_64;

use super::batches::Filling;
use super::delivery::LastWritten;
use super::turn::{Signal, Turn};
use crate::raw::Rows;

/// How many bytes of a table's writes may be on their way. A store holds about three copies of each.
pub(super) const IN_FLIGHT_BYTES: usize = 8 << 20;

/// A table's unfinished writes, for the whole process.
pub(crate) struct Queue {
    pub(super) order: Mutex<Order>,
    pub(super) in_flight: Semaphore,
    pub(super) last_written: LastWritten,
}

impl Queue {
    pub fn named(name: String) -> Arc<Self> {
        static QUEUES: LazyLock<Mutex<HashMap<String, Weak<Queue>>>> =
            LazyLock::new(Mutex::default);
        let mut queues = QUEUES.lock();
        if let Some(queue) = queues.get(&name).and_then(Weak::upgrade) {
            return queue;
        }
        let queue = Arc::new(Self {
            order: Mutex::default(),
            in_flight: Semaphore::new(IN_FLIGHT_BYTES),
            last_written: LastWritten::default(),
        });
        queues.retain(|_, queue| queue.strong_count() > 0);
        queues.insert(name, Arc::downgrade(&queue));
        queue
    }
}

/// What a write touches.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Key(u64),
    Batch,
    /// It waits for every earlier write, and none waits for it.
    Everything,
}

impl Scope {
    pub fn key(key: &[u8]) -> Self {
        Self::Key(xxh3_64(key))
    }
}

/// Writes are known by their place, which rises with each call.
#[derive(Default)]
pub(super) struct Order {
    places: u64,
    /// By key and place.
    singles: BTreeMap<(u64, u64), Signal>,
    batches: BTreeMap<u64, Batch>,
    /// Each writer's rows that have no place yet. No key is in two of them.
    pub writers: BTreeMap<u64, Filling>,
}

struct Batch {
    signal: Signal,
    rows: Arc<Rows>,
    keys: Keys,
}

/// The keys of some rows, hashed only when asked for, so that a lone writer pays nothing.
#[derive(Default)]
pub(super) struct Keys {
    hashes: HashSet<u64>,
    rows: usize,
}

impl Keys {
    fn of(&mut self, rows: &Rows) -> &HashSet<u64> {
        let new = (self.rows..rows.len()).map(|index| xxh3_64(rows.row(index).key));
        self.hashes.extend(new);
        self.rows = rows.len();
        &self.hashes
    }
}

impl Order {
    pub fn next_place(&mut self) -> u64 {
        self.places += 1;
        self.places
    }

    /// Gives a place to the other writers' rows that must come before a write.
    pub fn send_ahead_of(&mut self, scope: Scope, own_writer: Option<u64>) {
        let mut others = self
            .writers
            .iter_mut()
            .filter(|(id, _)| Some(**id) != own_writer);
        let earlier: Vec<u64> = match scope {
            Scope::Key(hash) => {
                let holder =
                    others.find_map(|(id, w)| w.keys.of(&w.rows).contains(&hash).then_some(*id));
                holder.into_iter().collect()
            }
            _ => others.map(|(id, _)| *id).collect(),
        };
        earlier
            .into_iter()
            .for_each(|writer| self.send_batch(writer));
    }

    pub fn line_up(&mut self, queue: &Arc<Queue>, scope: Scope, signal: Signal) -> Turn {
        self.send_ahead_of(scope, None);
        let place = self.next_place();
        if let Scope::Key(hash) = scope {
            self.singles.insert((hash, place), signal.clone());
        }
        Turn::new(queue, scope, place, signal)
    }

    pub fn line_up_batch(
        &mut self,
        queue: &Arc<Queue>,
        rows: Arc<Rows>,
        keys: Keys,
        signal: Signal,
    ) -> Turn {
        let place = self.next_place();
        let turn = Turn::new(queue, Scope::Batch, place, signal.clone());
        self.batches.insert(place, Batch { signal, rows, keys });
        turn
    }

    pub fn leave(&mut self, scope: Scope, place: u64) {
        match scope {
            Scope::Key(hash) => drop(self.singles.remove(&(hash, place))),
            _ => drop(self.batches.remove(&place)),
        }
    }

    /// One of the earlier writes that share a key with the one at `place`.
    pub fn ahead_of(&mut self, scope: Scope, place: u64) -> Option<Signal> {
        let mut batches = self.batches.range_mut(..=place).map(|(_, batch)| batch);
        let mut singles = self.singles.iter().rev().filter(|((_, at), _)| *at < place);
        let signal = match scope {
            Scope::Key(hash) => {
                let last = self.singles.range((hash, 0)..(hash, place)).next_back();
                let in_batch = || {
                    batches.find_map(|b| b.keys.of(&b.rows).contains(&hash).then_some(&b.signal))
                };
                last.map(|(_, signal)| signal).or_else(in_batch)
            }
            Scope::Batch => {
                let Batch { rows, keys, .. } = batches.next_back()?;
                let single = singles.find(|((hash, _), _)| keys.of(rows).contains(hash));
                let shares = |b: &mut Batch| !keys.of(rows).is_disjoint(b.keys.of(&b.rows));
                single
                    .map(|(_, signal)| signal)
                    .or_else(|| first_where(batches, shares))
            }
            Scope::Everything => singles
                .next()
                .map(|(_, signal)| signal)
                .or_else(|| first_where(batches, |_| true)),
        };
        signal.cloned()
    }
}

fn first_where<'a>(
    mut batches: impl Iterator<Item = &'a mut Batch>,
    mut test: impl FnMut(&mut Batch) -> bool,
) -> Option<&'a Signal> {
    batches.find_map(|batch| test(batch).then_some(&batch.signal))
}
