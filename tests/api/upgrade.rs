//! Keys that 0.1.0 stored under layouts which no longer compile, read as the changelog says.

use std::borrow::Cow;

use rowkey::codec::{Form, Reader, Writer};
use rowkey::{Cause, Codec, RowKey};

/// For `#[rowkey(desc)] Tail`, where `struct Tail(#[rowkey(raw)] String)`.
struct Inverted;

impl Codec<String> for Inverted {
    const FORM: Form = Form::variable("inverted");

    fn encode(text: &String, out: &mut Writer<'_>) -> Result<(), Cause> {
        text.bytes().try_for_each(|byte| out.write(&[!byte]))
    }

    fn decode(input: &mut Reader<'_>) -> Result<String, Cause> {
        let bytes = input.take_rest().iter().map(|byte| !byte);
        String::from_utf8(bytes.collect()).map_err(|_| Cause::BAD_UTF8)
    }
}

/// For `#[rowkey(desc)] Number`, where `struct Number(#[rowkey(unpadded)] u32)`: each digit `d` is stored as `9 - d`.
struct Complemented;

impl Codec<u32> for Complemented {
    const FORM: Form = Form::variable("complemented");

    fn encode(number: &u32, out: &mut Writer<'_>) -> Result<(), Cause> {
        number
            .to_string()
            .bytes()
            .try_for_each(|digit| out.write(&[b'0' + b'9' - digit]))
    }

    fn decode(input: &mut Reader<'_>) -> Result<u32, Cause> {
        let digits = input
            .take_rest()
            .iter()
            .map(|digit| char::from((b'0' + b'9').wrapping_sub(*digit)));
        String::from_iter(digits)
            .parse()
            .map_err(|_| Cause::BAD_DIGIT)
    }
}

#[test]
fn parts_that_desc_inverted_are_read_by_a_codec() {
    #[derive(RowKey)]
    struct Raw(u8, #[rowkey(with = Inverted, raw)] String);
    assert_eq!(Raw::decode(b"\x07\x9E\x9D").unwrap().1, "ab");

    #[derive(RowKey)]
    #[rowkey(text, separator = "_")]
    struct Unpadded(#[rowkey(with = Complemented)] u32, u8);
    assert_eq!(Unpadded::decode(b"87_007").unwrap().0, 12);
}

#[test]
fn cow_reads_what_borrowed_bytes_stored() {
    #[derive(RowKey)]
    struct Key<'a>(Cow<'a, [u8]>);
    assert_eq!(*Key::decode(b"\x02\xFF\x00").unwrap().0, [2, 0xFF]);
    assert_eq!(Key::LAYOUT.fingerprint(), 0x3e9050a3831f656a);
}
