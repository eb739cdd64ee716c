//! How a time becomes ticks, the one number that a field stores.

use crate::codecs::logical::{Logical, Moment, NANOS};
use crate::definition::{Kind, Period};
use crate::error::Cause;
use crate::format::Site;

use super::date::DatePattern;

/// Floors toward the past, in one register where the numbers allow it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn div_floor(value: i128, divisor: i128) -> i128 {
    match (i64::try_from(value), i64::try_from(divisor)) {
        (Ok(value), Ok(divisor)) => value.div_euclid(divisor).into(),
        _ => value.div_euclid(divisor),
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// Integers and plain dates are their own ticks.
    Count,
    Whole {
        per_second: u32,
    },
    /// Whole units, then 32 bits of the nanoseconds left over.
    Packed {
        per_second: u32,
    },
}

impl Scale {
    pub const fn of(kind: &Kind, site: &Site) -> Self {
        let per_second = match (site.options.unit, DatePattern::of(&site.options)) {
            _ if !kind.is_time() || kind.is_date() => return Self::Count,
            (Some(unit), _) => unit.per_second(),
            (_, Some(date)) if matches!(date.precision(), Period::Millisecond) => 1_000,
            (_, Some(_)) => 1,
            _ => {
                return Self::Packed {
                    per_second: site.conventions().instant_units,
                };
            }
        };
        Self::Whole { per_second }
    }

    pub const fn per_second(self) -> i128 {
        match self {
            Self::Count => 1,
            Self::Whole { per_second } => per_second as i128,
            Self::Packed { per_second } => (per_second as i128) << 32,
        }
    }

    pub const fn drops_digits(self) -> bool {
        matches!(
            self,
            Self::Whole {
                per_second: ..NANOS
            }
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ticks(self, moment: Moment) -> Result<i128, Cause> {
        let (Self::Whole { per_second } | Self::Packed { per_second }) = self else {
            return Err(Cause::INVALID);
        };
        if moment.is_leap() {
            return Err(Cause::LEAP_SECOND);
        }
        let unit = NANOS / per_second;
        let whole = moment.second * i128::from(per_second) + i128::from(moment.nanos / unit);
        Ok(if matches!(self, Self::Packed { .. }) {
            whole << 32 | i128::from(moment.nanos % unit)
        } else {
            whole
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn logical(self, ticks: i128) -> Result<Logical<'static>, Cause> {
        let (per_second, whole, left_over) = match self {
            Self::Count => return Ok(Logical::Integer(ticks)),
            Self::Whole { per_second } => (per_second, ticks, 0),
            Self::Packed { per_second } => (per_second, ticks >> 32, ticks as u32),
        };
        let unit = NANOS / per_second;
        if left_over >= unit {
            return Err(Cause::INVALID);
        }
        let second = div_floor(whole, per_second.into());
        let nanos = (whole - second * i128::from(per_second)) as u32 * unit + left_over;
        Ok(Logical::Moment(Moment { second, nanos }))
    }
}
