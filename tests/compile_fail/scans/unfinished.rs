use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(salt(md5_prefix = 4))]
struct Hashed {
    user: u64,
    at: i64,
}

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct ReadFromTheEnd {
    name: String,
    at: i64,
}

fn queries() {
    let _ = Hashed::scan().user(1).ranges();
    let _ = Hashed::scan().user(1).at_in(1..2);
    let _ = ReadFromTheEnd::scan().name("a").ranges();
    let _ = ReadFromTheEnd::scan().name_starts_with("a");
    let _: rowkey::Scan<Hashed> = Hashed::scan().user(1).into();
}

fn main() {}
