use rowkey::RowKey;
use rowkey::codec::{Form, Reader, Writer};
use rowkey::{Cause, Codec, Displayed};

struct Opaque;

#[derive(RowKey)]
struct NotACodec(#[rowkey(with = Opaque)] u8);

#[derive(RowKey)]
struct DoesNotParse(#[rowkey(with = Displayed)] std::path::PathBuf);

#[derive(RowKey)]
struct Reversed(#[rowkey(with = Displayed, reverse)] u8);

struct Byte;

impl Codec<u8> for Byte {
    const FORM: Form = Form::fixed("byte", 1);

    fn encode(byte: &u8, out: &mut Writer<'_>) -> Result<(), Cause> {
        out.write(&[*byte])
    }

    fn decode(input: &mut Reader<'_>) -> Result<u8, Cause> {
        input.array().map(u8::from_be_bytes)
    }
}

#[derive(RowKey)]
struct OtherType(#[rowkey(with = Byte)] u16);

fn main() {}
