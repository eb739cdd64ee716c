use rowkey::RowKey;

#[derive(RowKey)]
struct Borrowed<'a> {
    #[rowkey(desc)]
    a: &'a str,
    #[rowkey(reverse)]
    b: &'a [u8],
    #[rowkey(reverse_domain)]
    c: &'a str,
}

#[derive(RowKey)]
struct Forever(&'static str);

#[derive(RowKey)]
struct WithCodec<'a>(#[rowkey(with = rowkey::Displayed)] &'a str);

fn main() {}
