//! The salt ahead of a key: what goes into it, and how it is written.

#![allow(missing_docs, reason = "public only for generated code")]

mod bucket;
pub(crate) mod custom;
mod java;
mod md5;
mod modulo;
mod murmur3;

pub use self::bucket::{Bucket, BucketField};
pub use self::java::{JavaArray, JavaString, Reduce};
pub use self::md5::Md5;
pub use self::modulo::Modulo;
pub use self::murmur3::Murmur3;
use crate::codec::field::Logical;
use crate::codec::number::digits::{self, Style, digits_in};
use crate::error::Cause;
use crate::key::{At, Head, RowKey};
use crate::layout::Input;
use crate::schema::{Attrs, Period, Radix, Reverse};

#[derive(Clone, Copy)]
pub enum Hash {
    Murmur3,
    Modulo {
        allow_hotspot: bool,
    },
    JavaArray(Reduce),
    JavaString(Reduce),
    /// With the function's name.
    Custom(&'static str),
    Md5,
    /// A `Bucket` field, with its name.
    Stored(&'static str),
}

#[derive(Clone, Copy)]
pub struct Salt {
    pub(crate) hash: Hash,
    /// `None` for an MD5 prefix with too many values to visit one by one.
    pub(crate) buckets: Option<u32>,
    pub(crate) radix: Radix,
    pub(crate) width: usize,
}

impl Salt {
    pub const fn new(hash: Hash, buckets: u32, text: bool, width: Option<usize>) -> Self {
        let radix = if text { Radix::Decimal } else { Radix::Bytes };
        let width = match width {
            Some(width) => width,
            None => digits_in(buckets.saturating_sub(1) as u128, radix),
        };
        Self {
            hash,
            buckets: Some(buckets),
            radix,
            width,
        }
    }

    pub const fn md5(width: usize, text: bool) -> Self {
        let radix = if text { Radix::Hex } else { Radix::Bytes };
        let buckets = match radix.base().checked_pow(width as u32) {
            Some(values @ ..=256) => Some(values),
            _ => None,
        };
        Self {
            hash: Hash::Md5,
            buckets,
            radix,
            width,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn style(&self) -> Style {
        Style {
            wide: self.buckets.is_none(),
            ..Style::plain(self.radix)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(&self, value: u128, slot: &mut [u8]) {
        digits::write(value, self.style(), slot);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(&self, slot: &[u8]) -> Result<u128, Cause> {
        let value = digits::read(slot, self.style())?;
        if self.buckets.is_some_and(|buckets| value >= buckets.into()) {
            Err(Cause::WRONG_SALT)
        } else {
            Ok(value)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn modulus(&self) -> u32 {
        self.buckets.unwrap_or(1)
    }
}

/// Takes a salt's inputs one by one, so that a scan can stop after those that it knows.
pub trait Hasher: Clone + Send + Sync + 'static {
    fn new() -> Self;

    fn write(&mut self, stored: &[u8]);

    /// Only `modulo` looks past the stored bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn feed(&mut self, _: &Salt, stored: &[u8], _: Logical<'_>) -> Result<(), Cause> {
        self.write(stored);
        Ok(())
    }

    fn finish(self, salt: &Salt) -> u128;
}

/// For keys with no salt, a stored one or a custom one.
#[derive(Clone)]
pub struct NoHash;

impl Hasher for NoHash {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new() -> Self {
        Self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&mut self, _: &[u8]) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, _: &Salt) -> u128 {
        0
    }
}

/// Feeds field `I` to the salt, if `by` names it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn feed<'s, K: RowKey, const I: usize>(
    hasher: &mut K::Hasher,
    stored: impl FnOnce() -> &'s [u8],
    value: Logical<'_>,
) -> Result<(), Cause> {
    match (At::<K, I>::INPUT, Head::<K>::SALT) {
        (Input::Value, Some(salt)) => {
            let stored = stored();
            // A null is one byte, and no terminator.
            let terminated =
                At::<K, I>::SHAPE.terminated && !(At::<K, I>::IS_OPTION && stored.len() == 1);
            // The field has stored this value, so flooring it cannot fail.
            let value = match (At::<K, I>::CLOCK, value) {
                (Some(clock), Logical::Integer(ticks)) if clock.floors() => {
                    clock.floor(ticks).map_or(value, Logical::Integer)
                }
                _ => value,
            };
            let content = &stored[..stored.len() - usize::from(terminated)];
            // Reading bytes that were only just stored stalls, so the value stands in where it is the same.
            let is_verbatim = At::<K, I>::SPEC.reverse == Reverse::No && !At::<K, I>::SPEC.desc;
            match value {
                Logical::Bytes(bytes) if is_verbatim && bytes.len() == content.len() => {
                    hasher.feed(&salt, bytes, value)
                }
                _ => hasher.feed(&salt, content, value),
            }
        }
        (Input::Period(period), _) => {
            feed_period::<K>(hasher, period, period_of::<K, I>(period, value)?)
        }
        _ => Ok(()),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn period_of<K: RowKey, const I: usize>(period: Period, value: Logical<'_>) -> Result<u64, Cause> {
    let clock = At::<K, I>::CLOCK.ok_or(Cause::INVALID)?;
    clock.period_number(period, clock.local_second(value).ok_or(Cause::INVALID)?)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn feed_period<K: RowKey>(
    hasher: &mut K::Hasher,
    period: Period,
    number: u64,
) -> Result<(), Cause> {
    let mut text = [0; Period::Hour.digits()];
    let text = &mut text[..period.digits()];
    digits::write(
        number.into(),
        Style {
            wide: false,
            ..Style::plain(Radix::Decimal)
        },
        text,
    );
    let Some(salt) = Head::<K>::SALT else {
        return Ok(());
    };
    hasher.feed(&salt, text, Logical::Bytes(text))
}

/// The salt of `key`, once `hasher` has had every field that `by` names.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn finish<K: RowKey>(
    mut hasher: K::Hasher,
    value: Option<&K>,
    key: &[u8],
    period: Option<u64>,
) -> Result<u128, Cause> {
    let Some(salt) = Head::<K>::SALT else {
        return Ok(0);
    };
    Ok(match salt.hash {
        Hash::Stored(_) => value.map_or(0, K::__bucket).into(),
        Hash::Custom(_) => (K::__custom(value, key, period)? % salt.modulus()).into(),
        _ => {
            if const { K::LAYOUT.last_input().is_none() } {
                hasher.write(&key[Head::<K>::LEN..]);
            }
            hasher.finish(&salt)
        }
    })
}
