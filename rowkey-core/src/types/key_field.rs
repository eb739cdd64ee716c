//! The trait through which generated code reaches a field's codec.

use crate::codecs::bound::{Edge, Pattern, Place};
use crate::codecs::logical::Logical;
use crate::definition::{Form, Kind};
use crate::error::Cause;
use crate::format::Site;
use crate::io::{Reader, Writer};

/// Names a constant site, so that the plan made from it is a constant too.
pub trait Sited {
    const SITE: Site;
}

/// A type that can be a field. Generated code names it with `'static` for every lifetime.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a row key",
    label = "rowkey does not know how to store this type",
    note = "for a type of your own, add `#[derive(KeyField)]` to it; `Uuid` and the times of jiff, chrono and time need the rowkey feature of that crate's name; any other needs `#[rowkey(with = ..)]` and a codec"
)]
pub trait KeyField {
    const KIND: Kind;
    /// What the user's struct holds.
    type Value<'v>;
    /// What a scan takes.
    type Arg<'q>;
    /// What both of those lend to the codec.
    type View<'r>: Copy;

    fn view<'r, 'v: 'r>(value: &'r Self::Value<'v>) -> Self::View<'r>;

    fn view_arg<'r, 'q: 'r>(arg: &'r Self::Arg<'q>) -> Self::View<'r>;

    fn encode<A: Sited>(view: Self::View<'_>, out: &mut Writer<'_>) -> Result<(), Cause>;

    fn decode<'k, A: Sited>(input: &mut Reader<'k>) -> Result<Self::Value<'k>, Cause>;

    /// Writes where one end of a range lies. Called only if the field keeps order.
    fn locate<A: Sited>(
        view: Self::View<'_>,
        edge: Edge,
        out: &mut Writer<'_>,
    ) -> Result<Place, Cause>;

    /// Writes where the lowest or highest match of `pattern` lies. An error means that nothing matches.
    fn locate_pattern<A: Sited>(
        _: Pattern<'_>,
        _: Edge,
        _: &mut Writer<'_>,
    ) -> Result<Place, Cause> {
        Err(Cause::INVALID)
    }

    #[inline]
    fn logical(_: Self::View<'_>) -> Logical<'_> {
        Logical::Opaque
    }

    /// A quick lower bound on the encoded length.
    #[inline]
    fn least_len<A: Sited>(_: Self::View<'_>) -> usize {
        const { Form::of(&Self::KIND, &A::SITE).min }
    }

    /// Decodes without allocating where the type allows it.
    #[inline]
    fn lend<A: Sited, R>(
        input: &mut Reader<'_>,
        user: impl FnOnce(Self::View<'_>) -> R,
    ) -> Result<R, Cause> {
        Ok(user(Self::view(&Self::decode::<A>(input)?)))
    }

    #[inline]
    fn skip<A: Sited>(input: &mut Reader<'_>) -> Result<(), Cause> {
        Self::lend::<A, ()>(input, |_| ())
    }
}

impl Kind {
    /// The kind of a built-in or `KeyField` type, such as `Kind::of::<Option<u64>>()`.
    #[must_use]
    pub const fn of<T: KeyField>() -> Self {
        T::KIND
    }
}

/// `view` and `view_arg`, where one expression serves both.
macro_rules! views {
    (|$value:ident| $view:expr) => {
        #[inline(always)]
        fn view<'r, 'v: 'r>($value: &'r Self::Value<'v>) -> Self::View<'r> {
            $view
        }
        #[inline(always)]
        fn view_arg<'r, 'q: 'r>($value: &'r Self::Arg<'q>) -> Self::View<'r> {
            $view
        }
    };
}
pub(super) use views;
