//! The trait that `#[derive(RowKey)]` implements.

use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::buf::{KeyBuf, Storage};
use crate::codec::number::Clock;
use crate::decode::{self, Decoder};
use crate::encode::{self, FieldVisitor};
use crate::error::{Cause, DecodeError, EncodeError, Name};
use crate::layout::{Explanation, Input, Layout};
use crate::salt::{Hasher, Salt};
use crate::scan::Scan;
use crate::schema::{Attrs, Shape, Spec};
use crate::splits::{Splits, SplitsError};

/// A struct that encodes to a row key. Derive it; it is not meant to be implemented by hand.
///
/// The derive also gives the struct `to_array` and a `read_<field>` function for each field.
pub trait RowKey: Sized {
    /// What [`decode`](Self::decode) returns: the struct itself, borrowing from the key's bytes if it has a
    /// lifetime, or the key-only struct of a `key = ..` record.
    type Key<'k>: RowKey;

    /// Where an encoded key keeps its bytes.
    type Storage: Storage;

    /// What [`scan`](Self::scan) returns. It has a method for each field, and dereferences to a [`Scan`].
    type ScanStart: Into<Scan<Self>>;

    /// A description of the bytes, with their fingerprint.
    const LAYOUT: &'static Layout;

    /// No key is longer than this.
    const MAX_LEN: usize = Self::LAYOUT.max_len();

    /// The key's bytes. Up to 128 of them stay on the stack.
    ///
    /// # Errors
    ///
    /// If a field holds a value that the layout cannot store, or the key is empty or too long.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(&self) -> Result<KeyBuf<Self::Storage>, EncodeError> {
        encode::to_buf(self)
    }

    /// Writes the key at the start of `buf`, and returns its length. Later bytes may be overwritten too.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode), and [`Cause::NO_ROOM`] if `buf` is too small.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_into(&self, buf: &mut [u8]) -> Result<usize, EncodeError> {
        encode::to_slice(self, buf)
    }

    /// Adds the key to the end of `out`.
    ///
    /// # Errors
    ///
    /// As [`encode`](Self::encode). `out` then holds what it held before.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_to(&self, out: &mut Vec<u8>) -> Result<(), EncodeError> {
        encode::to_vec(self, out)
    }

    /// The value that encodes to `bytes`.
    ///
    /// # Errors
    ///
    /// If there is none. That includes a wrong salt, a cut key and trailing bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(bytes: &[u8]) -> Result<Self::Key<'_>, DecodeError> {
        decode::key::<Self>(bytes)
    }

    /// A scan of the whole table, to be narrowed field by field in key order.
    fn scan() -> Self::ScanStart;

    /// Shows any bytes as the fields that parse, then whatever is left.
    #[must_use]
    fn explain(bytes: &[u8]) -> Explanation<'_> {
        Self::LAYOUT.explain(bytes)
    }

    /// Split points for a table of `regions` even regions.
    ///
    /// # Errors
    ///
    /// Unless the key starts with a salt or a reversed number that has at least `regions` values.
    fn splits(regions: usize) -> Result<Splits, SplitsError> {
        Self::LAYOUT.splits(regions)
    }

    /// A region for each bucket of a text salt, and a last one that only miscomputed keys reach.
    ///
    /// # Errors
    ///
    /// Unless the key has a text salt with a separator after it.
    fn guarded_splits() -> Result<Splits, SplitsError> {
        Self::LAYOUT.guarded_splits()
    }

    #[doc(hidden)]
    type Hasher: Hasher;

    #[doc(hidden)]
    fn __visit<V: FieldVisitor<Self>>(&self, visitor: &mut V) -> bool;

    #[doc(hidden)]
    fn __build<'k>(fields: &mut Decoder<'k, Self>) -> Option<Self::Key<'k>>;

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __bucket(&self) -> u32 {
        0
    }

    /// Calls the `custom` hash. `period` stands in for the last input, where a scan has only a range of it.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __custom(_value: Option<&Self>, _key: &[u8], _period: Option<u64>) -> Result<u32, Cause> {
        Ok(0)
    }
}

/// A struct with `key = ..` and no lifetime: a whole record, of which only some fields are in the key.
pub trait Record: RowKey {
    /// Overwrites the record's key fields.
    fn set_key(&mut self, key: Self::Key<'_>);
}

/// Turns a constant into a type, for a bound to test.
pub struct Flag<const SET: bool>;

/// The constants of a whole key. Reading them here, and not from `LAYOUT` at run time, lets them fold.
pub(crate) struct Head<K>(PhantomData<K>);

impl<K: RowKey> Head<K> {
    pub const PREFIX: &'static [u8] = K::LAYOUT.outline.prefix;
    pub const LEAD: &'static [u8] = K::LAYOUT.outline.lead;
    pub const SALT: Option<Salt> = K::LAYOUT.outline.salt;
    /// Where the salt lies.
    pub const SLOT: core::ops::Range<usize> = K::LAYOUT.salt_slot();
    /// The prefix, the salt and the literal after it.
    pub const LEN: usize = K::LAYOUT.head_len();
    pub const MIN_LEN: usize = K::LAYOUT.min_len();
    pub const SALT_NAME: Name = &K::LAYOUT.salt_name();
    pub const LAST_NAME: Name = &K::LAYOUT.last_name();
}

/// The constants of field `I` of `K`.
pub struct At<K, const I: usize>(PhantomData<K>);

impl<K: RowKey, const I: usize> Attrs for At<K, I> {
    const SPEC: Spec = K::LAYOUT.fields()[I].spec;
}

impl<K: RowKey, const I: usize> At<K, I> {
    pub(crate) const NAME: Name = &K::LAYOUT.fields()[I].name();
    pub(crate) const SHAPE: Shape = K::LAYOUT.fields()[I].shape;
    pub(crate) const INPUT: Input = K::LAYOUT.fields()[I].input;
    pub(crate) const CLOCK: Option<Clock> = K::LAYOUT.fields()[I].clock();
    pub(crate) const TAIL: Option<usize> = K::LAYOUT.tail(I);
    pub(crate) const IS_OPTION: bool = K::LAYOUT.fields()[I].is_option();
}
