use rowkey::RowKey;

#[derive(RowKey)]
struct Numbers {
    #[rowkey(width = 4, pad = 0)]
    a: u64,
    #[rowkey(reverse)]
    b: f64,
    #[rowkey(reverse_bits)]
    c: i64,
    #[rowkey(decimal, reverse_bits)]
    d: u64,
    #[rowkey(reverse_domain)]
    e: u64,
    #[rowkey(unpadded)]
    f: u64,
    #[rowkey(decimal)]
    g: f64,
    #[rowkey(raw)]
    h: u64,
}

#[derive(RowKey)]
struct Strings {
    #[rowkey(hex)]
    a: String,
    #[rowkey(reverse_timestamp)]
    b: String,
    #[rowkey(unpadded)]
    c: String,
    d: [u8; 0],
}

fn main() {}
