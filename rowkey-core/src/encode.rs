//! Drives the codecs over a whole key, into each kind of destination.

use alloc::vec::Vec;

use crate::buf::{KeyBuf, Sealed};
use crate::codecs::logical::Logical;
use crate::error::{Cause, EncodeError};
use crate::io::Writer;
use crate::plan::{FieldLayout, KeyPlan, SaltPlan};
use crate::salt::{self, Hasher};
use crate::source::{FieldValue, Source};

/// The values of a whole key: a user's struct, or a list.
pub(crate) trait Encodable: Copy {
    type Source: Source;

    fn source(self) -> Self::Source;

    /// A lower bound on the key's length, which is exact unless a field has escapes or varies in another way.
    fn least_len(self) -> usize;

    fn write_fields(self, encoder: &mut Encoder<'_, Self::Source>) -> Result<(), EncodeError>;

    /// The stored bucket, or the `custom` hash.
    fn own_salt(self, key: &[u8]) -> Result<u32, Cause>;

    /// What every destination writes with.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_slice(self, buf: &mut [u8]) -> Result<usize, EncodeError> {
        to_slice(self, buf)
    }
}

type StorageOf<E> = <<E as Encodable>::Source as Source>::Storage;

/// Writes the prefix, a blank salt and the literal after it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_head(key: &KeyPlan, out: &mut Writer<'_>) -> Result<(), Cause> {
    out.literal(key.prefix)?;
    out.take(key.salt_slot().len())?;
    out.literal(key.lead)
}

/// Writes a field and the literal after it, and hands `feed` what it gives to the salt.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_field<'v>(
    (key, field): (&KeyPlan, &FieldLayout),
    value: impl FieldValue<'v>,
    out: &mut Writer<'_>,
    feed: impl FnOnce(&SaltPlan, &[u8], Logical<'_>) -> Result<(), Cause>,
) -> Result<(), Cause> {
    if key.defers_zeros && !matches!(value.logical(), Logical::Null) {
        out.pay_zeros()?;
    }
    let start = out.position();
    value.encode(out)?;
    let end = out.position();
    out.literal(field.site.after)?;
    if !field.is_salt_input() {
        return Ok(());
    }
    salt::feed(
        key,
        field,
        || &out.written()[start..end],
        value.logical(),
        feed,
    )
}

pub(crate) struct Encoder<'b, S: Source> {
    source: S,
    out: Writer<'b>,
    hasher: S::Hasher,
}

impl<S: Source> Encoder<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<'v>(
        &mut self,
        field: &FieldLayout,
        value: impl FieldValue<'v>,
    ) -> Result<(), EncodeError> {
        let (plans, hasher) = ((self.source.plan(), field), &mut self.hasher);
        write_field(
            plans,
            value,
            &mut self.out,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |salt, stored, value| hasher.feed(salt, stored, value),
        )
        .map_err(|cause| EncodeError {
            field: field.name,
            cause,
        })
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<E: Encodable>(values: E, buf: &mut [u8]) -> Result<usize, EncodeError> {
    let (source, key) = (values.source(), values.source().plan());
    let at_head = |cause| EncodeError {
        field: key.head_name,
        cause,
    };
    let mut encoder = Encoder {
        source,
        out: Writer::new(buf),
        hasher: Hasher::new(key.salt),
    };
    write_head(key, &mut encoder.out).map_err(at_head)?;
    values.write_fields(&mut encoder)?;
    let Encoder { out, hasher, .. } = &mut encoder;
    if key.min_len == 0 && out.position() == 0 {
        return Err(EncodeError {
            field: key.last_name,
            cause: Cause::EMPTY_KEY,
        });
    }
    if let Some(salt) = &key.salt {
        let bytes = out.written();
        let value = salt::finish(
            key,
            hasher,
            bytes,
            #[cfg_attr(not(debug_assertions), inline(always))]
            || values.own_salt(bytes),
        )
        .map_err(at_head)?;
        salt.write(value, &mut out.since(0)[key.salt_slot()]);
    }
    Ok(out.position())
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_slice<E: Encodable>(values: E, buf: &mut [u8]) -> Result<usize, EncodeError> {
    let key = values.source().plan();
    // One check here lets the optimiser drop those of the fixed-width fields.
    if buf.len() < key.min_len {
        return Err(EncodeError {
            field: key.last_name,
            cause: Cause::NO_ROOM,
        });
    }
    let room = if key.can_overrun {
        buf.len().min(key.max_len)
    } else {
        buf.len()
    };
    write(values, &mut buf[..room]).map_err(|error| match key.can_overrun && room == key.max_len {
        true => overrun(error),
        false => error,
    })
}

#[cold]
fn overrun(mut error: EncodeError) -> EncodeError {
    if error.cause == Cause::NO_ROOM {
        error.cause = Cause::TOO_LONG;
    }
    error
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_buf<E: Encodable>(values: E) -> Result<KeyBuf<StorageOf<E>>, EncodeError> {
    if !StorageOf::<E>::SPILLS || values.least_len() <= StorageOf::<E>::CAPACITY {
        let mut array = StorageOf::<E>::BLANK;
        match values.to_slice(array.as_mut()) {
            Ok(len) => return Ok(KeyBuf::from_array(array, len)),
            Err(error) if !StorageOf::<E>::SPILLS || error.cause != Cause::NO_ROOM => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    Ok(KeyBuf::from_vec(to_heap(values)?))
}

#[inline(never)]
fn to_heap(values: impl Encodable) -> Result<Vec<u8>, EncodeError> {
    let room = values.least_len().saturating_add(SLACK);
    let mut bytes = Vec::with_capacity(room.min(values.source().plan().max_len));
    to_vec(values, &mut bytes).map(|()| bytes)
}

/// Room for a few escapes, which saves a second try.
const SLACK: usize = 16;

/// Clearing a constant number of bytes takes a few stores and no call.
const SHORT: usize = 64;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec(values: impl Encodable, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    let (key, start, spare) = (
        values.source().plan(),
        out.len(),
        out.capacity() - out.len(),
    );
    let (least, short) = (values.least_len(), key.max_len.min(SHORT));
    if key.min_len == key.max_len {
        out.resize(start + key.max_len, 0);
    } else if least <= short && short <= spare {
        out.resize(start + short, 0);
    } else {
        out.resize(
            start + room_for(key, least, least.saturating_add(SLACK), spare),
            0,
        );
    }
    match values.to_slice(&mut out[start..]) {
        Ok(len) => {
            out.truncate(start + len);
            Ok(())
        }
        Err(error) => grow_and_retry(values, out, start, error),
    }
}

/// Up to `wanted` bytes, but no more than the `Vec` has spare if `least` could fit in that.
#[inline]
fn room_for(key: &KeyPlan, least: usize, wanted: usize, spare: usize) -> usize {
    let most = if least <= spare { spare } else { usize::MAX };
    wanted.min(most).min(key.max_len)
}

#[cold]
fn grow_and_retry(
    values: impl Encodable,
    out: &mut Vec<u8>,
    start: usize,
    error: EncodeError,
) -> Result<(), EncodeError> {
    let (key, mut result) = (values.source().plan(), Err(error));
    while result.is_err_and(|error| error.cause == Cause::NO_ROOM)
        && out.len() - start < key.max_len
    {
        let tried = out.len() - start;
        out.resize(
            start + room_for(key, tried + 1, 2 * tried + SLACK, out.capacity() - start),
            0,
        );
        result = values.to_slice(&mut out[start..]);
    }
    out.truncate(start + result.unwrap_or(0));
    result.map(|_| ())
}
