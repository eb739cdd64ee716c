//! An encoded key that owns its bytes.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;

use crate::printable::Printable;

/// The longest key that never touches the heap.
pub(crate) const INLINE_KEY: usize = 128;

/// Leaves room for the scan bound just after the longest inline key.
const SPILL_AT: usize = INLINE_KEY + 8;

/// An encoded key: bytes that compare as the store compares them, and print as HBase prints them.
///
/// A key type that can never pass 128 bytes gets [`Inline`] storage of just its size. Any other gets
/// [`Spill`], the default, which moves to the heap only when it has to.
#[derive(Clone)]
pub struct KeyBuf<S: Storage = Spill> {
    storage: S,
    inline_len: u8,
}

/// Where a [`KeyBuf`] keeps its bytes: [`Inline`] or [`Spill`].
pub trait Storage: Bytes + Clone + Send + Sync + 'static {}

pub trait Bytes {
    const EMPTY: Self;
    const CAPACITY: usize;
    const SPILLS: bool;
    fn inline(&self) -> &[u8];
    fn inline_mut(&mut self) -> &mut [u8];
    fn heap(&self) -> Option<&Vec<u8>>;
    fn heap_mut(&mut self) -> Option<&mut Option<Vec<u8>>>;
}

/// Room for `N` bytes, and no more.
#[derive(Clone)]
pub struct Inline<const N: usize>([u8; N]);

impl<const N: usize> Storage for Inline<N> {}

impl<const N: usize> Bytes for Inline<N> {
    const EMPTY: Self = Self([0; N]);
    const CAPACITY: usize = N;
    const SPILLS: bool = false;

    #[inline]
    fn inline(&self) -> &[u8] {
        &self.0
    }
    #[inline]
    fn inline_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
    #[inline]
    fn heap(&self) -> Option<&Vec<u8>> {
        None
    }
    #[inline]
    fn heap_mut(&mut self) -> Option<&mut Option<Vec<u8>>> {
        None
    }
}

/// Room for any key: inline up to at least 128 bytes, then on the heap.
#[derive(Clone)]
pub struct Spill {
    inline: [u8; SPILL_AT],
    heap: Option<Vec<u8>>,
}

impl Storage for Spill {}

impl Bytes for Spill {
    const EMPTY: Self = Self {
        inline: [0; SPILL_AT],
        heap: None,
    };
    const CAPACITY: usize = SPILL_AT;
    const SPILLS: bool = true;

    #[inline]
    fn inline(&self) -> &[u8] {
        &self.inline
    }
    #[inline]
    fn inline_mut(&mut self) -> &mut [u8] {
        &mut self.inline
    }
    #[inline]
    fn heap(&self) -> Option<&Vec<u8>> {
        self.heap.as_ref()
    }
    #[inline]
    fn heap_mut(&mut self) -> Option<&mut Option<Vec<u8>>> {
        Some(&mut self.heap)
    }
}

/// Turns the longest key's length into a storage type.
pub struct Room<const LEN: usize, const INLINE: bool>;

#[doc(hidden)]
pub trait Choose {
    type Storage: Storage;
}

impl<const LEN: usize> Choose for Room<LEN, true> {
    type Storage = Inline<LEN>;
}

impl<const LEN: usize> Choose for Room<LEN, false> {
    type Storage = Spill;
}

impl<S: Storage> KeyBuf<S> {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self {
            storage: S::EMPTY,
            inline_len: 0,
        }
    }

    /// `Inline` storage must have room: callers hold keys to `MAX_LEN` first.
    #[inline]
    pub(crate) fn from_vec(bytes: Vec<u8>) -> Self {
        let mut key = Self::new();
        match key.storage.heap_mut() {
            Some(heap) => *heap = Some(bytes),
            None => key.extend(&bytes),
        }
        key
    }

    /// The key's bytes.
    #[inline]
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        match self.storage.heap() {
            Some(heap) => heap,
            None => &self.storage.inline()[..self.inline_len()],
        }
    }

    /// The key as text, if it is UTF-8.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        core::str::from_utf8(self).ok()
    }

    /// The `min` shows the optimiser that slicing cannot panic.
    #[inline]
    fn inline_len(&self) -> usize {
        usize::from(self.inline_len).min(S::CAPACITY)
    }

    #[inline]
    pub(crate) fn as_mut_bytes(&mut self) -> &mut [u8] {
        let len = self.inline_len();
        if self.storage.heap().is_none() {
            return &mut self.storage.inline_mut()[..len];
        }
        self.heap_mut().map_or(&mut [], Vec::as_mut_slice)
    }

    #[inline]
    fn heap_mut(&mut self) -> Option<&mut Vec<u8>> {
        self.storage.heap_mut()?.as_mut()
    }

    /// The whole inline buffer, to write in before [`Self::set_len`]. `None` once the key has spilled.
    #[inline]
    pub(crate) fn room(&mut self) -> Option<&mut [u8]> {
        self.storage
            .heap()
            .is_none()
            .then(|| self.storage.inline_mut())
    }

    /// Shortens the key, or takes in what was written to [`Self::room`].
    #[inline]
    pub(crate) fn set_len(&mut self, len: usize) {
        match self.heap_mut() {
            Some(heap) => heap.truncate(len),
            None => self.inline_len = len as u8,
        }
    }

    /// `Inline` storage must have room, as for [`Self::from_vec`].
    #[inline]
    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        let (start, end) = (self.len(), self.len() + bytes.len());
        if let Some(room) = self.room().and_then(|room| room.get_mut(start..end)) {
            room.copy_from_slice(bytes);
            self.set_len(end);
        } else {
            let joined = [self.as_bytes(), bytes].concat();
            *self
                .storage
                .heap_mut()
                .expect("inline keys are held to their capacity") = Some(joined);
        }
    }

    /// The same key in storage that fits any key.
    #[inline]
    pub(crate) fn to_spill(&self) -> KeyBuf {
        let mut key = KeyBuf::<Spill>::new();
        // The whole buffer has a constant length, which makes the copy a few moves.
        key.storage.inline[..S::CAPACITY].copy_from_slice(self.storage.inline());
        key.storage.heap = self.storage.heap().cloned();
        key.inline_len = self.inline_len;
        key
    }
}

impl Default for KeyBuf {
    fn default() -> Self {
        Self::new()
    }
}

impl From<&[u8]> for KeyBuf {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        let mut key = Self::new();
        key.extend(bytes);
        key
    }
}

impl From<Vec<u8>> for KeyBuf {
    fn from(bytes: Vec<u8>) -> Self {
        Self::from_vec(bytes)
    }
}

impl<const N: usize> From<KeyBuf<Inline<N>>> for KeyBuf {
    fn from(key: KeyBuf<Inline<N>>) -> Self {
        key.to_spill()
    }
}

impl<S: Storage> From<KeyBuf<S>> for Vec<u8> {
    fn from(mut key: KeyBuf<S>) -> Self {
        key.storage
            .heap_mut()
            .and_then(Option::take)
            .unwrap_or_else(|| key.to_vec())
    }
}

impl<S: Storage> Deref for KeyBuf<S> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<S: Storage> AsRef<[u8]> for KeyBuf<S> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<S: Storage> Borrow<[u8]> for KeyBuf<S> {
    #[inline]
    fn borrow(&self) -> &[u8] {
        self
    }
}

/// A key equals any bytes or text with the same content.
impl<S: Storage, T: AsRef<[u8]> + ?Sized> PartialEq<T> for KeyBuf<S> {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.as_bytes() == other.as_ref()
    }
}

impl<S: Storage> Eq for KeyBuf<S> {}

impl<S: Storage, T: Storage> PartialOrd<KeyBuf<T>> for KeyBuf<S> {
    #[inline]
    fn partial_cmp(&self, other: &KeyBuf<T>) -> Option<Ordering> {
        Some(self.as_bytes().cmp(other))
    }
}

impl<S: Storage> Ord for KeyBuf<S> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other)
    }
}

impl<S: Storage> Hash for KeyBuf<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<S: Storage> fmt::Display for KeyBuf<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Printable(self), f)
    }
}

impl<S: Storage> fmt::Debug for KeyBuf<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&Printable(self), f)
    }
}
