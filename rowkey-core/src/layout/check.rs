//! The questions that generated code asks of a whole layout while compiling.

use super::{FieldLayout, Input, Layout};
use crate::buf::INLINE_KEY;
use crate::codec::number::digits::digits_in;
use crate::salt::{Hash, Salt};
use crate::scan::stage::{ability, state};
use crate::schema::{Attr, Integer, Kind, Meaning, Problem, Queries, TimeKind};

#[doc(hidden)]
impl FieldLayout {
    pub const fn problem(&self, attr: Attr) -> Problem {
        self.kind.problem(&self.spec, attr)
    }
}

#[doc(hidden)]
impl Layout {
    /// Why field `index` does not go with the rest of the key.
    pub const fn place_problem(&self, index: usize) -> Problem {
        let field = &self.fields()[index];
        self.unless_mistaken(if field.shape.open && self.tail(index).is_none() {
            Some("nothing ends this string, and a later field varies in width too; give it a `width`, \
                 or put `before = \"..\"` on the next field")
        } else if self.hashes_as_text(field) && !field.shape.utf8 {
            Some("`java_string` hashes text, and this field is not stored as text; use `hash = java_array`, \
                 or name only text fields in `by(..)`")
        } else {
            None
        })
    }

    /// A mistaken field has its own error, and could be the cause of this one.
    const fn unless_mistaken(&self, problem: Problem) -> Problem {
        let mut fields = self.fields();
        while let (Some(_), [field, rest @ ..]) = (problem, fields) {
            if field.kind.is_mistaken(&field.spec) {
                return None;
            }
            fields = rest;
        }
        problem
    }

    const fn hashes_as_text(&self, field: &FieldLayout) -> bool {
        matches!(
            self.outline.salt,
            Some(Salt {
                hash: Hash::JavaString(_),
                ..
            })
        ) && (matches!(field.input, Input::Value) || self.last_input().is_none())
    }

    pub const fn input_problem(&self, index: usize) -> Problem {
        let field = &self.fields()[index];
        let is_number = matches!(
            field.kind,
            Kind::Integer(Integer {
                meaning: Meaning::Number | Meaning::NonZero,
                ..
            })
        );
        if let Input::Period(_) = field.input {
            match field.kind {
                Kind::Time(TimeKind::Instant { .. } | TimeKind::Date { .. }) => {}
                _ if is_number && field.spec.unit.is_some() => {}
                _ if is_number => {
                    return Some(
                        "a period must know what this integer counts; add `#[rowkey(unit = seconds)]` (or a finer unit) to the field",
                    );
                }
                _ => {
                    return Some(
                        "only an instant, a date or an integer with a `unit` has a period; name the field alone",
                    );
                }
            }
        }
        let Some(Salt {
            hash: Hash::Modulo { allow_hotspot },
            buckets: Some(buckets),
            ..
        }) = self.outline.salt
        else {
            return None;
        };
        match field.input {
            Input::Value
                if !is_number && !matches!(field.kind, Kind::String { utf8: true, .. }) =>
            {
                Some(
                    "`modulo` takes integers, strings of digits and periods; remove this field, or remove `hash = modulo`",
                )
            }
            Input::Value
                if !allow_hotspot
                    && buckets > 1
                    && matches!(field.clock(), Some(clock) if clock.steps_by_multiples_of(buckets)) =>
            {
                Some(
                    "this input has no effect: it is floored in steps that are a multiple of the bucket count. Name a period \
                 such as `hour(..)`, or remove `hash = modulo`; for a table that already exists, add `allow_hotspot`",
                )
            }
            _ if !allow_hotspot && buckets > 1 && self.is_cancelled(index, buckets) => Some(
                "this input has no effect: the digits written after it multiply it by a multiple of the bucket count, \
                 so the later inputs alone pick the bucket. Remove `hash = modulo`, or choose a bucket count with a factor \
                 other than 2 and 5; for a table that already exists, add `allow_hotspot`",
            ),
            _ => None,
        }
    }

    const fn is_cancelled(&self, mut index: usize, buckets: u32) -> bool {
        let mut digits = 0;
        while index + 1 < self.fields().len() {
            index += 1;
            let FieldLayout {
                input, kind, spec, ..
            } = &self.fields()[index];
            digits += match (input, kind, spec.width, spec.pad) {
                (Input::No, ..) => 0,
                (Input::Period(period), ..) => period.digits(),
                (Input::Value, Kind::String { .. }, Some(width), None) => width,
                (Input::Value, ..) => 1,
            };
        }
        // No bucket count has more than sixteen twos or fives in it.
        10_u64.pow(if digits < 16 { digits as u32 } else { 16 }) % buckets as u64 == 0
    }

    pub const fn salt_problem(&self) -> Problem {
        match self.outline.salt {
            Some(Salt {
                buckets: Some(0 | 65_537..),
                ..
            }) => Some("a salt has 1 to 65,536 buckets; change the number"),
            Some(Salt {
                buckets: Some(buckets),
                radix,
                width,
                ..
            }) if digits_in(buckets as u128 - 1, radix) > width => Some(
                "the highest bucket does not fit in the salt's `width`; raise the width, or remove it",
            ),
            _ => None,
        }
    }

    pub const fn length_problem(&self) -> Problem {
        match self.min_len > self.outline.max_len {
            true => self.unless_mistaken(Some(
                "no key fits in `max_len` (32,767 unless set); raise it, or narrow the fields with `width` or smaller types",
            )),
            false => None,
        }
    }

    pub const fn is_inline(&self) -> bool {
        self.max_len() <= INLINE_KEY
    }

    /// Whether the width is fixed and every value encodes.
    pub const fn is_infallible(&self) -> bool {
        let is_modulo = matches!(
            self.outline.salt,
            Some(Salt {
                hash: Hash::Modulo { .. },
                ..
            })
        );
        let mut fields = self.fields();
        while let [field, rest @ ..] = fields {
            let feeds_any = match field.input {
                Input::No => true,
                Input::Value => {
                    !is_modulo || matches!(field.kind, Kind::Integer(Integer { signed: false, .. }))
                }
                Input::Period(_) => false,
            };
            if !field.shape.total || !feeds_any {
                return false;
            }
            fields = rest;
        }
        self.min_len == self.longest
    }

    /// The field whose pinning settles the salt.
    pub(crate) const fn salt_settles_at(&self) -> usize {
        match self.last_input() {
            Some(index) if !self.reads_from_end(index + 1) => index,
            _ => self.fields().len() - 1,
        }
    }

    /// Whether a range of times can narrow the buckets.
    pub(crate) const fn has_period_last(&self) -> bool {
        matches!(
            self.fields()[self.salt_settles_at()].input,
            Input::Period(_)
        )
    }

    /// Whether one of the first `count` fields is a string that only the key's end delimits.
    const fn reads_from_end(&self, mut count: usize) -> bool {
        while count > 0 {
            count -= 1;
            if self.fields()[count].shape.open && !self.fields()[count].spec.last {
                return true;
            }
        }
        false
    }

    /// Whether the salt is too wide to visit bucket by bucket, and still unknown with `pinned` fields pinned.
    pub(crate) const fn hides_order(&self, pinned: usize) -> bool {
        self.is_salted() && self.buckets().is_none() && pinned <= self.salt_settles_at()
    }

    /// What a scan is once its first `pinned` fields are pinned.
    pub const fn state(&self, pinned: usize) -> u8 {
        if pinned == self.fields().len() {
            state::KEY
        } else if pinned > 0 && (self.hides_order(pinned) || self.reads_from_end(pinned)) {
            state::UNFINISHED
        } else {
            state::SCAN
        }
    }

    /// Which scan methods field `index` has.
    pub const fn ability(&self, index: usize) -> u8 {
        match self.fields()[index].shape.queries {
            _ if self.hides_order(index) || self.reads_from_end(index + 1) => ability::PIN_FIRST,
            Queries::Nothing => ability::NOTHING,
            Queries::Ranges => ability::RANGES,
            Queries::RangesAndPrefixes => ability::RANGES_AND_PREFIXES,
            Queries::Prefixes => ability::PREFIXES,
            Queries::Suffixes => ability::SUFFIXES,
            Queries::Domains => ability::DOMAINS,
        }
    }
}
