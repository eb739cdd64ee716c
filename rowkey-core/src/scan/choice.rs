//! One way to meet a condition on a field, recorded as bytes, so that it can be applied to any interval later.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::buckets::Buckets;
use super::cut::Side;
use super::end::{End, Locate};
use super::interval::Interval;
use crate::codecs::logical::Logical;
use crate::definition::Hash;
use crate::encode::write_field;
use crate::error::Cause;
use crate::io::Writer;
use crate::plan::{FieldLayout, KeyPlan};
use crate::salt::Hasher;
use crate::scratch::with_written;
use crate::source::FieldValue;

/// A cut, counted from the start of a field.
pub(super) type Cut = (Vec<u8>, Side);

#[derive(Clone)]
pub(super) enum Choice {
    Pin(Pin),
    Between(Cut, Cut, Option<Buckets>),
}

#[derive(Clone)]
pub(super) struct Pin {
    /// With the literal after the field.
    pub bytes: Vec<u8>,
    owed_zeros: usize,
    pub salt_input: Option<Vec<u8>>,
    /// Whether this only equals the given value, as one float zero equals the other.
    pub is_twin: bool,
}

impl Pin {
    pub fn of<'v>(
        key: &KeyPlan,
        field: &FieldLayout,
        value: impl FieldValue<'v>,
    ) -> Result<Self, Cause> {
        let write = |out: &mut Writer<'_>| {
            let mut salt_input = None;
            out.is_bound = true;
            write_field((key, field), value, out, |salt, stored, value| {
                salt_input = Some(match (salt.hash, value) {
                    // `modulo` takes a number and its digits alike.
                    (Hash::Modulo { .. }, Logical::Integer(number)) => number.to_string().into(),
                    (Hash::Modulo { .. }, Logical::Huge(number)) => number.to_string().into(),
                    (Hash::Modulo { .. }, Logical::Bytes(digits)) => digits.into(),
                    _ => stored.into(),
                });
                Ok(())
            })?;
            Ok((out.owed_zeros, salt_input))
        };
        with_written(write, |bytes, (owed_zeros, salt_input)| {
            Ok(Self {
                bytes: bytes.into(),
                owed_zeros,
                salt_input,
                is_twin: false,
            })
        })
    }
}

pub(super) fn recorded(field: &FieldLayout, end: End<'_, impl Locate>) -> Option<Cut> {
    with_written(
        |out| end.cut(field, out),
        |bytes, (side, _)| Ok((bytes.into(), side)),
    )
    .ok()
}

impl Choice {
    /// The values from `low` to `high`, unless there can be none.
    #[cold]
    pub fn between<W: Locate>(
        field: &FieldLayout,
        low: End<'_, W>,
        high: End<'_, W>,
        buckets: Option<Buckets>,
    ) -> Option<Self> {
        let (first, last) = if field.form.descending {
            (high, low)
        } else {
            (low, high)
        };
        Some(Self::Between(
            recorded(field, first)?,
            recorded(field, last)?,
            buckets,
        ))
    }

    pub fn start(&self) -> (&[u8], Side) {
        match self {
            Self::Pin(pin) => (&pin.bytes, Side::Before),
            Self::Between((bytes, side), ..) => (bytes, *side),
        }
    }

    pub fn is_twin(&self) -> bool {
        matches!(self, Self::Pin(Pin { is_twin: true, .. }))
    }

    /// Deferred zeros are due before any byte: only a null, or an open start, has none.
    pub fn apply(&self, field: &FieldLayout, interval: &mut Interval) -> Result<(), Cause> {
        let salt = interval.source.layout.key.salt;
        match self {
            Self::Pin(pin) => interval.pin(field, |out, hasher| {
                if !pin.bytes.is_empty() {
                    out.pay_zeros()?;
                }
                out.owed_zeros += pin.owed_zeros;
                if let (Some(salt), Some(input)) = (&salt, &pin.salt_input) {
                    hasher.feed(salt, input, Logical::Bytes(input))?;
                }
                out.write(&pin.bytes)
            }),
            Self::Between(first, last, buckets) => {
                interval.buckets = buckets.unwrap_or(interval.buckets);
                interval.between(field, (replay(first), replay(last)), false)
            }
        }
    }
}

fn replay((bytes, side): &Cut) -> impl Fn(&mut Writer<'_>) -> Result<(Side, bool), Cause> {
    move |out| {
        if !bytes.is_empty() || *side == Side::Beyond {
            out.pay_zeros()?;
        }
        out.write(bytes).map(|()| (*side, false))
    }
}
