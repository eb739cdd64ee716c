//! The spans of a scan. One needs no heap, and is laid out so that the optimiser can keep it in registers.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::ManuallyDrop;

use super::KeyRange;
use super::buckets::{BucketCursor, BucketSet, Window};
use super::span::Span;
use crate::buf::{KeyBuf, Parts};
use crate::error::Cause;
use crate::key::RowKey;

pub(super) type Short<K> = <<K as RowKey>::Storage as Parts>::Short;

pub(super) struct Spans<K: RowKey> {
    /// The only span, if `is_single`. It owns no heap, and is no `Option`, whose tag would hide in its bytes.
    first: Span<K, Short<K>>,
    is_single: bool,
    /// The first 256 of the buckets that the caller chose.
    chosen: Option<Window>,
    pub heap: Boxed<Heap<K>>,
}

/// All that a scan keeps on the heap.
pub(super) struct Heap<K: RowKey> {
    /// Empty if the scan `is_single`.
    spans: Vec<Span<K>>,
    chosen: Vec<Window>,
    /// Each salt and span that has yet to give its range, last first.
    listed: Vec<(u128, usize)>,
}

/// Dropping this is small enough to inline anywhere. A call would take the address of the whole scan.
pub(super) struct Boxed<T>(pub ManuallyDrop<Option<Box<T>>>);

impl<T> Drop for Boxed<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn release<T>(_: Box<T>) {}

        if let Some(boxed) = self.0.take() {
            release(boxed);
        }
    }
}

impl<K: RowKey> Spans<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn all() -> Self {
        let only_prefix = const { K::LAYOUT.hides_order(0) };
        let head = Span::<K, Short<K>>::head(only_prefix);
        let is_single = head.is_ok();
        let first = Span::at(head.unwrap_or(KeyBuf::from_array(K::Storage::BLANK, 0)));
        let mut all = Self {
            first,
            is_single,
            chosen: None,
            heap: Boxed(ManuallyDrop::new(None)),
        };
        if const { K::LAYOUT.head_len() > K::Storage::CAPACITY } {
            all.is_single = false;
            all.put(Span::<K>::head(only_prefix).map(Span::at).into_iter());
        }
        all
    }

    /// The start of the only span, if there is just one and it lies in just one bucket.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn key(&self) -> Option<KeyBuf<K::Storage>> {
        match (
            self.single(),
            self.heap.0.as_deref().map(|heap| &heap.spans[..]),
        ) {
            (Some(span), _) => span.key(self.chosen())?.moved(),
            (None, Some([span])) => span.key(self.chosen()),
            _ => None,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn single(&self) -> Option<&Span<K, Short<K>>> {
        self.is_single.then_some(&self.first)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn chosen(&self) -> Option<BucketSet<'_>> {
        self.chosen.map(|first| BucketSet {
            first,
            later: self.heap.0.as_ref().map_or(&[], |heap| &heap.chosen),
        })
    }

    pub fn choose(&mut self, (first, later): (Window, Vec<Window>)) {
        self.chosen = Some(first);
        if !later.is_empty() || self.heap.0.is_some() {
            self.heap_mut().chosen = later;
        }
    }

    fn heap_mut(&mut self) -> &mut Heap<K> {
        self.heap.0.get_or_insert_with(Heap::new)
    }

    /// Changes each span, and drops those that fail. The two closures are one, for each kind of storage.
    ///
    /// If that leaves none, it returns why.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn narrow(
        &mut self,
        short: impl FnOnce(&mut Span<K, Short<K>>) -> Result<(), Cause>,
        any: impl FnMut(&mut Span<K>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        if self.is_single {
            match short(&mut self.first) {
                Ok(()) => return Ok(()),
                Err(Cause::NO_ROOM) if K::Storage::SPILLS => {
                    *self.heap.0 = Some(Heap::holding(self.heap.0.take(), self.first.clone()))
                }
                Err(cause) => {
                    self.is_single = false;
                    return Err(cause);
                }
            }
            self.is_single = false;
        }
        self.heap
            .0
            .as_deref_mut()
            .map_or(Ok(()), |heap| heap.narrow(any))
    }

    /// Prepares for [`Heap::next_range`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn list(&mut self) {
        if let Some(heap) = self.heap.0.as_deref_mut() {
            heap.list(self.chosen);
        }
    }

    pub fn take(&mut self) -> impl Iterator<Item = Span<K>> + use<K> {
        let first = self.single().and_then(Span::moved);
        self.is_single = false;
        first.into_iter().chain(
            self.heap
                .0
                .as_mut()
                .map(|heap| core::mem::take(&mut heap.spans))
                .unwrap_or_default(),
        )
    }

    /// Takes disjoint spans in the place of those that [`Self::take`] gave.
    pub fn put(&mut self, mut spans: impl Iterator<Item = Span<K>>) {
        let (Some(first), second) = (spans.next(), spans.next()) else {
            return;
        };
        match first.moved().filter(|_| second.is_none()) {
            Some(only) => (self.first, self.is_single) = (only, true),
            None => {
                self.heap_mut().spans = [first].into_iter().chain(second).chain(spans).collect()
            }
        }
    }
}

impl<K: RowKey> Heap<K> {
    fn new() -> Box<Self> {
        Box::new(Self {
            spans: Vec::new(),
            chosen: Vec::new(),
            listed: Vec::new(),
        })
    }

    #[cold]
    #[inline(never)]
    fn holding(heap: Option<Box<Self>>, span: Span<K, Short<K>>) -> Box<Self> {
        let mut heap = heap.unwrap_or_else(Self::new);
        heap.spans.extend(span.moved());
        heap
    }

    #[cold]
    #[inline(never)]
    fn narrow(
        &mut self,
        mut narrow: impl FnMut(&mut Span<K>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut outcome = Ok(());
        self.spans.retain_mut(|span| {
            outcome = narrow(span);
            outcome.is_ok()
        });
        if self.spans.is_empty() {
            outcome
        } else {
            Ok(())
        }
    }

    #[cold]
    #[inline(never)]
    fn boxed_clone(&self) -> Box<Self> {
        Box::new(Self {
            spans: self.spans.clone(),
            chosen: self.chosen.clone(),
            listed: self.listed.clone(),
        })
    }

    /// Lists the ranges in order.
    #[cold]
    #[inline(never)]
    fn list(&mut self, chosen: Option<Window>) {
        self.spans.sort_by(Span::compare_starts);
        let chosen = chosen.map(|first| BucketSet {
            first,
            later: &self.chosen,
        });
        for (index, span) in self.spans.iter().enumerate() {
            let mut salts = BucketCursor::new();
            self.listed
                .extend(core::iter::from_fn(|| salts.next(span, chosen)).map(|salt| (salt, index)));
        }
        self.listed.sort_unstable_by(|a, b| b.cmp(a));
    }

    #[inline(never)]
    pub fn next_range(&mut self) -> Option<KeyRange> {
        core::iter::from_fn(|| self.listed.pop())
            .find_map(|(salt, index)| self.spans[index].range(salt))
    }
}

impl<K: RowKey> Clone for Spans<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        let heap = Boxed(ManuallyDrop::new(
            self.heap.0.as_deref().map(Heap::boxed_clone),
        ));
        Self {
            first: self.first.clone(),
            heap,
            ..*self
        }
    }
}
