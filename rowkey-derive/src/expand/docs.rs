//! What the user's rustdoc says of a key.
//!
//! A doc comment must be literal text, so widths and directions come from how a type is spelt. For an
//! alias or a user's type the table says `?`, and `LAYOUT` has the answer.

use std::fmt::Write;

use quote::ToTokens;

use super::scan::stem;
use super::spec::format_of;
use crate::attr::{FieldAttrs, Format, Rendering, Reverse, value};
use crate::model::{Field, Key};

#[derive(Clone, Copy)]
enum Size {
    Exactly(usize),
    Varies,
    Unknown,
}

struct Row {
    part: String,
    width: Size,
    encoding: String,
    direction: &'static str,
}

pub fn layout(key: &Key) -> String {
    let mut doc = String::from(
        "# Key layout\n\n| offset | width | part | encoding | direction |\n|--:|--:|---|---|---|\n",
    );
    let show = |size| match size {
        Size::Exactly(bytes) => bytes.to_string(),
        Size::Varies => "varies".into(),
        Size::Unknown => "?".into(),
    };
    let mut offset = Size::Exactly(0);
    for Row {
        part,
        width,
        encoding,
        direction,
    } in rows(key)
        .into_iter()
        .filter(|row| !matches!(row.width, Size::Exactly(0)))
    {
        let _ = writeln!(
            doc,
            "| {} | {} | {part} | {encoding} | {direction} |",
            show(offset),
            show(width)
        );
        offset = match (offset, width) {
            (Size::Exactly(offset), Size::Exactly(width)) => {
                Size::Exactly(offset.saturating_add(width))
            }
            (Size::Varies, _) | (_, Size::Varies) => Size::Varies,
            _ => Size::Unknown,
        };
    }
    if doc.contains("| ? |") {
        doc += "\nA `?` depends on how a type is defined; print `LAYOUT` for the answer.\n";
    }
    doc
}

pub fn scan(key: &Key) -> String {
    let stems: Vec<_> = key.fields.iter().map(stem).collect();
    format!(
        "Starts a scan of the whole table. Narrow it in this order: `{}`.\n\n\
         Each field has a method of its name for one value, and `<field>_any_of` for several. Where its encoding allows, \
         `<field>_in`, `<field>_starts_with`, `<field>_ends_with` or `<field>_under` finishes the scan.",
        stems.join("`, `")
    )
}

fn rows(key: &Key) -> Vec<Row> {
    let literal = |part: &str, bytes: &[u8]| {
        let text = bytes
            .escape_ascii()
            .to_string()
            .replace('|', "\\x7c")
            .replace('`', "\\x60");
        Row {
            part: part.into(),
            width: Size::Exactly(bytes.len()),
            encoding: format!("`\"{text}\"`"),
            direction: "",
        }
    };
    let mut rows = vec![literal("prefix", &key.prefix())];
    rows.extend(salt_row(key));
    for (index, field) in key.fields.iter().enumerate() {
        rows.extend([
            literal("", key.literal_before(index)),
            field_row(key, index, field),
        ]);
    }
    rows.push(literal("suffix", key.literal_before(key.fields.len())));
    rows
}

fn spelling(field: &Field) -> String {
    field
        .syntax
        .ty
        .to_token_stream()
        .to_string()
        .replace(" <", "<")
        .replace("< ", "<")
        .replace(" >", ">")
        .replace("& ", "&")
        .replace(" :: ", "::")
        .replace(" ;", ";")
}

fn salt_row(key: &Key) -> Option<Row> {
    let counted = |buckets: u32| match key.attrs.format() {
        Format::Text => buckets.saturating_sub(1).to_string().len(),
        _ => 1 + usize::from(buckets > 256),
    };
    let (part, width, encoding) = if let Some(bucket) = &key.bucket {
        let ty = spelling(bucket);
        let buckets = ty
            .split(['<', '>'])
            .nth(1)
            .and_then(|count| count.parse().ok());
        (
            format!("`{}`", bucket.name()),
            value(&bucket.attrs.width).copied().or(buckets.map(counted)),
            format!("`{ty}`"),
        )
    } else {
        let salt = key.salt()?;
        let buckets = value(&salt.buckets).copied();
        let width = value(&salt.md5_prefix)
            .or(value(&salt.width))
            .copied()
            .or(buckets.map(counted));
        let inputs: Vec<_> = key
            .fields
            .iter()
            .filter(|field| key.input(field).is_some())
            .map(|field| format!("`{}`", field.name()))
            .collect();
        let inputs = if inputs.is_empty() {
            "the rest of the key".into()
        } else {
            inputs.join(", ")
        };
        (
            "salt".into(),
            width,
            buckets.map_or(format!("MD5 of {inputs}"), |buckets| {
                format!("{buckets} buckets, by {inputs}")
            }),
        )
    };
    Some(Row {
        part,
        width: width.map_or(Size::Unknown, Size::Exactly),
        encoding,
        direction: "",
    })
}

/// What a type's spelling tells of it.
#[derive(Clone, Copy, PartialEq)]
enum Spelt {
    Integer {
        bits: u32,
        is_signed: bool,
    },
    Float {
        bits: u32,
    },
    Bool,
    Array(usize),
    Uuid,
    Text,
    Bytes,
    /// An instant or a `Duration`.
    Time,
    Date,
    Other,
}

impl Spelt {
    fn of(ty: &str) -> Self {
        let (path, arguments) = ty.split_once('<').unwrap_or((ty, ""));
        let name = path.rsplit([':', ' ', '&']).next().unwrap_or(path);
        let array_len = ty
            .strip_prefix("[u8; ")
            .and_then(|rest| rest.strip_suffix(']')?.parse().ok());
        let integer = |bits, is_signed| Self::Integer { bits, is_signed };
        let number = name
            .strip_prefix("NonZero")
            .unwrap_or(name)
            .to_ascii_lowercase();
        let number = number
            .split_at_checked(1)
            .and_then(|(letter, bits)| Some((letter, bits.parse().ok()?)));
        match (name, number) {
            ("str" | "String" | "ArrayString", _) => Self::Text,
            ("Cow", _) if arguments.ends_with("str>") => Self::Text,
            ("[u8]" | "Vec" | "Cow", _) => Self::Bytes,
            ("bool", _) => Self::Bool,
            ("char" | "Ipv4Addr", _) => integer(32, false),
            ("Ipv6Addr", _) => integer(128, false),
            ("Uuid", _) => Self::Uuid,
            ("SystemTime" | "Duration" | "DateTime" | "OffsetDateTime" | "UtcDateTime", _) => {
                Self::Time
            }
            ("Timestamp", _) if path.starts_with("jiff") => Self::Time,
            ("Date", _) if path.starts_with("jiff") || path.starts_with("time") => Self::Date,
            ("NaiveDate", _) => Self::Date,
            (_, Some(("f", bits @ (32 | 64)))) => Self::Float { bits },
            (_, Some((sign @ ("u" | "i"), bits @ (8 | 16 | 32 | 64 | 128)))) => {
                integer(bits, sign == "i")
            }
            _ => array_len.map_or(Self::Other, Self::Array),
        }
    }
}

/// The type inside an `Option`.
fn content(ty: &str) -> Option<&str> {
    ty.split_once("Option<")?.1.strip_suffix('>')
}

fn direction(attrs: &FieldAttrs, ty: Spelt, format: Format, ends_key: bool) -> &'static str {
    let is_bare = attrs.raw.is_some()
        || matches!(format, Format::Text | Format::JavaBytes) && attrs.width.is_none();
    match (value(&attrs.reverse), ty, format) {
        _ if attrs.unpadded.is_some() => "unordered",
        (Some(Reverse::Timestamp(_)), ..) => "descending",
        (Some(_), ..) | (_, Spelt::Float { .. }, Format::JavaBytes) => "unordered",
        (_, Spelt::Text | Spelt::Bytes, _) if is_bare && !ends_key => "unordered",
        (_, Spelt::Bytes, Format::OrderedBytes) if attrs.raw.is_none() => "unordered",
        (_, Spelt::Other, _) if attrs.unit.is_none() && attrs.date.is_none() => "?",
        _ if attrs.desc.is_some() => "descending",
        _ => "ascending",
    }
}

fn field_row(key: &Key, index: usize, field: &Field) -> Row {
    let (attrs, ty) = (&field.attrs, spelling(field));
    let format = format_of(attrs, key.attrs.format());
    let spelt = if attrs.with.is_some() {
        Spelt::Other
    } else {
        Spelt::of(content(&ty).unwrap_or(&ty))
    };
    let is_optional = attrs.with.is_none() && content(&ty).is_some();
    let width = if is_optional {
        Size::Varies
    } else {
        width(attrs, spelt, format)
    };
    let ends_key = index + 1 == key.fields.len() && key.literal_before(index + 1).is_empty();
    let direction = direction(attrs, spelt, format, ends_key);
    let format_name = ["binary", "text", "java_bytes", "ordered_bytes", "phoenix"][format as usize];
    let others = attrs
        .names
        .iter()
        .filter(|name| !["order", "before", format_name].contains(&name.as_str()));
    let encoding = others.fold(format!("`{ty}`, `{format_name}`"), |words, name| {
        format!("{words}, `{name}`")
    });
    Row {
        part: format!("`{}`", field.name()),
        width,
        encoding,
        direction,
    }
}

fn width(attrs: &FieldAttrs, ty: Spelt, format: Format) -> Size {
    let given = value(&attrs.width)
        .copied()
        .or(value(&attrs.date).map(|date| date.template.len()));
    let (is_text, is_hex) = (
        format == Format::Text,
        value(&attrs.rendering) == Some(&Rendering::Hex),
    );
    let header = usize::from(format == Format::OrderedBytes);
    let ty = match ty {
        _ if attrs.subtracts() => Spelt::Integer {
            bits: 64,
            is_signed: true,
        },
        Spelt::Time if attrs.unit.is_some() => Spelt::Integer {
            bits: 64,
            is_signed: true,
        },
        _ => ty,
    };
    Size::Exactly(match (given, ty) {
        _ if attrs.unpadded.is_some() => return Size::Varies,
        (Some(width), _) => width,
        (_, Spelt::Text | Spelt::Bytes) => return Size::Varies,
        (_, Spelt::Other) => return Size::Unknown,
        (_, Spelt::Bool) => 1,
        (_, Spelt::Date) => 4,
        (_, Spelt::Time) => 12,
        (_, Spelt::Uuid) if is_text && !is_hex => 36,
        (_, Spelt::Uuid) => 16 << u8::from(is_text),
        (_, Spelt::Array(len)) => len << u8::from(is_text),
        (_, Spelt::Integer { bits, .. }) if is_hex => bits as usize / 4,
        (_, Spelt::Integer { bits, is_signed }) if is_text => (u128::MAX
            >> (128 - bits + u32::from(is_signed)))
        .to_string()
        .len(),
        (_, Spelt::Integer { bits, .. } | Spelt::Float { bits }) => bits as usize / 8 + header,
    })
}
