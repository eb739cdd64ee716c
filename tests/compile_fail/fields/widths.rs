use rowkey::RowKey;

#[derive(RowKey)]
struct Widths {
    #[rowkey(width = 4)]
    a: f64,
    #[rowkey(width = 4)]
    b: i64,
    #[rowkey(width = 17)]
    c: u128,
    #[rowkey(hex, width = 33)]
    d: u128,
    #[rowkey(decimal, width = 40)]
    e: u128,
    #[rowkey(width = 9)]
    f: rowkey::ArrayString<8>,
    #[rowkey(decimal, reverse_timestamp, width = 10)]
    g: i64,
    #[rowkey(width = 2000000000)]
    h: u64,
}

fn main() {}
