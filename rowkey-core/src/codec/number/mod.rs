//! The one codec of everything that is stored as a number: integers, times, addresses, `bool` and `char`.
//!
//! A value becomes a count of ticks, is floored and checked against the field's range, and is then
//! rendered as bytes, digits or a date.

#![allow(missing_docs, reason = "public only for generated code")]

mod calendar;
pub(crate) mod digits;
mod integers;
mod plan;
mod times;

use core::marker::PhantomData;

pub(crate) use calendar::{Clock, FIRST_SECOND, LAST_SECOND};
pub use times::Moment;

pub(crate) use self::plan::NumberPlan;
use super::field::{Field, Logical, Pattern};
use super::{Builtin, Codec, Edge, Form, Place, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Radix};

pub trait Numeric: Field + Copy {
    fn to_logical(self) -> Logical<'static>;

    /// `value` lies in the range that the type's kind states.
    fn from_logical(value: Logical<'_>) -> Option<Self>;
}

/// Ticks are two's complement bits, so that `u128` and the signed types share one path.
struct Number<T, A>(PhantomData<(T, A)>);

impl<T: Numeric, A: Attrs> Number<T, A> {
    const PLAN: NumberPlan = NumberPlan::new(&T::KIND, &A::SPEC);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ticks(value: Logical<'_>) -> Result<u128, Cause> {
        match value {
            Logical::Integer(count) => Ok(count as u128),
            Logical::Huge(count) if Self::PLAN.unsigned_128 => Ok(count),
            Logical::Moment(moment) => Self::PLAN.scale.ticks(moment).map(|ticks| ticks as u128),
            _ => Err(Cause::TOO_LARGE),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(ticks: u128, max: u128) -> Result<u128, Cause> {
        if Self::PLAN.less(ticks, Self::PLAN.min) {
            Err(Cause::TOO_SMALL)
        } else if Self::PLAN.less(max, ticks) {
            Err(Cause::TOO_LARGE)
        } else {
            Ok(ticks)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn storable(value: Logical<'_>) -> Result<u128, Cause> {
        let mut ticks = Self::ticks(value)?;
        if let Some(clock) = Self::PLAN.flooring {
            ticks = clock
                .floor(Self::check(ticks, Self::PLAN.max_unfloored)? as i128)
                .ok_or(Cause::TOO_SMALL)? as u128;
        }
        if Self::PLAN.total {
            Ok(ticks)
        } else {
            Self::check(ticks, Self::PLAN.max)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_header(out: &mut Writer<'_>) -> Result<(), Cause> {
        Self::PLAN
            .header
            .map_or(Ok(()), |header| out.write(&[header ^ A::SPEC.flip()]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(ticks: u128, out: &mut Writer<'_>) -> Result<(), Cause> {
        let plan = &Self::PLAN;
        if let Some((format, clock)) = plan.date {
            clock.write_date(ticks as i128, &format, A::SPEC.desc, out.take(plan.width)?);
            return Ok(());
        }
        let stored = match plan.base {
            Some(base) => u128::from(base.wrapping_sub(ticks as u64)),
            None => ticks.wrapping_mul(plan.step),
        };
        let stored = plan.narrow(stored ^ plan.sign_flip);
        if A::SPEC.unpadded {
            return digits::write_unpadded(stored, plan.style, plan.width, out);
        }
        digits::write(stored, plan.style, out.take(plan.width)?);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(input: &mut Reader<'_>) -> Result<u128, Cause> {
        let plan = &Self::PLAN;
        if let Some(header) = plan.header {
            input.literal(&[header ^ A::SPEC.flip()])?;
        }
        if let Some((format, clock)) = plan.date {
            return Ok(clock.read_date(input.take(plan.width)?, &format, A::SPEC.desc)? as u128);
        }
        let stored = match A::SPEC.unpadded {
            true => digits::read_unpadded(input, plan.style)?,
            false => digits::read(input.take(plan.width)?, plan.style)?,
        } ^ plan.sign_flip;
        match plan.base {
            Some(base) => u128::from(base).checked_sub(stored).ok_or(Cause::TOO_SMALL),
            None if plan.sign_extends => {
                let spare = 128 - 8 * plan.width;
                Ok(((stored << spare) as i128 >> spare) as u128)
            }
            None if stored % plan.step != 0 => Err(Cause::INVALID),
            None if !plan.unsigned_128 && (stored as i128) < 0 => Err(Cause::TOO_LARGE),
            None => Ok(stored / plan.step),
        }
    }

    /// The digits of a reversed text number that ends in `ending`.
    fn locate_ending(
        pattern: Pattern<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        let style = Self::PLAN.style;
        let Pattern::Affix(ending) = pattern else {
            return Err(Cause::INVALID);
        };
        if ending.len() > Self::PLAN.width || matches!(style.radix, Radix::Bytes) {
            return Err(Cause::INVALID);
        }
        let value = digits::read(ending, digits::Style::plain(style.radix))?;
        digits::write(
            value,
            digits::Style {
                wide: true,
                ..style
            },
            out.take(ending.len())?,
        );
        Ok(edge.outside())
    }
}

impl<T: Numeric, A: Attrs> Codec<T> for Builtin<A> {
    const FORM: Form = Form::builtin(&T::KIND, &A::SPEC);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &T, out: &mut Writer<'_>) -> Result<(), Cause> {
        let ticks = Number::<T, A>::storable(value.to_logical())?;
        Number::<T, A>::write_header(out)?;
        Number::<T, A>::write(ticks, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(input: &mut Reader<'_>) -> Result<T, Cause> {
        let plan = &Number::<T, A>::PLAN;
        let ticks = Number::<T, A>::check(Number::<T, A>::read(input)?, plan.max)?;
        if let Some(clock) = plan.flooring
            && clock.floor(ticks as i128) != Some(ticks as i128)
        {
            return Err(Cause::INVALID);
        }
        let value = match plan.unsigned_128 {
            true => Logical::unsigned(ticks),
            false => plan.scale.logical(ticks as i128)?,
        };
        T::from_logical(value).ok_or(Cause::INVALID)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn locate(value: &T, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
        let value = value.to_logical();
        // Such a value has no bytes of its own, so the range takes in all that shares its first value's.
        let shared = Number::<T, A>::PLAN.lossy
            || matches!(value, Logical::Moment(moment) if moment.is_leap());
        Number::<T, A>::write_header(out)?;
        let ticks = Number::<T, A>::storable(if shared { value.inside(edge) } else { value });
        // The step inside can leave even a type whose every value is stored.
        match ticks.and_then(|ticks| Number::<T, A>::check(ticks, Number::<T, A>::PLAN.max)) {
            Ok(ticks) => Number::<T, A>::write(ticks, out)
                .map(|()| if shared { edge.outside() } else { Place::At }),
            Err(cause) => Place::clamping(Err(cause)),
        }
    }
}

/// Makes a type a field, given its ways to and from [`Logical`]. Without `show`, it prints by `Debug`.
macro_rules! numeric {
    ($type:ty, $kind:expr, to: $to:expr, from: $from:expr) => {
        numeric!($type, $kind, to: $to, from: $from, show: |value: $type, out: &mut alloc::string::String| {
            core::fmt::Write::write_fmt(out, format_args!("{value:?}"))
        });
    };
    ($type:ty, $kind:expr, to: $to:expr, from: $from:expr, show: $show:expr) => {
        impl super::Numeric for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_logical(self) -> Logical<'static> {
                $to(self)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_logical(value: Logical<'_>) -> Option<Self> {
                $from(value)
            }
        }

        $crate::codec::field::field_by_codec!([] $type, $kind, {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn logical(view: Self::View<'_>) -> Logical<'_> {
                super::Numeric::to_logical(view)
            }
            fn locate_pattern<A: Attrs>(pattern: super::Pattern<'_>, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                super::Number::<Self, A>::locate_ending(pattern, edge, out)
            }
            fn show(view: Self, out: &mut alloc::string::String) -> core::fmt::Result {
                $show(view, out)
            }
        });
    };
}

use numeric;
