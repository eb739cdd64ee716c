use rowkey::RowKey;
use std::time::{Duration, SystemTime};

use jiff::civil::Date;

#[derive(RowKey)]
struct Units {
    #[rowkey(unit = seconds)]
    a: Date,
    #[rowkey(unit = seconds)]
    b: String,
    #[rowkey(reverse_timestamp)]
    c: SystemTime,
    #[rowkey(reverse)]
    d: SystemTime,
}

#[derive(RowKey)]
struct Floors {
    #[rowkey(floor = day)]
    a: Date,
    #[rowkey(floor = day)]
    b: i64,
    #[rowkey(floor = day)]
    c: f64,
    #[rowkey(floor = day, utc_offset = "+08:00")]
    d: Duration,
}

#[derive(RowKey)]
struct Dates {
    #[rowkey(date = "%Y")]
    a: String,
    #[rowkey(date = "%Y")]
    b: i64,
    #[rowkey(date = "%Y%m%d%H")]
    c: Date,
    #[rowkey(unit = seconds, date = "%Y%m%d%H%M%S%3f")]
    d: i64,
}

fn main() {}
