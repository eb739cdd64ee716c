//! A field with a user's codec.

use alloc::string::String;
use core::fmt::{self, Write};
use core::marker::PhantomData;

use super::field::Field;
use super::string::{StringPlan, Strings};
use super::{Codec, Edge, Form, Place, Reader, Writer};
use crate::error::Cause;
use crate::printable::Printable;
use crate::schema::{Attrs, Kind, Queries, Shape, Spec};
use crate::scratch::{with_scratch, with_written};
use crate::simd::{self, Stop};

/// Stands for a field of type `T` that has `with = C`.
pub struct With<C, T>(PhantomData<(C, T)>);

const WRONG_WIDTH: Cause = Cause::new(&"the codec did not keep to the width in its `FORM`");

pub(crate) const fn shape(form: &Form, spec: &Spec) -> Shape {
    let shape = match form.is_framed() {
        true => StringPlan::new(&Kind::Custom(*form), spec).shape(),
        false => Shape {
            total: form.total,
            ..Shape::fixed(form.max, spec.desc)
        },
    };
    Shape {
        queries: Queries::ranges_if(form.ordered && shape.is_ordered()),
        utf8: spec.is_text(),
        ..shape
    }
}

impl<C: Codec<T>, T> With<C, T> {
    /// Applies `desc` to what a fixed-width codec wrote since `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish<A: Attrs>(start: usize, out: &mut Writer<'_>) {
        out.since(start)
            .iter_mut()
            .for_each(|byte| *byte ^= A::SPEC.flip());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_all(bytes: &[u8]) -> Result<T, Cause> {
        let mut input = Reader::new(bytes);
        let value = C::decode(&mut input)?;
        if input.rest.is_empty() {
            Ok(value)
        } else {
            Err(Cause::INVALID)
        }
    }
}

impl<C: Codec<T> + 'static, T: 'static> Field for With<C, T> {
    const KIND: Kind = Kind::Custom(C::FORM);
    type Value<'v> = T;
    type Arg<'q> = T;
    type View<'r> = &'r T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> &'r T {
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> &'r T {
        arg
    }

    #[inline]
    fn encode<A: Attrs>(value: &T, out: &mut Writer<'_>) -> Result<(), Cause> {
        if C::FORM.is_framed() {
            return Strings::<Self, A>::encode_with(out, |out| C::encode(value, out));
        }
        let start = out.position();
        C::encode(value, out)?;
        Self::finish::<A>(start, out);
        if out.position() - start == C::FORM.max {
            Ok(())
        } else {
            Err(WRONG_WIDTH)
        }
    }

    #[inline]
    fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
        if C::FORM.is_framed() {
            return Strings::<Self, A>::read::<[u8], T>(input, |found| {
                Self::decode_all(found.get())
            });
        }
        let stored = input.take(C::FORM.max)?;
        if !A::SPEC.desc {
            return Self::decode_all(stored);
        }
        with_scratch(stored.len(), |bare| {
            simd::copy(stored, bare, 0xFF, Stop::NEVER);
            Self::decode_all(bare)
        })
    }

    #[inline]
    fn locate<A: Attrs>(value: &T, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
        if C::FORM.is_framed() {
            return with_written(
                |bare| C::locate(value, edge, bare),
                |bare, place| match place {
                    _ if bare.is_empty() && place != Place::At => Ok(place),
                    _ => Strings::<Self, A>::locate(bare, out)
                        .map(|framed| if framed == Place::At { place } else { framed }),
                },
            );
        }
        let start = out.position();
        C::locate(value, edge, out).inspect(|_| Self::finish::<A>(start, out))
    }

    fn show(value: &T, out: &mut String) -> fmt::Result {
        let shown = with_written(
            |bare| C::encode(value, bare),
            |bare, ()| Ok(write!(out, "{:?}", Printable(bare))),
        );
        shown.unwrap_or(Err(fmt::Error))
    }
}
