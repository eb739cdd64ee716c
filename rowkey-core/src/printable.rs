//! Keys as HBase prints and reads them: printable ASCII, and `\xHH` for every other byte.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// Displays any bytes as HBase's `Bytes.toStringBinary` does.
#[derive(Clone, Copy)]
pub struct Printable<'a>(pub &'a [u8]);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) && *byte != b'\\';
        if f.width().is_none() {
            return escape(self.0, is_plain, f);
        }
        let mut text = String::new();
        escape(self.0, is_plain, &mut text)?;
        f.pad(&text)
    }
}

impl fmt::Debug for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

pub(crate) fn escape(
    bytes: &[u8],
    is_plain: impl Fn(&u8) -> bool,
    out: &mut impl Write,
) -> fmt::Result {
    bytes.iter().try_for_each(|byte| match is_plain(byte) {
        true => out.write_char(char::from(*byte)),
        false => write!(out, "\\x{byte:02X}"),
    })
}

/// Undoes [`escape`]. `is_digit` says which hex digits an escape may use.
pub(crate) fn unescape(
    text: &str,
    is_digit: impl Fn(&u8) -> bool,
) -> Result<Vec<u8>, ParseKeyError> {
    let value = |digit: &u8| char::from(*digit).to_digit(16).filter(|_| is_digit(digit));
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let stray = ParseKeyError::BadEscape(text.len() - rest.len());
        let (byte, after) = match rest {
            [] => return Ok(bytes),
            [b'\\', b'x', high, low, after @ ..] => {
                let (high, low) = value(high).zip(value(low)).ok_or(stray)?;
                ((high * 16 + low) as u8, after)
            }
            [b'\\', ..] => return Err(stray),
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

/// Text that is not a printed key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseKeyError {
    /// The backslash at this offset does not start a `\xHH`.
    BadEscape(usize),
    /// The key is longer than its `KeyBuf`'s inline storage, which holds this many bytes.
    TooLong(usize),
}

impl fmt::Display for ParseKeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadEscape(offset) => {
                write!(
                    f,
                    "the backslash at byte {offset} must start an escape such as \\x5C"
                )
            }
            Self::TooLong(capacity) => write!(f, "the key is longer than {capacity} bytes"),
        }
    }
}

impl core::error::Error for ParseKeyError {}
