use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(prefix = 7, max_len = 0, key = "CallKey", salt)]
struct OnStruct {
    #[rowkey(order = 0)]
    id: u64,
}

#[derive(RowKey)]
struct OnFields {
    #[rowkey(desc = true)]
    a: u64,
    #[rowkey(width)]
    b: u64,
    #[rowkey(width = "11")]
    c: u64,
    #[rowkey(width = 8, pad = ' ')]
    d: String,
    #[rowkey(unit = days)]
    e: i64,
    #[rowkey(unit = seconds, floor = "hour")]
    f: i64,
    #[rowkey(reverse_timestamp(base = -1))]
    g: i64,
    #[rowkey(with = "Displayed")]
    h: usize,
}

#[derive(RowKey)]
#[rowkey]
struct NoList(
    #[rowkey = "desc"] u64,
    #[rowkey("desc")] u64,
    #[rowkey(desc width = 4)] u64,
);

fn main() {}
