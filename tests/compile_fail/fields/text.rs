use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct NoTextForm {
    a: f64,
    b: Option<u8>,
    c: Vec<u8>,
    d: char,
    e: std::net::Ipv4Addr,
    f: std::num::NonZeroU8,
    g: std::time::Duration,
    h: std::time::SystemTime,
    i: jiff::civil::Date,
    #[rowkey(desc)]
    j: String,
}

fn main() {}
