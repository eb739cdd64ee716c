//! What the user's rustdoc says of a key.
//!
//! A doc comment must be literal text, so widths come from how a type is spelt. For an alias or a user's
//! type the table says `?`, and `LAYOUT` has the figure.

use std::fmt::Write;

use quote::ToTokens;

use super::scan::stem;
use super::spec::format_of;
use crate::attr::{Format, Rendering, Reverse, value};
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
            (Size::Exactly(offset), Size::Exactly(width)) => Size::Exactly(offset + width),
            (Size::Varies, _) | (_, Size::Varies) => Size::Varies,
            _ => Size::Unknown,
        };
    }
    if doc.contains("| ? |") {
        doc += "\nA `?` depends on how a type is defined; print `LAYOUT` for the figure.\n";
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

fn field_row(key: &Key, index: usize, field: &Field) -> Row {
    let (attrs, ty) = (&field.attrs, spelling(field));
    let format = format_of(attrs, key.attrs.format());
    let width = width(field, &ty, format);
    let is_delimited =
        matches!(format, Format::Text | Format::JavaBytes) && matches!(width, Size::Varies);
    let ends_key = index + 1 == key.fields.len() && key.literal_before(index + 1).is_empty();
    let direction = match value(&attrs.reverse) {
        _ if attrs.unpadded.is_some() || is_delimited && !ends_key => "unordered",
        Some(Reverse::Timestamp(_)) => "descending",
        Some(_) => "unordered",
        None if attrs.with.is_some() => "the codec's",
        None if attrs.desc.is_some() => "descending",
        None => "ascending",
    };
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

fn width(field: &Field, ty: &str, format: Format) -> Size {
    let attrs = &field.attrs;
    let is_string = ["str", "str>", "String", "[u8]", "[u8]>", "Vec<u8>"]
        .iter()
        .any(|end| ty.ends_with(end))
        || ty.contains("ArrayString<");
    if ty.contains("Option<")
        || attrs.unpadded.is_some()
        || is_string && attrs.width.is_none() && attrs.with.is_none()
    {
        return Size::Varies;
    }
    if let Some(width) = value(&attrs.width)
        .copied()
        .or(value(&attrs.date).map(|date| date.template.len()))
    {
        return Size::Exactly(width);
    }
    let is_hex = value(&attrs.rendering) == Some(&Rendering::Hex);
    let array_len = ty
        .strip_prefix("[u8; ")
        .and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
    let ty = if attrs.subtracts() { "i64" } else { ty };
    let bits = ty
        .get(1..)
        .and_then(|bits| bits.parse::<u32>().ok())
        .filter(|bits| ty.starts_with(['u', 'i', 'f']) && [8, 16, 32, 64, 128].contains(bits));
    Size::Exactly(match (bits, array_len, format) {
        _ if attrs.with.is_some() => return Size::Unknown,
        _ if ty == "bool" => 1,
        (_, Some(len), Format::Text) => 2 * len,
        (_, Some(len), _) => len,
        (Some(bits), _, Format::Text) if is_hex => bits as usize / 4,
        (Some(bits), _, Format::Text) => (u128::MAX
            >> (128 - bits + u32::from(ty.starts_with('i'))))
        .to_string()
        .len(),
        (Some(bits), ..) => bits as usize / 8 + usize::from(format == Format::OrderedBytes),
        _ => return Size::Unknown,
    })
}
