//! A field's clock: floors its ticks, names their periods, and writes them as dates.

use super::date::DatePattern;
use super::scale::{Scale, div_floor};
use crate::codecs::logical::Logical;
use crate::definition::{Kind, Period, TimeKind};
use crate::error::Cause;
use crate::format::Site;

/// The years 0 to 9999, in seconds since 1970 on the field's clock.
pub(crate) const FIRST_SECOND: i64 = datealgo::datetime_to_secs((0, 1, 1, 0, 0, 0));
pub(crate) const LAST_SECOND: i64 = datealgo::datetime_to_secs((9999, 12, 31, 23, 59, 59));

const DAY: i128 = 86_400;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// A tick lasts `tick_seconds / per_second` seconds, and one of the two is 1.
    per_second: i128,
    tick_seconds: i128,
    utc_offset: i128,
    /// The period that `floor` and `date` floor to.
    pub grain: Option<Period>,
}

impl Clock {
    /// `None` if the field does not count time.
    pub const fn of(kind: &Kind, site: &Site) -> Option<Self> {
        let (per_second, tick_seconds) = match (kind, site.options.unit) {
            (Kind::Integer { .. }, Some(unit)) => (unit.per_second() as i128, 1),
            (Kind::Time(TimeKind::Date { .. }), _) => (1, DAY),
            (Kind::Time(_), _) => (Scale::of(kind, site).per_second(), 1),
            _ => return None,
        };
        let grain = match DatePattern::of(&site.options) {
            Some(date) => Some(date.precision().coarser(site.options.floor)),
            None => site.options.floor,
        };
        let utc_offset = match site.options.utc_offset {
            Some(seconds) => seconds as i128,
            None => 0,
        };
        Some(Self {
            per_second,
            tick_seconds,
            utc_offset,
            grain,
        })
    }

    /// The ticks in a grain, where that number is fixed.
    #[inline]
    const fn grain_ticks(&self) -> Option<i128> {
        match self.grain {
            None => Some(1),
            Some(Period::Millisecond) => Some(self.per_second / 1_000),
            Some(grain) => match grain.seconds() {
                Some(seconds) => Some(seconds * self.per_second / self.tick_seconds),
                None => None,
            },
        }
    }

    #[inline]
    pub const fn floors(&self) -> bool {
        !matches!(self.grain_ticks(), Some(..=1))
    }

    /// Whether flooring leaves `ticks` as it is.
    pub const fn keeps(&self, ticks: i128) -> bool {
        matches!(self.grain_ticks(), Some(step) if (ticks % step + self.utc_offset * self.per_second) % step == 0)
    }

    /// Whether all floored ticks leave the same remainder by `divisor`.
    pub const fn steps_by_multiples_of(&self, divisor: u32) -> bool {
        let step = match self.grain_ticks() {
            Some(step) => step,
            None => DAY * self.per_second / self.tick_seconds,
        };
        step % divisor as i128 == 0
    }

    #[inline]
    pub const fn first_tick_of(&self, local_second: i64) -> i128 {
        (local_second as i128 - self.utc_offset) * self.per_second / self.tick_seconds
    }

    /// Saturates, so that a time far out of range stays out of range.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn local_second(&self, value: Logical<'_>) -> Option<i64> {
        let second = match value {
            Logical::Integer(ticks) => div_floor(ticks, self.per_second) * self.tick_seconds,
            Logical::Moment(moment) => moment.second,
            Logical::Huge(_) => i128::MAX,
            _ => return None,
        };
        Some(
            second
                .saturating_add(self.utc_offset)
                .clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        )
    }

    /// With a grain of a month or a year, `ticks` must lie in the years 0 to 9999.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn floor(&self, ticks: i128) -> Option<i128> {
        match (self.grain_ticks(), self.grain) {
            (Some(step), _) => {
                let into_step =
                    |ticks: i128| ticks.wrapping_sub(div_floor(ticks, step).wrapping_mul(step));
                let shifted = into_step(ticks) + into_step(self.utc_offset * self.per_second);
                ticks.checked_sub(if shifted >= step {
                    shifted - step
                } else {
                    shifted
                })
            }
            (None, grain) => Some(self.first_tick_of(start_of(grain?, self.second_of(ticks)))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn second_of(&self, ticks: i128) -> i64 {
        (div_floor(ticks, self.per_second) * self.tick_seconds + self.utc_offset) as i64
    }

    /// The digits `yyyyMMddHH`, as far as `period` goes, of the floored time at `local_second`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn period_number(&self, period: Period, local_second: i64) -> Result<u64, Cause> {
        if !(FIRST_SECOND..=LAST_SECOND).contains(&local_second) {
            return Err(Cause::YEAR_OUT_OF_RANGE);
        }
        let second = match self.grain {
            Some(grain) if period.coarser(self.grain) != period => start_of(grain, local_second),
            _ => local_second,
        };
        let (year, month, day, hour, ..) = datealgo::secs_to_datetime(second);
        let later = &[month, day, hour][..period.digits() / 2 - 2];
        Ok(later
            .iter()
            .fold(year as u64, |number, part| number * 100 + u64::from(*part)))
    }

    /// The first second of the next `period` that a floored time can fall in.
    #[inline]
    pub fn next_period(&self, period: Period, local_second: i64) -> i64 {
        let period = period.coarser(self.grain);
        let at_least_one = match period {
            Period::Year => 366 * DAY,
            _ => period.seconds().unwrap_or(31 * DAY),
        };
        start_of(period, start_of(period, local_second) + at_least_one as i64)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_date(&self, ticks: i128, pattern: &DatePattern, desc: bool, out: &mut [u8]) {
        let (year, month, day, hour, minute, second) =
            datealgo::secs_to_datetime(self.second_of(ticks));
        let subsecond = ticks - div_floor(ticks, self.per_second) * self.per_second;
        let millis = subsecond as u64 * 1_000 / self.per_second as u64;
        let parts = [
            year as u64,
            month.into(),
            day.into(),
            hour.into(),
            minute.into(),
            second.into(),
            millis,
        ];
        pattern.write(parts, desc, out);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_date(&self, text: &[u8], pattern: &DatePattern, desc: bool) -> Result<i128, Cause> {
        let [year, month, day, hour, minute, second, millis] = pattern.read(text, desc)?;
        let (year, month, day) = (i32::from(year), month as u8, day as u8);
        let (hour, minute, second) = (hour as u8, minute as u8, second as u8);
        let is_date =
            (1..=12).contains(&month) && (1..=datealgo::days_in_month(year, month)).contains(&day);
        if !is_date || hour > 23 || minute > 59 || second > 59 {
            return Err(Cause::INVALID);
        }
        let second = datealgo::datetime_to_secs((year, month, day, hour, minute, second));
        let ticks = div_floor(
            (i128::from(second) - self.utc_offset) * self.per_second,
            self.tick_seconds,
        );
        Ok(ticks + i128::from(millis) * (self.per_second / 1_000))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn start_of(period: Period, second: i64) -> i64 {
    if let Some(length) = period.seconds() {
        return second - second.rem_euclid(length as i64);
    }
    let (year, month, ..) = datealgo::secs_to_datetime(second);
    datealgo::datetime_to_secs((
        year,
        if period == Period::Year { 1 } else { month },
        1,
        0,
        0,
        0,
    ))
}
