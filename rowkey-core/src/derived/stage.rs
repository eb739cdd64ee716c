//! A scan that is still open to more fields. Generated code wraps it, to give each field its own methods.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Deref, RangeBounds};

use arrayvec::ArrayString;

use super::advice::{IsScan, state};
use super::field_at::{At, typed};
use super::row_key::RowKey;
use crate::buf::KeyBuf;
use crate::error::EncodeError;
use crate::scan::Scan;
use crate::types::KeyField;

/// `P` is [`LoopOverRangesOrMerge`] in one [`EndEachBranchWithInto`] for each pinned field.
pub struct Stage<K: RowKey, P, const STATE: u8>(Scan<K>, PhantomData<P>);

// Where two branches reach different stages, or a stage is looped over, rustc shows only types. So these are the advice.
pub struct LoopOverRangesOrMerge;
pub struct EndEachBranchWithInto<P>(P);

impl<K: RowKey, P, const STATE: u8> Stage<K, P, STATE> {
    #[inline(always)]
    pub fn __start() -> Self {
        Self(Scan::all(), PhantomData)
    }

    #[inline(always)]
    pub fn __equals<'q, const I: usize, F: KeyField, const NEXT: u8>(
        mut self,
        value: impl Argument<F::Arg<'q>>,
    ) -> Stage<K, EndEachBranchWithInto<P>, NEXT> {
        value.lend(
            #[inline(always)]
            |arg| {
                self.0
                    .pin(At::<K, I>::SCANNED, typed::<K, I, F>(F::view_arg(arg)))
            },
        );
        Stage(self.0, PhantomData)
    }

    pub fn __any_of<'q, const I: usize, F: KeyField, const NEXT: u8>(
        mut self,
        values: impl IntoIterator<Item: Argument<F::Arg<'q>>>,
    ) -> Stage<K, EndEachBranchWithInto<P>, NEXT> {
        self.0.pin_any(At::<K, I>::SCANNED, |any_of| {
            for value in values {
                value.lend(|arg| any_of.add(typed::<K, I, F>(F::view_arg(arg))));
            }
        });
        Stage(self.0, PhantomData)
    }

    #[inline(always)]
    pub fn __in<'q, const I: usize, F: KeyField>(
        mut self,
        range: impl RangeBounds<F::Arg<'q>>,
    ) -> Scan<K> {
        let value = |arg| typed::<K, I, F>(F::view_arg(arg));
        self.0.range(
            At::<K, I>::SCANNED,
            range.start_bound().map(value),
            range.end_bound().map(value),
        );
        self.0
    }

    #[inline(always)]
    pub fn __affix<const I: usize, F: KeyField>(mut self, affix: impl AsRef<[u8]>) -> Scan<K> {
        self.0.affix(
            At::<K, I>::SCANNED,
            affix.as_ref(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |pattern, edge, out| F::locate_pattern::<At<K, I>>(pattern, edge, out),
        );
        self.0
    }

    pub fn __under<const I: usize, F: KeyField>(mut self, domain: &str) -> Scan<K> {
        self.0.under(
            At::<K, I>::SCANNED,
            domain.as_bytes(),
            F::locate_pattern::<At<K, I>>,
        );
        self.0
    }

    #[inline(always)]
    pub fn __into_scan(self) -> Scan<K> {
        self.0
    }
}

impl<K: RowKey, P, const STATE: u8> Clone for Stage<K, P, STATE> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

macro_rules! scans {
    ($($state:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<K: RowKey, P> IsScan for Stage<K, P, { state::$state }> {}

        impl<K: RowKey, P> Deref for Stage<K, P, { state::$state }> {
            type Target = Scan<K>;

            #[inline(always)]
            fn deref(&self) -> &Scan<K> {
                &self.0
            }
        }
    )*};
}

scans!(SCAN, KEY);

/// Only so that a field's method is found on a scan that has ended, and can be refused with advice.
#[doc(hidden)]
impl<K: RowKey> Deref for Scan<K> {
    type Target = K::__Ended;

    fn deref(&self) -> &K::__Ended {
        const {
            assert!(
                K::MAX_LEN == usize::MAX,
                "a `Scan` is no pointer; remove the `*`"
            )
        };
        unreachable!("no call of this builds")
    }
}

pub trait Iterable<K> {}

/// For a `for` loop, rustc gives no trait's advice, but it quotes the head of an impl that does not apply.
#[doc(hidden)]
impl<K: RowKey> IntoIterator for Scan<K>
where
    // A scan reads no rows by itself: loop over its `.ranges()`, or over `.merge(..)` for a store's rows.
    (): Iterable<K>,
{
    type Item = ();
    type IntoIter = core::iter::Empty<()>;

    fn into_iter(self) -> Self::IntoIter {
        core::iter::empty()
    }
}

#[diagnostic::on_unimplemented(
    message = "`key()` needs every field of `{Self}` pinned",
    label = "pin the remaining fields first, or use `ranges()`"
)]
pub trait AllPinned {}

/// Hides `Scan::key`, so that calling it too early fails to compile.
impl<K: RowKey, P> Stage<K, P, { state::SCAN }> {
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
        impl<K: RowKey, P> Stage<K, P, { state::UNFINISHED }> {$(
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
    try_merge(A, B),
    merge_directed(A),
    try_merge_directed(A, B)
);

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
