//! Drives the codecs over a stored key.

#![allow(missing_docs, reason = "public only for generated code")]

use crate::codec::Reader;
use crate::codec::field::Field;
use crate::error::{Cause, DecodeError, Name};
use crate::key::{At, Head, RowKey};
use crate::salt::{self, BucketField, Hash, Hasher};
use crate::schema::Attrs;

/// Hands a derived key its fields, in key order.
pub struct Decoder<'k, K: RowKey> {
    key: &'k [u8],
    input: Reader<'k>,
    hasher: K::Hasher,
    salt: u128,
    /// Why a field failed. Generated code passes on only that one did, which compiles faster and runs so too.
    error: Option<DecodeError>,
}

impl<'k, K: RowKey> Decoder<'k, K> {
    /// Reads the head.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(key: &'k [u8]) -> Result<Self, DecodeError> {
        let mut decoder = Self {
            key,
            input: Reader::new(key),
            hasher: K::Hasher::new(),
            salt: 0,
            error: None,
        };
        decoder.step(
            &"prefix",
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| input.literal(Head::<K>::PREFIX),
        )?;
        if let Some(salt) = Head::<K>::SALT {
            decoder.salt = decoder.step(
                Head::<K>::SALT_NAME,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |input| salt.read(input.take(salt.width)?),
            )?;
        }
        decoder.step(
            Head::<K>::SALT_NAME,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| input.literal(Head::<K>::LEAD),
        )?;
        Ok(decoder)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn offset(&self) -> usize {
        self.key.len() - self.input.rest.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<T>(
        &mut self,
        field: Name,
        read: impl FnOnce(&mut Reader<'k>) -> Result<T, Cause>,
    ) -> Result<T, DecodeError> {
        let offset = self.offset();
        read(&mut self.input).map_err(|cause| DecodeError {
            field,
            offset,
            cause,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<const I: usize, F: Field>(&mut self) -> Option<F::Value<'k>> {
        self.read::<I, F>()
            .map_err(|error| self.error = Some(error))
            .ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<const I: usize, F: Field>(&mut self) -> Result<F::Value<'k>, DecodeError> {
        let (field, offset, start) = (At::<K, I>::NAME, self.offset(), self.input.rest);
        self.input.tail = At::<K, I>::TAIL;
        let value = self.step(field, F::decode::<At<K, I>>)?;
        let len = start.len() - self.input.rest.len();
        salt::feed::<K, I>(
            &mut self.hasher,
            || &start[..len],
            F::logical(F::view(&value)),
        )
        .map_err(|cause| DecodeError {
            field,
            offset,
            cause,
        })?;
        self.step(
            field,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| input.literal(At::<K, I>::SPEC.after),
        )?;
        Ok(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bucket<B: BucketField>(&self) -> B {
        B::from_number(self.salt as u32)
    }

    /// Steps over the fields ahead of field `I`, without checking those of fixed width.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn seek<const I: usize>(mut self) -> Result<Self, DecodeError> {
        if let Some(offset) = const { K::LAYOUT.offset(I) } {
            self.step(At::<K, I>::NAME, |input| {
                input.take(offset - Head::<K>::LEN)
            })?;
        } else {
            for (index, field) in K::LAYOUT.fields()[..I].iter().enumerate() {
                self.step(&field.name, |input| K::LAYOUT.skip(index, input))?;
            }
        }
        Ok(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self) -> Result<(), DecodeError> {
        let at_end = |cause| {
            Err(DecodeError {
                field: Head::<K>::LAST_NAME,
                offset: self.offset(),
                cause,
            })
        };
        if !self.input.rest.is_empty() {
            return at_end(Cause::TRAILING_BYTES);
        }
        if self.key.is_empty() {
            return at_end(Cause::EMPTY_KEY);
        }
        if Head::<K>::SALT.is_some_and(|salt| !matches!(salt.hash, Hash::Stored(_)))
            && !salt::finish::<K>(self.hasher, None, self.key, None)
                .is_ok_and(|salt| salt == self.salt)
        {
            return Err(DecodeError {
                field: Head::<K>::SALT_NAME,
                offset: Head::<K>::SLOT.start,
                cause: Cause::WRONG_SALT,
            });
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read<K: RowKey>(bytes: &[u8]) -> Option<K::Key<'_>> {
    let mut decoder = Decoder::<K>::new(bytes).ok()?;
    let key = K::__build(&mut decoder)?;
    decoder.finish().is_ok().then_some(key)
}

/// The path that succeeds keeps no offsets and no causes: a failure reads the key again to find them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn key<K: RowKey>(bytes: &[u8]) -> Result<K::Key<'_>, DecodeError> {
    // One check here lets the optimiser drop those of the fixed-width fields.
    if (Head::<K>::MIN_LEN..=K::MAX_LEN).contains(&bytes.len())
        && let Some(key) = read::<K>(bytes)
    {
        return Ok(key);
    }
    Err(diagnose::<K>(bytes))
}

#[cold]
#[inline(never)]
fn diagnose<K: RowKey>(bytes: &[u8]) -> DecodeError {
    let too_long = DecodeError {
        field: Head::<K>::LAST_NAME,
        offset: K::MAX_LEN,
        cause: Cause::TOO_LONG,
    };
    if const { K::LAYOUT.can_overrun() } && bytes.len() > K::MAX_LEN {
        return too_long;
    }
    let failure = Decoder::<K>::new(bytes).and_then(|mut decoder| {
        K::__build(&mut decoder);
        decoder.error.map_or_else(|| decoder.finish(), Err)
    });
    failure.err().unwrap_or(too_long)
}

pub fn verify<K: RowKey>(bytes: &[u8]) -> Result<(), DecodeError> {
    K::decode(bytes).map(|_| ())
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_field<'k, K: RowKey, const I: usize, F: Field>(
    key: &'k [u8],
) -> Result<F::Value<'k>, DecodeError> {
    Decoder::<K>::new(key)?.seek::<I>()?.read::<I, F>()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_bucket<K: RowKey, B: BucketField>(key: &[u8]) -> Result<B, DecodeError> {
    Decoder::<K>::new(key).map(|decoder| decoder.bucket())
}

/// Lends field `I` of a key whose salt is still blank, and which may stop short after that field.
#[inline]
pub(crate) fn lend_field<K: RowKey, const I: usize, F: Field, R>(
    key: &[u8],
    user: impl FnOnce(F::View<'_>) -> R,
) -> Result<R, Cause> {
    let body = Decoder::<K> {
        key,
        input: Reader::new(&key[Head::<K>::LEN..]),
        hasher: K::Hasher::new(),
        salt: 0,
        error: None,
    };
    let rest = body.seek::<I>().map_err(|error| error.cause)?.input.rest;
    F::lend::<At<K, I>, R>(
        &mut Reader {
            rest,
            tail: At::<K, I>::TAIL,
        },
        user,
    )
}
