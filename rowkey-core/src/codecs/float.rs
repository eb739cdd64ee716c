//! Floats, as their bits, stored in the order of `total_cmp`.

use super::bound::Place;
use crate::definition::{Form, Queries};
use crate::error::Cause;
use crate::format::{Floats, Site};
use crate::io::{Reader, Writer};

#[derive(Clone, Copy)]
pub(crate) struct FloatPlan {
    pub bytes: usize,
    pub sign: u64,
    pub infinity: u64,
    /// The one NaN that the format stores, if it refuses the others.
    only_nan: Option<u64>,
    floats: Floats,
    /// What `desc` XORs the bits with.
    flip: u64,
    pub header: Option<u8>,
}

impl FloatPlan {
    #[inline]
    pub const fn new(bytes: usize, site: &Site) -> Self {
        let conventions = site.conventions();
        let (sign, infinity, java_nan) = match bytes {
            4 => (1 << 31, f32::INFINITY.to_bits() as u64, 0x7FC0_0000),
            _ => (1 << 63, f64::INFINITY.to_bits(), 0x7FF8 << 48),
        };
        Self {
            bytes,
            sign,
            infinity,
            only_nan: if conventions.one_nan {
                Some(java_nan)
            } else {
                None
            },
            floats: conventions.floats,
            flip: if site.options.desc {
                sign | (sign - 1)
            } else {
                0
            },
            header: match &conventions.headers {
                Some(headers) => Some(headers.floats[(bytes > 4) as usize] ^ site.flip()),
                None => None,
            },
        }
    }

    pub const fn form(&self) -> Form {
        Form {
            queries: Queries::ranges_if(!matches!(self.floats, Floats::Unordered)),
            infallible: self.only_nan.is_none(),
            floats: 1,
            ..Form::builtin(self.bytes + self.header.is_some() as usize, self.flip != 0)
        }
    }

    #[inline]
    pub fn is_nan(&self, bits: u64) -> bool {
        bits & !self.sign > self.infinity
    }

    #[inline]
    pub fn is_zero(&self, bits: u64) -> bool {
        bits & !self.sign == 0
    }

    #[inline]
    pub fn storable(&self, bits: u64) -> Result<u64, Cause> {
        match self.only_nan {
            Some(nan) if self.is_nan(bits) && bits != nan => Err(Cause::FOREIGN_NAN),
            _ => Ok(bits),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn encode(&self, bits: u64, out: &mut Writer<'_>) -> Result<(), Cause> {
        out.wrote_float_zero |= self.is_zero(bits);
        self.locate(self.storable(bits)?, out).map(|_| ())
    }

    /// A NaN that cannot be stored still has its place in the order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn locate(&self, bits: u64, out: &mut Writer<'_>) -> Result<Place, Cause> {
        out.header(self.header)?;
        out.write(&self.stored(bits)[8 - self.bytes..])
            .map(|()| Place::At)
    }

    /// The float's own bytes are the last of these.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stored(&self, bits: u64) -> [u8; 8] {
        let all = self.sign | (self.sign - 1);
        let ordered = bits
            ^ if bits & self.sign == 0 {
                self.sign
            } else {
                all
            };
        let stored = match self.floats {
            Floats::Ordered => ordered,
            // Only a NaN that is never stored could overflow.
            Floats::OrderedPlusOne => ordered.saturating_add(1).min(all),
            Floats::Unordered => bits,
        };
        (stored ^ self.flip).to_be_bytes()
    }

    /// The caller checks that the bits are [`storable`](Self::storable).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, input: &mut Reader<'_>) -> Result<u64, Cause> {
        input.header(self.header)?;
        let (mut bytes, all) = ([0; 8], self.sign | (self.sign - 1));
        bytes[8 - self.bytes..].copy_from_slice(input.take(self.bytes)?);
        let stored = u64::from_be_bytes(bytes) ^ self.flip;
        let ordered = stored.wrapping_sub((self.floats == Floats::OrderedPlusOne).into()) & all;
        Ok(match self.floats {
            Floats::Unordered => stored,
            _ => {
                ordered
                    ^ if ordered & self.sign == 0 {
                        all
                    } else {
                        self.sign
                    }
            }
        })
    }
}
