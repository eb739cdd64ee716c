use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(prefix = "u")]
struct User(u64);

#[derive(RowKey)]
#[rowkey(prefix = "us")]
struct Usage(u64);

#[derive(RowKey)]
struct NoPrefix(u64);

rowkey::keyspace!(User, Usage);
rowkey::keyspace!(User, NoPrefix);

fn main() {}
