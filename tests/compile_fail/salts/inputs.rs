use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(phnoe, at, at)))]
struct Names {
    phone: u64,
    at: i64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by()))]
struct Nobody(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by("phone")))]
struct Quoted {
    phone: u64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by = phone))]
struct NoList {
    phone: u64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(week(at))))]
struct Weekly {
    at: std::time::SystemTime,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(day(name), month(at))))]
struct NoClock {
    name: String,
    at: i64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(day(from, to))))]
struct TwoTimes {
    from: std::time::SystemTime,
    to: std::time::SystemTime,
}

fn main() {}
