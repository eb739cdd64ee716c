//! The attributes on a field.

use proc_macro2::Span;
use syn::{Attribute, Error, Lit, LitStr, Result, Type};

use super::date::{DatePattern, parse_utc_offset};
use super::{Item, Slot, Vocabulary, span, value};
use crate::errors::Errors;

pub(super) const FIELD: Vocabulary = Vocabulary {
    place: "on a field",
    examples: &[
        "order = 0",
        "desc",
        "reverse",
        "reverse_bits",
        "reverse_domain",
        "reverse_timestamp",
        "width = 11",
        "pad = b' '",
        "decimal",
        "hex",
        "binary",
        "java_bytes",
        "unpadded",
        "raw",
        "unit = seconds",
        "floor = hour",
        "date = \"%Y%m%d\"",
        "utc_offset = \"+08:00\"",
        "before = \":\"",
        "with = MyCodec",
        "bucket",
    ],
};

const REVERSE_TIMESTAMP: Vocabulary = Vocabulary {
    place: "in `reverse_timestamp(..)`",
    examples: &["base = 9999999999"],
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reverse {
    Value,
    Bits,
    Domain,
    Timestamp(u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rendering {
    Decimal,
    Hex,
    Binary,
    JavaBytes,
}

#[derive(Default)]
pub struct FieldAttrs {
    pub order: Slot<u64>,
    pub desc: Slot,
    pub reverse: Slot<Reverse>,
    pub width: Slot<usize>,
    pub pad: Slot<u8>,
    pub rendering: Slot<Rendering>,
    pub unpadded: Slot,
    pub raw: Slot,
    pub unit: Slot<&'static str>,
    pub floor: Slot<&'static str>,
    pub date: Slot<DatePattern>,
    pub utc_offset: Slot<i32>,
    pub before: Slot<Vec<u8>>,
    pub with: Slot<Type>,
    pub bucket: Slot,
    /// The attributes as they were written, for the generated documentation.
    pub names: Vec<String>,
}

impl FieldAttrs {
    pub fn parse(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut parsed = Self::default();
        FIELD.read(attrs, errors, |item, errors| {
            parsed.names.push(item.name.into());
            parsed.read(item, errors)
        });
        parsed
    }

    fn read(&mut self, item: &Item, errors: &mut Errors) -> Result<()> {
        let mut reverse = |how| {
            item.set_one_of(
                &mut self.reverse,
                how,
                "a field takes only one of the `reverse` attributes; remove this one or the other",
            )
        };
        let mut render = |how| {
            item.set_one_of(
                &mut self.rendering,
                how,
                "a field has one rendering; remove this one or the other",
            )
        };
        match item.name {
            "reverse" => reverse(Reverse::Value),
            "reverse_bits" => reverse(Reverse::Bits),
            "reverse_domain" => reverse(Reverse::Domain),
            "reverse_timestamp" => reverse(Reverse::Timestamp(base(item, errors)?)),
            "decimal" => render(Rendering::Decimal),
            "hex" => render(Rendering::Hex),
            "binary" => render(Rendering::Binary),
            "java_bytes" => render(Rendering::JavaBytes),
            "order" => item.set(&mut self.order, item.number(0..=u32::MAX.into())?),
            "desc" => item.set(&mut self.desc, ()),
            "width" => item.set(&mut self.width, item.number(1..=i32::MAX as u64)? as usize),
            "pad" => item.set(&mut self.pad, pad(item)?),
            "unpadded" => item.set(&mut self.unpadded, ()),
            "raw" => item.set(&mut self.raw, ()),
            "unit" => item.set(
                &mut self.unit,
                item.word(&["seconds", "millis", "micros", "nanos"])?,
            ),
            "floor" => item.set(&mut self.floor, item.word(&["minute", "hour", "day"])?),
            "date" => item.set(&mut self.date, text(item, DatePattern::parse)?),
            "utc_offset" => item.set(&mut self.utc_offset, text(item, parse_utc_offset)?),
            "before" => item.set(&mut self.before, item.bytes()?),
            "with" => item.set(&mut self.with, item.value()?),
            _ => item.set(&mut self.bucket, ()),
        }
    }

    /// The attributes that change how the value is stored, under their names in core's `Attr`.
    pub fn encodings(&self) -> impl Iterator<Item = (&'static str, Span)> {
        [
            ("Desc", span(&self.desc)),
            ("Reverse", span(&self.reverse)),
            ("Width", span(&self.width)),
            ("Pad", span(&self.pad)),
            ("Rendering", span(&self.rendering)),
            ("Unpadded", span(&self.unpadded)),
            ("Raw", span(&self.raw)),
            ("Unit", span(&self.unit)),
            ("Floor", span(&self.floor)),
            ("Date", span(&self.date)),
            ("UtcOffset", span(&self.utc_offset)),
        ]
        .into_iter()
        .filter_map(|(name, span)| Some((name, span?)))
    }

    pub fn reverses(&self, how: Reverse) -> bool {
        value(&self.reverse) == Some(&how)
    }

    pub fn subtracts(&self) -> bool {
        matches!(value(&self.reverse), Some(Reverse::Timestamp(_)))
    }
}

fn base(item: &Item, errors: &mut Errors) -> Result<u64> {
    let mut base = None;
    if item.has_list() {
        item.list(&REVERSE_TIMESTAMP, errors, |item, _| {
            item.set(&mut base, item.number(1..=i64::MAX as u64)?)
        })?;
    }
    Ok(base.map_or(i64::MAX as u64, |base| base.value))
}

fn pad(item: &Item) -> Result<u8> {
    match item.value()? {
        Lit::Byte(byte) if matches!(byte.value(), 0 | b' ') => Ok(byte.value()),
        Lit::Int(number) if number.base10_digits() == "0" => Ok(0),
        other => Err(Error::new(other.span(), "write `pad = b' '` or `pad = 0`")),
    }
}

fn text<T>(item: &Item, parse: fn(&str) -> std::result::Result<T, String>) -> Result<T> {
    let text: LitStr = item.value()?;
    parse(&text.value()).map_err(|message| Error::new(text.span(), message))
}
