use rowkey::RowKey;

#[derive(RowKey)]
struct DescRaw(#[rowkey(desc, raw)] String);

#[derive(RowKey)]
struct RawWidth(#[rowkey(raw, width = 4)] String);

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct Numbers {
    #[rowkey(desc, unpadded)]
    a: u64,
    #[rowkey(desc, reverse_timestamp)]
    b: i64,
    #[rowkey(unpadded, width = 4)]
    c: u64,
    #[rowkey(unpadded, reverse)]
    d: u64,
    #[rowkey(binary, reverse_bits, width = 4)]
    e: u64,
    #[rowkey(pad = 0)]
    f: String,
    #[rowkey(unit = seconds, utc_offset = "+08:00")]
    g: i64,
}

#[derive(RowKey)]
struct Dates {
    #[rowkey(unit = seconds, date = "%Y", width = 4)]
    a: i64,
    #[rowkey(unit = seconds, date = "%Y", unpadded)]
    b: i64,
    #[rowkey(unit = seconds, date = "%Y", reverse_timestamp)]
    c: i64,
    #[rowkey(unit = seconds, date = "%Y", hex)]
    d: i64,
}

fn main() {}
