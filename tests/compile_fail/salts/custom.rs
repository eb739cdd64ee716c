use rowkey::RowKey;

fn of_text(name: &str) -> u32 {
    name.len() as u32
}

fn too_wide(id: u64) -> u64 {
    id
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, hash = custom))]
struct NoFunction(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, hash = custom(of_text), by(0)))]
struct WrongArgument(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, hash = custom(too_wide), by(0)))]
struct WrongResult(u64);

fn main() {}
