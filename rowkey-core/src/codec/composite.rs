//! A user's struct or enum as a field: a tag or a name, then the parts in order.

#![allow(missing_docs, reason = "public only for generated code")]

use alloc::string::String;
use core::fmt::{self, Write};
use core::marker::PhantomData;

use super::field::Field;
use super::{Edge, Place, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Kind, Queries, Shape, Spec, Variant};

/// What `#[derive(KeyField)]` implements. A struct is one variant, numbered 0.
pub trait Composite: 'static {
    const KIND: Kind;
    type Value<'v>: 'v;

    /// Shortens the lifetime, which only code that knows the type can do.
    fn shorten<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> &'r Self::Value<'r>;

    fn visit<V: PartVisitor>(value: &Self::Value<'_>, visitor: &mut V) -> Result<(), V::Stop>;

    fn build<'k, A: Attrs>(
        variant: usize,
        parts: &mut Parts<'_, 'k, Self, A>,
    ) -> Result<Self::Value<'k>, Cause>;

    fn skip<A: Attrs>(variant: usize, parts: &mut Parts<'_, '_, Self, A>) -> Result<(), Cause>;
}

pub trait PartVisitor {
    type Stop;

    fn variant(&mut self, index: usize) -> Result<(), Self::Stop>;

    fn part<const V: usize, const I: usize, F: Field>(
        &mut self,
        view: F::View<'_>,
    ) -> Result<(), Self::Stop>;
}

/// Part `I` of variant `V` of `T`, in a field with attributes `A`.
struct PartAt<T: ?Sized, A, const V: usize, const I: usize>(PhantomData<(A, T)>);

impl<T: Composite + ?Sized, A: Attrs, const V: usize, const I: usize> Attrs for PartAt<T, A, V, I> {
    const SPEC: Spec = A::SPEC.for_part(T::KIND.parts(V), I);
}

impl<T: Composite + ?Sized, A: Attrs, const V: usize, const I: usize> PartAt<T, A, V, I> {
    const IS_LAST: bool = I + 1 == T::KIND.parts(V).len();
    /// What follows the last part is the enclosing key's to write.
    const SEPARATOR: &'static [u8] = if Self::IS_LAST { b"" } else { Self::SPEC.after };
}

pub(crate) const fn shape(kind: &Kind, spec: &Spec) -> Shape {
    let is_enum = matches!(kind, Kind::Enum(_));
    let mut shape = Shape {
        min: usize::MAX,
        utf8: spec.is_text(),
        ..Shape::fixed(0, spec.desc)
    };
    let mut ordered = !(is_enum && spec.is_text());
    let mut variant = 0;
    while variant < kind.variant_count() {
        let tag = match kind {
            Kind::Enum(variants) => label_len(&variants[variant], spec),
            _ => 0,
        };
        let (parts, mut index, mut min, mut max) = (kind.parts(variant), 0, tag, tag);
        while index < parts.len() {
            let part_spec = spec.for_part(parts, index);
            let part = Shape::of(&parts[index].kind, &part_spec);
            let separator = if index + 1 < parts.len() {
                part_spec.after.len()
            } else {
                0
            };
            min += part.min + separator;
            max = max.saturating_add(part.max).saturating_add(separator);
            // A range over the whole is one interval only if every part runs exactly, and the same way.
            ordered &= part.is_ordered()
                && !part.lossy
                && part.seam.is_none()
                && part.descending == spec.desc;
            shape.total &= part.total;
            shape.lossy |= part.lossy;
            shape.open |= part.open;
            shape.utf8 &= part.utf8;
            index += 1;
        }
        shape.min = if min < shape.min { min } else { shape.min };
        shape.max = if max > shape.max { max } else { shape.max };
        variant += 1;
    }
    Shape {
        queries: Queries::ranges_if(ordered),
        ..shape
    }
}

const fn label_len(variant: &Variant, spec: &Spec) -> usize {
    match variant.name {
        Some(name) if spec.is_text() => name.len(),
        _ => 1,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_label<T: Composite, A: Attrs>(variant: usize, out: &mut Writer<'_>) -> Result<(), Cause> {
    match T::KIND.variants().get(variant) {
        Some(Variant {
            name: Some(name), ..
        }) if A::SPEC.is_text() => out.write(name.as_bytes()),
        Some(Variant { tag: Some(tag), .. }) => out.write(&[tag ^ A::SPEC.flip()]),
        _ => Ok(()),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_label<T: Composite, A: Attrs>(input: &mut Reader<'_>) -> Result<usize, Cause> {
    let Kind::Enum(variants) = T::KIND else {
        return Ok(0);
    };
    if !A::SPEC.is_text() {
        let tag = input.array::<1>()?[0] ^ A::SPEC.flip();
        return variants
            .iter()
            .position(|variant| variant.tag == Some(tag))
            .ok_or(Cause::UNKNOWN_TAG);
    }
    let len = match (
        const { shape(&T::KIND, &A::SPEC).fixed_len() },
        A::SPEC.after.first(),
    ) {
        (Some(len), _) => len,
        (None, delimiter) => input
            .rest
            .iter()
            .take_while(|byte| Some(*byte) != delimiter)
            .count(),
    };
    let name = input.take(len)?;
    variants
        .iter()
        .position(|variant| variant.name.map(str::as_bytes) == Some(name))
        .ok_or(Cause::UNKNOWN_TAG)
}

/// Reads the parts of a `T`.
pub struct Parts<'i, 'k, T: ?Sized, A> {
    input: &'i mut Reader<'k>,
    tail: Option<usize>,
    marker: PhantomData<(A, T)>,
}

impl<'k, T: Composite + ?Sized, A: Attrs> Parts<'_, 'k, T, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn part<const V: usize, const I: usize, F: Field>(
        &mut self,
    ) -> Result<F::Value<'k>, Cause> {
        self.read::<V, I, _>(F::decode::<PartAt<T, A, V, I>>)
    }

    #[inline]
    pub fn skip<const V: usize, const I: usize, F: Field>(&mut self) -> Result<(), Cause> {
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

/// Encodes, or with an edge locates: the first part that is not `At` decides the place.
struct Writing<'o, 'b, T, A> {
    out: &'o mut Writer<'b>,
    edge: Option<Edge>,
    marker: PhantomData<(T, A)>,
}

impl<T: Composite, A: Attrs> PartVisitor for Writing<'_, '_, T, A> {
    type Stop = Result<Place, Cause>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, index: usize) -> Result<(), Self::Stop> {
        write_label::<T, A>(index, self.out).map_err(Err)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part<const V: usize, const I: usize, F: Field>(
        &mut self,
        view: F::View<'_>,
    ) -> Result<(), Self::Stop> {
        let place = match self.edge {
            Some(edge) => F::locate::<PartAt<T, A, V, I>>(view, edge, self.out),
            None => F::encode::<PartAt<T, A, V, I>>(view, self.out).map(|()| Place::At),
        };
        match place {
            Ok(Place::At) => self.out.write(PartAt::<T, A, V, I>::SEPARATOR).map_err(Err),
            decided => Err(decided),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write<T: Composite, A: Attrs>(
    value: &T::Value<'_>,
    edge: Option<Edge>,
    out: &mut Writer<'_>,
) -> Result<Place, Cause> {
    T::visit(
        value,
        &mut Writing::<T, A> {
            out,
            edge,
            marker: PhantomData,
        },
    )
    .err()
    .unwrap_or(Ok(Place::At))
}

struct Showing<'o, T>(&'o mut String, PhantomData<T>);

impl<T: Composite> PartVisitor for Showing<'_, T> {
    type Stop = fmt::Error;

    fn variant(&mut self, index: usize) -> fmt::Result {
        self.0.write_str(
            T::KIND
                .variants()
                .get(index)
                .map_or("", |variant| variant.ident),
        )
    }

    fn part<const V: usize, const I: usize, F: Field>(&mut self, view: F::View<'_>) -> fmt::Result {
        let parts = T::KIND.parts(V);
        self.0.push_str(if I == 0 { "(" } else { ", " });
        if !parts[I]
            .name
            .starts_with(|first: char| first.is_ascii_digit())
        {
            write!(self.0, "{}: ", parts[I].name)?;
        }
        F::show(view, self.0)?;
        self.0
            .write_str(if I + 1 == parts.len() { ")" } else { "" })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Composite> Field for T {
    const KIND: Kind = <T as Composite>::KIND;
    type Value<'v> = <T as Composite>::Value<'v>;
    type Arg<'q> = <T as Composite>::Value<'q>;
    type View<'r> = &'r <T as Composite>::Value<'r>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r> {
        T::shorten(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r> {
        T::shorten(arg)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<A: Attrs>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause> {
        write::<T, A>(view, None, out).map(|_| ())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<'k, A: Attrs>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause> {
        let variant = read_label::<T, A>(input)?;
        T::build::<A>(
            variant,
            &mut Parts {
                tail: input.tail,
                input,
                marker: PhantomData,
            },
        )
    }

    #[inline]
    fn locate<A: Attrs>(
        view: Self::View<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        write::<T, A>(view, Some(edge), out)
    }

    #[inline]
    fn skip<A: Attrs>(input: &mut Reader<'_>) -> Result<(), Cause> {
        let variant = read_label::<T, A>(input)?;
        <T as Composite>::skip::<A>(
            variant,
            &mut Parts {
                tail: input.tail,
                input,
                marker: PhantomData,
            },
        )
    }

    fn show(view: Self::View<'_>, out: &mut String) -> fmt::Result {
        T::visit(view, &mut Showing::<T>(out, PhantomData))
    }
}
