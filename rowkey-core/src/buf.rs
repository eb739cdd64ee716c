//! An encoded key that owns its bytes.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use core::str::FromStr;

use crate::printable::{ParseKeyError, Printable, unescape};

/// The longest key that never touches the heap.
pub(crate) const INLINE_KEY: usize = 128;

/// An encoded key: bytes that compare as the store compares them, and print as HBase prints them.
///
/// A key type that can never pass 128 bytes gets [`Inline`] storage of just its size. Any other gets
/// [`Spill`], the default, which moves to the heap only when it has to.
// Unaligned, a move out of a `Result` copies overlapping pieces, and each stalls on the one before.
#[repr(C, align(8))]
pub struct KeyBuf<S: Storage = Spill> {
    heap: S::Heap,
    inline: S::Array,
    inline_len: u32,
}

/// Where a [`KeyBuf`] keeps its bytes: [`Inline`] or [`Spill`].
pub trait Storage: Sealed + 'static {}

pub trait Sealed {
    type Array: Copy + AsRef<[u8]> + AsMut<[u8]> + Send + Sync + Unpin;
    type Heap: Clone + Default + Send + Sync + Unpin;
    /// The same room, without the heap.
    type Short: Storage<Array = Self::Array>;
    const BLANK: Self::Array;
    const CAPACITY: usize = size_of::<Self::Array>();
    const SPILLS: bool;
    fn heap(heap: &Self::Heap) -> Option<&Vec<u8>>;
    fn heap_mut(heap: &mut Self::Heap) -> Option<&mut Option<Vec<u8>>>;
}

/// Room for `N` bytes, and no more.
pub struct Inline<const N: usize>;

impl<const N: usize> Storage for Inline<N> {}

impl<const N: usize> Sealed for Inline<N> {
    type Array = [u8; N];
    type Heap = ();
    type Short = Self;
    const BLANK: Self::Array = [0; N];
    const SPILLS: bool = false;

    #[inline]
    fn heap((): &()) -> Option<&Vec<u8>> {
        None
    }
    #[inline]
    fn heap_mut((): &mut ()) -> Option<&mut Option<Vec<u8>>> {
        None
    }
}

/// Room for any key: inline up to at least 128 bytes, then on the heap.
pub struct Spill;

impl Storage for Spill {}

impl Sealed for Spill {
    type Array = [u8; INLINE_KEY];
    type Heap = Option<Vec<u8>>;
    type Short = Inline<INLINE_KEY>;
    const BLANK: Self::Array = [0; INLINE_KEY];
    const SPILLS: bool = true;

    #[inline]
    fn heap(heap: &Self::Heap) -> Option<&Vec<u8>> {
        heap.as_ref()
    }
    #[inline]
    fn heap_mut(heap: &mut Self::Heap) -> Option<&mut Self::Heap> {
        Some(heap)
    }
}

// Hot paths write in a bare array and then wrap it. Writing through a `KeyBuf` would pin that, and each
// struct around it, in memory, and then every move of them would be a copy.
impl<S: Storage> KeyBuf<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn from_array(inline: S::Array, len: usize) -> Self {
        Self {
            heap: S::Heap::default(),
            inline,
            inline_len: len as u32,
        }
    }

    /// The array and how much of it is the key, unless the key is on the heap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_array(&self) -> Option<(S::Array, usize)> {
        S::heap(&self.heap)
            .is_none()
            .then_some((self.inline, self.inline_len()))
    }

    /// Replaces a key that is not on the heap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_array(&mut self, inline: S::Array, len: usize) {
        (self.inline, self.inline_len) = (inline, len as u32);
    }

    /// `Inline` storage must have room: callers hold keys to `MAX_LEN` first.
    #[inline]
    pub(crate) fn from_vec(bytes: Vec<u8>) -> Self {
        let mut heap = S::Heap::default();
        let Some(slot) = S::heap_mut(&mut heap) else {
            return Self::joined(&bytes, &[]);
        };
        *slot = Some(bytes);
        Self {
            heap,
            inline: S::BLANK,
            inline_len: 0,
        }
    }

    /// `Inline` storage must have room, as for [`Self::from_vec`].
    #[inline]
    pub(crate) fn joined(head: &[u8], tail: &[u8]) -> Self {
        let len = head.len() + tail.len();
        if S::SPILLS && len > S::CAPACITY {
            return Self::from_vec([head, tail].concat());
        }
        let mut inline = S::BLANK;
        inline.as_mut()[..head.len()].copy_from_slice(head);
        inline.as_mut()[head.len()..len].copy_from_slice(tail);
        Self::from_array(inline, len)
    }

    /// The key's bytes.
    #[inline]
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        match S::heap(&self.heap) {
            Some(heap) => heap,
            None => &self.inline.as_ref()[..self.inline_len()],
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
        (self.inline_len as usize).min(S::CAPACITY)
    }

    /// The same key in other storage, if it fits there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn moved<T: Storage<Array = S::Array>>(&self) -> Option<KeyBuf<T>> {
        match self.to_array() {
            Some((array, len)) => Some(KeyBuf::from_array(array, len)),
            None => T::SPILLS.then(|| KeyBuf::from_vec(self.to_vec())),
        }
    }

    /// Changes the key's bytes in place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn edit(&mut self, edit: impl Fn(&mut [u8])) {
        if let Some(Some(heap)) = S::heap_mut(&mut self.heap) {
            return edit(heap);
        }
        let mut inline = self.inline;
        edit(&mut inline.as_mut()[..self.inline_len()]);
        self.inline = inline;
    }
}

impl<S: Storage> Clone for KeyBuf<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        let heap = if S::heap(&self.heap).is_some() {
            self.heap.clone()
        } else {
            S::Heap::default()
        };
        Self { heap, ..*self }
    }
}

impl Default for KeyBuf {
    fn default() -> Self {
        Self::from_array(Spill::BLANK, 0)
    }
}

impl From<&[u8]> for KeyBuf {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        Self::joined(bytes, &[])
    }
}

impl From<Vec<u8>> for KeyBuf {
    fn from(bytes: Vec<u8>) -> Self {
        Self::from_vec(bytes)
    }
}

impl<const N: usize> From<KeyBuf<Inline<N>>> for KeyBuf {
    fn from(key: KeyBuf<Inline<N>>) -> Self {
        key.as_bytes().into()
    }
}

impl<S: Storage> From<KeyBuf<S>> for Vec<u8> {
    fn from(mut key: KeyBuf<S>) -> Self {
        S::heap_mut(&mut key.heap)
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

impl<S: Storage> KeyBuf<S> {
    pub(crate) fn try_from_slice(bytes: &[u8]) -> Result<Self, ParseKeyError> {
        if !S::SPILLS && bytes.len() > S::CAPACITY {
            return Err(ParseKeyError::TooLong(S::CAPACITY));
        }
        Ok(Self::joined(bytes, &[]))
    }
}

/// Reads what `Display` writes. The hex digits of an escape may be in either case.
impl<S: Storage> FromStr for KeyBuf<S> {
    type Err = ParseKeyError;

    fn from_str(text: &str) -> Result<Self, ParseKeyError> {
        Self::try_from_slice(&unescape(text, u8::is_ascii_hexdigit)?)
    }
}
