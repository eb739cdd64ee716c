//! `Option`: a null that sorts below every value.

use super::bound::{Edge, Pattern, Place};
use crate::definition::Form;
use crate::error::Cause;
use crate::format::{Null, Site};
use crate::io::{Reader, Writer};

#[derive(Clone, Copy)]
pub(crate) struct OptionPlan {
    null: Null,
    /// The tag follows the content's direction, which `reverse_timestamp` can turn too.
    flip: u8,
}

impl OptionPlan {
    pub const fn new(content: &Form, site: &Site) -> Self {
        Self {
            null: site.conventions().null,
            flip: if content.descending { 0xFF } else { 0 },
        }
    }

    pub const fn form(&self, mut form: Form) -> Form {
        (form.min, form.utf8) = (1, false);
        match self.null {
            Null::Tag => form.max = form.max.saturating_add(1),
            Null::Header(_) => {}
            // The null is a lone 00 in both directions, so under `desc` it sits at the wrong end.
            Null::Empty => {
                (form.min, form.wraps_at) = (0, if self.flip == 0 { None } else { Some(1) })
            }
        }
        form
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_tag(&self, is_some: bool, out: &mut Writer<'_>) -> Result<(), Cause> {
        match (self.null, is_some) {
            (Null::Tag, _) => out.write(&[u8::from(is_some) ^ self.flip])?,
            (Null::Header(null), false) => out.write(&[null ^ self.flip])?,
            (Null::Empty, false) => out.owed_zeros += 1,
            (Null::Header(_) | Null::Empty, true) => {}
        }
        Ok(())
    }

    /// Whether a value follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_tag(&self, input: &mut Reader<'_>) -> Result<bool, Cause> {
        match (self.null, input.rest) {
            (Null::Tag, _) => match input.array::<1>()?[0] ^ self.flip {
                tag @ (0 | 1) => Ok(tag == 1),
                _ => Err(Cause::UNKNOWN_TAG),
            },
            (Null::Empty, []) => Ok(false),
            (Null::Empty, [0]) => Err(Cause::TRAILING_BYTES),
            (Null::Empty, [0, ..]) => input.take(1).map(|_| false),
            (Null::Header(null), [tag, ..]) if tag ^ self.flip == null => {
                input.take(1).map(|_| false)
            }
            _ => Ok(true),
        }
    }

    /// `content` locates the pattern among the values.
    #[inline]
    pub fn locate_pattern(
        &self,
        (pattern, edge): (Pattern<'_>, Edge),
        out: &mut Writer<'_>,
        content: impl FnOnce(&mut Writer<'_>) -> Result<Place, Cause>,
    ) -> Result<Place, Cause> {
        // With no tag and no pattern to tell them apart, the matches begin just past the null.
        if matches!((self.null, pattern), (Null::Empty, Pattern::Affix([])))
            && edge.is_low() == (self.flip == 0)
        {
            let place = if edge.is_low() {
                Place::Above
            } else {
                Place::Below
            };
            return out.write(&[0]).map(|()| place);
        }
        self.write_tag(true, out).and_then(|()| content(out))
    }
}
