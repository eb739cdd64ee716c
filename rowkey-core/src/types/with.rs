//! A field with a user's codec.

use core::marker::PhantomData;

use super::key_field::{KeyField, Sited, views};
use super::strings::Framing;
use crate::codecs::bound::{Edge, Place};
use crate::codecs::custom::{Codec, CustomPlan};
use crate::definition::Kind;
use crate::error::Cause;
use crate::io::{Reader, Writer};

/// Stands for a field of type `T` that has `with = C`.
pub struct With<C, T>(PhantomData<(C, T)>);

#[inline(always)]
fn plan<C: Codec<T>, T, A: Sited>() -> &'static CustomPlan {
    &const { CustomPlan::new(&C::FORM, &A::SITE) }
}

impl<C: Codec<T> + 'static, T: 'static> KeyField for With<C, T> {
    const KIND: Kind = Kind::Custom(C::FORM.promises());
    type Value<'v> = T;
    type Arg<'q> = T;
    type View<'r> = &'r T;

    views!(|value| value);

    #[inline]
    fn encode<A: Sited>(value: &T, out: &mut Writer<'_>) -> Result<(), Cause> {
        plan::<C, T, A>().encode(out, |out| C::encode(value, out))
    }

    #[inline]
    fn decode<'k, A: Sited>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
        plan::<C, T, A>().decode(Framing::<Self, A>::PLAN, input, |bytes| {
            let mut input = Reader::new(bytes);
            let value = C::decode(&mut input)?;
            if input.rest.is_empty() {
                Ok(value)
            } else {
                Err(Cause::INVALID)
            }
        })
    }

    #[inline]
    fn skip<A: Sited>(input: &mut Reader<'_>) -> Result<(), Cause> {
        match plan::<C, T, A>() {
            CustomPlan {
                width: Some(width), ..
            } => input.take(*width).map(|_| ()),
            framed => framed.framing.skip(input),
        }
    }

    #[inline]
    fn locate<A: Sited>(value: &T, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
        plan::<C, T, A>().locate(out, |out| C::locate(value, edge, out))
    }
}
