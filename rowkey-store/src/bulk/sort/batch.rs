//! Records in memory, in the order they came.

use std::io;
use std::sync::Arc;

use super::head;
use super::run::{PackedRow, Run, RunWriter, Scratch};

/// What is moved about in place of a record. Most comparisons end at `head`, without a cache miss.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    head: u128,
    offset: u32,
    size: u32,
}

pub(super) struct Batch {
    bytes: Vec<u8>,
    count: usize,
    limit: usize,
}

impl Batch {
    pub fn new(limit: usize) -> Self {
        // Pages that are never written cost nothing, whereas growing would hold two copies.
        Self {
            bytes: Vec::with_capacity(limit),
            count: 0,
            limit,
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// An empty batch takes a record of any size.
    #[inline]
    pub fn has_room(&self, size: usize) -> bool {
        let entries = (self.count + 1) * size_of::<Entry>();
        self.count == 0 || self.bytes.len() + size + entries <= self.limit
    }

    #[inline]
    pub fn push(&mut self, key: &[u8], value: &[u8]) {
        PackedRow::append(&mut self.bytes, key, value);
        self.count += 1;
    }

    /// Writes the records by key, the newest first among equals, and leaves the batch empty.
    pub fn drain_sorted(&mut self, scratch: &Arc<Scratch>) -> io::Result<Run> {
        let mut entries = self.entries();
        let bytes = |entry: &Entry| &self.bytes[entry.offset as usize..][..entry.size as usize];
        let key = |entry: &Entry| PackedRow::whole(bytes(entry)).key();

        // Two passes, because the first is branch-free only while it compares plain numbers.
        entries.sort_unstable_by_key(|entry| entry.head);
        for tied in entries.chunk_by_mut(|a, b| { a.head } == { b.head }) {
            tied.sort_unstable_by(|a, b| key(a).cmp(key(b)).then(b.offset.cmp(&a.offset)));
        }

        let mut run = RunWriter::new(scratch, self.bytes.len() as u64);
        for entry in &entries {
            run.push(bytes(entry))?;
        }
        self.bytes.clear();
        self.count = 0;
        run.finish()
    }

    fn entries(&self) -> Vec<Entry> {
        let shared = self.shared_prefix_len();
        let mut entries = Vec::with_capacity(self.count);
        let mut offset = 0;
        for record in self.records() {
            let size = record.bytes().len() as u32;
            entries.push(Entry {
                head: head(&record.key()[shared..]),
                offset,
                size,
            });
            offset += size;
        }
        entries
    }

    fn shared_prefix_len(&self) -> usize {
        let mut keys = self.records().map(PackedRow::key);
        let mut shared = keys.next().unwrap_or_default();
        while let Some(key) = keys.next().filter(|_| !shared.is_empty()) {
            shared = &shared[..shared.iter().zip(key).take_while(|(a, b)| a == b).count()];
        }
        shared.len()
    }

    fn records(&self) -> impl Iterator<Item = PackedRow<'_>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let (record, after) = rest.split_at(PackedRow::size_at(rest)?);
            rest = after;
            Some(PackedRow::whole(record))
        })
    }
}
