//! `Option`: a null that sorts below every value.

use alloc::string::String;
use core::fmt::{self, Write};

use super::field::{Field, Logical, Pattern};
use super::{Edge, Place, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Format, Kind, Shape, Spec};

const ORDERED_NULL: u8 = 0x05;

pub(crate) const fn shape(inner: Shape, spec: &Spec) -> Shape {
    let shape = Shape {
        utf8: false,
        ..inner
    };
    match spec.format {
        // The null is a lone 00 in both directions, so under `desc` it sits at the wrong end.
        Format::Phoenix => Shape {
            min: 0,
            seam: if spec.desc { Some(1) } else { None },
            ..shape
        },
        Format::OrderedBytes => Shape { min: 1, ..shape },
        _ => Shape {
            min: 1,
            max: inner.max.saturating_add(1),
            ..shape
        },
    }
}

/// The tag follows the content's direction, which `reverse_timestamp` can turn too.
#[cfg_attr(not(debug_assertions), inline(always))]
fn flip<T: Field, A: Attrs>() -> u8 {
    if const { Shape::of(&T::KIND, &A::SPEC).descending } {
        0xFF
    } else {
        0
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_tag<T: Field, A: Attrs>(is_some: bool, out: &mut Writer<'_>) -> Result<(), Cause> {
    match (A::SPEC.format, is_some) {
        (Format::Phoenix | Format::OrderedBytes, true) => Ok(()),
        (Format::Phoenix, false) => {
            out.owed_zeros += 1;
            Ok(())
        }
        (Format::OrderedBytes, false) => out.write(&[ORDERED_NULL ^ flip::<T, A>()]),
        _ => out.write(&[u8::from(is_some) ^ flip::<T, A>()]),
    }
}

/// Whether a value follows.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_tag<T: Field, A: Attrs>(input: &mut Reader<'_>) -> Result<bool, Cause> {
    match (A::SPEC.format, input.rest) {
        (Format::Phoenix, []) => Ok(false),
        (Format::Phoenix, [0]) => Err(Cause::TRAILING_BYTES),
        (Format::Phoenix, [0, ..]) => input.take(1).map(|_| false),
        (Format::OrderedBytes, [tag, ..]) if tag ^ flip::<T, A>() == ORDERED_NULL => {
            input.take(1).map(|_| false)
        }
        (Format::Phoenix | Format::OrderedBytes, _) => Ok(true),
        _ => match input.array::<1>()?[0] ^ flip::<T, A>() {
            tag @ (0 | 1) => Ok(tag == 1),
            _ => Err(Cause::UNKNOWN_TAG),
        },
    }
}

impl<T: Field> Field for Option<T> {
    const KIND: Kind = Kind::Option(&T::KIND);
    type Value<'v> = Option<T::Value<'v>>;
    type Arg<'q> = Option<T::Arg<'q>>;
    type View<'r> = Option<T::View<'r>>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r> {
        value.as_ref().map(T::view)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r> {
        arg.as_ref().map(T::view_arg)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<A: Attrs>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause> {
        write_tag::<T, A>(view.is_some(), out)?;
        let Some(view) = view else { return Ok(()) };
        T::encode::<A>(view, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
        if read_tag::<T, A>(input)? {
            T::decode::<A>(input).map(Some)
        } else {
            Ok(None)
        }
    }

    #[inline]
    fn locate<A: Attrs>(
        view: Self::View<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        write_tag::<T, A>(view.is_some(), out)?;
        view.map_or(Ok(Place::At), |view| T::locate::<A>(view, edge, out))
    }

    fn locate_pattern<A: Attrs>(
        pattern: Pattern<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        // With no tag and no pattern to tell them apart, the matches begin just past Phoenix's null.
        let next_to_null = edge.is_low() != A::SPEC.desc;
        if A::SPEC.format == Format::Phoenix
            && next_to_null
            && matches!(pattern, Pattern::Affix([]))
        {
            return out.write(&[0]).map(|()| {
                if A::SPEC.desc {
                    Place::Below
                } else {
                    Place::Above
                }
            });
        }
        write_tag::<T, A>(true, out)?;
        T::locate_pattern::<A>(pattern, edge, out)
    }

    fn show(view: Self::View<'_>, out: &mut String) -> fmt::Result {
        match view {
            Some(view) => T::show(view, out),
            None => out.write_str("None"),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn logical(view: Self::View<'_>) -> Logical<'_> {
        view.map_or(Logical::Null, T::logical)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn least_len<A: Attrs>(view: Self::View<'_>) -> usize {
        view.map_or(0, T::least_len::<A>)
    }

    #[inline]
    fn lend<A: Attrs, R>(
        input: &mut Reader<'_>,
        user: impl FnOnce(Self::View<'_>) -> R,
    ) -> Result<R, Cause> {
        if read_tag::<T, A>(input)? {
            T::lend::<A, R>(input, |view| user(Some(view)))
        } else {
            Ok(user(None))
        }
    }

    #[inline]
    fn skip<A: Attrs>(input: &mut Reader<'_>) -> Result<(), Cause> {
        if read_tag::<T, A>(input)? {
            T::skip::<A>(input)
        } else {
            Ok(())
        }
    }
}
