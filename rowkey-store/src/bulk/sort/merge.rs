//! Runs read side by side. Records are lent from the read buffers, which an `Iterator` could not do.

use std::cmp::Ordering;
use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::io;

use super::head;
use super::run::{PackedRow, Run, RunReader};

/// Ordered so that the greatest is the next: the lowest key and, among equals, the newest run.
struct Source<'a> {
    head: u128,
    age: usize,
    reader: Box<RunReader<'a>>,
}

impl Source<'_> {
    #[inline]
    fn key(&self) -> &[u8] {
        self.reader.record().key()
    }
}

impl Ord for Source<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let tie = || other.key().cmp(self.key()).then(other.age.cmp(&self.age));
        other.head.cmp(&self.head).then_with(tie)
    }
}

impl PartialOrd for Source<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Source<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Source<'_> {}

pub(in crate::bulk) struct Merge<'a> {
    sources: BinaryHeap<Source<'a>>,
    end: Option<(u128, Vec<u8>)>,
    /// The head of `last_key`, once a record has been lent.
    last_head: Option<u128>,
    last_key: Vec<u8>,
}

impl<'a> Merge<'a> {
    pub(super) fn new(runs: &'a [Run], start: &[u8], end: Option<&[u8]>) -> io::Result<Self> {
        let mut sources = BinaryHeap::with_capacity(runs.len());
        for (age, run) in runs.iter().rev().enumerate() {
            if let Some(reader) = run.seek(start)? {
                let head = head(reader.record().key());
                sources.push(Source {
                    head,
                    age,
                    reader: Box::new(reader),
                });
            }
        }
        let end = end.map(|end| (head(end), end.to_vec()));
        Ok(Self {
            sources,
            end,
            last_head: None,
            last_key: Vec::new(),
        })
    }

    /// The newest record of the next key.
    #[inline]
    pub fn next(&mut self) -> io::Result<Option<PackedRow<'_>>> {
        while let Some(mut first) = self.sources.peek_mut() {
            if self.last_head != Some(first.head) || first.key() != self.last_key {
                break;
            }
            if first.reader.advance()? {
                first.head = head(first.key());
            } else {
                PeekMut::pop(first);
            }
        }
        let Some(first) = self.sources.peek() else {
            return Ok(None);
        };
        let key = first.key();
        if self
            .end
            .as_ref()
            .is_some_and(|(head, end)| (first.head, key) >= (*head, end))
        {
            return Ok(None);
        }
        self.last_head = Some(first.head);
        key.clone_into(&mut self.last_key);
        Ok(Some(first.reader.record()))
    }
}
