//! Shows any bytes as far as they parse.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::Layout;
use crate::codec::Reader;
use crate::error::{Cause, DecodeError};
use crate::printable::Printable;

/// Bytes read against a layout: the fields that parse, then the rest.
///
/// It displays as `Call { salt: 3, caller: 212 } then "\x7F\xFF" (cannot decode ..)`.
#[derive(Clone, Debug)]
pub struct Explanation<'a> {
    name: &'static str,
    fields: Vec<(&'static str, String)>,
    rest: &'a [u8],
    error: Option<DecodeError>,
}

impl Layout {
    /// Shows any bytes, such as a region boundary that cuts a key short, as far as they parse.
    #[must_use]
    pub fn explain<'a>(&self, bytes: &'a [u8]) -> Explanation<'a> {
        let mut explanation = Explanation {
            name: self.name(),
            fields: Vec::new(),
            rest: bytes,
            error: self.verify(bytes).err(),
        };
        // Where the reading stops is all that matters here, since `verify` has said why.
        let _ = self.read_parts(&mut explanation);
        explanation
    }

    fn read_parts(&self, explanation: &mut Explanation<'_>) -> Result<(), Cause> {
        explanation.step(|input| input.literal(self.prefix()))?;
        if let Some(salt) = self.outline.salt {
            let shown = explanation.step(|input| {
                let slot = input.take(salt.width)?;
                let value = salt.read(slot)?;
                Ok(if salt.buckets.is_some() {
                    value.to_string()
                } else {
                    Printable(slot).to_string()
                })
            })?;
            explanation.fields.push((self.salt_name(), shown));
        }
        explanation.step(|input| input.literal(self.outline.lead))?;
        for (index, field) in self.fields().iter().enumerate() {
            let mut shown = String::new();
            explanation.step(|input| self.walk(index, input, Some(&mut shown)))?;
            explanation.fields.push((field.name, shown));
            explanation.step(|input| input.literal(field.spec.after))?;
        }
        Ok(())
    }
}

impl<'a> Explanation<'a> {
    /// Moves on only if `read` succeeds.
    fn step<T>(
        &mut self,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let mut input = Reader::new(self.rest);
        read(&mut input).inspect(|_| self.rest = input.rest)
    }

    /// The name and value of the salt and of each field that parses.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&'static str, &str)> {
        self.fields
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
    }

    /// The bytes after those.
    #[must_use]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Why the bytes are not a whole, valid key.
    #[must_use]
    pub fn error(&self) -> Option<DecodeError> {
        self.error
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {{", self.name)?;
        for (index, (name, value)) in self.fields().enumerate() {
            write!(f, "{} {name}: {value}", if index == 0 { "" } else { "," })?;
        }
        f.write_str(" }")?;
        if !self.rest.is_empty() {
            write!(f, " then {:?}", Printable(self.rest))?;
        }
        self.error.map_or(Ok(()), |error| write!(f, " ({error})"))
    }
}
