//! The rules that spelling alone decides. Those that depend on a field's type are in core's `schema::check`.

use proc_macro2::Span;

use crate::attr::{FieldAttrs, Format, Hash, Reverse, SaltAttrs, span, value};
use crate::errors::Errors;
use crate::model::{Field, FieldType, Key, member_name};
use crate::types;

pub fn key(key: &mut Key, errors: &mut Errors) {
    key.is_sound &= errors.watch(|errors| separator(key, errors)).1;
    if key.attrs.format() == Format::Phoenix {
        key.is_sound &= errors.watch(|errors| phoenix(key, errors)).1;
    }
    if let Some(salt) = key.salt().filter(|salt| salt.is_sound) {
        key.salt_is_sound = errors.watch(|errors| salt_options(key, salt, errors)).1
            & errors.watch(|errors| salt_inputs(key, salt, errors)).1;
    }
    if let Some(bucket) = &key.bucket {
        stored_bucket(key, &bucket.attrs, errors);
    }
    for index in 0..key.fields.len() {
        let field = &key.fields[index];
        let may_have_period =
            !key.salt_is_sound || key.input(field).is_some_and(|input| input.period.is_some());
        let ((), is_sound) = errors.watch(|errors| {
            any_field(field, may_have_period, errors);
            place(key, index, errors);
        });
        key.fields[index].is_sound &= is_sound;
    }
}

pub fn field_type(field_type: &mut FieldType, errors: &mut Errors) {
    labels(field_type, errors);
    for field in field_type
        .variants
        .iter_mut()
        .flat_map(|variant| &mut variant.fields)
    {
        field.is_sound &= errors.watch(|errors| part(field, errors)).1;
    }
}

fn part(field: &Field, errors: &mut Errors) {
    any_field(field, false, errors);
    errors.refuse(span(&field.attrs.order), "the fields of a `KeyField` type are stored as declared; remove `order`, and move the field");
    errors.refuse(
        span(&field.attrs.before),
        "`before` belongs on a field of the key's struct; remove it",
    );
    errors.refuse(
        span(&field.attrs.bucket),
        "`bucket` belongs on the first field of the key's struct; remove it",
    );
}

fn any_field(field: &Field, may_have_period: bool, errors: &mut Errors) {
    let attrs = &field.attrs;
    clashes(attrs, errors);
    if field.is_sound && attrs.width.is_none() {
        errors.refuse(
            span(&attrs.pad),
            "`pad` fills a string up to its `width`; add `width = N`",
        );
    }
    if field.is_sound && attrs.floor.is_none() && attrs.date.is_none() && !may_have_period {
        errors.refuse(span(&attrs.utc_offset), "`utc_offset` affects only `floor`, `date` and a salt's period; add one of them, or remove it");
    }
    for lifetime in types::lifetimes(&field.syntax.ty) {
        if attrs.with.is_some() {
            errors.at(
                lifetime.span(),
                "a field with a codec of its own cannot borrow; use an owned type",
            );
        } else if lifetime == "static" {
            errors.at(lifetime.span(), "a decoded field borrows from the key's bytes, which are not `'static`; give the struct a lifetime, or use an owned type");
        }
    }
}

fn clashes(attrs: &FieldAttrs, errors: &mut Errors) {
    let when = |condition: bool, span: Option<Span>| span.filter(|_| condition);
    let (has_width, has_date) = (attrs.width.is_some(), attrs.date.is_some());
    let (desc, width) = (span(&attrs.desc), span(&attrs.width));
    let is_number_rendering = matches!(
        value(&attrs.rendering),
        Some(crate::attr::Rendering::Decimal | crate::attr::Rendering::Hex)
    );
    let rules = [
        (
            when(attrs.raw.is_some(), desc),
            "with no terminator, inverted bytes do not sort in reverse; remove `desc` or `raw`",
        ),
        (
            when(attrs.unpadded.is_some(), desc),
            "an `unpadded` number has no order to turn; remove `desc` or `unpadded`",
        ),
        (
            when(attrs.subtracts(), desc),
            "`reverse_timestamp` already puts the newest first; remove `desc`",
        ),
        (
            when(has_width, span(&attrs.raw)),
            "a string with a `width` has no escapes or terminator anyway; remove `raw`",
        ),
        (
            when(has_width, span(&attrs.unpadded)),
            "`width` pads a number with zeros; remove `unpadded` or `width`",
        ),
        (
            when(attrs.reverses(Reverse::Value), span(&attrs.unpadded)),
            "`reverse` flips the padded digits; remove `unpadded`, and give a `width`",
        ),
        (
            when(attrs.reverses(Reverse::Bits), width),
            "`reverse_bits` flips all of the type's bits; remove `width`, and use a narrower type",
        ),
        (
            when(has_date, width),
            "the pattern of `date` gives the width; remove `width`",
        ),
        (
            when(has_date, span(&attrs.unpadded)),
            "a `date` is always padded; remove `unpadded`",
        ),
        (
            when(has_date, span(&attrs.reverse)),
            "a `date` cannot be reversed; to put the newest first, use `desc`",
        ),
        (
            when(has_date && is_number_rendering, span(&attrs.rendering)),
            "a `date` is already text; remove this rendering",
        ),
    ];
    for (span, message) in rules {
        errors.refuse(span, message);
    }
}

fn place(key: &Key, index: usize, errors: &mut Errors) {
    let attrs = &key.fields[index].attrs;
    errors.refuse(
        span(&attrs.bucket),
        "a `bucket` must be the first field of the key; move it there",
    );
    if index + 1 < key.fields.len() {
        errors.refuse(
            span(&attrs.raw),
            "nothing ends a `raw` field, so it must be the last; move it, or remove `raw`",
        );
    }
    if attrs.reverses(Reverse::Domain)
        && attrs.width.is_none()
        && key.literal_before(index + 1).starts_with(b".")
    {
        errors.refuse(
            span(&attrs.reverse),
            "the `.` after this field would pass for part of the domain; use another separator",
        );
    }
}

fn separator(key: &Key, errors: &mut Errors) {
    if key.attrs.format() != Format::Text {
        if key.attrs.is_sound {
            errors.refuse(
                span(&key.attrs.separator),
                "only a text key has a separator; add `text`, or put `before = \"..\"` on a field",
            );
        }
        return;
    }
    let mut joined = key.fields.iter().skip(usize::from(!key.is_salted()));
    if key.attrs.is_sound
        && key.attrs.separator.is_none()
        && joined.any(|field| field.is_sound && field.attrs.before.is_none())
    {
        errors.refuse(span(&key.attrs.format), "say what joins the parts of this key: add `separator = \"_\"`, or `separator = \"\"` for nothing");
    }
}

fn phoenix(key: &Key, errors: &mut Errors) {
    let literals = [span(&key.attrs.prefix), span(&key.attrs.suffix)]
        .into_iter()
        .chain(key.all_fields().map(|field| span(&field.attrs.before)));
    for literal in literals {
        errors.refuse(
            literal,
            "a Phoenix key holds only its columns; remove this literal",
        );
    }
    for field in key.all_fields() {
        errors.refuse(
            span(&field.attrs.rendering),
            "each column of a Phoenix key has Phoenix's own encoding; remove this rendering",
        );
        errors.refuse(span(&field.attrs.bucket), "Phoenix computes its salt; remove this field, and write `salt(buckets = N)` on the struct");
    }
}

fn stored_bucket(key: &Key, attrs: &FieldAttrs, errors: &mut Errors) {
    errors.refuse(
        span(&key.attrs.salt),
        "a key has a computed `salt` or a stored `bucket`, not both; remove one",
    );
    let is_text = key.attrs.format() == Format::Text;
    let others = attrs
        .encodings()
        .filter(|(name, _)| !(is_text && *name == "Width"))
        .map(|(_, span)| span);
    for other in others.chain(span(&attrs.with)) {
        errors.at(other, "a `bucket` is stored as a salt is, and takes only `order`, `before` and, in text, `width`; remove this");
    }
    if is_text && value(&attrs.width).is_some_and(|width| *width > 16) {
        errors.refuse(
            span(&attrs.width),
            "a bucket is at most 16 digits wide; lower the `width`",
        );
    }
}

fn salt_options(key: &Key, salt: &SaltAttrs, errors: &mut Errors) {
    let (format, hash) = (key.attrs.format(), value(&salt.hash));
    if salt.buckets.is_none() && salt.md5_prefix.is_none() {
        errors.refuse(
            span(&key.attrs.salt),
            "say how many buckets: `salt(buckets = 16)`",
        );
    }
    if format == Format::Phoenix {
        for option in [
            span(&salt.by),
            span(&salt.width),
            span(&salt.hash),
            span(&salt.reduce),
            span(&salt.md5_prefix),
            span(&salt.allow_hotspot),
        ] {
            errors.refuse(
                option,
                "Phoenix's salt is its own hash of the whole key; write only `salt(buckets = N)`",
            );
        }
        return errors.refuse(
            span(&salt.buckets).filter(|_| value(&salt.buckets) > Some(&256)),
            "Phoenix has at most 256 buckets; lower the number",
        );
    }
    if let Some(digits) = &salt.md5_prefix {
        for option in [span(&salt.buckets), span(&salt.width), span(&salt.hash)] {
            errors.refuse(
                option,
                "`md5_prefix` is a whole salt of its own; remove this option, or `md5_prefix`",
            );
        }
        if format != Format::Text && digits.value > 16 && key.is_sound {
            errors.at(digits.span, "an MD5 has 16 bytes; write `md5_prefix = 16` or less, or add `text` for hex digits");
        }
    } else if format != Format::Text && key.is_sound {
        errors.refuse(
            span(&salt.width),
            "only a text salt has a `width`; remove it",
        );
    }
    if !matches!(hash, Some(Hash::JavaArray | Hash::JavaString)) {
        errors.refuse(span(&salt.reduce), "only Java's signed hashes need `reduce`; add `hash = java_array` or `hash = java_string`, or remove it");
    }
    if !matches!(hash, Some(Hash::Modulo)) {
        errors.refuse(
            span(&salt.allow_hotspot),
            "only `hash = modulo` can cancel an input; remove `allow_hotspot`",
        );
    } else if salt.by.is_none() {
        errors.refuse(
            span(&salt.hash),
            "`modulo` needs to know which numbers to divide; add `by(field)`",
        );
    }
}

fn salt_inputs(key: &Key, salt: &SaltAttrs, errors: &mut Errors) {
    let names: Vec<_> = key.fields.iter().map(Field::name).collect();
    let order_matters = matches!(value(&salt.hash), Some(Hash::Modulo | Hash::Custom(_)));
    let mut seen = Vec::new();
    for input in salt.inputs() {
        let name = member_name(&input.field);
        match names.iter().position(|known| *known == name) {
            None => errors.on(
                &input.field,
                format!(
                    "the key has no field `{name}`; name one of `{}`",
                    names.join("`, `")
                ),
            ),
            Some(index) if seen.contains(&index) => errors.on(
                &input.field,
                format!("`{name}` is already an input of the salt; remove one"),
            ),
            Some(index) if order_matters && seen.last() > Some(&index) => {
                errors.on(&input.field, format!("this hash takes its inputs in key order; move `{name}` ahead of the fields that follow it in the key"));
            }
            Some(index) => seen.push(index),
        }
    }
}

fn labels(field_type: &FieldType, errors: &mut Errors) {
    let variants = &field_type.variants;
    let any_tag = variants.iter().any(|variant| variant.attrs.tag.is_some());
    let any_name = variants.iter().any(|variant| variant.attrs.name.is_some());
    if !any_tag
        && !any_name
        && variants
            .iter()
            .all(|variant| variant.ident.is_some() && variant.is_sound)
    {
        return errors.on(&field_type.input.ident, "give each variant a tag that will never change, as a discriminant or `#[rowkey(tag = 1)]`, so that editing the enum cannot move stored rows");
    }
    for (index, variant) in variants
        .iter()
        .enumerate()
        .filter(|(_, variant)| variant.is_sound)
    {
        let (Some(ident), attrs) = (variant.ident, &variant.attrs) else {
            continue;
        };
        if attrs.tag.is_none() && (any_tag || !any_name || !variant.fields.is_empty()) {
            errors.on(ident, "give this variant a tag that will never change, as a discriminant or `#[rowkey(tag = 1)]`, so that editing the enum cannot move stored rows");
        } else if attrs.name.is_none() && any_name {
            errors.on(
                ident,
                "other variants have a `name`, so this one needs `#[rowkey(name = \"..\")]` too",
            );
        }
        if !variant.fields.is_empty() {
            errors.refuse(
                span(&attrs.name),
                "only a unit variant can be stored as a `name`; remove the names, and use tags",
            );
        }
        for earlier in &variants[..index] {
            let other = earlier.ident.map(ToString::to_string).unwrap_or_default();
            let same_tag =
                span(&attrs.tag).filter(|_| value(&attrs.tag) == value(&earlier.attrs.tag));
            let same_name =
                span(&attrs.name).filter(|_| value(&attrs.name) == value(&earlier.attrs.name));
            errors.refuse(
                same_tag,
                format!("`{other}` has this tag too; give each variant its own"),
            );
            errors.refuse(
                same_name,
                format!("`{other}` has this name too; give each variant its own"),
            );
        }
    }
}
