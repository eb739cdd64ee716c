use rowkey::Bucket;
use rowkey::RowKey;

#[derive(RowKey)]
struct NotFirst(u64, #[rowkey(bucket)] Bucket<4>);

#[derive(RowKey)]
struct NotABucket(#[rowkey(bucket)] u8, u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 4))]
struct SaltedTwice(#[rowkey(bucket)] Bucket<4>, u64);

#[derive(RowKey)]
struct Descending(#[rowkey(bucket, desc)] Bucket<4>, u64);

#[derive(RowKey)]
struct NoBuckets(#[rowkey(bucket)] Bucket<0>, u64);

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct TooNarrow(#[rowkey(bucket, width = 1)] Bucket<16>, u64);

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct TooWide(#[rowkey(bucket, width = 17)] Bucket<16>, u64);

fn main() {}
