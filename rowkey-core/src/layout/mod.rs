//! A key type's layout, as data: for people, for fingerprints, and for tools that do not know the type.

mod check;
mod describe;
mod explain;

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

pub use explain::Explanation;

use crate::codec::Reader;
use crate::codec::field::{Field, Logical};
use crate::codec::number::{Clock, NumberPlan};
use crate::error::{Cause, DecodeError};
use crate::salt::{Hash, Salt};
use crate::schema::{Attrs, Format, Kind, Period, Shape, Spec};

/// What a key type stores, and where. `Display` prints it as a table.
pub struct Layout {
    pub(crate) outline: Outline,
    min_len: usize,
    /// The longest key, were there no `max_len`.
    longest: usize,
}

/// A layout as the derive writes it down.
#[doc(hidden)]
pub struct Outline {
    pub name: &'static str,
    pub format: Format,
    pub prefix: &'static [u8],
    pub salt: Option<Salt>,
    /// The literal ahead of the first field.
    pub lead: &'static [u8],
    pub fields: &'static [FieldLayout],
    pub max_len: usize,
    pub verify: fn(&[u8]) -> Result<(), DecodeError>,
}

/// One field of a [`Layout`]. A `Bucket` is not among them: it is the layout's salt.
pub struct FieldLayout {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) spec: Spec,
    pub(crate) shape: Shape,
    pub(crate) input: Input,
    /// Steps over the field, and shows it if there is somewhere to.
    walk: fn(&mut Reader<'_>, Option<&mut String>) -> Result<(), Cause>,
}

/// What a field gives to the salt's `by`.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Input {
    No,
    Value,
    Period(Period),
}

/// The order in which a field's values are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Smallest first.
    Ascending,
    /// Largest, or newest, first.
    Descending,
    /// The encoding gives up the values' order.
    Unordered,
}

fn walk<A: Attrs, F: Field>(
    input: &mut Reader<'_>,
    shown: Option<&mut String>,
) -> Result<(), Cause> {
    match shown {
        Some(out) => F::lend::<A, _>(input, |view| F::show(view, out))?.map_err(|_| Cause::INVALID),
        None => F::skip::<A>(input),
    }
}

impl FieldLayout {
    #[doc(hidden)]
    pub const fn new<A: Attrs, F: Field>(name: &'static str, spec: Spec, input: Input) -> Self {
        let kind = F::KIND;
        Self {
            name,
            shape: Shape::of(&kind, &spec),
            kind,
            spec,
            input,
            walk: walk::<A, F>,
        }
    }

    /// The field's name in the struct.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The bytes that the field takes, if that does not vary.
    #[must_use]
    pub const fn width(&self) -> Option<usize> {
        self.shape.fixed_len()
    }

    /// The order of the field's values among keys that agree on all before it.
    #[must_use]
    pub const fn direction(&self) -> Direction {
        match (self.shape.is_ordered(), self.shape.descending) {
            (false, _) => Direction::Unordered,
            (true, false) => Direction::Ascending,
            (true, true) => Direction::Descending,
        }
    }

    /// Whether the salt's `by` names the field, or a period of it.
    #[must_use]
    pub const fn is_salt_input(&self) -> bool {
        !matches!(self.input, Input::No)
    }

    /// Whether the field is a time type, or an integer with a `unit` or `reverse_timestamp`.
    #[must_use]
    pub const fn is_time(&self) -> bool {
        self.clock().is_some()
            || matches!(self.spec.reverse, crate::schema::Reverse::Timestamp { .. })
    }

    pub(crate) const fn clock(&self) -> Option<Clock> {
        Clock::of(self.kind.content(), &self.spec)
    }

    /// The least and the most ticks that a numeric field stores.
    pub(crate) const fn stored_range(&self) -> [Logical<'static>; 2] {
        let NumberPlan { min, max, .. } = NumberPlan::new(&self.kind, &self.spec);
        [
            Logical::Integer(min as i128),
            if max > i128::MAX as u128 {
                Logical::Huge(max)
            } else {
                Logical::Integer(max as i128)
            },
        ]
    }

    pub(crate) const fn is_option(&self) -> bool {
        matches!(self.kind, Kind::Option(_))
    }
}

impl Outline {
    pub const fn layout(self) -> Layout {
        let mut layout = Layout {
            outline: self,
            min_len: 0,
            longest: 0,
        };
        (layout.min_len, layout.longest) =
            layout.span(0, layout.outline.fields.len(), layout.head_len());
        layout
    }
}

impl Layout {
    /// The name of the key's struct.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.outline.name
    }

    /// The literal that every key starts with.
    #[must_use]
    pub const fn prefix(&self) -> &'static [u8] {
        self.outline.prefix
    }

    /// The fields, in key order.
    #[must_use]
    pub const fn fields(&self) -> &'static [FieldLayout] {
        self.outline.fields
    }

    /// No key is shorter.
    #[must_use]
    pub const fn min_len(&self) -> usize {
        self.min_len
    }

    /// No key is longer.
    #[must_use]
    pub const fn max_len(&self) -> usize {
        if self.can_overrun() {
            self.outline.max_len
        } else {
            self.longest
        }
    }

    /// Whether a computed salt or a `Bucket` follows the prefix.
    #[must_use]
    pub const fn is_salted(&self) -> bool {
        self.outline.salt.is_some()
    }

    /// Whether the salt is a `Bucket` field, so that the other fields do not say where a row is.
    #[must_use]
    pub const fn has_stored_bucket(&self) -> bool {
        matches!(
            self.outline.salt,
            Some(Salt {
                hash: Hash::Stored(_),
                ..
            })
        )
    }

    /// How many buckets the salt has. `None` without a salt, and for an MD5 prefix of over 256 values.
    #[must_use]
    pub const fn buckets(&self) -> Option<u32> {
        match self.outline.salt {
            Some(salt) => salt.buckets,
            None => None,
        }
    }

    /// The bucket that `key` starts with, whether or not the rest of it decodes.
    #[must_use]
    pub fn bucket_of(&self, key: &[u8]) -> Option<u32> {
        let salt = self
            .outline
            .salt
            .filter(|salt| salt.buckets.is_some() && key.starts_with(self.prefix()))?;
        salt.read(key.get(self.salt_slot())?)
            .ok()
            .map(|bucket| bucket as u32)
    }

    /// `key` as it would be in each bucket of a `Bucket` field. Any other key has only its own spelling.
    pub fn in_every_bucket<'a>(&'a self, key: &'a [u8]) -> impl Iterator<Item = Vec<u8>> + 'a {
        let salt = self
            .outline
            .salt
            .filter(|_| self.has_stored_bucket() && key.len() >= self.head_len());
        (0..salt.and_then(|salt| salt.buckets).unwrap_or(1)).map(move |bucket| {
            let mut key = key.to_vec();
            if let Some(salt) = salt {
                salt.write(bucket.into(), &mut key[self.salt_slot()]);
            }
            key
        })
    }

    /// The bytes ahead of the first field: the prefix, the salt and its separator.
    #[must_use]
    pub const fn head_len(&self) -> usize {
        self.salt_slot().end + self.outline.lead.len()
    }

    /// Where field number `index` starts, if no field of varying width comes before it.
    #[must_use]
    pub const fn offset(&self, index: usize) -> Option<usize> {
        exact(self.span(0, index, self.head_len()))
    }

    /// Checks `key` as `decode` would.
    ///
    /// # Errors
    ///
    /// If no value encodes to it.
    pub fn verify(&self, key: &[u8]) -> Result<(), DecodeError> {
        (self.outline.verify)(key)
    }

    /// The least and the most bytes that fields `from..to` and their literals take, plus `extra`.
    pub(crate) const fn span(&self, mut from: usize, to: usize, extra: usize) -> (usize, usize) {
        let (mut min, mut max) = (extra, extra);
        while from < to {
            let FieldLayout { shape, spec, .. } = &self.outline.fields[from];
            min += shape.min + spec.after.len();
            max = max
                .saturating_add(shape.max)
                .saturating_add(spec.after.len());
            from += 1;
        }
        (min, max)
    }

    /// The bytes after field `index`, if that does not vary.
    pub(crate) const fn tail(&self, index: usize) -> Option<usize> {
        exact(self.span(
            index + 1,
            self.fields().len(),
            self.fields()[index].spec.after.len(),
        ))
    }

    pub(crate) const fn can_overrun(&self) -> bool {
        self.longest > self.outline.max_len
    }

    pub(crate) const fn salt_slot(&self) -> Range<usize> {
        let start = self.prefix().len();
        start..match self.outline.salt {
            Some(salt) => start + salt.width,
            None => start,
        }
    }

    /// Who answers for the head of the key.
    pub(crate) const fn salt_name(&self) -> &'static str {
        match self.outline.salt {
            Some(Salt {
                hash: Hash::Stored(name),
                ..
            }) => name,
            Some(_) => "salt",
            None => self.fields()[0].name,
        }
    }

    pub(crate) const fn last_name(&self) -> &'static str {
        self.fields()[self.fields().len() - 1].name
    }

    /// The last field that the salt's `by` names.
    pub(crate) const fn last_input(&self) -> Option<usize> {
        let mut index = self.fields().len();
        while index > 0 {
            index -= 1;
            if self.fields()[index].is_salt_input() {
                return Some(index);
            }
        }
        None
    }

    /// Steps over field `index` and the literal after it.
    #[inline]
    pub(crate) fn skip(&self, index: usize, input: &mut Reader<'_>) -> Result<(), Cause> {
        let field = &self.fields()[index];
        match field.width() {
            Some(width) => input.take(width).map(|_| ())?,
            None => self.walk(index, input, None)?,
        }
        input.literal(field.spec.after)
    }

    #[inline]
    fn walk(
        &self,
        index: usize,
        input: &mut Reader<'_>,
        shown: Option<&mut String>,
    ) -> Result<(), Cause> {
        let field = &self.fields()[index];
        input.tail = if field.shape.open {
            self.tail(index)
        } else {
            None
        };
        (field.walk)(input, shown)
    }
}

const fn exact((min, max): (usize, usize)) -> Option<usize> {
    if min == max { Some(min) } else { None }
}
