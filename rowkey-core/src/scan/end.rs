//! One end of a range of values, and the cut that it makes.

use core::ops::Bound;

use super::cut::Side;
use crate::codecs::bound::{Edge, Place};
use crate::codecs::logical::Logical;
use crate::error::Cause;
use crate::io::Writer;
use crate::plan::FieldLayout;
use crate::source::FieldValue;

/// Writes where an end lies, as a codec's `locate` does.
pub(super) trait Locate: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy {}

impl<W: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy> Locate for W {}

#[derive(Clone, Copy)]
pub(super) struct End<'v, W> {
    pub edge: Edge,
    /// `None` if the range is open at this end.
    pub value: Option<Logical<'v>>,
    pub locate: W,
}

/// An end that is no value of the field.
#[inline]
pub(super) fn located<W: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy>(
    edge: Edge,
    locate: W,
) -> End<'static, W> {
    End {
        edge,
        value: Some(Logical::Opaque),
        locate,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn of_bound<'v>(
    bound: Bound<impl FieldValue<'v>>,
    included: Edge,
    excluded: Edge,
) -> End<'v, impl Locate> {
    let (value, edge) = match bound {
        Bound::Included(value) => (Some(value), included),
        Bound::Excluded(value) => (Some(value), excluded),
        Bound::Unbounded => (None, included),
    };
    let end = located(
        edge,
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |out| match value {
            Some(value) => value.locate(edge, out),
            None => Ok(edge.outside()),
        },
    );
    End {
        value: value.map(FieldValue::logical),
        ..end
    }
}

impl<'v, W: Locate> End<'v, W> {
    /// The first value inside the range.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inside(self) -> Option<Logical<'v>> {
        self.value.map(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |value| value.inside(self.edge),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cutter(
        self,
        field: &FieldLayout,
    ) -> impl Fn(&mut Writer<'_>) -> Result<(Side, bool), Cause> {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |out| self.cut(field, out)
    }

    /// Writes the cut, and says whether it is at a stored value which the range includes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cut(self, field: &FieldLayout, out: &mut Writer<'_>) -> Result<(Side, bool), Cause> {
        let (
            Self {
                edge,
                value,
                locate,
            },
            descending,
        ) = (self, field.form.descending);
        // Any other cut before some bytes leaves deferred zeros unpaid, since a key may end without them.
        if !matches!(value, None | Some(Logical::Null)) {
            out.pay_zeros()?;
        }
        let (start, place) = (out.position(), locate(out)?);
        let is_late = descending
            != match place {
                Place::At => matches!(edge, Edge::After | Edge::To),
                _ => matches!(place, Place::Above),
            };
        if let Some(width) = field
            .form
            .fixed_len()
            .filter(|_| value.is_some() && out.position() == start)
        {
            // A bound past all that the field holds. Giving it the usual length keeps that a constant.
            if place != edge.outside() {
                return Err(Cause::INVALID);
            }
            out.take(width)?.fill(if is_late { 0xFF } else { 0 });
        }
        let is_whole_key = place == Place::At && field.site.last;
        if is_whole_key {
            out.write(field.site.after)?;
        }
        let side = match is_late {
            false => Side::Before,
            true if is_whole_key => Side::AfterKey,
            true => out.pay_zeros().map(|()| Side::Beyond)?,
        };
        Ok((
            side,
            place == Place::At && matches!(edge, Edge::From | Edge::To),
        ))
    }
}
