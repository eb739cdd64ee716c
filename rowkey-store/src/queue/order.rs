//! Which writes a write must wait for. Keys are compared by hash: a collision only costs a needless wait.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock, Weak};

use nohash_hasher::BuildNoHashHasher;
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
#[derive(Clone)]
pub(super) enum Scope {
    /// A few keys, each of which is listed.
    Keys(Vec<u64>),
    /// A large batch, which is searched instead. There are never many.
    Batch,
    /// It waits for every earlier write, and none waits for it.
    Everything,
}

/// The most rows of a batch whose keys are listed.
const FEW_ROWS: usize = 256;

impl Scope {
    pub fn key(key: &[u8]) -> Self {
        Self::Keys(vec![xxh3_64(key)])
    }
}

/// Writes are known by their place, which rises with each call.
#[derive(Default)]
pub(super) struct Order {
    places: u64,
    /// By key and place.
    listed: BTreeMap<(u64, u64), Signal>,
    batches: BTreeMap<u64, Batch>,
    /// Each writer's rows that have no place yet. No key is in two of them.
    pub writers: BTreeMap<u64, Filling>,
}

struct Batch {
    signal: Signal,
    rows: Arc<Rows>,
    keys: Keys,
}

type Hashes = HashSet<u64, BuildNoHashHasher<u64>>;

/// The keys of some rows, hashed only when asked for, so that a lone writer pays nothing.
#[derive(Default)]
pub(super) struct Keys {
    hashes: Hashes,
    rows: usize,
}

impl Keys {
    #[inline]
    fn of(&mut self, rows: &Rows) -> &Hashes {
        if self.rows < rows.len() {
            let new = (self.rows..rows.len()).map(|index| xxh3_64(rows.row(index).key));
            self.hashes.extend(new);
            self.rows = rows.len();
        }
        &self.hashes
    }
}

impl Order {
    pub fn next_place(&mut self) -> u64 {
        self.places += 1;
        self.places
    }

    /// Gives a place to the rows of the writer that holds a key, unless it is the caller's own.
    pub fn send_holder_of(&mut self, hash: u64, own_writer: Option<u64>) {
        let mut others = self
            .writers
            .iter_mut()
            .filter(|(id, _)| Some(**id) != own_writer);
        let holder = others.find_map(|(id, w)| w.keys.of(&w.rows).contains(&hash).then_some(*id));
        if let Some(writer) = holder {
            self.send_batch(writer);
        }
    }

    pub fn line_up(&mut self, queue: &Arc<Queue>, scope: Scope, signal: Signal) -> Turn {
        match &scope {
            Scope::Keys(hashes) => hashes
                .iter()
                .for_each(|&hash| self.send_holder_of(hash, None)),
            _ => Vec::from_iter(self.writers.keys().copied())
                .into_iter()
                .for_each(|id| self.send_batch(id)),
        }
        self.list(queue, scope, signal)
    }

    pub fn line_up_batch(
        &mut self,
        queue: &Arc<Queue>,
        rows: Arc<Rows>,
        mut keys: Keys,
        signal: Signal,
    ) -> Turn {
        if rows.len() <= FEW_ROWS {
            return self.list(
                queue,
                Scope::Keys(keys.of(&rows).iter().copied().collect()),
                signal,
            );
        }
        let turn = self.list(queue, Scope::Batch, signal.clone());
        self.batches
            .insert(self.places, Batch { signal, rows, keys });
        turn
    }

    fn list(&mut self, queue: &Arc<Queue>, scope: Scope, signal: Signal) -> Turn {
        let place = self.next_place();
        if let Scope::Keys(hashes) = &scope {
            self.listed
                .extend(hashes.iter().map(|&hash| ((hash, place), signal.clone())));
        }
        Turn::new(queue, scope, place, signal)
    }

    pub fn leave(&mut self, scope: &Scope, place: u64) {
        match scope {
            Scope::Keys(hashes) => hashes
                .iter()
                .for_each(|&hash| drop(self.listed.remove(&(hash, place)))),
            _ => drop(self.batches.remove(&place)),
        }
    }

    /// One of the earlier writes that share a key with the one at `place`.
    pub fn ahead_of(&mut self, scope: &Scope, place: u64) -> Option<Signal> {
        let mut batches = self.batches.range_mut(..=place).map(|(_, batch)| batch);
        let mut listed = self.listed.iter().rev().filter(|((_, at), _)| *at < place);
        let signal = match scope {
            Scope::Keys(hashes) => {
                let last = |&hash: &u64| self.listed.range((hash, 0)..(hash, place)).next_back();
                let shares =
                    |b: &mut Batch| hashes.iter().any(|hash| b.keys.of(&b.rows).contains(hash));
                hashes
                    .iter()
                    .find_map(last)
                    .map(|(_, signal)| signal)
                    .or_else(|| first_where(batches, shares))
            }
            Scope::Batch => {
                let Batch { rows, keys, .. } = batches.next_back()?;
                let small = listed.find(|((hash, _), _)| keys.of(rows).contains(hash));
                let shares = |b: &mut Batch| !keys.of(rows).is_disjoint(b.keys.of(&b.rows));
                small
                    .map(|(_, signal)| signal)
                    .or_else(|| first_where(batches, shares))
            }
            Scope::Everything => listed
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
