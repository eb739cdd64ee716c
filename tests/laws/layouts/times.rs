use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDate, Utc};
use jiff::Timestamp;

crate::harness::subject::layouts! {
    instants() { a(): SystemTime [range], b(desc): Timestamp [range], c(): Duration [range] }
    library_instants() { a(): DateTime<Utc> [range], b(desc): time::UtcDateTime [range], c(unit = micros): time::OffsetDateTime [range] }
    units() { a(unit = millis): SystemTime [range], b(unit = nanos, desc): Timestamp [range], c(unit = seconds): Duration [range] }
    dates() [array] { a(): jiff::civil::Date [range], b(desc): NaiveDate [range], c(): time::Date [range] }
    floors() { a(unit = seconds, floor = hour): i64 [range], b(unit = millis, floor = day, utc_offset = "+08:00", desc): u64 [range], c(unit = seconds, floor = minute): i32 [range] }
    floored_instants() { a(floor = day, utc_offset = "-03:30"): Timestamp [range], b(unit = millis, floor = hour, utc_offset = "+05:45"): Option<DateTime<Utc>> [range] }
    newest_instants() { a(unit = millis, reverse_timestamp): SystemTime [range], b(unit = seconds, floor = hour, reverse_timestamp(base = 1704067300), width = 4): i64 [range], c(reverse_timestamp): NaiveDate [range] }
    text_instants(text, separator = "_") { a(unit = seconds, width = 10): Timestamp [range], b(unit = millis, desc): SystemTime [range], c(unit = seconds, floor = day, width = 10): u64 [range] }
    text_dates(text, separator = "_") { a(date = "%Y%m%d"): Timestamp [range], b(date = "%Y-%m-%dT%H:%M:%S.%3f", desc): DateTime<Utc> [range], c(date = "%Y%m"): jiff::civil::Date [range] }
    integer_dates(text, separator = "") { a(unit = seconds, date = "%Y%m%d%H", utc_offset = "+05:30"): i64 [range], b(unit = millis, date = "%Y/%m", utc_offset = "-11:00", desc): u64 [range], c(unit = seconds, date = "%Y"): u32 [range] }
    binary_dates() { a(date = "%Y%m%d", desc): time::Date [range], b(date = "%Y%m%d%H%M%S", floor = hour): SystemTime [range], c(unit = nanos, date = "%Y%m%d%H%M"): Option<i64> [range] }
}
