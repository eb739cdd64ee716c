use rowkey::RowKey;

#[derive(RowKey)]
struct Reversed(#[rowkey(reverse)] u64);

#[derive(RowKey)]
struct Bits(#[rowkey(reverse_bits)] u64);

#[derive(RowKey)]
struct Host(#[rowkey(reverse_domain)] String);

#[derive(RowKey)]
#[rowkey(text)]
struct Unpadded(#[rowkey(unpadded)] u64);

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct Delimited(String, u64);

#[derive(RowKey)]
struct Printed(#[rowkey(with = rowkey::Displayed)] u64);

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct JavaFloat(f64);

#[derive(RowKey)]
#[rowkey(ordered_bytes)]
struct Blob(Vec<u8>);

#[derive(RowKey)]
#[rowkey(suffix = "!")]
struct OpenHost(#[rowkey(reverse_domain, raw)] String);

fn ranges() {
    let _ = Reversed::scan().field_0_in(1..2);
    let _ = Bits::scan().field_0_in(1..2);
    let _ = Host::scan().field_0_in("a".."b");
    let _ = Unpadded::scan().field_0_in(1..2);
    let _ = Delimited::scan().field_0_in("a".."b");
    let _ = Printed::scan().field_0_in(1..2);
    let _ = JavaFloat::scan().field_0_in(1.0..2.0);
    let _ = Blob::scan().field_0_in(..);
}

fn patterns() {
    let _ = Host::scan().field_0_starts_with("www");
    let _ = Reversed::scan().field_0_ends_with("160");
    let _ = OpenHost::scan().field_0_under("example.com");
    let _ = Delimited::scan().field_0_ends_with("a");
}

fn main() {}
