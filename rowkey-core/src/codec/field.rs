//! The trait through which generated code reaches a field's codec.

#![allow(missing_docs, reason = "public only for generated code")]

use alloc::string::String;
use core::fmt;

use super::number::Moment;
use super::{Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Kind, Shape};

/// A type that can be a field. Generated code names it with `'static` for every lifetime.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a row key",
    label = "rowkey does not know how to store this type",
    note = "for a type of your own, add `#[derive(KeyField)]` to it; for any other, add `#[rowkey(with = rowkey::Displayed)]` or your own codec to the field",
    note = "`usize` and `isize` differ between machines: use `u64` or `i64`",
    note = "`Uuid` and the times of jiff, chrono and time need the rowkey feature of that crate's name",
    note = "a `Bucket` must be the first field, marked `#[rowkey(bucket)]`"
)]
pub trait Field {
    const KIND: Kind;
    /// What the user's struct holds.
    type Value<'v>;
    /// What a scan takes.
    type Arg<'q>;
    /// What both of those lend to the codec.
    type View<'r>: Copy;

    fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r>;

    fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r>;

    fn encode<A: Attrs>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause>;

    fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause>;

    /// Writes where one end of a range lies. Called only if the field keeps order.
    fn locate<A: Attrs>(
        view: Self::View<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause>;

    /// Writes where the lowest or highest match of `pattern` lies. An error means that nothing matches.
    fn locate_pattern<A: Attrs>(
        _: Pattern<'_>,
        _: Edge,
        _: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        Err(Cause::INVALID)
    }

    fn show(view: Self::View<'_>, out: &mut String) -> fmt::Result;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn logical(_: Self::View<'_>) -> Logical<'_> {
        Logical::Opaque
    }

    /// A quick lower bound on the encoded length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn least_len<A: Attrs>(_: Self::View<'_>) -> usize {
        const { Shape::of(&Self::KIND, &A::SPEC).min }
    }

    /// Decodes without allocating where the type allows it.
    #[inline]
    fn lend<A: Attrs, R>(
        input: &mut Reader<'_>,
        user: impl FnOnce(Self::View<'_>) -> R,
    ) -> Result<R, Cause> {
        Ok(user(Self::view(&Self::decode::<A>(input)?)))
    }

    #[inline]
    fn skip<A: Attrs>(input: &mut Reader<'_>) -> Result<(), Cause> {
        Self::lend::<A, ()>(input, |_| ())
    }
}

/// Which end of a range a value is, in the values' own order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// The low end, included.
    From,
    /// The low end, excluded.
    After,
    /// The high end, included.
    To,
    /// The high end, excluded.
    Before,
}

impl Edge {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_low(self) -> bool {
        matches!(self, Self::From | Self::After)
    }

    /// The side of what was written that leaves all of it inside the range.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn outside(self) -> Place {
        if self.is_low() {
            Place::Below
        } else {
            Place::Above
        }
    }
}

/// Where an end of a range lies against the bytes just written, in the values' own order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Just below every value whose bytes start with them.
    Below,
    /// They are the value's own bytes.
    At,
    /// Just above every value whose bytes start with them.
    Above,
}

impl Place {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn clamping(encoded: Result<(), Cause>) -> Result<Self, Cause> {
        match encoded {
            Ok(()) => Ok(Self::At),
            Err(Cause::TOO_SMALL) => Ok(Self::Below),
            Err(Cause::TOO_LARGE) => Ok(Self::Above),
            Err(other) => Err(other),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    /// The values that start with these bytes or, in a reversed field, end with them.
    Affix(&'a [u8]),
    Domain(&'a [u8]),
    Subdomains(&'a [u8]),
}

/// A value apart from its type, for salts and for comparing the ends of a range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Logical<'a> {
    Null,
    Integer(i128),
    /// Above `i128::MAX`.
    Huge(u128),
    Moment(Moment),
    Bytes(&'a [u8]),
    Opaque,
}

impl Logical<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unsigned(value: u128) -> Self {
        i128::try_from(value).map_or(Self::Huge(value), Self::Integer)
    }

    /// The first value inside a range, seen from this end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn inside(self, edge: Edge) -> Self {
        match (self, edge) {
            (Self::Moment(moment), _) => Self::Moment(moment.inside(edge)),
            (Self::Integer(value), Edge::After) => value
                .checked_add(1)
                .map_or(Self::Huge(1 << 127), Self::Integer),
            (Self::Integer(value), Edge::Before) => Self::Integer(value.saturating_sub(1)),
            _ => self,
        }
    }
}

/// Makes a `Copy` type a field, through its [`Builtin`](super::Builtin) codec.
macro_rules! field_by_codec {
    ([$($generics:tt)*] $type:ty, $kind:expr, { $($items:item)* }) => {
        const _: () = {
            use $crate::codec::field::Field;
            use $crate::codec::{Builtin, Codec, Edge, Place, Reader, Writer};
            use $crate::error::Cause;
            use $crate::schema::{Attrs, Kind};

            impl<$($generics)*> Field for $type {
                const KIND: Kind = $kind;
                type Value<'v> = Self;
                type Arg<'q> = Self;
                type View<'r> = Self;

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r> {
                    *value
                }
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r> {
                    *arg
                }
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn encode<A: Attrs>(view: Self, out: &mut Writer<'_>) -> Result<(), Cause> {
                    <Builtin<A> as Codec<Self>>::encode(&view, out)
                }
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
                    <Builtin<A> as Codec<Self>>::decode(input)
                }
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn locate<A: Attrs>(view: Self, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                    <Builtin<A> as Codec<Self>>::locate(&view, edge, out)
                }
                $($items)*
            }
        };
    };
}

pub(crate) use field_by_codec;
