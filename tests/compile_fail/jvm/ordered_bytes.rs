use rowkey::RowKey;
use std::time::SystemTime;

#[derive(rowkey::KeyField)]
struct Point(i32, i32);

#[derive(RowKey)]
#[rowkey(ordered_bytes)]
struct Types<'a> {
    a: u64,
    b: bool,
    c: Option<Point>,
    d: SystemTime,
    e: &'a [u8],
}

#[derive(RowKey)]
#[rowkey(ordered_bytes)]
struct Attributes {
    #[rowkey(reverse)]
    a: i64,
    #[rowkey(width = 4)]
    b: i64,
    #[rowkey(width = 4)]
    c: String,
    #[rowkey(date = "%Y")]
    d: SystemTime,
    #[rowkey(raw)]
    e: String,
}

fn main() {}
