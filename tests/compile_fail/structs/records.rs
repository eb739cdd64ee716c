use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(key = NoKey)]
struct NoKeyFields {
    id: u64,
}

#[derive(RowKey)]
#[rowkey(key = TupleKey)]
struct Tuple(#[rowkey(order = 0)] u64, String);

#[derive(RowKey)]
#[rowkey(key = CallKey)]
struct Call {
    #[rowkey(order = 0)]
    id: u64,
    #[rowkey(desc)]
    at: i64,
}

#[derive(RowKey)]
#[rowkey(key = Same)]
struct Same {
    #[rowkey(order = 0)]
    id: u64,
}

fn main() {}
