//! A codec for any type that prints and parses.

use core::fmt::{self, Display, Write};
use core::str::FromStr;

use super::custom::Codec;
use crate::definition::Form;
use crate::error::Cause;
use crate::io::{Reader, Writer};

/// Stores a value as the text that `Display` writes and `FromStr` reads: `#[rowkey(with = Displayed)]`.
///
/// Text does not sort as values do, so the field has no `_in` method.
pub struct Displayed;

#[diagnostic::do_not_recommend]
impl<T: Display + FromStr> Codec<T> for Displayed {
    const FORM: Form = Form::variable("displayed").utf8();

    fn encode(value: &T, out: &mut Writer<'_>) -> Result<(), Cause> {
        let mut sink = Sink {
            out,
            failure: Cause::new(&"the value's `Display` failed"),
        };
        write!(sink, "{value}").map_err(|_| sink.failure)
    }

    fn decode(input: &mut Reader<'_>) -> Result<T, Cause> {
        let text = core::str::from_utf8(input.take_rest()).map_err(|_| Cause::BAD_UTF8)?;
        let value: T = text.parse().map_err(|_| Cause::INVALID)?;
        // `FromStr` often takes more spellings than `Display` writes, such as "+1" for 1.
        let mut unmatched = Expect(text);
        if write!(unmatched, "{value}").is_ok() && unmatched.0.is_empty() {
            Ok(value)
        } else {
            Err(Cause::INVALID)
        }
    }
}

/// Tells a full buffer, which is worth another try, from a `Display` that fails.
struct Sink<'a, 'b> {
    out: &'a mut Writer<'b>,
    failure: Cause,
}

impl Write for Sink<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out
            .write_str(text)
            .inspect_err(|_| self.failure = Cause::NO_ROOM)
    }
}

struct Expect<'a>(&'a str);

impl Write for Expect<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.strip_prefix(text).ok_or(fmt::Error)?;
        Ok(())
    }
}
