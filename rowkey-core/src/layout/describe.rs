//! A layout in words, and the fingerprint of those words.
//!
//! Stored tables keep fingerprints, so no word that goes into one may ever change.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Direction, FieldLayout, Input, Layout};
use crate::codec::number::NumberPlan;
use crate::printable::Printable;
use crate::salt::{Hash, Reduce, Salt};
use crate::schema::{Format, Integer, Kind, Meaning, Period, Radix, Reverse, Spec, TimeKind, Unit};

impl Layout {
    /// A number that changes whenever stored bytes would change their meaning.
    ///
    /// Names, `max_len` and the choice among owned, borrowed and inline strings play no part in it.
    #[must_use]
    pub fn fingerprint(&self) -> u64 {
        let salt = self
            .describe_salt(|index, _| index.to_string())
            .unwrap_or_default();
        let mut words = format!(
            "{:?} {salt} {:?}",
            Printable(self.prefix()),
            Printable(self.outline.lead)
        );
        for field in self.fields() {
            words += &format!(" [{}] {:?}", field.encoding(), Printable(field.spec.after));
        }
        (u128::from_be_bytes(md5::compute(words).0) >> 64) as u64
    }

    /// The struct's format: `"binary"`, `"text"`, `"java_bytes"`, `"ordered_bytes"` or `"phoenix"`.
    #[must_use]
    pub const fn format(&self) -> &'static str {
        format_name(self.outline.format)
    }

    /// The salt in words, such as `murmur3(caller) % 16`.
    #[must_use]
    pub fn salt(&self) -> Option<String> {
        self.describe_salt(|_, field| field.name.into())
    }

    fn describe_salt(&self, name: impl Fn(usize, &FieldLayout) -> String) -> Option<String> {
        let Salt {
            hash,
            buckets,
            radix,
            width,
        } = self.outline.salt?;
        let inputs: Vec<_> = (self.fields().iter().enumerate())
            .filter_map(|(index, field)| match field.input {
                Input::No => None,
                Input::Value => Some(name(index, field)),
                Input::Period(period) => {
                    Some(format!("{}({})", period_name(period), name(index, field)))
                }
            })
            .collect();
        let inputs = if inputs.is_empty() {
            "the rest".into()
        } else {
            inputs.join(", ")
        };
        let reduced = |hash, reduce| match reduce {
            Reduce::Abs => format!("abs({hash}({inputs}))"),
            Reduce::Mask => format!("mask({hash}({inputs}))"),
            Reduce::FloorMod => format!("floor_mod({hash}({inputs}))"),
        };
        let source = match hash {
            Hash::Murmur3 => format!("murmur3({inputs})"),
            Hash::Modulo { .. } => format!("digits({inputs})"),
            Hash::JavaArray(reduce) => reduced("java_array", reduce),
            Hash::JavaString(reduce) => reduced("java_string", reduce),
            Hash::Custom(function) => format!("custom {function}({inputs})"),
            Hash::Md5 => return Some(format!("md5({inputs}), {}", digits(radix, width))),
            Hash::Stored(_) => "stored".into(),
        };
        Some(format!("{source} % {}, {}", buckets?, digits(radix, width)))
    }

    /// The prefix, the salt, and each field and literal.
    fn rows(&self) -> Vec<Row> {
        let literal = |name, bytes: &[u8]| Row {
            name,
            width: Some(bytes.len()),
            encoding: format!("{:?}", Printable(bytes)),
            direction: None,
        };
        let mut rows = Vec::from([literal("prefix", self.prefix())]);
        let width = Some(self.salt_slot().len());
        rows.extend(self.salt().map(|encoding| Row {
            name: self.salt_name(),
            width,
            encoding,
            direction: None,
        }));
        rows.push(literal("", self.outline.lead));
        for field in self.fields() {
            rows.push(Row {
                name: field.name,
                width: field.width(),
                encoding: field.encoding(),
                direction: Some(field.direction()),
            });
            rows.push(literal(
                if field.spec.last { "suffix" } else { "" },
                field.spec.after,
            ));
        }
        rows.retain(|row| row.width != Some(0));
        rows
    }
}

struct Row {
    name: &'static str,
    width: Option<usize>,
    encoding: String,
    direction: Option<Direction>,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, {}", self.name(), self.format(), self.min_len())?;
        if self.max_len() != self.min_len() {
            write!(f, " to {}", self.max_len())?;
        }
        write!(f, " bytes, fingerprint {:016x}", self.fingerprint())?;
        let rows = self.rows();
        let names = rows
            .iter()
            .map(|row| row.name.chars().count())
            .fold("part".len(), usize::max);
        write!(
            f,
            "\noffset   width  {:names$}  {:10}  encoding",
            "part", "order"
        )?;
        let show =
            |number: Option<usize>| number.map_or("varies".into(), |number| number.to_string());
        let mut offset = Some(0);
        for Row {
            name,
            width,
            encoding,
            direction,
        } in rows
        {
            let direction = direction.map_or("", Direction::name);
            write!(
                f,
                "\n{:>6}  {:>6}  {name:names$}  {direction:10}  {encoding}",
                show(offset),
                show(width)
            )?;
            offset = offset.zip(width).map(|(offset, width)| offset + width);
        }
        Ok(())
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for FieldLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.encoding())
    }
}

impl Direction {
    /// `"ascending"`, `"descending"` or `"unordered"`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Unordered => "unordered",
        }
    }
}

impl FieldLayout {
    /// The field's type, format and attributes in words, such as `u64, text, 11 digits, reverse`.
    #[must_use]
    pub fn encoding(&self) -> String {
        encoding(&self.kind, &self.spec)
    }
}

fn encoding(kind: &Kind, spec: &Spec) -> String {
    let mut words = Vec::from([type_name(kind, spec), format_name(spec.format).into()]);
    match (kind.content(), spec.date) {
        (_, Some(date)) => words.push(format!("date = {:?}", Printable(date.pattern.as_bytes()))),
        (number @ (Kind::Integer(_) | Kind::Time(_)), _) => {
            let plan = NumberPlan::new(number, spec);
            let size = digits(plan.style.radix, plan.width);
            words.push(if spec.unpadded {
                format!("unpadded, up to {size}")
            } else {
                size
            });
        }
        (Kind::Array { uuid: true, .. }, _) if spec.radix == Radix::Hex => words.push("hex".into()),
        _ => words.extend(spec.width.map(|width| format!("width = {width}"))),
    }
    words.extend(spec.pad.map(|pad| format!("pad = {pad:#04x}")));
    words.extend(spec.raw.then(|| "raw".into()));
    words.extend(spec.unit.map(|unit| format!("unit = {}", unit_name(unit))));
    words.extend(
        spec.floor
            .map(|period| format!("floor = {}", period_name(period))),
    );
    words.extend(
        spec.utc_offset
            .filter(|seconds| *seconds != 0)
            .map(|seconds| format!("utc_offset = {seconds:+} s")),
    );
    words.extend(match spec.reverse {
        Reverse::No => None,
        Reverse::Value => Some("reverse".into()),
        Reverse::Bits => Some("reverse_bits".into()),
        Reverse::Domain => Some("reverse_domain".into()),
        Reverse::Timestamp { base } if base == i64::MAX as u64 => Some("reverse_timestamp".into()),
        Reverse::Timestamp { base } => Some(format!("reverse_timestamp(base = {base})")),
    });
    words.extend(spec.desc.then(|| "desc".into()));
    words.join(", ")
}

fn type_name(kind: &Kind, spec: &Spec) -> String {
    let parts = |variant| {
        let parts = kind.parts(variant);
        let each: Vec<_> = (0..parts.len())
            .map(|index| encoding(&parts[index].kind, &spec.for_part(parts, index)))
            .collect();
        match spec.is_text() && parts.len() > 1 {
            true => format!(
                "({}) joined by {:?}",
                each.join("; "),
                Printable(spec.separator)
            ),
            false => format!("({})", each.join("; ")),
        }
    };
    match *kind {
        Kind::Integer(Integer {
            meaning: Meaning::Bool,
            ..
        }) => "bool".into(),
        Kind::Integer(Integer {
            meaning: Meaning::Char,
            ..
        }) => "char".into(),
        Kind::Integer(Integer {
            meaning: Meaning::Address,
            bytes,
            ..
        }) => if bytes == 4 { "ipv4" } else { "ipv6" }.into(),
        Kind::Integer(Integer {
            bytes,
            signed,
            meaning,
        }) => {
            let nonzero = if matches!(meaning, Meaning::NonZero) {
                "nonzero "
            } else {
                ""
            };
            format!("{nonzero}{}{}", if signed { 'i' } else { 'u' }, 8 * bytes)
        }
        Kind::Time(TimeKind::Instant { .. }) => "instant".into(),
        Kind::Time(TimeKind::Date { .. }) => "date".into(),
        Kind::Time(TimeKind::Duration) => "duration".into(),
        Kind::Float { bytes } => format!("f{}", 8 * bytes),
        Kind::Array { uuid: true, .. } => "uuid".into(),
        Kind::Array { len, .. } => format!("[u8; {len}]"),
        Kind::String { utf8, .. } => if utf8 { "string" } else { "bytes" }.into(),
        Kind::Option(inner) => format!("optional {}", type_name(inner, spec)),
        Kind::Struct(_) => parts(0),
        Kind::Enum(variants) => {
            let mut each: Vec<_> = (variants.iter().enumerate())
                .map(|(index, variant)| match variant.name {
                    Some(name) if spec.is_text() => format!("{:?}", Printable(name.as_bytes())),
                    _ if variant.parts.is_empty() => format!("{:02x}", variant.tag.unwrap_or(0)),
                    _ => format!("{:02x} {}", variant.tag.unwrap_or(0), parts(index)),
                })
                .collect();
            each.sort();
            format!("one of {{{}}}", each.join(" | "))
        }
        Kind::Custom(form) if form.is_framed() => {
            format!("codec {:?}", Printable(form.name.as_bytes()))
        }
        Kind::Custom(form) => format!(
            "codec {:?} of {}",
            Printable(form.name.as_bytes()),
            digits(Radix::Bytes, form.max)
        ),
    }
}

fn digits(radix: Radix, width: usize) -> String {
    let unit = match radix {
        Radix::Bytes => "byte",
        Radix::Decimal => "digit",
        Radix::Hex => "hex digit",
    };
    format!("{width} {unit}{}", if width == 1 { "" } else { "s" })
}

const fn format_name(format: Format) -> &'static str {
    match format {
        Format::Binary => "binary",
        Format::Text => "text",
        Format::JavaBytes => "java_bytes",
        Format::OrderedBytes => "ordered_bytes",
        Format::Phoenix => "phoenix",
    }
}

fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Seconds => "seconds",
        Unit::Millis => "millis",
        Unit::Micros => "micros",
        Unit::Nanos => "nanos",
    }
}

fn period_name(period: Period) -> &'static str {
    match period {
        Period::Millisecond => "millisecond",
        Period::Second => "second",
        Period::Minute => "minute",
        Period::Hour => "hour",
        Period::Day => "day",
        Period::Month => "month",
        Period::Year => "year",
    }
}
