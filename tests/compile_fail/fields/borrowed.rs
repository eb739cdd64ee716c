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

#[derive(RowKey)]
struct Escaped<'a>(&'a [u8], Option<&'a [u8]>);

fn main() {}
