use rowkey::{KeyField, RowKey};

#[derive(KeyField)]
struct Number(#[rowkey(unpadded)] u32);

#[derive(KeyField)]
struct Tail(#[rowkey(raw)] String);

#[derive(KeyField)]
struct Deeper(u8, Option<Tail>);

#[derive(RowKey)]
#[rowkey(text)]
struct Unpadded(#[rowkey(desc)] Number);

#[derive(RowKey)]
struct Raw(#[rowkey(desc)] Tail);

#[derive(RowKey)]
struct TwoDeep(#[rowkey(desc)] Deeper);

#[derive(KeyField)]
struct Newest(#[rowkey(desc)] i64);

#[derive(RowKey)]
struct DoesNotPassThrough(#[rowkey(unit = seconds)] Newest);

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct Span(std::time::Duration);

fn main() {}
