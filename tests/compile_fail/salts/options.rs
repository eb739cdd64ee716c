use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(salt(by(0)))]
struct NoBuckets(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 100_000, hash = crc32))]
struct BadValues(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, width = 2, reduce = mask, allow_hotspot))]
struct NoEffect(u64);

#[derive(RowKey)]
#[rowkey(salt(md5_prefix = 4, buckets = 16))]
struct Md5AndBuckets(u64);

#[derive(RowKey)]
#[rowkey(salt(md5_prefix = 32))]
struct Md5TooLong(u64);

#[derive(RowKey)]
#[rowkey(text, separator = "_", salt(buckets = 16, width = 1))]
struct TooNarrow(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, hash = java_string))]
struct NotText(u64);

fn main() {}
