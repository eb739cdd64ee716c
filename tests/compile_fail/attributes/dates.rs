use rowkey::RowKey;

#[derive(RowKey)]
struct Patterns {
    #[rowkey(unit = seconds, date = "yyyyMMdd")]
    java_style: i64,
    #[rowkey(unit = seconds, date = "%d.%m.%Y")]
    out_of_order: i64,
    #[rowkey(unit = seconds, date = "%Y%d")]
    gap: i64,
    #[rowkey(unit = millis, date = "%Y%m%d%H%M%S%3f%z")]
    zone: i64,
    #[rowkey(unit = seconds, floor = day, utc_offset = "Asia/Shanghai")]
    named_zone: i64,
}

fn main() {}
