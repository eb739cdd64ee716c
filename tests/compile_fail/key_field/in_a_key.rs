use rowkey::KeyField;
use rowkey::RowKey;

#[derive(KeyField)]
enum Named {
    #[rowkey(name = "air_pressure")]
    Pressure,
}

#[derive(KeyField)]
enum Tagged {
    Pressure = 1,
}

#[derive(KeyField)]
struct FullName(String, String);

#[derive(KeyField)]
struct Mistaken(u8, #[rowkey(reverse_domain)] u8);

#[derive(RowKey)]
struct Binary(Named, Mistaken);

#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct Text(Named, Tagged);

#[derive(RowKey)]
#[rowkey(java_bytes)]
struct Java(FullName);

fn main() {}
