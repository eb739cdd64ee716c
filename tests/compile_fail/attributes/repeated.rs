use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(text, phoenix, prefix = "a", prefix = "b")]
struct Repeated {
    #[rowkey(desc)]
    #[rowkey(desc)]
    a: u64,
    #[rowkey(reverse, reverse_bits)]
    b: u64,
    #[rowkey(reverse_domain, reverse)]
    c: String,
    #[rowkey(reverse, reverse_timestamp)]
    d: u64,
    #[rowkey(decimal, hex)]
    e: u64,
}

fn main() {}
