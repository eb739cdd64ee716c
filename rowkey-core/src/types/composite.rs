//! A user's struct or enum as a field: its label, then its parts in order.

use core::marker::PhantomData;

use super::key_field::{KeyField, Sited, views};
use crate::codecs::bound::{Edge, Place};
use crate::codecs::label::LabelPlan;
use crate::definition::Kind;
use crate::error::Cause;
use crate::format::Site;
use crate::io::{Reader, Writer};

/// What `#[derive(KeyField)]` implements. A struct is one variant, numbered 0.
pub trait Composite: Sized + 'static {
    const KIND: Kind;
    type Value<'v>: 'v;

    /// Shortens the lifetime, which only code that knows the type can do.
    fn shorten<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> &'r Self::Value<'r>;

    fn write<A: Sited>(
        value: &Self::Value<'_>,
        parts: &mut PartWriter<'_, '_, Self, A>,
    ) -> Option<()>;

    fn build<'k, A: Sited>(
        variant: usize,
        parts: &mut PartReader<'_, 'k, Self, A>,
    ) -> Result<Self::Value<'k>, Cause>;

    fn skip<A: Sited>(variant: usize, parts: &mut PartReader<'_, '_, Self, A>)
    -> Result<(), Cause>;
}

/// Part `I` of variant `V` of a `T` at site `A`.
struct PartAt<T, A, const V: usize, const I: usize>(PhantomData<(A, T)>);

impl<T: Composite, A: Sited, const V: usize, const I: usize> Sited for PartAt<T, A, V, I> {
    const SITE: Site = A::SITE.of_part(T::KIND.parts(V), I);
}

impl<T: Composite, A: Sited, const V: usize, const I: usize> PartAt<T, A, V, I> {
    const IS_LAST: bool = I + 1 == T::KIND.parts(V).len();
    /// What follows the last part is the enclosing key's to write.
    const SEPARATOR: &'static [u8] = if Self::IS_LAST { b"" } else { Self::SITE.after };
}

#[inline(always)]
fn labels<T: Composite, A: Sited>() -> &'static LabelPlan {
    &const { LabelPlan::new(&T::KIND, &A::SITE) }
}

pub struct PartReader<'i, 'k, T, A> {
    input: &'i mut Reader<'k>,
    tail: Option<usize>,
    marker: PhantomData<(A, T)>,
}

impl<'i, 'k, T: Composite, A: Sited> PartReader<'i, 'k, T, A> {
    #[inline]
    fn new(input: &'i mut Reader<'k>) -> Self {
        Self {
            tail: input.tail,
            input,
            marker: PhantomData,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn part<const V: usize, const I: usize, F: KeyField>(
        &mut self,
    ) -> Result<F::Value<'k>, Cause> {
        self.read::<V, I, _>(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| F::decode::<PartAt<T, A, V, I>>(input),
        )
    }

    #[inline]
    pub fn skip<const V: usize, const I: usize, F: KeyField>(&mut self) -> Result<(), Cause> {
        self.read::<V, I, _>(F::skip::<PartAt<T, A, V, I>>)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<const V: usize, const I: usize, R>(
        &mut self,
        read: impl FnOnce(&mut Reader<'k>) -> Result<R, Cause>,
    ) -> Result<R, Cause> {
        self.input.tail = self.tail.filter(|_| PartAt::<T, A, V, I>::IS_LAST);
        let value = read(self.input)?;
        self.input.literal(PartAt::<T, A, V, I>::SEPARATOR)?;
        Ok(value)
    }
}

/// Encodes or, with an edge, locates. Its methods return `None` once a part has failed, or has decided the place.
pub struct PartWriter<'o, 'b, T, A> {
    out: &'o mut Writer<'b>,
    edge: Option<Edge>,
    outcome: Result<Place, Cause>,
    marker: PhantomData<(T, A)>,
}

impl<T: Composite, A: Sited> PartWriter<'_, '_, T, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn all(value: &T::Value<'_>, edge: Option<Edge>, out: &mut Writer<'_>) -> Result<Place, Cause> {
        let mut parts = PartWriter::<T, A> {
            out,
            edge,
            outcome: Ok(Place::At),
            marker: PhantomData,
        };
        T::write(value, &mut parts);
        parts.outcome
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn label(&mut self, variant: usize) -> Option<()> {
        let written = labels::<T, A>().write(variant, self.out);
        written.map_err(|cause| self.outcome = Err(cause)).ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn part<const V: usize, const I: usize, F: KeyField>(
        &mut self,
        value: &F::Value<'_>,
    ) -> Option<()> {
        self.outcome = match self.edge {
            Some(edge) => F::locate::<PartAt<T, A, V, I>>(F::view(value), edge, self.out),
            None => F::encode::<PartAt<T, A, V, I>>(F::view(value), self.out).map(|()| Place::At),
        };
        let written = matches!(self.outcome, Ok(Place::At))
            .then(|| self.out.write(PartAt::<T, A, V, I>::SEPARATOR))?;
        written.map_err(|cause| self.outcome = Err(cause)).ok()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Composite> KeyField for T {
    const KIND: Kind = <T as Composite>::KIND;
    type Value<'v> = <T as Composite>::Value<'v>;
    type Arg<'q> = <T as Composite>::Value<'q>;
    type View<'r> = &'r <T as Composite>::Value<'r>;

    views!(|value| T::shorten(value));

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<A: Sited>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause> {
        PartWriter::<T, A>::all(view, None, out).map(|_| ())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'k, A: Sited>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
        T::build::<A>(labels::<T, A>().read(input)?, &mut PartReader::new(input))
    }

    #[inline]
    fn locate<A: Sited>(
        view: Self::View<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        PartWriter::<T, A>::all(view, Some(edge), out)
    }

    #[inline]
    fn skip<A: Sited>(input: &mut Reader<'_>) -> Result<(), Cause> {
        <T as Composite>::skip::<A>(labels::<T, A>().read(input)?, &mut PartReader::new(input))
    }
}
