use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(txt, seperator = "_")]
struct Misspelt {
    #[rowkey(revrse)]
    id: u64,
    #[rowkey(descending)]
    at: i64,
    #[rowkey(compressed = true)]
    name: String,
}

#[derive(RowKey)]
#[rowkey(desc, buckets = 16)]
struct Misplaced {
    #[rowkey(salt(buckets = 16))]
    id: u64,
    #[rowkey(reverse_timestamp(from = 100))]
    at: i64,
    #[rowkey(tag = 1)]
    kind: u8,
}

#[derive(RowKey)]
#[rowkey(salt(bucket = 16))]
struct InSalt(u64);

#[derive(RowKey)]
#[rowkey(key = SkippedKey)]
struct Skipped {
    #[rowkey(order = 0)]
    id: u64,
    #[rowkey(skip)]
    notes: Vec<String>,
}

fn main() {}
