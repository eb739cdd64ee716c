//! Gathers the arguments of a `custom` hash, which sees the values that `decode` would return.

use super::period_of;
use crate::codec::field::Field;
use crate::decode::lend_field;
use crate::error::Cause;
use crate::key::{At, Head, RowKey};
use crate::layout::Input;

/// Lends field `I`: as the caller has it if storing loses nothing, and otherwise as `key` has it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lend_input<K: RowKey, const I: usize, F: Field>(
    known: Option<F::View<'_>>,
    key: &[u8],
    user: impl FnOnce(F::View<'_>) -> Result<u32, Cause>,
) -> Result<u32, Cause> {
    match known {
        Some(view) if !At::<K, I>::SHAPE.lossy => user(view),
        _ => lend_field::<K, I, F, _>(key, user)?,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn period_input<K: RowKey, const I: usize, F: Field>(
    key: &[u8],
    last_period: Option<u64>,
) -> Result<u64, Cause> {
    match (last_period, At::<K, I>::INPUT) {
        (Some(number), _) if K::LAYOUT.last_input() == Some(I) => Ok(number),
        (_, Input::Period(period)) => {
            lend_field::<K, I, F, _>(key, |view| period_of::<K, I>(period, F::logical(view)))?
        }
        _ => Err(Cause::INVALID),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn whole_input<K: RowKey>(key: &[u8]) -> &[u8] {
    &key[Head::<K>::LEN..]
}
