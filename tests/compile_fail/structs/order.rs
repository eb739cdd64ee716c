use rowkey::RowKey;

#[derive(RowKey)]
struct Partly {
    #[rowkey(order = 0)]
    id: u64,
    at: i64,
}

#[derive(RowKey)]
struct Twice {
    #[rowkey(order = 1)]
    id: u64,
    #[rowkey(order = 1)]
    at: i64,
}

fn main() {}
