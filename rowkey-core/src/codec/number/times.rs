//! Instants, dates and durations, and how they become ticks.

use core::time::Duration;

use super::calendar::div_floor;
use super::numeric;
use crate::codec::Edge;
use crate::codec::field::Logical;
use crate::error::Cause;
use crate::schema::{Format, Kind, Period, Spec, TimeKind};

const NANOS: u32 = 1_000_000_000;

/// A time since 1970, or a duration. `nanos` passes a second only in chrono's leap seconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub(super) second: i128,
    nanos: u32,
}

impl Moment {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_leap(self) -> bool {
        self.nanos >= NANOS
    }

    /// The first storable moment inside a range, seen from this end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn inside(self, edge: Edge) -> Self {
        let Self { second, nanos } = self;
        let (second, nanos) = match edge {
            Edge::From | Edge::After if nanos + u32::from(edge == Edge::After) >= NANOS => {
                (second + 1, 0)
            }
            Edge::To | Edge::Before if self.is_leap() => (second, NANOS - 1),
            Edge::From | Edge::To => (second, nanos),
            Edge::After => (second, nanos + 1),
            Edge::Before if nanos == 0 => (second - 1, NANOS - 1),
            Edge::Before => (second, nanos - 1),
        };
        Self { second, nanos }
    }
}

/// How a value becomes ticks.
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
    pub const fn of(kind: &Kind, spec: &Spec) -> Self {
        match (kind, spec.unit, spec.date) {
            (Kind::Integer(_) | Kind::Time(TimeKind::Date { .. }), ..) => Self::Count,
            (_, Some(unit), _) => Self::Whole {
                per_second: unit.per_second() as u32,
            },
            (_, _, Some(format)) => Self::Whole {
                per_second: if matches!(format.precision, Period::Millisecond) {
                    1_000
                } else {
                    1
                },
            },
            _ => Self::Packed {
                per_second: if matches!(spec.format, Format::Phoenix) {
                    1_000
                } else {
                    1
                },
            },
        }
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

/// `$to` gives the floored second and the nanoseconds after it; `$from` takes the same.
macro_rules! moment {
    ($type:ty, $kind:expr, $to:expr, $from:expr $(, $show:expr)?) => {
        numeric!(
            $type,
            Kind::Time($kind),
            to: |value| {
                let (second, nanos) = $to(value);
                Logical::Moment(Moment { second: i128::from(second), nanos })
            },
            from: |value| match value {
                Logical::Moment(Moment { second, nanos }) => $from(second.try_into().ok()?, nanos),
                _ => None,
            }
            $(, show: $show)?
        );
    };
}

moment!(
    Duration,
    TimeKind::Duration,
    |duration: Duration| (duration.as_secs(), duration.subsec_nanos()),
    |second, nanos| Some(Duration::new(second, nanos))
);

#[cfg(feature = "std")]
const _: () = {
    use core::fmt::Write;
    use std::time::{SystemTime, UNIX_EPOCH};

    fn parts(time: SystemTime) -> (i128, u32) {
        match time.duration_since(UNIX_EPOCH) {
            Ok(since) => (since.as_secs().into(), since.subsec_nanos()),
            Err(before) => {
                let (second, nanos) = (
                    -i128::from(before.duration().as_secs()),
                    before.duration().subsec_nanos(),
                );
                if nanos == 0 {
                    (second, 0)
                } else {
                    (second - 1, NANOS - nanos)
                }
            }
        }
    }

    fn from_parts(second: i64, nanos: u32) -> Option<SystemTime> {
        let whole = Duration::from_secs(second.unsigned_abs());
        let time = if second < 0 {
            UNIX_EPOCH.checked_sub(whole)
        } else {
            UNIX_EPOCH.checked_add(whole)
        };
        // Windows counts in hundreds of nanoseconds.
        time?
            .checked_add(Duration::from_nanos(nanos.into()))
            .filter(|_| !cfg!(windows) || nanos.is_multiple_of(100))
    }

    fn show(time: SystemTime, out: &mut alloc::string::String) -> core::fmt::Result {
        let (second, nanos) = parts(time);
        if (super::FIRST_SECOND.into()..=super::LAST_SECOND.into()).contains(&second) {
            let (year, month, day, hour, minute, second) =
                datealgo::secs_to_datetime(second as i64);
            write!(
                out,
                "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"
            )?;
            if nanos == 0 {
                write!(out, "Z")
            } else {
                write!(out, ".{nanos:09}Z")
            }
        } else {
            write!(out, "{second} s + {nanos} ns")
        }
    }

    moment!(
        SystemTime,
        TimeKind::Instant {
            min: i64::MIN,
            max: i64::MAX,
            strays: false
        },
        parts,
        from_parts,
        show
    );
};

/// `$to` and `$from` deal in a year, a month and a day.
#[cfg(any(feature = "jiff", feature = "chrono", feature = "time"))]
macro_rules! date {
    ($type:ty, $years:expr, $to:expr, $from:expr) => {
        numeric!(
            $type,
            Kind::Time(TimeKind::Date {
                min: datealgo::date_to_rd(($years.0, 1, 1)),
                max: datealgo::date_to_rd(($years.1, 12, 31)),
            }),
            to: |value| Logical::Integer(datealgo::date_to_rd($to(value)).into()),
            from: |value| match value {
                Logical::Integer(days) => $from(datealgo::rd_to_date(days as i32)),
                _ => None,
            }
        );
    };
}

#[cfg(feature = "jiff")]
const _: () = {
    use jiff::Timestamp;
    use jiff::civil::Date;

    moment!(
        Timestamp,
        TimeKind::Instant {
            min: -377_705_023_201,
            max: 253_402_207_200,
            strays: false
        },
        |time: Timestamp| match time.subsec_nanosecond() {
            nanos @ 0.. => (time.as_second(), nanos as u32),
            nanos => (time.as_second() - 1, NANOS - nanos.unsigned_abs()),
        },
        |second, nanos| Timestamp::new(second, nanos as i32).ok()
    );
    date!(
        Date,
        (-9999, 9999),
        |date: Date| (date.year().into(), date.month() as u8, date.day() as u8),
        |(year, month, day)| Date::new(year as i16, month as i8, day as i8).ok()
    );
};

#[cfg(feature = "chrono")]
const _: () = {
    use chrono::{DateTime, Datelike, NaiveDate, Utc};

    moment!(
        DateTime<Utc>,
        TimeKind::Instant {
            min: DateTime::<Utc>::MIN_UTC.timestamp(),
            max: DateTime::<Utc>::MAX_UTC.timestamp(),
            strays: true
        },
        |time: DateTime<Utc>| (time.timestamp(), time.timestamp_subsec_nanos()),
        DateTime::from_timestamp
    );
    date!(
        NaiveDate,
        (-262_143, 262_142),
        |date: NaiveDate| (date.year(), date.month() as u8, date.day() as u8),
        |(year, month, day)| NaiveDate::from_ymd_opt(year, u32::from(month), u32::from(day))
    );
};

#[cfg(feature = "time")]
const _: () = {
    use time::{Date, Month, OffsetDateTime, UtcDateTime};

    const fn instant(strays: bool) -> TimeKind {
        TimeKind::Instant {
            min: UtcDateTime::MIN.unix_timestamp(),
            max: UtcDateTime::MAX.unix_timestamp(),
            strays,
        }
    }

    fn utc(second: i64, nanos: u32) -> Option<UtcDateTime> {
        UtcDateTime::from_unix_timestamp(second)
            .ok()?
            .replace_nanosecond(nanos)
            .ok()
    }

    moment!(
        UtcDateTime,
        instant(false),
        |time: UtcDateTime| (time.unix_timestamp(), time.nanosecond()),
        utc
    );
    // The offset is no part of this type's equality, so coming back in UTC loses nothing that it compares.
    moment!(
        OffsetDateTime,
        instant(true),
        |time: OffsetDateTime| (time.unix_timestamp(), time.nanosecond()),
        |second, nanos| utc(second, nanos).map(OffsetDateTime::from)
    );
    date!(
        Date,
        (Date::MIN.year(), Date::MAX.year()),
        |date: Date| (date.year(), u8::from(date.month()), date.day()),
        |(year, month, day)| Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()
    );
};

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(all(feature = "jiff", feature = "chrono"))]
    fn the_stated_ranges_are_the_libraries_own() {
        use chrono::Datelike;

        assert_eq!(jiff::Timestamp::MIN.as_second(), -377_705_023_201);
        assert_eq!(jiff::Timestamp::MAX.as_second(), 253_402_207_200);
        assert_eq!(
            (chrono::NaiveDate::MIN.year(), chrono::NaiveDate::MAX.year()),
            (-262_143, 262_142)
        );
    }
}
