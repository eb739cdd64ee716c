//! No hash: the inputs' decimal digits, one after another, modulo the buckets.

use super::hasher::Hasher;
use crate::codecs::logical::Logical;
use crate::digits::{self, Radix, Style, digits_in};
use crate::error::Cause;
use crate::plan::SaltPlan;

/// The remainder so far.
#[derive(Clone)]
pub struct Modulo(u64);

/// A remainder times ten to this power still fits in a `u64`.
const RUN: usize = 14;

impl Modulo {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_number(&mut self, number: u128, buckets: u64) {
        let mut digits = if self.0 == 0 {
            0
        } else {
            digits_in(number, Radix::Decimal)
        };
        while digits > 0 {
            let run = digits.min(RUN);
            (self.0, digits) = (self.0 * 10_u64.pow(run as u32) % buckets, digits - run);
        }
        let remainder = u64::try_from(number).map_or_else(
            |_| (number % u128::from(buckets)) as u64,
            |number| number % buckets,
        );
        self.0 = (self.0 + remainder) % buckets;
    }
}

impl Hasher for Modulo {
    #[inline]
    fn new(_: Option<SaltPlan>) -> Self {
        Self(0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn feed(&mut self, salt: &SaltPlan, _: &[u8], value: Logical<'_>) -> Result<(), Cause> {
        let buckets = u64::from(salt.modulus());
        match value {
            Logical::Integer(number @ 0..) => self.append_number(number as u128, buckets),
            Logical::Huge(number) => self.append_number(number, buckets),
            Logical::Bytes(text) => {
                for run in text.chunks(RUN) {
                    let number = digits::read(run, Style::plain(Radix::Decimal))
                        .map_err(|_| Cause::NOT_DIGITS)?;
                    self.0 = (self.0 * 10_u64.pow(run.len() as u32) + number as u64) % buckets;
                }
            }
            _ => return Err(Cause::NOT_DIGITS),
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&self, _: &SaltPlan) -> u128 {
        self.0.into()
    }
}
