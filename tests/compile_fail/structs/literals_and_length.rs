use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(text)]
struct NoSeparator(u64, u64);

#[derive(RowKey)]
#[rowkey(separator = "_")]
struct NotText(u64, u64);

#[derive(RowKey)]
#[rowkey(max_len = 15)]
struct OverBudget(u64, u64);

#[derive(RowKey)]
struct OverTheDefault([u8; 40_000]);

fn main() {}
