//! A user's codec: its trait, and what rowkey adds around its bytes.

use core::ops::Deref;

use super::bound::{Edge, Place};
use super::string::{self, StringPlan};
use crate::definition::{Form, Kind, Queries};
use crate::error::Cause;
use crate::format::Site;
use crate::io::{Reader, Writer};
use crate::scratch::{with_scratch, with_written};
use crate::simd::{self, Stop};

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

    /// Writes where one end of a range lies. Only a codec that [`rounds`](Form::rounds) needs its own, or else a range
    /// takes in all values that share the bytes of an excluded end.
    ///
    /// # Errors
    ///
    /// As `encode`, except for values out of range.
    #[inline]
    fn locate(value: &T, edge: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
        let start = out.position();
        let place = Place::clamping(Self::encode(value, out))?;
        if place != Place::At {
            out.rewind(start);
        }
        Ok(if place == Place::At && Self::FORM.lossy {
            edge.outside()
        } else {
            place
        })
    }
}

const WRONG_WIDTH: Cause = Cause::new(&"the codec did not keep to the width in its `FORM`");

#[derive(Clone, Copy)]
pub(crate) struct CustomPlan {
    /// Without one, the bytes are framed as a string's.
    pub width: Option<usize>,
    pub framing: StringPlan,
    /// Whether the codec's own bytes are in the reverse of the values' order.
    reversed: bool,
}

impl CustomPlan {
    pub const fn new(own: &Form, site: &Site) -> Self {
        let framing = StringPlan::new(&Kind::Custom(*own), site);
        Self {
            width: own.fixed_len(),
            framing,
            reversed: own.descending,
        }
    }

    pub const fn form(&self, own: &Form, site: &Site) -> Form {
        let mut form = match self.width {
            Some(width) => Form {
                infallible: own.infallible,
                ..Form::builtin(width, site.options.desc)
            },
            None => self.framing.form(),
        };
        form.queries = Queries::ranges_if(own.is_ordered() && form.is_ordered());
        form.utf8 = site.is_text() || own.utf8 && !site.options.desc;
        (form.descending, form.lossy) = (form.descending != own.descending, own.lossy);
        form
    }

    /// Applies `desc` to what a fixed-width codec wrote since `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn turn(&self, start: usize, out: &mut Writer<'_>) {
        (out.since(start).iter_mut()).for_each(|byte| *byte ^= self.framing.flip);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn encode(
        &self,
        out: &mut Writer<'_>,
        encode: impl FnOnce(&mut Writer<'_>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let (Some(width), start) = (self.width, out.position()) else {
            return self.framing.encode_with(out, encode);
        };
        match encode(out) {
            Err(Cause::NO_ROOM) if out.onward(start).len() >= width => return Err(WRONG_WIDTH),
            written => written?,
        }
        self.turn(start, out);
        if out.position() - start == width {
            Ok(())
        } else {
            Err(WRONG_WIDTH)
        }
    }

    /// `framing` leads to `self.framing`, as [`string::read`] takes it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode<T>(
        &self,
        framing: impl Deref<Target = StringPlan>,
        input: &mut Reader<'_>,
        decode: impl FnOnce(&[u8]) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let Some(width) = self.width else {
            let capacity = self.framing.capacity;
            return string::read::<[u8], T>(framing, input, move |found| match found.get() {
                bytes if bytes.len() > capacity => Err(Cause::OVER_CAPACITY),
                bytes => decode(bytes),
            });
        };
        let stored = input.take(width)?;
        if self.framing.flip == 0 {
            return decode(stored);
        }
        with_scratch(width, |bare| {
            simd::copy(stored, bare, 0xFF, Stop::NEVER);
            decode(bare)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn locate(
        &self,
        out: &mut Writer<'_>,
        locate: impl Fn(&mut Writer<'_>) -> Result<Place, Cause>,
    ) -> Result<Place, Cause> {
        if self.width.is_some() {
            let start = out.position();
            return locate(out).inspect(|_| self.turn(start, out));
        }
        with_written(locate, |bare, place| {
            if bare.is_empty() && place != Place::At {
                return Ok(place);
            }
            // The framing answers in the order of the bytes.
            Ok(match (self.framing.locate(bare, out)?, self.reversed) {
                (Place::At, _) => place,
                (Place::Above, false) | (Place::Below, true) => Place::Above,
                _ => Place::Below,
            })
        })
    }
}
