use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct Types {
    a: Option<i64>,
    b: char,
    c: jiff::civil::Date,
    d: std::time::SystemTime,
    #[rowkey(desc)]
    e: String,
}

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct TwoStrings(String, String);

fn main() {}
