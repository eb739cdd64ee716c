use rowkey::RowKey;

#[derive(RowKey)]
enum Either {
    Left,
}

#[derive(RowKey)]
union Overlaid {
    id: u64,
}

#[derive(RowKey)]
struct Empty;

#[derive(RowKey)]
struct Generic<T, const N: usize> {
    id: T,
    hash: [u8; N],
}

#[derive(RowKey)]
struct OnlyBucket(#[rowkey(bucket)] rowkey::Bucket<4>);

// Code that uses a mistaken key adds no errors of its own.
fn uses(key: Generic<u8, 4>) {
    let _ = Generic::<u8, 4>::decode(&key.encode().unwrap());
    let _ = Generic::<u8, 4>::scan().id(1).ranges();
    let _ = Empty::splits(4);
}

rowkey::keyspace!(Either, Empty);

fn main() {}
