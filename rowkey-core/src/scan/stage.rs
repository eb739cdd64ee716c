//! A scan that is still open to more fields, and the bounds that turn a wrong query into advice.

#![allow(missing_docs, reason = "public only for generated code")]

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Deref, RangeBounds};

use arrayvec::ArrayString;

use super::Scan;
use crate::buf::KeyBuf;
use crate::codec::field::Field;
use crate::error::EncodeError;
use crate::key::RowKey;

/// What the pinned fields amount to.
pub mod state {
    /// No exact ranges exist until more fields are pinned.
    pub const UNFINISHED: u8 = 0;
    pub const SCAN: u8 = 1;
    pub const KEY: u8 = 2;

    // Generated code cannot word this itself: `no_implicit_prelude` hides `diagnostic`.
    #[diagnostic::on_unimplemented(
        message = "a scan of `{Self}` takes its fields in key order, each once",
        label = "{EARLIER} field(s) come before this one in the key, but the scan has pinned {PINNED}",
        note = "pin each earlier field to a value, or to several with its `_any_of`; to skip a field, scan more and filter the rows"
    )]
    pub trait InTurn<const PINNED: usize, const EARLIER: usize> {}

    #[diagnostic::do_not_recommend]
    impl<K, const N: usize> InTurn<N, N> for K {}
}

/// The scan methods that a field has, besides equality.
pub(crate) mod ability {
    pub const NOTHING: u8 = 0;
    pub const RANGES: u8 = 1;
    pub const RANGES_AND_PREFIXES: u8 = 2;
    pub const PREFIXES: u8 = 3;
    pub const SUFFIXES: u8 = 4;
    pub const DOMAINS: u8 = 5;
    pub const PIN_FIRST: u8 = 6;
}

pub struct Stage<K: RowKey, const STATE: u8>(Scan<K>);

impl<K: RowKey, const STATE: u8> Stage<K, STATE> {
    #[inline(always)]
    pub fn __start() -> Self {
        Self(Scan::all())
    }

    #[inline(always)]
    pub fn __equals<'q, const I: usize, F: Field, const NEXT: u8>(
        mut self,
        value: impl Argument<F::Arg<'q>>,
    ) -> Stage<K, NEXT> {
        value.lend(
            #[inline(always)]
            |arg| self.0.pin::<I, F>(F::view_arg(arg)),
        );
        Stage(self.0)
    }

    pub fn __any_of<'q, const I: usize, F: Field, const NEXT: u8>(
        mut self,
        values: impl IntoIterator<Item: Argument<F::Arg<'q>>>,
    ) -> Stage<K, NEXT> {
        self.0.pin_any::<I, F>(|pin| {
            values
                .into_iter()
                .for_each(|value| value.lend(|arg| pin(F::view_arg(arg))))
        });
        Stage(self.0)
    }

    #[inline(always)]
    pub fn __in<'q, const I: usize, F: Field>(
        mut self,
        range: impl RangeBounds<F::Arg<'q>>,
    ) -> Scan<K> {
        self.0.range::<I, F>(
            range.start_bound().map(F::view_arg),
            range.end_bound().map(F::view_arg),
        );
        self.0
    }

    #[inline(always)]
    pub fn __affix<const I: usize, F: Field>(mut self, affix: impl AsRef<[u8]>) -> Scan<K> {
        self.0.affix::<I, F>(affix.as_ref());
        self.0
    }

    pub fn __under<const I: usize, F: Field>(mut self, domain: &str) -> Scan<K> {
        self.0.under::<I, F>(domain.as_bytes());
        self.0
    }

    #[inline(always)]
    pub fn __into_scan(self) -> Scan<K>
    where
        Self: IsScan,
    {
        self.0
    }
}

impl<K: RowKey, const STATE: u8> Clone for Stage<K, STATE> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

#[diagnostic::on_unimplemented(
    message = "no byte range holds exactly these rows until more fields are pinned",
    label = "pin the remaining fields to values, or scan the whole table",
    note = "under an `md5_prefix` of more than 256 values, every input of the salt must be pinned",
    note = "after a `java_bytes` string with no `width` and no literal to end it, every field must be pinned"
)]
pub trait IsScan {}

#[diagnostic::do_not_recommend]
impl<K: RowKey> IsScan for Stage<K, { state::SCAN }> {}
#[diagnostic::do_not_recommend]
impl<K: RowKey> IsScan for Stage<K, { state::KEY }> {}

macro_rules! deref_to_scan {
    ($($state:ident),*) => {$(
        impl<K: RowKey> Deref for Stage<K, { state::$state }> {
            type Target = Scan<K>;

            #[inline(always)]
            fn deref(&self) -> &Scan<K> {
                &self.0
            }
        }
    )*};
}

deref_to_scan!(SCAN, KEY);

#[diagnostic::on_unimplemented(
    message = "`key()` needs every field of `{Self}` pinned",
    label = "pin the remaining fields first, or use `ranges()`"
)]
pub trait AllPinned {}

/// Hides `Scan::key`, so that calling it too early fails to compile.
impl<K: RowKey> Stage<K, { state::SCAN }> {
    pub fn key(&self) -> Result<KeyBuf<K::Storage>, EncodeError>
    where
        K: AllPinned,
    {
        self.0.key()
    }
}

/// Stand-ins for `Scan`'s methods that can never be called, so that the error gives advice.
macro_rules! unfinished {
    ($($method:ident($($arg:ident),*)),*) => {
        impl<K: RowKey> Stage<K, { state::UNFINISHED }> {$(
            pub fn $method<$($arg),*>(&self, $(_: $arg),*) -> Scan<K>
            where
                Self: IsScan,
            {
                self.0.clone()
            }
        )*}
    };
}

unfinished!(
    ranges(),
    key(),
    backwards(),
    resume_after(A),
    buckets(A),
    merge(A),
    try_merge(A, B)
);

/// A field's `ability`, as a type.
pub struct Can<const ABILITY: u8>;

macro_rules! reachable {
    ($($ability:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl IsScan for Can<{ ability::$ability }> {}
    )*};
}

reachable!(
    NOTHING,
    RANGES,
    RANGES_AND_PREFIXES,
    PREFIXES,
    SUFFIXES,
    DOMAINS
);

macro_rules! queries {
    ($($(#[$advice:meta])* $query:ident: $($ability:ident),*;)*) => {$(
        $(#[$advice])*
        pub trait $query {}

        $(
            #[diagnostic::do_not_recommend]
            impl $query for Can<{ ability::$ability }> {}
        )*
        // `IsScan` refuses this one, with its own advice.
        #[diagnostic::do_not_recommend]
        impl $query for Can<{ ability::PIN_FIRST }> {}
    )*};
}

queries! {
    #[diagnostic::on_unimplemented(
        message = "this field's bytes are not in the order of its values, so no byte range holds a range of them",
        label = "pin the field to a value, or use its `_any_of`",
        note = "`reverse`, `reverse_bits`, `reverse_domain` and `unpadded` give up order; to sort largest first, use `desc`",
        note = "a text string keeps order only with a `width` or in the last place, and a codec only if its `FORM` says so",
        note = "a `KeyField` struct keeps it only if all its parts do, in one direction; names of variants, `java_bytes` floats and `ordered_bytes` bytes never do"
    )]
    Ordered: RANGES, RANGES_AND_PREFIXES;

    #[diagnostic::on_unimplemented(
        message = "this field is not stored as a string that can be matched from its start",
        label = "use the field's `_in`, or pin it to a value",
        note = "a field with `reverse` has `_ends_with` instead, and one with `reverse_domain` has `_under`"
    )]
    Prefixes: RANGES_AND_PREFIXES, PREFIXES;

    #[diagnostic::on_unimplemented(
        message = "`_ends_with` needs a string or a text number with `reverse`",
        label = "pin the field to a value, or use its `_any_of`"
    )]
    Suffixes: SUFFIXES;

    #[diagnostic::on_unimplemented(
        message = "`_under` needs something to end the field's name",
        label = "remove `raw` or the `suffix`, or pin the field to a value"
    )]
    Domains: DOMAINS;
}

/// What a scan accepts for a field whose argument type is `A`: an `A`, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "this field takes `{A}`, not `{Self}`",
    label = "pass `{A}` here"
)]
pub trait Argument<A> {
    fn lend(self, user: impl FnOnce(&A));
}

#[diagnostic::do_not_recommend]
impl<A> Argument<A> for A {
    #[inline(always)]
    fn lend(self, user: impl FnOnce(&A)) {
        user(&self);
    }
}

#[diagnostic::do_not_recommend]
impl<A> Argument<A> for &A {
    #[inline(always)]
    fn lend(self, user: impl FnOnce(&A)) {
        user(self);
    }
}

/// A generic argument gets no deref coercion, so these stand in for it.
macro_rules! borrowed_arguments {
    ($([$($generics:tt)*] $owner:ty => $content:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'q, $($generics)*> Argument<&'q $content> for &'q $owner {
            #[inline(always)]
            fn lend(self, user: impl FnOnce(&&'q $content)) {
                user(&&self[..]);
            }
        }
    )*};
}

borrowed_arguments!(
    [] String => str,
    [] Cow<'_, str> => str,
    [const N: usize] ArrayString<N> => str,
    [] Vec<u8> => [u8],
    [] Cow<'_, [u8]> => [u8],
    [const N: usize] [u8; N] => [u8]
);
