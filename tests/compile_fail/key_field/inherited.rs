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

fn main() {}
