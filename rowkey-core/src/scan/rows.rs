//! Drives the merge with iterators.

use alloc::vec::Vec;
use core::convert::Infallible;

use super::{KeyRange, Merge, Scan, Step};
use crate::buf::{KeyBuf, Storage};
use crate::key::RowKey;

/// A row that [`Scan::merge`] can find the key of: bytes, or a pair that starts with them.
#[diagnostic::on_unimplemented(
    message = "`merge` cannot find the key in a row of type `{Self}`",
    note = "map each row to `(key, value)`, or use `try_merge`, which takes a function that finds the key"
)]
pub trait Row {
    /// The row's encoded key.
    fn row_key(&self) -> &[u8];
}

impl<K: AsRef<[u8]>, V> Row for (K, V) {
    #[inline]
    fn row_key(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<R: Row + ?Sized> Row for &R {
    #[inline]
    fn row_key(&self) -> &[u8] {
        R::row_key(self)
    }
}

macro_rules! bare_keys {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> Row for $type {
            #[inline]
            fn row_key(&self) -> &[u8] {
                self
            }
        }
    )*};
}

bare_keys!([] [u8], [const N: usize] [u8; N], [] Vec<u8>, [] alloc::boxed::Box<[u8]>, [S: Storage] KeyBuf<S>);

impl<K: RowKey> Scan<K> {
    /// The rows of all buckets, lazily, in the order that they would have had without the salt.
    ///
    /// `open` gives one range's rows in ascending order. A backwards scan turns them itself.
    pub fn merge<O, I>(&self, mut open: O) -> impl Iterator<Item = I::Item> + use<K, O, I>
    where
        O: FnMut(KeyRange) -> I,
        I: IntoIterator<IntoIter: DoubleEndedIterator, Item: Row>,
    {
        let rows = self.try_merge(
            move |range| Ok::<_, Infallible>(open(range).into_iter().map(Ok)),
            I::Item::row_key,
        );
        rows.map(|Ok(row)| row)
    }

    /// As [`merge`](Self::merge), for a store whose calls can fail. `key_of` finds a row's key.
    ///
    /// An error ends the rows, since any that followed could be out of order.
    pub fn try_merge<O, I, F, R, E>(
        &self,
        open: O,
        key_of: F,
    ) -> impl Iterator<Item = Result<R, E>> + use<K, O, I, F, R, E>
    where
        O: FnMut(KeyRange) -> Result<I, E>,
        I: IntoIterator<IntoIter: DoubleEndedIterator, Item = Result<R, E>>,
        F: Fn(&R) -> &[u8],
    {
        let merge = self.merger();
        let readers = merge.lanes().iter().map(|_| None).collect();
        Rows::<O, I, F, R> {
            merge,
            readers,
            open,
            key_of,
            backwards: self.backwards,
            failed: false,
        }
    }
}

struct Rows<O, I: IntoIterator, F, R> {
    merge: Merge<R>,
    /// The open range of each lane.
    readers: Vec<Option<I::IntoIter>>,
    open: O,
    key_of: F,
    backwards: bool,
    failed: bool,
}

impl<O, I, F, R, E> Rows<O, I, F, R>
where
    O: FnMut(KeyRange) -> Result<I, E>,
    I: IntoIterator<IntoIter: DoubleEndedIterator, Item = Result<R, E>>,
    F: Fn(&R) -> &[u8],
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_next(&mut self) -> Result<Option<R>, E> {
        loop {
            let need = match self.merge.step() {
                Step::Need(need) => need,
                Step::Row(row) => return Ok(Some(row)),
                Step::Done => return Ok(None),
            };
            let reader = match &mut self.readers[need.lane] {
                Some(reader) => reader,
                closed => closed.insert(
                    open_range(&mut self.open, &self.merge.ranges()[need.range])?.into_iter(),
                ),
            };
            let row = if self.backwards {
                reader.next_back()
            } else {
                reader.next()
            }
            .transpose()?;
            if row.is_none() {
                self.readers[need.lane] = None;
            }
            self.merge.feed(row, &self.key_of);
        }
    }
}

#[cold]
fn open_range<T>(open: &mut impl FnMut(KeyRange) -> T, range: &KeyRange) -> T {
    open(range.clone())
}

impl<O, I, F, R, E> Iterator for Rows<O, I, F, R>
where
    O: FnMut(KeyRange) -> Result<I, E>,
    I: IntoIterator<IntoIter: DoubleEndedIterator, Item = Result<R, E>>,
    F: Fn(&R) -> &[u8],
{
    type Item = Result<R, E>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.try_next()
            .inspect_err(|_| self.failed = true)
            .transpose()
    }
}
