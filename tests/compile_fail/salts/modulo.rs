use rowkey::RowKey;

#[derive(RowKey)]
#[rowkey(salt(buckets = 10, hash = modulo))]
struct NoInputs(u64);

#[derive(RowKey)]
#[rowkey(salt(buckets = 7, hash = modulo, by(price)))]
struct NotDigits {
    price: f64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 7, hash = modulo, by(device, phone)))]
struct OutOfOrder {
    phone: u64,
    device: u64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 10, hash = modulo, by(phone, month(at))))]
struct MonthCancelsPhone {
    phone: u64,
    #[rowkey(unit = seconds)]
    at: i64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 12, hash = modulo, by(at)))]
struct FloorCancelsTime {
    #[rowkey(unit = seconds, floor = hour)]
    at: i64,
}

fn main() {}
