//! Strings and bytes: owned, borrowed and inline.

mod escape;
mod plan;
mod read;
mod reorder;
mod seven_bit;
mod write;

use alloc::borrow::{Cow, ToOwned};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use arrayvec::ArrayString;

pub(crate) use self::plan::StringPlan;
use self::read::Content;
pub(crate) use self::read::Found;
use super::field::{Field, Logical, Pattern};
use super::{Edge, Place, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Holder, Kind};
use crate::simd::{self, Stop};

/// The string codec for a field of type `T` with attributes `A`.
pub(crate) struct Strings<T, A>(PhantomData<(T, A)>);

impl<T: Field, A: Attrs> Strings<T, A> {
    const PLAN: StringPlan = StringPlan::new(&T::KIND, &A::SPEC);

    /// Phoenix's own limits on a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_content(value: &[u8]) -> Result<(), Cause> {
        if Self::PLAN.refuses_empty && value.is_empty() {
            Err(Cause::EMPTY_STRING)
        } else if Self::PLAN.ascii_only && simd::contains(value, Stop::HIGH) {
            Err(Cause::NOT_ASCII)
        } else {
            Ok(())
        }
    }
}

/// `$hold` makes the type from a [`Found`].
macro_rules! string {
    ([$($generics:tt)*] $type:ty => $value:ty, $content:ty, $holder:expr, $hold:expr) => {
        impl<$($generics)*> Field for $type {
            const KIND: Kind = Kind::String { utf8: <$content as Content>::UTF8, holder: $holder };
            type Value<'v> = $value;
            type Arg<'q> = &'q $content;
            type View<'r> = &'r $content;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r> {
                value
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r> {
                arg
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode<A: Attrs>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause> {
                Strings::<Self, A>::encode(view.as_ref(), out)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
                Strings::<Self, A>::read::<$content, _>(input, $hold)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn locate<A: Attrs>(view: Self::View<'_>, _: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                Strings::<Self, A>::locate(view.as_ref(), out)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn locate_pattern<A: Attrs>(pattern: Pattern<'_>, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                Strings::<Self, A>::locate_pattern(pattern, edge, out)
            }
            fn show(view: Self::View<'_>, out: &mut String) -> fmt::Result {
                view.show(out)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn logical(view: Self::View<'_>) -> Logical<'_> {
                Logical::Bytes(view.as_ref())
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn least_len<A: Attrs>(view: Self::View<'_>) -> usize {
                Strings::<Self, A>::least_len(view.len())
            }
            #[inline]
            fn lend<A: Attrs, R>(input: &mut Reader<'_>, user: impl FnOnce(Self::View<'_>) -> R) -> Result<R, Cause> {
                Strings::<Self, A>::read::<$content, _>(input, |found| Ok(user(found.get())))
            }
        }
    };
}

macro_rules! holders {
    ($content:ty, $owned:ty) => {
        string!([] &$content => &'v $content, $content, Holder::Borrowed, |found| match found {
            Found::InKey(content) => Ok(content),
            Found::Restored(_) => Err(Cause::NEEDS_ESCAPE),
        });
        string!([] Cow<'_, $content> => Cow<'v, $content>, $content, Holder::Owned, |found| Ok(match found {
            Found::InKey(content) => Cow::Borrowed(content),
            Found::Restored(content) => Cow::Owned(content.to_owned()),
        }));
        string!([] $owned => $owned, $content, Holder::Owned, |found| Ok(found.get().to_owned()));
    };
}

holders!(str, String);
holders!([u8], Vec<u8>);
string!([const N: usize] ArrayString<N> => ArrayString<N>, str, Holder::Inline { capacity: N }, |found| {
    ArrayString::from(found.get()).map_err(|_| Cause::OVER_CAPACITY)
});
