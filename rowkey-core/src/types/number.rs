//! What makes a type a number: a way to a [`Logical`] and back.

use crate::codecs::logical::Logical;
use crate::codecs::value::Value;

pub trait Numeric: Copy {
    fn to_logical(self) -> Logical<'static>;

    /// `value` lies in the range that the type's kind states.
    fn from_logical(value: Logical<'_>) -> Option<Self>;
}

impl<T: Numeric> From<T> for Value<'_> {
    fn from(value: T) -> Self {
        Self::of_number(value.to_logical())
    }
}

macro_rules! numeric {
    ($type:ty, $kind:expr, to: $to:expr, from: $from:expr) => { const _: () = {
        use $crate::codecs::{bound::Pattern, number::NumberPlan};
        use $crate::types::number::Numeric;

        impl Numeric for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn to_logical(self) -> Logical<'static> {
                $to(self)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_logical(value: Logical<'_>) -> Option<Self> {
                $from(value)
            }
        }

        $crate::types::scalar::scalar! {
            [] $type, $kind, plan = |site| NumberPlan::new(&Self::KIND, site),
            encode: |value, out| plan.encode(value.to_logical(), out),
            locate: |edge| plan.locate(value.to_logical(), edge, out),
            decode: |input| Self::from_logical(plan.decode(input)?).ok_or(Cause::INVALID),
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn logical(view: Self::View<'_>) -> Logical<'_> {
                view.to_logical()
            }
            fn locate_pattern<A: Sited>(pattern: Pattern<'_>, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                const { NumberPlan::new(&Self::KIND, &A::SITE) }.locate_ending(pattern, edge, out)
            }
        }
    }; };
}
pub(super) use numeric;
