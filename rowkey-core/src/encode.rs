//! Drives the codecs over a whole key, into each kind of destination.

#![allow(missing_docs, reason = "public only for generated code")]

use alloc::vec::Vec;

use crate::buf::{KeyBuf, Parts};
use crate::codec::Writer;
use crate::codec::field::{Field, Logical};
use crate::error::{Cause, EncodeError};
use crate::key::{At, Flag, Head, RowKey};
use crate::salt::{self, Hasher};
use crate::schema::{Attrs, Format};

/// What a derived key shows its fields to, in key order.
pub trait FieldVisitor<K> {
    /// Returns whether to go on.
    fn field<const I: usize, F: Field>(&mut self, value: &F::Value<'_>) -> bool;
}

/// Writes the prefix, a blank salt and the literal after it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_head<K: RowKey>(out: &mut Writer<'_>) -> Result<(), Cause> {
    out.write(Head::<K>::PREFIX)?;
    out.take(Head::<K>::SLOT.len())?;
    out.write(Head::<K>::LEAD)
}

/// Phoenix's terminators are due once a value follows them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn start_field<K: RowKey, const I: usize, F: Field>(
    view: F::View<'_>,
    out: &mut Writer<'_>,
) -> Result<usize, Cause> {
    if At::<K, I>::SPEC.format == Format::Phoenix && !matches!(F::logical(view), Logical::Null) {
        out.pay_zeros()?;
    }
    Ok(out.position())
}

/// Writes a field and the literal after it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write_field<K: RowKey, const I: usize, F: Field>(
    view: F::View<'_>,
    out: &mut Writer<'_>,
    hasher: &mut K::Hasher,
) -> Result<(), Cause> {
    let start = start_field::<K, I, F>(view, out)?;
    F::encode::<At<K, I>>(view, out)?;
    let end = out.position();
    if !At::<K, I>::SPEC.after.is_empty() {
        out.write(At::<K, I>::SPEC.after)?;
    }
    salt::feed::<K, I>(hasher, || &out.written()[start..end], F::logical(view))
}

struct Encoder<'b, K: RowKey> {
    out: Writer<'b>,
    hasher: K::Hasher,
    outcome: Result<(), EncodeError>,
}

impl<K: RowKey> FieldVisitor<K> for Encoder<'_, K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<const I: usize, F: Field>(&mut self, value: &F::Value<'_>) -> bool {
        let written = write_field::<K, I, F>(F::view(value), &mut self.out, &mut self.hasher);
        self.outcome = written.map_err(|cause| EncodeError {
            field: At::<K, I>::NAME,
            cause,
        });
        written.is_ok()
    }
}

/// A lower bound on a key's length, which is exact unless a field has escapes or varies in another way.
struct LeastLen(usize);

impl<K: RowKey> FieldVisitor<K> for LeastLen {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<const I: usize, F: Field>(&mut self, value: &F::Value<'_>) -> bool {
        self.0 = self.0.saturating_add(
            F::least_len::<At<K, I>>(F::view(value)) + At::<K, I>::SPEC.after.len(),
        );
        true
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn least_len<K: RowKey>(key: &K) -> usize {
    let mut len = LeastLen(Head::<K>::LEN);
    key.__visit(&mut len);
    len.0
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write<K: RowKey>(key: &K, buf: &mut [u8]) -> Result<usize, EncodeError> {
    let at_salt = |cause| EncodeError {
        field: Head::<K>::SALT_NAME,
        cause,
    };
    let mut encoder = Encoder::<K> {
        out: Writer::new(buf),
        hasher: K::Hasher::new(),
        outcome: Ok(()),
    };
    write_head::<K>(&mut encoder.out).map_err(at_salt)?;
    key.__visit(&mut encoder);
    let Encoder {
        mut out,
        hasher,
        outcome,
    } = encoder;
    outcome?;
    if Head::<K>::MIN_LEN == 0 && out.position() == 0 {
        return Err(EncodeError {
            field: Head::<K>::LAST_NAME,
            cause: Cause::EMPTY_KEY,
        });
    }
    if let Some(salt) = Head::<K>::SALT {
        let value = salt::finish::<K>(hasher, Some(key), out.written(), None).map_err(at_salt)?;
        salt.write(value, &mut out.since(0)[Head::<K>::SLOT]);
    }
    Ok(out.position())
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_slice<K: RowKey>(key: &K, buf: &mut [u8]) -> Result<usize, EncodeError> {
    // One check here lets the optimiser drop those of the fixed-width fields.
    if buf.len() < Head::<K>::MIN_LEN {
        return Err(EncodeError {
            field: Head::<K>::LAST_NAME,
            cause: Cause::NO_ROOM,
        });
    }
    let room = if const { K::LAYOUT.can_overrun() } {
        buf.len().min(K::MAX_LEN)
    } else {
        buf.len()
    };
    write(key, &mut buf[..room]).map_err(|error| {
        match const { K::LAYOUT.can_overrun() } && room == K::MAX_LEN {
            true => overrun(error),
            false => error,
        }
    })
}

#[cold]
fn overrun(error: EncodeError) -> EncodeError {
    if error.cause == Cause::NO_ROOM {
        EncodeError {
            cause: Cause::TOO_LONG,
            ..error
        }
    } else {
        error
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_buf<K: RowKey>(key: &K) -> Result<KeyBuf<K::Storage>, EncodeError> {
    if !K::Storage::SPILLS || least_len(key) <= K::Storage::CAPACITY {
        let mut array = K::Storage::BLANK;
        match to_slice(key, array.as_mut()) {
            Ok(len) => return Ok(KeyBuf::from_array(array, len)),
            Err(error) if !K::Storage::SPILLS || error.cause != Cause::NO_ROOM => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    Ok(KeyBuf::from_vec(to_heap(key)?))
}

#[inline(never)]
fn to_heap<K: RowKey>(key: &K) -> Result<Vec<u8>, EncodeError> {
    let mut bytes = Vec::with_capacity(least_len(key).saturating_add(SLACK).min(K::MAX_LEN));
    to_vec(key, &mut bytes).map(|()| bytes)
}

/// Room for a few escapes, which saves a second try.
const SLACK: usize = 16;

/// Clearing a constant number of bytes takes a few stores and no call.
const SHORT: usize = 64;

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec<K: RowKey>(key: &K, out: &mut Vec<u8>) -> Result<(), EncodeError> {
    let (start, spare) = (out.len(), out.capacity() - out.len());
    let (least, short) = (
        least_len(key),
        const {
            if K::MAX_LEN < SHORT {
                K::MAX_LEN
            } else {
                SHORT
            }
        },
    );
    if Head::<K>::MIN_LEN == K::MAX_LEN || least <= short && short <= spare {
        out.resize(
            start
                + if Head::<K>::MIN_LEN == K::MAX_LEN {
                    K::MAX_LEN
                } else {
                    short
                },
            0,
        );
    } else {
        out.resize(
            start + room_for::<K>(least, least.saturating_add(SLACK), spare),
            0,
        );
    }
    match to_slice(key, &mut out[start..]) {
        Ok(len) => {
            out.truncate(start + len);
            Ok(())
        }
        Err(error) => grow_and_retry(key, out, start, error),
    }
}

/// Up to `wanted` bytes, but no more than the `Vec` has spare if `least` could fit in that.
#[cfg_attr(not(debug_assertions), inline(always))]
fn room_for<K: RowKey>(least: usize, wanted: usize, spare: usize) -> usize {
    if least <= spare {
        wanted.min(spare)
    } else {
        wanted
    }
    .min(K::MAX_LEN)
}

#[cold]
fn grow_and_retry<K: RowKey>(
    key: &K,
    out: &mut Vec<u8>,
    start: usize,
    error: EncodeError,
) -> Result<(), EncodeError> {
    let mut result = Err(error);
    while result.is_err_and(|error| error.cause == Cause::NO_ROOM) && out.len() - start < K::MAX_LEN
    {
        let tried = out.len() - start;
        out.resize(
            start + room_for::<K>(tried + 1, 2 * tried + SLACK, out.capacity() - start),
            0,
        );
        result = to_slice(key, &mut out[start..]);
    }
    out.truncate(start + result.unwrap_or(0));
    result.map(|_| ())
}

#[diagnostic::on_unimplemented(
    message = "this key has no `to_array`, since it varies in width or some values do not encode",
    label = "use `encode()`, which returns a `Result`"
)]
pub trait Infallible {}

#[diagnostic::do_not_recommend]
impl Infallible for Flag<true> {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_array<K: RowKey, const N: usize>(key: &K) -> [u8; N] {
    let mut array = [0; N];
    write(key, &mut array)
        .expect("the layout, or a codec's `Form::infallible`, promises that every value encodes");
    array
}
