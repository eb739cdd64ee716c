use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(phoenix, prefix = "p")]
struct Literals(i32, #[rowkey(before = ":")] i32, #[rowkey(hex)] u32);

#[derive(RowKey)]
#[rowkey(phoenix, salt(buckets = 300, hash = murmur3, by(0)))]
struct Salted(i32);

#[derive(RowKey)]
#[rowkey(phoenix)]
struct StoredBucket(#[rowkey(bucket)] rowkey::Bucket<4>, i32);

#[derive(RowKey)]
#[rowkey(phoenix)]
struct Columns {
    a: Option<i32>,
    b: i128,
    #[rowkey(desc)]
    c: bool,
    #[rowkey(width = 4)]
    d: String,
    #[rowkey(raw)]
    e: String,
}

fn main() {}
