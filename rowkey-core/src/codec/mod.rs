//! The trait that `#[rowkey(with = ..)]` takes, and what its methods read from and write to.

pub(crate) mod array;
pub(crate) mod composite;
pub(crate) mod custom;
mod displayed;
pub(crate) mod field;
pub(crate) mod float;
mod io;
pub(crate) mod number;
pub(crate) mod option;
pub(crate) mod string;

use core::marker::PhantomData;

pub use displayed::Displayed;
pub use field::{Edge, Place};
pub use io::{Reader, Writer};

use crate::error::Cause;
use crate::schema::{Attrs, Kind, Shape, Spec};

/// Turns a `T` into bytes and back.
///
/// For the laws to hold, `decode` must accept exactly the bytes that `encode` writes, and [`Self::FORM`]
/// must be true. rowkey adds `desc`, and the escapes or delimiter that end a field of variable width.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a codec for `{T}`",
    label = "implement `rowkey::Codec<{T}>` for this type, or name another codec",
    note = "`Displayed` is a codec only for types with both `Display` and `FromStr`"
)]
pub trait Codec<T> {
    /// The name, width and order of the bytes.
    const FORM: Form;

    /// Writes `value`.
    ///
    /// # Errors
    ///
    /// If `value` cannot be stored. A codec that keeps order must refuse only with [`Cause::TOO_SMALL`] or
    /// [`Cause::TOO_LARGE`], which tell a scan which way to clamp. Pass on any error from `out`.
    fn encode(value: &T, out: &mut Writer<'_>) -> Result<(), Cause>;

    /// Reads a value. For a `with` field, `input` holds just that field's bytes, and all must be read.
    ///
    /// # Errors
    ///
    /// If `encode` never writes these bytes.
    fn decode(input: &mut Reader<'_>) -> Result<T, Cause>;

    /// Writes where one end of a range lies. Only a codec that stores several values alike needs its own.
    ///
    /// # Errors
    ///
    /// As `encode`, except for values out of range.
    #[inline]
    fn locate(value: &T, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
        let _ = edge;
        let start = out.position();
        Place::clamping(Self::encode(value, out)).inspect(|place| {
            if *place != Place::At {
                out.rewind(start);
            }
        })
    }
}

/// What a [`Codec`] promises about its bytes.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub(crate) name: &'static str,
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) ordered: bool,
    pub(crate) total: bool,
}

impl Form {
    /// Always `width` bytes. The name is part of the layout's fingerprint: change it when the bytes change.
    #[must_use]
    pub const fn fixed(name: &'static str, width: usize) -> Self {
        assert!(width > 0, "a codec must write at least one byte");
        Self {
            name,
            min: width,
            max: width,
            ordered: false,
            total: false,
        }
    }

    /// Any number of bytes, which rowkey escapes or delimits as it does a string's.
    #[must_use]
    pub const fn variable(name: &'static str) -> Self {
        Self {
            name,
            min: 0,
            max: usize::MAX,
            ordered: false,
            total: false,
        }
    }

    /// Promises that a smaller value always gives smaller bytes, which earns the field an `_in` method.
    #[must_use]
    pub const fn keeps_order(self) -> Self {
        Self {
            ordered: true,
            ..self
        }
    }

    /// Promises that every value encodes, which `to_array` needs.
    #[must_use]
    pub const fn infallible(self) -> Self {
        Self {
            total: true,
            ..self
        }
    }

    pub(crate) const fn is_framed(&self) -> bool {
        self.min != self.max
    }

    const fn builtin(kind: &Kind, spec: &Spec) -> Self {
        let shape = Shape::of(kind, spec);
        Self {
            name: "builtin",
            min: shape.min,
            max: shape.max,
            ordered: shape.is_ordered(),
            total: shape.total,
        }
    }
}

/// The codec of numbers, times, addresses and arrays. Plain `Builtin` writes the binary format, so that
/// your codec can build on it: `<Builtin as Codec<i32>>::encode(&tenths, out)`.
pub struct Builtin<A = Plain>(PhantomData<A>);

#[doc(hidden)]
pub struct Plain;

impl Attrs for Plain {
    const SPEC: Spec = Spec::PLAIN;
}
